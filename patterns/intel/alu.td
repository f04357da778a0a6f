// Base classes for ALU instructions, whose sources are `$a`, `$b` and `$c`, and for their simplest rules.

class Sources<int count> {
  list<string> Names = !foreach(n, !range(count), !substr("abcdefgh", n, 1));
}
class SourcesOf<list<DAGOperand> sources> : Sources<!size(sources)>;

// `types` has the vISA type of the destination, followed by that of the sources if it differs.
class AluFormat<string head, list<string> types, int count> {
  defvar source_type = types[!sub(!size(types), 1)];
  string Text = head # " {exec} {dst:" # types[0] # "}"
              # !interleave(!foreach(name, Sources<count>.Names, " {" # name # ":" # source_type # "}"), "");
}

class Alu<string head, list<string> types, RegisterClass result, list<DAGOperand> sources, dag meaning,
          dag modifiers = (ins)> : Instruction {
  let OutOperandList = (outs result:$dst);
  let InOperandList = !con(!dag(ins, sources, SourcesOf<sources>.Names), modifiers);
  let Semantics = [(set $dst, meaning)];
  let Format = AluFormat<head, types, !size(sources)>.Text;
}

class SignedAlu<string head, list<DAGOperand> sources, dag meaning>   : Alu<head, ["d"], Dword, sources, meaning>;
class UnsignedAlu<string head, list<DAGOperand> sources, dag meaning> : Alu<head, ["ud"], Dword, sources, meaning>;

class Unary<SDPatternOperator op, Types types, Instruction instruction>
    : Pat<(op types:$a), (instruction $a)>;
class Binary<SDPatternOperator op, Types types, Instruction instruction>
    : Pat<(op types:$a, $b), (instruction $a, $b)>;

// Moves a constant operand to the last source, since only that source can be an immediate.
multiclass Commuting<SDNode op, Types types, Instruction instruction> {
  def : Binary<op, types, instruction>;
  if !not(!empty(!filter(property, op.Properties, !eq(property, SDNPCommutative)))) then
    def : Pat<(op types:$a, imm:$b), (instruction $a, $b)>;
}

class PatIf<dag left, dag right, dag guard> : Pat<left, right> { let Guard = guard; }

// An instruction that applies `op` to its two sources, and the rule that selects it.
multiclass Direct<SDNode op, string head, string type, list<DAGOperand> sources, ValueType value = i32,
                  RegisterClass result = Dword> {
  def NAME : Alu<head, [type], result, sources, (value (op $a, $b))>;
  defm : Commuting<op, value, !cast<Instruction>(NAME)>;
}

// An operation that LLVM IR lacks. A `.dag` file uses it by name, and LLVM IR calls `dagsel.intel.NAME`.
class IntelOp<string name, list<ValueType> outputs, list<ValueType> inputs, list<SDNodeProperty> properties = []>
    : SDNode<name, SDTFixed<!size(outputs), !listconcat(outputs, inputs)>, properties> {
  let Symbol = "dagsel.intel." # name;
}

//===- Moves ----------------------------------------------------------------------------------===//

def MOV : SignedAlu<"mov", [IntOrImm], (i32 $a)>;

def : Pat<(i32 imm:$c),    (MOV $c)>;
def : Pat<(Narrow imm:$c), (MOV (sext32 $c))>;
def : Pat<(f16 imm:$c),    (MOV (zext32 (half_bits $c)))>;

// If no user folds an extension or a modifier into its source, a `mov` with that source computes it.
def : Pat<(zext32 Narrow:$x),  (MOV (IntOrImm $x, (bit_width $x), 0, 0, 0, 0))>;
def : Pat<(sext32 Narrow:$x),  (MOV (IntOrImm $x, (bit_width $x), 0, 1, 0, 0))>;
def : Pat<(ineg i32:$x),       (MOV (IntOrImm $x, 0, 0, 0, 1, 0))>;
def : Pat<(abs i32:$x),        (MOV (IntOrImm $x, 0, 0, 0, 0, 1))>;
def : Pat<(ineg (abs i32:$x)), (MOV (IntOrImm $x, 0, 0, 0, 1, 1))>;

def : PatIf<(and (srl i32:$x, imm:$at), imm:$m), (MOV (IntOrImm $x, (byte_of (ctpop $m)), (byte_of $at), 0, 0, 0)),
            (and (is_low_mask $m), (is_region (ctpop $m), $at))>;
def : PatIf<(sra (shl i32:$x, imm:$up), imm:$down),
            (MOV (IntOrImm $x, (byte_of (sub 32, $down)), (byte_of (sub $down, $up)), 1, 0, 0)),
            (is_region (sub 32, $down), (sub $down, $up))>;
