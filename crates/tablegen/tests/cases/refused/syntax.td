def A

def A { int X = 1 }

def A { int X = ; }

def A { int X = 1;

def A {};

}

A;

class;

class C<>;

class C<int a,>;

def A : ;

defm A;

def A { let = 1; }

def A { def B; }

def A { list X; }

def A { bits<n> X; }

def A { list<int> X = [1 2]; }

def op; def A { dag D = (op 1 2); }

def op; def A { dag D = (op 1:a); }

def op; def A { dag D = (op 1,); }

def A { dag D = (); }

def A { dag D = (1 2); }

let X = 1 def A;

foreach i in [1] def A;

if 1 def A;

else def A;

defvar x;

assert 1;

def A { bits<2> B = { 1, 0, }; }

def op; def A { dag D = (op []<int>); }
