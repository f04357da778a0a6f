// What terms are made of, apart from types and operations.

// Anything that can head a term.
class SDPatternOperator;

// Heads of operand lists. Where a term is optional, `(ops)` and `?` both mean that there is none.
def ops;
def ins;
def outs;

// A fragment's operand may be written `node:$x` or `$x`.
def node;

// `(set $output, term)` in an instruction's `Semantics` or `Pattern`.
def set;

// `(seq a, b, last)` does its operands in order, and has the value of the last.
def seq : SDPatternOperator;

// `(results a, b)` gives a value for each result of the left side.
def results : SDPatternOperator;

// `(rust [{ expression }], $a, $b)` calls Rust. It works in generated code only.
def rust : SDPatternOperator;

// `(bit_width $x)` is a constant: the bits in one lane of the type of `$x`.
def bit_width : SDPatternOperator;

// A later result of an operation or an instruction, counted from 0.
class Result<int index> : SDPatternOperator {
  int Index = index;
}
def result1 : Result<1>;
def result2 : Result<2>;
def result3 : Result<3>;

// What an analysis knows about a matched value. Each answer errs on the safe side.
class Fact : SDPatternOperator;
def known_zeros : Fact; // a mask of the value's type
def known_ones  : Fact;
def sign_bits   : Fact; // an i32: so many leading bits are equal
def use_count   : Fact; // an i32
def alignment   : Fact; // an i32: the bytes that a memory operation is aligned to
def is_uniform  : Fact; // an i1: all work-items that run together have the same value

//===- Qualifiers -----------------------------------------------------------------------------===//

class Qualifier;

// An operation with conditions (left side) or properties (anywhere else).
class With<SDPatternOperator op, list<Qualifier> qualifiers> : SDPatternOperator {
  SDPatternOperator Operator = op;
  list<Qualifier> Qualifiers = qualifiers;
}

// LLVM's flags. `relaxed` permits OpenCL's error: 2.5 ulp in a division, 3 in a square root.
class Flag : Qualifier;
foreach flag = ["nsw", "nuw", "exact", "disjoint", "nneg", "relaxed",
                "nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc"] in
  def !tolower(flag) : Flag;

def same_flags     : Qualifier; // right side: has the flags of the left side's root
def one_use        : Qualifier; // left side: has no other user
def no_use         : Qualifier; // left side's root: its result is unused, so the right needs none
def maybe_volatile : Qualifier; // left side: volatile and atomic accesses match too

class Aligned<int bytes> : Qualifier {
  int Bytes = bytes;
}

// Several on one operation mean any of them.
class AddressSpace<string name> : Qualifier {
  string Name = name;
}
def Global   : AddressSpace<"global">;
def Local    : AddressSpace<"local">;
def Private  : AddressSpace<"private">;
def Generic  : AddressSpace<"generic">;
def Constant : AddressSpace<"constant">;
def Param    : AddressSpace<"param">;
foreach number = 0...15 in
  def ConstantBuffer#number : AddressSpace<"cbuffer" # number>;

//===- Fragments ------------------------------------------------------------------------------===//

// A named term with operands. With several terms or a guard, it serves left sides only.
class PatFrags<dag operands, list<dag> fragments, dag guard = (ops)> : SDPatternOperator {
  dag Operands = operands;
  list<dag> Fragments = fragments;
  dag Guard = guard;
}

class PatFrag<dag operands, dag fragment, dag guard = (ops)> : PatFrags<operands, [fragment], guard>;

// A fragment without operands, written as a leaf: `name:$x`.
class PatLeaf<dag fragment, dag guard = (ops)> : PatFrag<(ops), fragment, guard>;
