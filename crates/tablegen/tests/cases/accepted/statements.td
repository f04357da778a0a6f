class C { int X = 0; int Y = 0; }
let X = 1, Y = 2 in {
  def Both : C;
  let X = 3 in def Inner : C;
  def Body : C { let X = 4; }
  class D : C;
}
def Derived : D;
def Outside : C;

class C { bits<8> B = 0; }
let B<7...4> = 0b1001, B<0> = 1 in def A : C;

foreach i = [1, 2] in def List # i;
foreach i = 1...2 in def Up # i;
foreach i = 2...1 in def Down # i;
foreach i = 1-2 in def Hyphen # i;
foreach i = {0, 3...4} in def Pieces # i;
foreach i = 7 in def Single # i;
foreach i = []<int> in def Never # i;

foreach row = [[1, 2], [3]] in
  foreach cell = row in
    def Cell # cell { int Size = !size(row); }

class C<int n> { int N = n; }
foreach c = [C<1>, C<2>] in def : C<!mul(c.N, 10)>;

defvar last = 2;
foreach i = 0...last in {
  defvar square = !mul(i, i);
  def Square # square;
}

foreach i = 0...3 in
  if !eq(i, 0) then def Zero;
  else if !lt(i, 3) then { def Small # i; }
  else def Large # i;

// `else` belongs to the nearest `if`.
if 1 then if 0 then def A; else def B;
if 0b10 then {} else { def C; }

class C;
def A : C;
if !exists<C>("A") then def HasA;
if !exists<C>("B") then def HasB; else def LacksB;

defvar x = 1;
def A { defvar x = !add(x, 10); int X = x; }
if 1 then { defvar x = 2; def B { int X = x; } }
foreach i = [0] in { defvar x = 3; def C { int X = x; } }
def D { int X = x; }

class C<int n> { defvar next = !add(n, 1); int N = next; }
def A : C<1>;

class C;
multiclass M { def _m : C; }
defset list<C> All = {
  def A : C;
  defset list<C> Some = {
    foreach i = [1, 2] in def B # i : C;
  }
  defm X : M;
  def : C;
}
defset list<C> None = {}
def Sets { list<list<C>> Members = [All, Some, None]; }

class C;
deftype Byte = bits<8>;
deftype Bytes = list<Byte>;
deftype Cs = list<C>;
def A { Byte B = 3; Bytes L = [1]; Cs Empty = []; }

assert !eq(1, 1), "at the top";
class C<int n> { int N = n; assert !gt(N, 0), "in a class"; }
def Mended : C<0> { let N = 1; }
multiclass M<int n> { assert n, "in a multiclass"; def _a; }
defm X : M<1>;
foreach i = [1, 2] in assert i, "in a loop";
if 0 then assert 0, "not reached";

class C<int n> { int N = n; dump "class " # N; }
def A : C<1>;
dump A;
multiclass M { dump "multiclass " # NAME; }
defm X : M;
foreach i = [1, 2] in dump "loop " # i;

foreach i = [1] in { defvar i = 2; def Loop # i; }
multiclass M<int n> { defvar n = 2; def _ # n; }
defm X : M<1>;
let Unused = 0 in defvar leaks = 3;
def A { int X = leaks; }

// A def hides a global variable.
defvar x = 1;
def x;
def A { dag D = (? x); }
