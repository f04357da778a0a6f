// Value types, and the constraints that type an operation.

// One type or a set of them. `T:$x` and `(T term)` both say that a value has such a type.
class Types : SDPatternOperator;

// The name is `iN`, `fN`, or `vL` and one of those. A pattern file may declare more.
class ValueType<string name> : Types {
  string Name = name;
}

// A type of the host's own, which dagsel only compares with others.
class OpaqueType<int number> : ValueType<"opaque" # number>;

// A rule with a set of types stands for one rule at each of them.
class TypeSet<list<ValueType> types> : Types {
  list<ValueType> Members = types;
}

foreach scalar = ["i1", "i8", "i16", "i32", "i64", "f16", "f32", "f64"] in
  foreach lanes = ["", "v2", "v3", "v4", "v8", "v16"] in
    def !strconcat(lanes, scalar) : ValueType<lanes # scalar>;
def i128 : ValueType<"i128">;

// A constraint numbers an operation's results from 0, and then its operands.
class SDTypeConstraint<int index> {
  int Index = index;
}
class SDTypeRelation<int index, int other> : SDTypeConstraint<index> {
  int Other = other;
}

class SDTCisVT<int index, Types types> : SDTypeConstraint<index> {
  Types Allowed = types;
}
class SDTCisInt<int index> : SDTypeConstraint<index>;    // an integer, or a vector of them
class SDTCisFP<int index> : SDTypeConstraint<index>;     // a float, or a vector of them
class SDTCisVec<int index> : SDTypeConstraint<index>;
class SDTCisBlock<int index> : SDTypeConstraint<index>;  // a branch target
class SDTCisPtrTy<int index> : SDTypeConstraint<index>;  // an address: i32 or i64
class SDTCisSameAs<int index, int other> : SDTypeRelation<index, other>;
class SDTCisSameSizeAs<int index, int other> : SDTypeRelation<index, other>;
class SDTCisSameNumEltsAs<int index, int other> : SDTypeRelation<index, other>;
class SDTCisEltOfVec<int index, int other> : SDTypeRelation<index, other>;
// These three also say that both have as many lanes.
class SDTCisOpSmallerThanOp<int index, int other> : SDTypeRelation<index, other>;
class SDTCisHalfOf<int index, int other> : SDTypeRelation<index, other>;
class SDTCisMaskOf<int index, int other> : SDTypeRelation<index, other>; // an i1 for each lane

// With -1 operands, an operation takes any number.
class SDTypeProfile<int results, int operands, list<SDTypeConstraint> constraints> {
  int NumResults = results;
  int NumOperands = operands;
  list<SDTypeConstraint> Constraints = constraints;
}

// A profile with one type for each result, and then for each operand.
class SDTFixed<int results, list<ValueType> types>
    : SDTypeProfile<results, !sub(!size(types), results), !foreach(n, !range(types), SDTCisVT<n, types[n]>)>;
