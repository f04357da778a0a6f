defvar x = !add(1);

defvar x = !add(1, "s");

defvar x = !add(1, ?);

defvar x = !add<int>(1, 2);

defvar x = !sub(3, 2, 1);

defvar x = !mul([1], 2);

def A { int X = !div(1, 0); }

def A { int X = !div(-9223372036854775808, -1); }

class C<int n> { int X = !div(1, n); } def A : C<0>;

def A { int X = !logtwo(0); }

def A { int X = !logtwo(-4); }

defvar x = !and(1, "s");

defvar x = !or("s", 1);

defvar x = !xor(1);

def A { int X = !not("s"); }

defvar x = !shl(1, 2, 3);

defvar x = !sra("s", 1);

defvar x = !srl(1);

defvar x = !eq(1, "s");

defvar x = !eq([1], [1]);

defvar x = !ne((? 1), (? 1));

def a; defvar x = !lt(a, a);

defvar x = !le("s", 1);

defvar x = !gt(1, 2, 3);

defvar x = !ge(?, 1);

defvar x = !if(1, 2);

defvar x = !if(1, 2, "s");

def A { int X = !if("s", 1, 2); }

def A { int X = !cond(0: 1); }

defvar x = !cond(1: 1, 0: "s");

defvar x = !cond(1: ?);

defvar x = !cond();

defvar x = !cond(1, 2);

def A { int X = !shl(1, 64); }

def A { int X = !srl(1, -1); }
