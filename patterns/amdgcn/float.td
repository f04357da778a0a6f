// Float arithmetic. Kernels run in IEEE mode and keep denormals, where the `omod` modifier has no effect.

// LLVM has other names for some instructions on RDNA 4, whose encodings differ.
multiclass Arithmetic<Kind kind, string renamed = ""> {
  defm V_ADD_ # NAME : FloatOp<kind, [kind, kind], (fadd $a, $b), opcode = "V_ADD_" # NAME # renamed>;
  defm V_MUL_ # NAME : FloatOp<kind, [kind, kind], (fmul $a, $b), opcode = "V_MUL_" # NAME # renamed>;

  defm V_FLOOR_ # NAME : FloatOp<kind, [kind], (ffloor $a)>;
  defm V_CEIL_ # NAME  : FloatOp<kind, [kind], (fceil $a)>;
  defm V_TRUNC_ # NAME : FloatOp<kind, [kind], (ftrunc $a)>;
  defm V_RNDNE_ # NAME : FloatOp<kind, [kind], (froundeven $a)>;
}

defm F16 : Arithmetic<F16>;
defm F32 : Arithmetic<F32>;
defm F64 : Arithmetic<F64, "{Renamed}">;

defm V_SUB_F16 : FloatOp<F16, [F16, F16], (fsub $a, $b)>;
defm V_SUB_F32 : FloatOp<F32, [F32, F32], (fsub $a, $b)>;

defm V_LDEXP_F32 : FloatOp<F32, [F32, M32], (fldexp $a, $b)>;
defm V_LDEXP_F64 : FloatOp<F64, [F64, M32], (fldexp $a, $b)>;

//===- Multiply-add ----------------------------------------------------------------------------===//

def fused : PatFrags<(ops $a, $b, $c), [(fma $a, $b, $c), (fmuladd $a, $b, $c)]>;

// llc moves a constant into a multiply-add even if that has a literal already, so these get none.
class NoLiteral<Kind kind> : Kind<kind.Type, kind.Registers, kind.Source, kind.Text> { let TakesLiteral = false; }
def Inline16 : NoLiteral<F16>;
def Inline32 : NoLiteral<F32>;

defm V_FMA_F32 : FloatOp<F32, [Inline32, Inline32, Inline32], (fma $a, $b, $c), [(fused $a, $b, $c)]>;
defm V_FMA_F64 : FloatOp<F64, [F64, F64, F64], (fma $a, $b, $c), [(fused $a, $b, $c)]>;
defm V_FMA_F16 : Selects<FloatOpcode<"V_FMA_F16_gfx9", [F16]>.Text, F16, [Inline16, Inline16, Inline16], ", 0{Unscaled}", (fma $a, $b, $c),
                         [(fused $a, $b, $c), (With<fadd, [contract]> (loose_product $a, $b), $c)]>;

// The form that overwrites its addend has a short encoding. llc turns it back if the addend lives on.
let Constraints = "$d = $c" in
  def V_FMAC_F32 : Alu<FloatOpcode<"V_FMAC_F32", []>.Text, F32, [Inline32, Inline32, InRegister<f32, VReg32, "0, {@}">], "{Unscaled}",
                       (fma $a, $b, $c)>;
def : PatIf<(fused f32:$a, $b, $c), (V_FMAC_F32 $a, $b, $c), (not (is_uniform $c))>;
foreach modifier = [fneg, fabs] in
  def : Pat<(fused f32:$a, $b, (modifier:$c $_x)), (V_FMA_F32 $a, $b, $c)> { let AddedComplexity = 1; }

//===- Extrema ---------------------------------------------------------------------------------===//

// Before RDNA 4, a signalling NaN makes the result a NaN.
def is_signalling : Of1<(is_fpclass $x, 1)>;

defvar RestsOnPayload = "it rests on a NaN's payload";

multiclass NumberOrder<Kind kind, SDNode of_numbers, SDNode of_all, string direction> {
  defvar type = kind.Type;
  defvar meaning = (select (setuo type:$a, $b), (of_numbers $a, $b), (of_all $a, $b));
  defvar name = "V_" # direction # "_" # NAME;
  defvar newer = "V_" # direction # "_NUM_" # NAME;

  let Requires = [RDNA4] in {
    defm V_ # direction # _NUM_ # NAME : FloatOp<kind, [kind, kind], meaning, [(of_numbers $a, $b)], !if(!eq(kind, F64), newer, name)>;
    defm V_ # direction # IMUM_ # NAME
        : Selects<"V_" # direction # "IMUM_" # NAME # !if(!eq(kind, F16), "{Whole}", "") # "_e64", kind, [kind, kind], !if(!eq(kind, F16), ", 0", "") # ", 0, 0{InLanes}",
                  (of_all $a, $b)>;
  }

  defvar strict = (select (or (is_signalling type:$a), (is_signalling $b)), "nan", meaning);
  def V_ # direction # _ # NAME # _op : Step<[type, type, type], (ops $a, $b), strict>;
  defvar step = !cast<SDNode>(name # "_op");
  let Unless = [RDNA4] in {
    defm V_ # direction # _ # NAME : FloatOp<kind, [kind, kind], strict, [(step $a, $b), (With<of_numbers, [nnan]> $a, $b)]>;
    let AddedComplexity = 1, Unproved = RestsOnPayload in
      def : Expand<(of_numbers type:$a, $b), (step (fcanonicalize $a), (fcanonicalize $b))>;
  }

  // The reader's form of `minimumnum` and `maximumnum`.
  defvar integer = !cast<ValueType>("i" # !substr(type.Name, 1));
  defvar merge = !if(!eq(direction, "MIN"), or, and);
  defvar merged = (merge (integer (bitconvert $a)), (bitconvert $b));
  def V_ # direction # _ # NAME # _ordered : Step<[type, type, type], (ops $a, $b), meaning>;
  defvar ordered = !cast<SDNode>(name # "_ordered");
  def : Combine<(select (setoeq type:$a, $b), (bitconvert merged), (of_numbers $a, $b)), (ordered $a, $b)>;
  def : Pat<(ordered $a, $b), (!cast<Instruction>(newer) $a, $b)>;
  let Unless = [RDNA4], Unproved = RestsOnPayload in
    def : Expand<(ordered $a, $b), (step (fcanonicalize $a), (fcanonicalize $b))>;
}

foreach kind = [F16, F32, F64] in {
  defvar name = !cast<string>(kind);
  defm name : NumberOrder<kind, fminnum, fminimum, "MIN">, NumberOrder<kind, fmaxnum, fmaximum, "MAX">;

  def : Pat<(fcanonicalize kind.Type:$x), (!cast<Instruction>("V_MUL_" # name) "1.0", $x)>;
  foreach op = [fadd, fsub, fmul, !cast<SDNode>("V_MIN_" # name # "_op"), !cast<SDNode>("V_MAX_" # name # "_op")] in
    def : Combine<(fcanonicalize (op:$x kind.Type:$_a, $_b)), (results $x)>;
  def : Combine<(fcanonicalize (fused:$x kind.Type:$_a, $_b, $_c)), (results $x)>;
}

// The `clamp` bit limits a result to [0, 1], and makes a NaN 0. llc moves it onto the instruction that computes the source.
def saturated : Of1<(fminnum (fmaxnum $x, "0.0"), "1.0")>;
def clamp_f32 : Step<[f32, f32], (ops $x), (select (setogt $x, "0.0"), (fminnum $x, "1.0"), "0.0")>;

def V_CLAMP_F32 : Gcn<(outs VReg32:$d), (ins FSrc32:$a),
                      "{d:def} = nofpexcept V_MAX_F32_e64 {a_mods}, {a_value}, {a_mods}, {a_value}, 1, 0{Rounded}",
                      [(set $d, (clamp_f32 $a))]>;
def : Combine<(saturated f32:$x), (clamp_f32 $x)>;
def : Pat<(clamp_f32 $x), (V_CLAMP_F32 $x)>;

//===- Signs, where no instruction takes them as modifiers -------------------------------------===//

// `magnitude` has the bits that are no sign.
multiclass Signs<Types types, int magnitude> {
  defvar sign = !if(!eq(magnitude, 0x7fff), 0x8000, !xor(magnitude, 0xffffffff));
  def : Pat<(fneg types:$x),          (V_XOR_B32 (S_MOV_B32 sign), $x)>;
  def : Pat<(fabs types:$x),          (V_AND_B32 (S_MOV_B32 magnitude), $x)>;
  def : Pat<(fcopysign types:$x, $y), (V_BFI_B32 (S_MOV_B32 magnitude), $x, $y)>;
}

defm : Signs<f32, 0x7fffffff>, Signs<Short, 0x7fff>, Signs<v2f16, 0x7fff7fff>;

def : ScalarPat<(fneg f32:$x), (S_XOR_B32 $x, F32Sign)>;
def : ScalarPat<(fabs f32:$x), (S_AND_B32 $x, 0x7fffffff)>;

class OnHighHalf<dag left, Instruction instruction, int mask>
    : Pat<left, (REG_SEQUENCE<VReg64> (EXTRACT_SUBREG<VReg64, sub0> $x),
                                      (instruction (S_MOV_B32 mask), (EXTRACT_SUBREG<VReg64, sub1> $x)))>;

def : OnHighHalf<(fneg f64:$x), V_XOR_B32, F32Sign>;
def : OnHighHalf<(fabs f64:$x), V_AND_B32, 0x7fffffff>;
