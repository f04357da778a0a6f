class Inst<int n> { int N = n; string Name = NAME; }
multiclass Forms<int n, int step = 1> {
  def _rr : Inst<n>;
  def _ri : Inst<!add(n, step)>;
}
defm ADD : Forms<10>;
defm SUB : Forms<step = 5, n = 20>;

multiclass M { def NAME; def Before # NAME; def NAME # After; def "Quoted"; }
defm X : M;

multiclass Inner<int n> { def _i { int N = n; string Name = NAME; } }
multiclass Outer<int n> {
  defm _a : Inner<n>;
  defm b_ # NAME : Inner<!add(n, 1)>;
  defm "" : Inner<0>;
}
defm X : Outer<1>;

multiclass A<int n> { def _a { int N = n; } }
multiclass B { def _b; }
multiclass Both<int n> : A<!add(n, 1)>, B { def _c; }
multiclass Alias : Both<5>;
defm X : Both<1>;
defm Y : Alias;

class Extra<int n> { int E = n; }
multiclass A { def _a; }
multiclass B { def _b; }
defm X : A, B, Extra<3>;

class C { string Name = NAME; }
multiclass M { def _named : C; def : C; }
defm : M;
defm X : M;
multiclass Outer { defm : M; }
defm Y : Outer;

class C { C Other = ?; }
multiclass Pair {
  def _first : C;
  def _second : C { let Other = !cast<C>(NAME # "_first"); }
}
defm X : Pair;

class C { int X = 0; int Y = 0; }
multiclass M<int n> {
  defvar twice = !mul(n, 2);
  let X = twice in def _a : C { let Y = 1; }
}
defm P : M<1>;
let Y = 7 in defm Q : M<2>;

multiclass M<list<int> sizes, bit extra> {
  foreach size = sizes in def _ # size;
  if extra then def _extra; else def _plain;
}
multiclass Outer<int size> { defm _o : M<[size, 64], 1>; }
defm X : M<[8, 16], 0>;
defm Y : Outer<32>;

multiclass M<int n> { def _ # n; }
foreach n = [1, 2] in defm X # n : M<!mul(n, 10)>;

class M;
multiclass M { def _a : M; }
defm X : M;

class Tag<string s> { string S = s; }
multiclass M { def _a { string Name = NAME; Tag T = Tag<Name>; } }
defm : M;
