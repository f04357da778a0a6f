// An arm that is not taken may divide by zero, before or after the one that is.
class Per<int n> {
#ifdef LLVM_22
  int After = !if(!eq(n, 0), 0, !div(64, n));
  int Before = !if(!ne(n, 0), !div(64, n), 0);
  string Condition = !if(!eq(n, 0), "none", !if(!gt(!div(64, n), 8), "many", "few"));
#else
  int After = !cond(!eq(n, 0): 0, true: !div(64, n));
  int Before = !cond(!ne(n, 0): !div(64, n), true: 0);
  string Condition = !cond(!eq(n, 0): "none", !gt(!div(64, n), 8): "many", true: "few");
#endif
}
def None : Per<0>;
def Four : Per<4>;

// Clauses are dropped even while an earlier condition waits for a field.
class Per<int n> {
  bit IsOff = 0;
#ifdef LLVM_22
  int Each = !if(IsOff, -1, !if(!eq(n, 0), 0, !div(64, n)));
#else
  int Each = !cond(IsOff: -1, !eq(n, 0): 0, true: !div(64, n));
#endif
}
def On : Per<0>;
def Off : Per<0> { let IsOff = 1; }

// It ends a recursion, and makes no record for an arm that it does not take.
class Factorial<int n> {
#ifdef LLVM_22
  int Value = !if(!le(n, 1), 1, !mul(n, Factorial<!sub(n, 1)>.Value));
#else
  int Value = !cond(!le(n, 1): 1, true: !mul(n, Factorial<!sub(n, 1)>.Value));
#endif
}
def Three : Factorial<3>;

// An arm may hold unset bits of a field, though another arm is an `int`.
class Encoding<int kind> {
  bits<4> rd;
  int Kind = kind;
#ifdef LLVM_22
  bits<3> ByArgument = !if(!eq(kind, 1), {1, rd{3}, 0}, 6);
  bits<3> ByField = !if(!eq(Kind, 1), {1, rd{3}, 0}, 6);
  bits<4> Whole = !if(!eq(kind, 1), rd, 6);
  bits<4> Named = !if(!eq(Kind, 1), rd{3...0}, 6);
#else
  bits<3> ByArgument = !cond(!eq(kind, 1): {1, rd{3}, 0}, true: 6);
  bits<3> ByField = !cond(!eq(Kind, 1): {1, rd{3}, 0}, true: 6);
  bits<4> Whole = !cond(!eq(kind, 1): rd, true: 6);
  bits<4> Named = !cond(!eq(Kind, 1): rd{3...0}, true: 6);
#endif
}
def A : Encoding<1>;
def B : Encoding<2>;
def C : Encoding<1> { let rd = 8; }

// So may an arm of `!if`.
class Encoding<bit isWide> { bits<4> rd; bits<3> Select = !if(isWide, {1, rd{3}, 0}, 6); }
def A : Encoding<1>;

// A known arm takes the type that the arms have in common.
def op;
class Pick<int n> { dag Picked = (op !cond(!eq(n, 0): 0b10, true: 7)); }
def Bits : Pick<0>;
def Int : Pick<2>;
