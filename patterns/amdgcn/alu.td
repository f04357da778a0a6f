// The classes that instructions are written with. A record has AMD's name for the instruction, and its
// `MirFormat` is LLVM's line for it. The sources `$a`, `$b` and `$c` are AMD's S0, S1 and S2.

// How an instruction reads or writes a value. `text` is a source's operands in MIR, with `@` for its name.
class Kind<ValueType type, RegisterClass registers, DAGOperand source, string text, bit has_literal = true> {
  ValueType Type = type;
  RegisterClass Registers = registers;
  DAGOperand Source = source;
  string Text = text;
  // Whether `source` has the field `literal`, and whether the instruction may use it.
  bit HasLiteral = has_literal;
  bit TakesLiteral = true;
}

def S32 : Kind<i32, SReg32, SSrc32, "{@_value}">;
def S64 : Kind<i64, SReg64, SSrc64, "{@_value}", false>;
def B32 : Kind<i32, VReg32, VSrc32, "{@_value}">;
def B64 : Kind<i64, VReg64, VSrc64, "{@_value}", false>;
def F16 : Kind<f16, VReg32, FSrc16, "{@_mods}, {@_value}">;
def F32 : Kind<f32, VReg32, FSrc32, "{@_mods}, {@_value}">;
def F64 : Kind<f64, VReg64, FSrc64, "{@_mods}, {@_value}">;

// An integer where the instruction has room for a float's modifiers.
def M32 : Kind<i32, VReg32, VSrc32, "0, {@_value}">;

// Sources that must be registers.
class InRegister<ValueType type, RegisterClass registers, string text = "{@}"> : Kind<type, registers, registers, text, false>;

def V32  : InRegister<i32, VReg32>;
def V64  : InRegister<i64, VReg64>;
def SF32 : InRegister<f32, SReg32>;
def MASK : InRegister<i1, Mask>;

defvar SourceNames = ["a", "b", "c"];

class Gcn<dag outputs, dag inputs, string mir, list<dag> semantics> : Instruction {
  let OutOperandList = outputs;
  let InOperandList = inputs;
  let Semantics = semantics;
  string MirFormat = mir;
}

def differ : Of2<(and (setne $x, 0), (and (setne $y, 0), (setne $x, $y)))>;

// Some sources, in order. They can have only one literal among them.
class Sources<list<Kind> kinds> {
  list<string> Names = !foreach(n, !range(kinds), SourceNames[n]);
  dag Inputs = !dag(ins, !foreach(kind, kinds, kind.Source), Names);
  string Text = !interleave(!foreach(n, !range(kinds), !subst("@", Names[n], kinds[n].Text)), ", ");

  defvar literals = !foreach(n, !filter(n, !range(kinds), !and(kinds[n].HasLiteral, kinds[n].TakesLiteral)), Names[n] # "_literal");
  defvar banned = !foreach(n, !filter(n, !range(kinds), !not(kinds[n].TakesLiteral)), Names[n] # "_literal");
  defvar pairs = !filter(pair, [[0, 1], [0, 2], [1, 2]], !lt(pair[1], !size(literals)));
  defvar clashes = !foreach(pair, pairs, !dag(differ, ?, [literals[pair[0]], literals[pair[1]]])) #
                   !foreach(name, banned, !dag(setne, [?, 0], [name, ?]));
  dag Fit = !if(!empty(clashes), (ops), (not !foldl(!head(clashes), !tail(clashes), any, clash, (or any, clash))));
}

// `d = opcode a, b, c` and then `rest`, whose result is `meaning`.
class Alu<string opcode, Kind result, list<Kind> sources, string rest, dag meaning>
    : Gcn<(outs result.Registers:$d), Sources<sources>.Inputs,
          "{d:def} = " # opcode # " " # Sources<sources>.Text # rest, [(set $d, (result.Type meaning))]> {
  let Guard = Sources<sources>.Fit;
}

// An instruction, and a rule for each of `lefts`, whose variables are its sources.
multiclass Selects<string opcode, Kind result, list<Kind> sources, string rest, dag meaning, list<dag> lefts = [meaning]> {
  def NAME : Alu<opcode, result, sources, rest, meaning>;
  foreach left = lefts in
    def : Pat<(result.Type left), !dag(!cast<Instruction>(NAME), ?, Sources<sources>.Names)>;
}

class PatIf<dag left, dag right, dag guard> : Pat<left, right> { let Guard = guard; }

//===- The vector unit -------------------------------------------------------------------------===//

// Rules choose the long encoding, in which any source can be scalar. llc shrinks it where it can.
multiclass VectorOp<list<Kind> sources, dag meaning, list<dag> lefts = [meaning], string rest = "{InLanes}", string opcode = NAME> {
  defm NAME : Selects<opcode # "_e64", B32, sources, rest, meaning, lefts>;
}

// An instruction that is exactly `op` on two words.
multiclass VectorBinary<SDPatternOperator op, string rest = "{InLanes}"> {
  defm NAME : VectorOp<[B32, B32], (op i32:$a, $b), rest = rest>;
}

// LLVM has other names for the 16-bit instructions that take whole registers on RDNA.
class FloatOpcode<string name, list<Kind> kinds> {
  string Text = "nofpexcept " # name # !if(!empty(!filter(kind, kinds, !eq(kind, F16))), "", "{Whole}") # "_e64";
}

multiclass FloatOp<Kind result, list<Kind> sources, dag meaning, list<dag> lefts = [meaning], string opcode = NAME> {
  defm NAME : Selects<FloatOpcode<opcode, [result] # sources>.Text, result, sources, "{Unscaled}", meaning, lefts>;
}

// The operation of the intrinsic `llvm.amdgcn.NAME`.
class Intrinsic<string name, list<ValueType> types, dag operands, dag meaning, list<SDNodeProperty> properties = []>
    : SDNode<"amdgcn." # name, SDTFixed<1, types>, properties> {
  let Symbol = "llvm.amdgcn." # name;
  let Operands = operands;
  let Semantics = meaning;
}

// An operation that only these rules make.
class Step<list<ValueType> types, dag operands, dag meaning> : SDNode<NAME, SDTFixed<1, types>> {
  let Operands = operands;
  let Semantics = meaning;
}
