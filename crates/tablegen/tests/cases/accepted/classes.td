class Base<int n> { int N = n; int Twice = !mul(N, 2); }
class Middle<int n> : Base<!add(n, 1)>;
def Inherited : Middle<1>;
def Overridden : Middle<1> { let N = 10; }

// The later parent's value wins.
class A { int X = 1; int OnlyA = 1; }
class B { int X = 2; }
def AB : A, B;
def BA : B, A;

class Root;
class Left : Root;
class Right : Root;
def Diamond : Left, Right;

class Node;
class Edge { Node From = ?; }
class Node { list<Edge> Edges = []; }
def N : Node;
def E : Edge { let From = N; }

class C<int a, int b = !add(a, 1), string c = "c" # b> { list<int> AB = [a, b]; string S = c; }
def Defaults : C<1>;
def Positional : C<1, 5>;
def Named : C<c = "given", a = 2>;
def Mixed : C<3, c = "given">;

class C<int a = 1> { int A = a; }
def Unset : C<?>;

class Named { string Own = NAME; string Suffixed = NAME # "_s"; }
class Derived : Named;
def A : Derived;
def : Derived;

class A { int X = 1; }
def Redeclared : A { int X = 2; }

class A { int X = 1; }
def RedeclaredWithoutValue : A { int X; }

// A field hides a parameter, and a parameter hides a def.
def x;
class C<int x, int y> { int X = x; int y = 5; int Y = y; }
def A : C<1, 2>;

class Node { Node Next = ?; }
def Loop : Node { let Next = Loop; }

def Marked { int Unknown; field int Late = !add(Unknown, 1); field bits<2> B = 1; }

def Unset { bit A; bits<2> B; int C; string D; code E; list<int> F; dag G; }

class C<int n> { int N = n; }
def : C<1>;
def : C<1>;
def "" : C<2>;
def ? : C<3>;
def { int Bare = 1; }

// Equal arguments give one record.
class C<int n> { int N = n; }
def A { C X = C<1>; C Y = C<1>; C Z = C<2>; int N = C<3>.N; }

class Factorial<int n> { int Value = !if(!le(n, 1), 1, !mul(n, Factorial<!sub(n, 1)>.Value)); }
def A { int X = Factorial<4>.Value; }

class Fibonacci<int n> {
  int Value = !if(!lt(n, 2), n, !add(Fibonacci<!sub(n, 1)>.Value, Fibonacci<!sub(n, 2)>.Value));
}
def A { int X = Fibonacci<4>.Value; }

// An instance may keep a field that never resolves, so long as nothing reads it.
class Pick<list<int> l> { int Element = l[5]; int Other = 2; }
def A { int X = Pick<[1]>.Other; }

class Inner { int X = 1; }
class Outer<Inner inner> { Inner I = inner; int X = inner.X; }
def I : Inner { let X = 2; }
def O : Outer<I>;
def Chain { int X = O.I.X; }

def anonymous_0;
def { int Renamed = 1; }

// A class derived from a forward declaration gains its later superclasses.
class Base; class Late; class Early : Late; class Late : Base;
def A : Early;

class C<int a> { int A = a; }
def Quoted : C<"a" = 1>;
