class Register; def A : Regster;

def A; def A;

class C { int X; } class C { int Y; }

class C : C; def A : C;

class C; def A : C, C;

class B; class C : B; def A : C, B;

def B; def A : B;

class C; def A { C X = C; }

class C<int a>; def A : C;

class C<int a>; def A : C<1, 2>;

class C<int a>; def A : C<"s">;

class C<int a = ?>; def A : C;

class C<int a = "s">;

class C<int a, int a>;

class C<int width>; def A : C<widht = 1>;

class C<int a>; def A : C<1, a = 2>;

class C<int a, int b>; def A : C<a = 1, 2>;

class C<int a = 1>; def A : C<a = ?>;

class C<int a>; def A { C X = C<>; }

class A { int X = 1; } class B { string X = "s"; } def C : A, B;

def A { int Width; let Widht = 1; }

def A { int X = 1; let X = X; }

def A { int X = 1; int Y = X; let X = Y; }

def A { int X = Y; int Y = 1; }

def A { int NAME; }

def A { string S = NAME; }

def A { int X; int Y = !add(X, 1); }

def A { int X = 1; } def B { int Y = A.Z; }

def A { int X = 1; int Y = X.Z; }

class C { int X = 1; } def A : C { int Y = A.X; }

class C<bits<2> b> { bits<2> B = b; } class D<int n> : C<n>; def A : D<4>;

def 1;

class C<int a = a>;

class C<bit b, int a = !if(b, ?, 1)>; def A : C<0>;

class Tag<string s>; class C { Tag T = Tag<NAME>; } def : C;
