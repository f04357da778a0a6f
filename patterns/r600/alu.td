// The shapes of ALU instructions, whose sources are `$a`, `$b` and `$c`, and of their plainest rules.

defvar SourceNames = ["a", "b", "c"];

// MIR's fields for one source: the register, `neg`, `rel`, `abs` if there is room for it, and `sel`.
class SourceFormat<string name, ComplexPattern form, bit has_abs> {
  defvar neg = !if(!eq(form, Source), "0", "{" # name # "_neg}");
  defvar absolute = !if(!eq(form, NegAbsSource), "{" # name # "_abs}", "0");
  string Text = "{" # name # "}, " # neg # ", 0, " # !if(has_abs, absolute # ", ", "") # "{sel " # name # "}";
}

// The fields that llc's later passes fill in have their neutral values.
class AluFormat<int count, ComplexPattern form, string clamp, string write = "1"> {
  defvar head = [write # ", 0, 0, ", "0, 0, " # write # ", 0, 0, ", "0, "][!sub(count, 1)];
  defvar sources = !foreach(n, !range(count), SourceFormat<SourceNames[n], form, !lt(count, 3)>.Text);
  string Text = head # clamp # ", " # !interleave(sources, ", ") # ", 1, $pred_sel_off, {literal}, 0";
}

class Alu<int count, ComplexPattern form, ValueType type, dag meaning, dag modifiers = (ins)> : Instruction {
  let OutOperandList = (outs R600_Reg32:$dst);
  let InOperandList = !con(!dag(ins, !listsplat(form, count), !foreach(n, !range(count), SourceNames[n])), modifiers);
  let Semantics = [(set type:$dst, meaning)];
  let Guard = !cond(!eq(count, 1): (ops), !eq(count, 2): TwoSourcesFit, true: ThreeSourcesFit);
  let Format = AluFormat<count, form, "0">.Text;
}

class IntOp1<dag meaning> : Alu<1, Source, i32, meaning>;
class IntOp2<dag meaning> : Alu<2, Source, i32, meaning>;
class IntOp3<dag meaning> : Alu<3, Source, i32, meaning>;

// The output modifier that keeps a float within [0, 1]. A NaN becomes 0.
def Clamp      : OperandWithDefaultOps<i1, (ops 0)>;
def clamped_if : PatFrag<(ops $clamp, f32:$x),
                         (select $clamp, (select (setogt $x, "0.0"), (select (setolt $x, "1.0"), $x, "1.0"), "0.0"),
                                 $x)>;

class FloatAlu<int count, ComplexPattern form, dag meaning>
    : Alu<count, form, f32, (clamped_if $clamp, meaning), (ins Clamp:$clamp)> {
  let Format = AluFormat<count, form, "{clamp}">.Text;
}

class FloatOp1<dag meaning> : FloatAlu<1, NegAbsSource, meaning>;
class FloatOp2<dag meaning> : FloatAlu<2, NegAbsSource, meaning>;
class FloatOp3<dag meaning> : FloatAlu<3, NegSource, meaning>;

// Each of these selects whichever of the instructions the processor has.
multiclass Unary<SDPatternOperator op, Types types, list<Instruction> instructions> {
  foreach instruction = instructions in
    def : Pat<(op types:$a), (instruction $a)>;
}
multiclass Binary<SDPatternOperator op, Types types, list<Instruction> instructions> {
  foreach instruction = instructions in
    def : Pat<(op types:$a, $b), (instruction $a, $b)>;
}
multiclass Ternary<SDPatternOperator op, Types types, list<Instruction> instructions> {
  foreach instruction = instructions in
    def : Pat<(op types:$a, $b, $c), (instruction $a, $b, $c)>;
}

// An operation that a call to one of LLVM's intrinsics stands for.
class Intrinsic<string name, string symbol, list<ValueType> types, dag meaning>
    : SDNode<name, SDTFixed<1, types>> {
  let Symbol = symbol;
  let Operands = !dag(ops, ?, !foreach(n, !range(!sub(!size(types), 1)), SourceNames[n]));
  let Semantics = meaning;
}

//===- Moves ----------------------------------------------------------------------------------===//

def MOV : FloatOp1<(f32 $a)>;

def : Pat<(f32 imm:$c), (MOV $c)>;
def : Pat<(i32 imm:$c), (MOV (f32 (bitconvert $c)))>;
def : Pat<(i1 imm:$c), (MOV (i32 (sext $c)))>;
def : Pat<(i32 global_address:$global), (MOV (NegAbsSource Direct, $global, 0, 0))>;
def : Pat<(Word (argument argument_address:$address)), (MOV (NegAbsSource Arguments, $address, 0, 0))>;
def : Pat<(buffer_word imm:$place), (MOV (NegAbsSource Buffers, $place, 0, 0))>;

def : Pat<(fneg (NegAbsSource $file, $value, $neg, $abs)), (MOV (NegAbsSource $file, $value, (not $neg), $abs))>;
def : Pat<(fabs (NegAbsSource $file, $value, $_neg, $_abs)), (MOV (NegAbsSource $file, $value, 0, 1))>;
