def A { bits<4> rd; int X = !add({1, rd{3}}, 1); }

def A { bits<4> rd; int X = !cond(rd{0}: 1, true: 2); }

class Encoding<int kind> { bits<4> rd; int X = !cond(!eq(kind, 1): {1, rd{3}}, true: 6); }
def A : Encoding<1>;

def A { bits<2> rd; bit IsWide = 1; bits<2> X = !if(IsWide, rd, 0); }

def A { bit IsWide = 1; bits<2> X = !cond(IsWide: {1, ?}, true: 0); }

def A { bits<2> X; let X{0} = !not(X{0}); }
