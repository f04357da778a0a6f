// The building blocks of terms, other than types and operations.

// Anything that can be the operator of a term.
class SDPatternOperator;

// Operators for operand lists. Where a term is optional, `(ops)` and `?` both mean that there is none.
def ops;
def ins;
def outs;

// A fragment's operand may be written `node:$x` or `$x`.
def node;

// `(set $output, term)` in an instruction's `Semantics` or `Pattern`.
def set;

// `(seq a, b, last)` evaluates its operands in order, and has the value of the last.
def seq : SDPatternOperator;

// `(results a, b)` gives a value for each result of the left side.
def results : SDPatternOperator;

// `(rust [{ expression }], $a, $b)` calls Rust. It works in generated code only.
def rust : SDPatternOperator;

// `(bit_width $x)` is a constant: the width of `$x`, or of one element if it is a vector.
def bit_width : SDPatternOperator;

// `(result1 term)` is the second result of an operation or an instruction. Results count from 0.
class Result<int index> : SDPatternOperator {
  int Index = index;
}
def result1 : Result<1>;
def result2 : Result<2>;
def result3 : Result<3>;

// What an analysis knows about a matched value. Each answer is conservative.
class Fact : SDPatternOperator;
def known_zeros : Fact; // a mask of the value's type
def known_ones  : Fact;
def sign_bits   : Fact; // an i32: the number of leading bits that are known to be equal
def use_count   : Fact; // an i32
def alignment   : Fact; // an i32: the alignment of a memory access, in bytes
def is_uniform  : Fact; // an i1: all work-items that run together have the same value

//===- Qualifiers -----------------------------------------------------------------------------===//

class Qualifier;

// An operation with qualifiers, which are conditions on a left side and properties anywhere else.
class With<SDPatternOperator op, list<Qualifier> qualifiers> : SDPatternOperator {
  SDPatternOperator Operator = op;
  list<Qualifier> Qualifiers = qualifiers;
}

// LLVM's flags, and `relaxed`, which permits the bounded error of a GPU's division, square root and functions.
// An atomic with `noremote` reaches only the device's own memory.
class Flag : Qualifier;
foreach flag = ["nsw", "nuw", "exact", "disjoint", "nneg", "relaxed",
                "nnan", "ninf", "nsz", "arcp", "contract", "afn", "reassoc", "noremote"] in
  def !tolower(flag) : Flag;

def same_flags     : Qualifier; // right side: has the flags of the left side's root
def one_use        : Qualifier; // left side: has no other user
def no_use         : Qualifier; // left side's root: its result is unused, so the right side needs none
def maybe_volatile : Qualifier; // left side: volatile and atomic accesses match too
def not_atomic     : Qualifier; // left side: but atomic ones do not; `Semantics`: it is not atomic

class Aligned<int bytes> : Qualifier {
  int Bytes = bytes;
}

// The error bound of a float operation in `Semantics`, or of a rule for an `afn` node. The error is
// below `ulps + growth * |x|` units in the last place, plus `absolute`, where `x` is the last
// operand. Outside the domain `least <= |x| <= most`, the result is unspecified.
class Accuracy<string ulps, string absolute = "0.0", string least = "0.0", string most = "inf", string growth = "0.0">
    : Qualifier {
  string Ulps = ulps;
  string Absolute = absolute;
  string Least = least;
  string Most = most;
  string Growth = growth;
}

// Several address spaces on one operation match an access to any of them.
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

// The ordering, scope and memories of an atomic access, a fence or a barrier. Each defaults to the
// strongest. A left side matches a node that requires at most what it states.
class MemoryOrder<string name> : Qualifier { // monotonic, acquire, release, acq_rel, seq_cst
  string Name = name;
}
class MemoryScope<string name> : Qualifier { // work_item, sub_group, work_group, device, system
  string Name = name;
}
class FencedMemory<list<string> names> : Qualifier { // any of global, local, image
  list<string> Names = names;
}

//===- Fragments ------------------------------------------------------------------------------===//

// A named term with parameters. With several terms or a guard, it can be used only on left sides.
class PatFrags<dag operands, list<dag> fragments, dag guard = (ops)> : SDPatternOperator {
  dag Operands = operands;
  list<dag> Fragments = fragments;
  dag Guard = guard;
}

class PatFrag<dag operands, dag fragment, dag guard = (ops)> : PatFrags<operands, [fragment], guard>;

// A fragment without operands, written as a leaf: `name:$x`.
class PatLeaf<dag fragment, dag guard = (ops)> : PatFrag<(ops), fragment, guard>;
