def A { int X = "s"; }

def A { string S = 1; }

def A { bit B = 2; }

def A { bits<2> B = 4; }

def A { bits<2> B = -3; }

def A { bits<2> B = 0b101; }

def A { bits<2> B = { 1, 2 }; }

def A { bits<2> B = { 1, "s" }; }

def A { int X = { 1, ? }; }

def A { bits<2> B = 0; bit C = B{2}; }

def A { string S = "s"; bit B = S{0}; }

def A { bits<2> B; let B{2} = 1; }

def A { bits<2> B; let B{0, 0} = 0b11; }

def A { bits<4> B; let B{1...0} = 0b111; }

class C<int n> { bits<4> B = 0; bit X = B{n}; }

def A { int X = [1]; }

def A { list<int> L = 1; }

def A { list<int> L = [1, "s"]; }

def A { list<int> L = [1]<string>; }

def A { list<int> L = ["s"]; }

class C; class D; def d : D; def A { list<C> L = [d]; }

class C; def plain; def A { C X = plain; }

defvar l = [1]; def A { int X = l[1]; }

defvar l = [1]; def A { int X = l[-1]; }

defvar l = [1]; def A { list<int> X = l[0...2]; }

defvar l = [1]; def A { int X = l["s"]; }

defvar n = 1; def A { int X = n[0]; }

def A { dag D = (missing 1); }

def A { string S = "a" # ?; }

def A { string S = "a" # (? 1); }

def A { list<int> L = [1] # "s"; }

class C<bit b> { bits<3> B = { !if(b, 0b01, 0b10), 1 }; }

def A { string S = !add(1, 2) # "s"; }
