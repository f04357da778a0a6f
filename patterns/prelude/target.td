// Processors, registers, operands and instructions.
//
// A user's field can hide one that is marked `field`. Mark each field that is added to a released class.

// A pattern file has exactly one.
class Target<string name> {
  string Name = name;
  // Whether a register holds a true `i1` as all ones, rather than as 1.
  bit TrueIsAllOnes = false;
}

class Feature<string name, list<Feature> implies = []> {
  string Name = name;
  list<Feature> Implies = implies;
  // A width that a sub-group can have, for the pass `lock-step`. By default `simd16` gives 16.
  field int SimdWidth = !foldl(0, [1, 2, 4, 8, 16, 32], found, width, !if(!eq(name, "simd" # width), width, found));
  // Whether `f32` arithmetic reads and writes zeros in place of denormals.
  field bit FlushesDenormals = false;
}

class Processor<string name, list<Feature> features> {
  string Name = name;
  list<Feature> Features = features;
}

// Something that only some processors have.
class Conditional {
  list<Feature> Requires = [];
  list<Feature> Unless = [];
  // Types that some register class of the processor holds, and types that none does.
  field list<ValueType> IfLegal = [];
  field list<ValueType> IfIllegal = [];
}

// Turns on a target-independent pass.
class Pass<string name, list<int> arguments = []> {
  string Name = name;
  list<int> Arguments = arguments;
}

// Anything that can be the kind of an instruction's operand.
class DAGOperand;

// A physical register. Right sides can name one that has a value throughout a function.
class Register<ValueType type, dag semantics = (ops)> {
  ValueType Type = type;
  dag Semantics = semantics;
  // What templates call it. By default, the record's name.
  field string AsmName = ?;
  // The registers that are parts of this one.
  field list<Register> SubRegs = [];
  // Whether it has its value only on entry, so that a function starts by copying it.
  field bit LiveIn = false;
}

class RegisterBank;

// Registers that hold any of these types. The first is the default. A class of one register pins
// its operands to that register.
class RegisterClass<list<ValueType> types, list<Register> registers = []> : DAGOperand, Conditional {
  list<ValueType> RegTypes = types;
  field list<Register> MemberList = registers;
  field RegisterBank Bank = ?;
  // A class that has all registers of this one, so that no copy is needed to get there.
  field RegisterClass SuperClass = ?;
  // What templates call it. By default, the record's name.
  field string AsmName = ?;
}

// A constant in the instruction, or the address of a global or a stack slot.
class Operand<ValueType type> : DAGOperand {
  ValueType Type = type;
  // What `dagsel derive` puts there: `imm`, `global_address` or `frame_address`.
  field SDNode Leaf = imm;
}
def i1imm  : Operand<i1>;
def i8imm  : Operand<i8>;
def i16imm : Operand<i16>;
def i32imm : Operand<i32>;
def i64imm : Operand<i64>;
def f16imm : Operand<f16>;
def f32imm : Operand<f32>;
def f64imm : Operand<f64>;

// An operand that rules leave out, unless they name it: `(ADD $a, $b, 1:$clamp)`.
// The default is `(ops CONSTANT)` or `(ops REGISTER)`.
class OperandWithDefaultOps<ValueType type, dag default> : Operand<type> {
  dag DefaultOps = default;
}

// A register of the class or a constant, whichever the rule gives.
class RegisterOrImmediate<RegisterClass registers> : DAGOperand {
  RegisterClass Registers = registers;
  // As for an `Operand`.
  field SDNode Leaf = imm;
}

// A branch target.
def brtarget : DAGOperand;

// An operand form: one value, written as several fields. `semantics` gives the value from the
// fields, and each `Alternative` is one way to find them.
class ComplexPattern<ValueType type, dag outputs, dag semantics = (ops)>
    : DAGOperand, SDPatternOperator {
  ValueType Type = type;
  dag Outputs = outputs;
  dag Semantics = semantics;
  // How a listing writes it: `(spell "[", $base, " + ", $offset, "]")`.
  dag Listing = ?;
}

// `(spell a, b)` writes each piece: text, an output, or a term over the outputs that are immediates.
def spell;
// `(spell_by n, a, b)` writes piece `n`, counted from 0, if there is one.
def spell_by;

// What an instruction costs on the processors that have all these features.
class CostOn<list<Feature> features, int cost> : Conditional {
  let Requires = features;
  int Cost = cost;
}

class Instruction : SDPatternOperator, Conditional {
  dag OutOperandList = (outs);
  dag InOperandList = (ins);
  // What the hardware does, in order: `(set $output, term)` and effects such as stores.
  list<dag> Semantics = [];
  // A rule that selects it, written like `Semantics`. It stands in for missing `Semantics`.
  list<dag> Pattern = [];
  int AddedComplexity = 0;
  bit MayTie = false;
  string Unproved = ?;
  // Whether it is meant that no rule emits it.
  bit MayBeUnused = false;
  // Which immediates can be encoded together. Output `f` of the form `$x` is `$x_f`.
  dag Guard = ?;
  int Cost = 1;
  // The optimal cover takes the first of these that applies in place of `Cost`.
  list<CostOn> Costs = [];
  // Outputs that share a register with an input: "$d = $c, $e = $f".
  field string Constraints = "";
  // The registers that it reads and writes without naming them. One that `Semantics` reads is a
  // last operand in rules, and one that it sets is a last result.
  field list<Register> Uses = [];
  field list<Register> Defs = [];
  // Whether it stands for a `select` that becomes a branch and a phi.
  field bit ExpandsToBranch = false;
  // For templates. The mnemonic is the record's name unless it is set.
  string Mnemonic = ?;
  string Format = "";
}
