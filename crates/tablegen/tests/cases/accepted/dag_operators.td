def op;
def Build {
  dag Con = !con((op 1:$a), (op), (op 2));
  dag ConUnset = !con((? 1), (op:$name 2));
  dag Both = !dag(op, [1, 2], ["a", ?]);
  dag Values = !dag(op, [1, 2], ?);
  dag Names = !dag(op, ?, ["a", "b"]);
}

class Op;
def op : Op;
defvar d = (op:$root 1:$a, "s", (op));
def Read {
  Op Operator = !getdagop<Op>(d);
  dag AsOperator = (!getdagop(d) 2);
  string OperatorName = !getdagopname(d);
  string NoOperatorName = !getdagopname((op));
  int ByIndex = !getdagarg<int>(d, 0);
  int ByName = !getdagarg<int>(d, "a");
  int OfAnotherType = !getdagarg<int>(d, 1);
  string Name = !getdagname(d, 0);
  string NoName = !getdagname(d, 1);
  list<int> Size = [!size(d), !empty(d), !empty((op))];
}

def op; def other;
defvar d = (op:$root 1:$a, 2);
def Edit {
  dag Operator = !setdagop(d, other);
  dag OperatorName = !setdagopname(d, "top");
  dag ByIndex = !setdagarg(d, 1, "x");
  dag ByName = !setdagarg(d, "a", ?);
  dag Name = !setdagname(d, 1, "b");
  dag Renamed = !setdagname(d, "a", "z");
}

def op; def a; def b;
class Swap<dag d> { dag D = !foreach(x, d, !subst(a, b, x)); }
def A : Swap<(op:$root a:$x, (a b, a):$y)>;

// A name that is not yet known is dropped.
class C<string name> { dag D = !setdagname((? 1:$old), 0, name); }
def A : C<"new">;

// The arguments become records before the operator does.
class Op<int n> { int N = n; }
foreach n = [1] in
  def A { dag D = (Op<n> (Op<!add(n, 1)> Op<!add(n, 2)>)); }
