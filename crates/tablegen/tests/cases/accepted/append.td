def op;
class Base { list<int> List = [2]; string Text = "b"; code Code = [{ b; }]; dag Dag = (op 2:$b); }
def A : Base {
#ifdef LLVM_22
  let List = [1, 2, 3]; let Text = "abc"; let Code = [{ a; b; c; }]; let Dag = (op 1, 2:$b, 3:$c);
#else
  let append List = [3]; let append Text = "c"; let append Code = [{c; }]; let append Dag = (op 3:$c);
  let prepend List = [1]; let prepend Text = "a"; let prepend Code = " a;"; let prepend Dag = (? 1);
#endif
}

// An unset field takes the new value, whatever its type.
class Base { list<int> List; string Text = ?; dag Dag; int Number; }
def A : Base {
#ifdef LLVM_22
  let List = [1]; let Text = "a"; let Number = 1;
#else
  let append List = [1]; let prepend Text = "a"; let append Number = 1;
#endif
}

// Either side may wait for an argument or a field. Of two parents, the last gives the old value.
class Base<list<int> first> { int Last = 0; list<int> List = first; }
class Other { list<int> List = [7]; }
#ifdef LLVM_22
class Derived<int n> : Base<[n]> { let List = [n, !add(n, 1), Last]; }
def A : Derived<1> { let Last = 3; }
def B : Derived<1>, Other { let List = [7, 8]; }
#else
class Derived<int n> : Base<[n]> { let append List = [!add(n, 1), Last]; }
def A : Derived<1> { let Last = 3; }
def B : Derived<1>, Other { let append List = [8]; }
#endif

// Each binding has its own word. Outer ones apply first, and the body's last.
class Base { list<int> List = [1]; string Text = "old"; }
#ifdef LLVM_22
def A : Base { let List = [0, 1, 2, 3, 4]; let Text = "new"; }
def B : Base { let List = [9]; let Text = "new"; }
#else
let append List = [2], Text = "new", prepend List = [0] in {
  let append List = [3] in def A : Base { let append List = [4]; }
  let List = [9] in def B : Base;
}
#endif

// Around a `defm`, it applies after all that the multiclass does.
class Base { list<int> List = []; }
#ifdef LLVM_22
foreach i = [0, 1] in def X # i : Base { let List = [5, i, 9]; }
#else
multiclass Each<list<int> extra> {
  foreach i = [0, 1] in let append List = extra in def "" # i : Base { let append List = [i]; }
}
let append List = [9] in defm X : Each<[5]>;
#endif

// Elements convert to the field's type.
class Feature; class Rare : Feature;
def Fast : Feature; def Wide : Rare;
class Op { list<Feature> Needs = [Fast]; list<bits<2>> Codes = [1]; }
#ifdef LLVM_22
let Needs = [Wide, Fast], Codes = [1, 2] in
#else
let prepend Needs = [Wide], append Codes = [2] in
#endif
def MUL : Op;

// The words are not reserved.
class Base { list<int> append = [1]; bits<2> prepend = 0; int appendix = 0; }
let append = [2], prepend<0> = 1, appendix = 1 in def A : Base;
def B : Base { let append = [3]; let prepend{1} = 1; }
#ifdef LLVM_22
def C : Base { let append = [0, 1, 2]; }
#else
let prepend append = [0] in def C : Base { let append append = [2]; }
#endif
