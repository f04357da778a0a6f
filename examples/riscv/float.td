// The F and D extensions. Without them, generic/library.td computes with calls.

class Precision<string suffix, ValueType type, RegisterClass registers> {
  string Suffix = suffix;
  ValueType Type = type;
  RegisterClass FPR = registers;
}
def Single : Precision<"S", f32, FPR32>;
def Double : Precision<"D", f64, FPR64>;

// `rounding` is the last operand in MIR, if there is one: 0 rounds to nearest, and 1 towards zero.
// Without `nofpexcept`, llc would keep the instruction in order with all that reads the flags.
class FloatOp<string name, RegisterClass registers, dag inputs, dag meaning, string rounding = "">
    : Computes<"nofpexcept " # name, registers, inputs, meaning> {
  let Format = !subst("_", ".", !tolower(name)) # " {rd}, {operands*{it}|, }" # !if(!empty(rounding), "", !if(!eq(rounding, "1"), ", rtz", ", rne"));
  let MirFormat = "{fields*{it}|, }" # !if(!empty(rounding), "", ", " # rounding);
}

foreach p = [Single, Double] in {
  defvar S = "_" # p.Suffix;
  defvar T = p.Type;
  defvar FPR = p.FPR;
  defvar Two = (ins FPR:$a, FPR:$b);
  defvar Three = (ins FPR:$a, FPR:$b, FPR:$c);

  foreach op = [fadd, fsub, fmul, fdiv] in
    def !toupper(op.Opcode) # S : FloatOp<!toupper(op.Opcode) # S, FPR, Two, (op $a, $b), "0"> {
      let Pattern = [(set T:$rd, (op $a, $b))];
    }
  def FSQRT#S : FloatOp<"FSQRT" # S, FPR, (ins FPR:$a), (fsqrt $a), "0"> { let Pattern = [(set T:$rd, (fsqrt $a))]; }
  def FMIN#S  : FloatOp<"FMIN" # S, FPR, Two, (fminnum $a, $b)> { let Pattern = [(set T:$rd, (fminnum $a, $b))]; }
  def FMAX#S  : FloatOp<"FMAX" # S, FPR, Two, (fmaxnum $a, $b)> { let Pattern = [(set T:$rd, (fmaxnum $a, $b))]; }

  def FMADD#S : FloatOp<"FMADD" # S, FPR, Three, (fma $a, $b, $c), "0">;
  foreach op = [fma, fmuladd] in
    def : Pat<(op T:$a, $b, $c), (!cast<Instruction>("FMADD" # S) $a, $b, $c)>;

  // Each takes the magnitude of its first operand.
  def FSGNJ#S  : FloatOp<"FSGNJ" # S, FPR, Two, (fcopysign $a, $b)> { let Pattern = [(set T:$rd, (fcopysign $a, $b))]; }
  def FSGNJN#S : FloatOp<"FSGNJN" # S, FPR, Two, (fcopysign $a, (fneg $b))>;
  defvar Bits = !if(!eq(T, f32), i32, i64);
  def FSGNJX#S : FloatOp<"FSGNJX" # S, FPR, Two, (select (is_negative (Bits (bitconvert $b))), (fneg $a), $a)>;
  def : Pat<(fneg T:$a), (!cast<Instruction>("FSGNJN" # S) $a, $a)>;
  def : Pat<(fabs T:$a), (!cast<Instruction>("FSGNJX" # S) $a, $a)>;

  def : Copy<FPR, FPR, FloatOp<"FMV" # S, FPR, (ins FPR:$a), (T $a)>>;
}

def FCVT_D_S : FloatOp<"FCVT_D_S", FPR64, (ins FPR32:$a), (fpextend $a), "0"> { let Pattern = [(set f64:$rd, (fpextend f32:$a))]; }
def FCVT_S_D : FloatOp<"FCVT_S_D", FPR32, (ins FPR64:$a), (fpround $a), "0">  { let Pattern = [(set f32:$rd, (fpround f64:$a))]; }

//===- Between floats and integer registers ---------------------------------------------------===//

multiclass WithIntegers<Precision p, Base base> {
  defvar S = p.Suffix;
  defvar T = p.Type;
  defvar FPR = p.FPR;
  defvar GPR = base.GPR;
  defvar N = base.Bits;

  foreach entry = [["FEQ", "setoeq"], ["FLT", "setolt"], ["FLE", "setole"]] in
    def entry[0] # _ # S # N
        : FloatOp<entry[0] # "_" # S, GPR, (ins FPR:$a, FPR:$b), (zext (!cast<SDNode>(entry[1]) $a, $b))>;
  def : Pat<(setoeq T:$a, $b), (!cast<Instruction>("FEQ_" # S # N) $a, $b)>;
  def : Pat<(setune T:$a, $b), (Of<"XORI", base>.I (!cast<Instruction>("FEQ_" # S # N) $a, $b), 1)>;
  def : Pat<(setogt T:$a, $b), (!cast<Instruction>("FLT_" # S # N) $b, $a)>;
  def : Pat<(setoge T:$a, $b), (!cast<Instruction>("FLE_" # S # N) $b, $a)>;

  def SELECT_ # S # N : Computes<"SELECT", FPR, (ins GPR:$c, FPR:$a, FPR:$b), (select $c, $a, $b)> {
    let ExpandsToBranch = true;
    let Cost = 2;
  }
  def : Pat<(select $c, T:$a, $b), (!cast<Instruction>("SELECT_" # S # N) $c, $a, $b)>;

  // A conversion to an integer saturates, and takes a NaN for infinity.
  foreach type = !listremove(GPR.RegTypes, [i1]) in
    foreach entry = [["", "sint"], ["U", "uint"]] in {
      defvar I = !if(!eq(type, i32), "W", "L") # entry[0];
      defvar saturated = !cast<SDNode>("fp_to_" # entry[1] # "_sat");
      defvar from_integer = !cast<SDNode>(entry[1] # "_to_fp");
      def FCVT_ # I # _ # S # N
          : FloatOp<"FCVT_" # I # "_" # S, GPR, (ins FPR:$a),
                    (Widen<base, type>.Op (saturated (select (setoeq $a, $a), $a, "inf"))), "1">;
      def FCVT_ # S # _ # I # N : FloatOp<"FCVT_" # S # "_" # I, FPR, (ins GPR:$a), (from_integer type:$a), "0">;
      def : Pat<(type (!cast<SDNode>("fp_to_" # entry[1]) T:$a)), (!cast<Instruction>("FCVT_" # I # "_" # S # N) $a)>;
      def : Pat<(T (from_integer type:$a)), (!cast<Instruction>("FCVT_" # S # "_" # I # N) $a)>;
    }

  defvar Bits = !if(!eq(T, f32), i32, i64);
  defvar W = !if(!eq(T, f32), "W", "D");
  def FMV_X_ # W # N : FloatOp<"FMV_X_" # W, GPR, (ins FPR:$a), (Widen<base, Bits>.Op (bitconvert $a))>;
  def FMV_ # W # _X # N : FloatOp<"FMV_" # W # "_X", FPR, (ins GPR:$a), (bitconvert Bits:$a)>;
  defvar TO_FLOAT = !cast<Instruction>("FMV_" # W # "_X" # N);
  def : Pat<(Bits (bitconvert T:$a)), (!cast<Instruction>("FMV_X_" # W # N) $a)>;
  def : Pat<(T (bitconvert Bits:$a)), (TO_FLOAT $a)>;
  def : Pat<(T "0.0"), (TO_FLOAT base.Zero)> { let AddedComplexity = 2; }
}

defm "" : WithIntegers<Single, RV32>;
defm "" : WithIntegers<Single, RV64>;
defm "" : WithIntegers<Double, RV64>;

//===- Constants are built as integers --------------------------------------------------------===//

defvar word = (i32 (bitconvert $c));
def : Pat<(f32 imm:$c), (FMV_W_X32 (ADDI32 (LUI32 (high20 word)), (low12 word)))>;
def : Pat<(f32 imm:$c), (FMV_W_X64 (load_word word))>;
foreach base = Bases in
  def : Pat<(f32 imm:$c), (Of<"FMV_W_X", base>.I (Of<"LUI", base>.I (srl word, 12)))> {
    let Guard = (seteq (low12 word), 0);
  }

defvar long = (i64 (bitconvert $c));
def : Pat<(f64 imm:$c), (FMV_D_X64 (load_long long))>;
def : Pat<(f64 imm:$c), (FMV_D_X64 (SLLI64 (load_word (hi32 long)), 32))> { let Guard = (seteq (low_word long), 0); }
