// Division, roots, exponentials and logarithms.
//
// The transcendental unit is within 1 ulp, but reads and writes `f32` denormals as zeros. So rules scale
// a tiny operand or result into the normal range, unless the node has `afn`.

def is_tiny : Of1<(setogt "0x00800000", (fabs (f32 $x)))>;
def flushed : Of1<(select (is_tiny $x), (fcopysign "0.0", $x), $x)>;

class Near<SDNode op> : With<op, [Accuracy<"1.0">]>;

// `function` is of `$x`.
multiclass Estimate<string intrinsic, dag function> {
  defvar meaning = (seq (flushed $a):$x, (flushed function));
  def NAME # _op : Intrinsic<intrinsic # ".f32", [f32, f32], (ops $a), meaning>;
  defm NAME : FloatOp<F32, [F32], meaning, [(!cast<SDNode>(NAME # "_op") $a)]>;
}

// The reciprocal of a power of two is exact.
defm V_RCP_F32  : Estimate<"rcp",  (select (is_disjoint (bits_of $x), 0x7fffff), (fdiv "1.0", $x), (Near<fdiv> "1.0", $x))>;
defm V_RSQ_F32  : Estimate<"rsq",  (Near<fpround> (fdiv "1.0", (fsqrt (f64 (fpextend $x)))))>;
defm V_SQRT_F32 : Estimate<"sqrt", (Near<fsqrt> $x)>;
defm V_EXP_F32  : Estimate<"exp2", (Near<fexp2> $x)>;
defm V_LOG_F32  : Estimate<"log",  (Near<flog2> $x)>;

// A finite nonzero float is its mantissa, from 0.5 up to 1, times two to its exponent.
def normal_bits   : Of1<(bits_of (select (is_tiny $x), (fmul $x, "4294967296.0"), $x))>;
def has_mantissa  : Of1<(is_fpclass (f32 $x), 0x198)>;
def frexp_mant : Intrinsic<"frexp.mant.f32", [f32, f32], (ops $x),
                           (select (has_mantissa $x), (float_of (or (and (normal_bits $x), 0x807fffff), 0x3f000000)), $x)>;
def frexp_exp  : Intrinsic<"frexp.exp.i32.f32", [i32, f32], (ops $x),
                           (select (has_mantissa $x),
                                   (sub (and (srl (normal_bits $x), 23), 0xff), (select (is_tiny $x), 158, 126)), 0)>;

defm V_FREXP_MANT_F32    : FloatOp<F32, [F32], (frexp_mant $a)>;
defm V_FREXP_EXP_I32_F32 : Selects<"nofpexcept V_FREXP_EXP_I32_F32_e64", B32, [F32], ", 0{Rounded}", (frexp_exp $a)>;

//===- With a permitted error ------------------------------------------------------------------===//

class Normal<SDNode op, string most = "inf"> : With<op, [afn, Accuracy<"2.5", least = "1.17549436e-38", most = most>]>;

let Unproved = BoundedByTests, AddedComplexity = 2 in {
  def : Expand<(rough_divide f32:$x, $y),
               (fldexp (fmul (frexp_mant $x), (V_RCP_F32_op (frexp_mant $y))), (sub (frexp_exp $x), (frexp_exp $y)))>;
  def : Expand<(reciprocal f32:$y), (fldexp (V_RCP_F32_op (frexp_mant $y)), (ineg (frexp_exp $y)))>;

  // The reciprocal that integer division starts from.
  foreach convert = [sint_to_fp, uint_to_fp] in
    def : Expand<(reciprocal (f32 (convert:$y Wide:$_n))), (V_RCP_F32_op $y)>;

  def : Expand<(With<fsqrt, [relaxed]> f32:$x),
               (fldexp (V_SQRT_F32_op (fldexp $x, (select (is_tiny $x), 32, 0))), (select (is_tiny $x), -16, 0))>;
  def : Expand<(flog2 f32:$x),
               (fsub (V_LOG_F32_op (fldexp $x, (select (is_tiny $x), 32, 0))), (select (is_tiny $x), "32.0", "0.0"))>;
  def : Expand<(fexp2 f32:$x),
               (seq (setogt "-126.0", $x):$is_low,
                    (fldexp (V_EXP_F32_op (fadd $x, (select $is_low, "64.0", "0.0"))), (select $is_low, -64, 0)))>;
}

let Unproved = BoundedByTests, AddedComplexity = 5, MayTie = true in {
  def : Expand<(Normal<fdiv, "8.5e37"> f32:$x, $y), (fmul $x, (V_RCP_F32_op $y))>;
  def : Expand<(Normal<fsqrt> f32:$x),              (V_SQRT_F32_op $x)>;
  def : Expand<(Normal<flog2> f32:$x),              (V_LOG_F32_op $x)>;
}

//===- Correctly rounded -----------------------------------------------------------------------===//

// The root is the estimate or one of its neighbours, and the signs of two remainders say which.
let Unproved = BoundedByTests, AddedComplexity = 1 in
  def : Expand<(fsqrt f32:$x),
               (seq (setogt "0x0f800000", $x):$is_low,
                    (select $is_low, (fmul $x, "4294967296.0"), $x):$scaled,
                    (V_SQRT_F32_op $scaled):$near,
                    (float_of (add (bits_of $near), -1)):$below,
                    (float_of (add (bits_of $near), 1)):$above,
                    (select (setogt (fma (fneg $above), $near, $scaled), "0.0"), $above,
                            (select (setoge "0.0", (fma (fneg $below), $near, $scaled)), $below, $near)):$root,
                    (select (is_fpclass $scaled, 0x260), $scaled, (select $is_low, (fmul $root, "0x37800000"), $root)))>;

// One line of a sequence. It defines `{d}_NAME`, which later lines write as `@NAME`.
class Line<string name, string opcode, string operands, Kind kind> {
  string Text = "{d}_" # name # ":" # !if(!eq(kind, F32), "vgpr_32", "vreg_64{Aligned}") # " = nofpexcept " # opcode # "_e64 " #
                !subst("@", "{d}_", operands) # "{Unscaled}{Then}";
}

// AMD's sequence for a division: both operands are scaled away from the ends of the range, Newton's method refines
// the quotient, and the last two instructions undo the scaling and handle zeros, infinities and NaNs.
// Their manual does not define the steps exactly enough for `Semantics`, so the sequence is one instruction here.
multiclass Division<Kind kind, list<Line> refine> {
  defvar name = !cast<string>(kind);
  defvar registers = !if(!eq(kind, F32), "vgpr_32", "vreg_64{Aligned}");
  defvar source = InRegister<kind.Type, kind.Registers>;
  defvar scale = "_flag:{MaskClass} = nofpexcept V_DIV_SCALE_" # name # "_e64 0, ";
  def NAME : Alu<"", kind, [source, source], "", (fdiv $a, $b)> {
    let MirFormat = "{d}_den:" # registers # ", dead {d}_den" # scale # "{b}, 0, {b}, 0, {a}{Unscaled}{Then}" #
                    "{d}_num:" # registers # ", {d}_num" # scale # "{a}, 0, {b}, 0, {a}{Unscaled}{Then}" #
                    !interleave(!foreach(line, refine, line.Text), "") #
                    "{Vcc} = COPY {d}_num_flag{Then}" #
                    "{d}_q:" # registers # " = nofpexcept V_DIV_FMAS_" # name # "_e64 0, {d}_rest, 0, {d}_inv, 0, {d}_near, " #
                        "0, 0, implicit $mode, implicit $vcc{InLanes}{Then}" #
                    "{d:def} = nofpexcept V_DIV_FIXUP_" # name # "_e64 0, {d}_q, 0, {b}, 0, {a}{Unscaled}";
    let Cost = 11;
  }
}

defm DIVIDE_F64 : Division<F64, [
  Line<"inv0", "V_RCP_F64",          "0, @den", F64>,
  Line<"err0", "V_FMA_F64",          "1, @den, 0, @inv0, 0, 4607182418800017408", F64>,
  Line<"inv1", "V_FMA_F64",          "0, @inv0, 0, @err0, 0, @inv0", F64>,
  Line<"err1", "V_FMA_F64",          "1, @den, 0, @inv1, 0, 4607182418800017408", F64>,
  Line<"inv",  "V_FMA_F64",          "0, @inv1, 0, @err1, 0, @inv1", F64>,
  Line<"near", "V_MUL_F64{Renamed}", "0, @num, 0, @inv", F64>,
  Line<"rest", "V_FMA_F64",          "1, @den, 0, @near, 0, @num", F64>]>;

// A `Pat` for `fdiv` would keep the rules above from expanding a division that has a flag.
def exact_quotient : Step<[f32, f32, f32], (ops $x, $y), (fdiv $x, $y)>;
def : Expand<(fdiv f32:$x, $y), (exact_quotient $x, $y)> { let AddedComplexity = 1; let MayTie = true; }

defm DIVIDE_F32 : Division<F32, [
  Line<"inv0",  "V_RCP_F32",  "0, @den", F32>,
  Line<"err0",  "V_FMA_F32",  "1, @den, 0, @inv0, 0, 1065353216", F32>,
  Line<"inv",   "V_FMAC_F32", "0, @err0, 0, @inv0, 0, @inv0", F32>,
  Line<"near0", "V_MUL_F32",  "0, @num, 0, @inv", F32>,
  Line<"rest0", "V_FMA_F32",  "1, @den, 0, @near0, 0, @num", F32>,
  Line<"near",  "V_FMAC_F32", "0, @rest0, 0, @inv, 0, @near0", F32>,
  Line<"rest",  "V_FMA_F32",  "1, @den, 0, @near, 0, @num", F32>]>;

def : Pat<(fdiv f64:$a, $b),       (DIVIDE_F64 $a, $b)>;
def : Pat<(exact_quotient $a, $b), (DIVIDE_F32 $a, $b)>;

// The estimate of the inverse root has 23 good bits. Goldschmidt's step and two of Newton's make the root of it.
def rsq_f64 : Intrinsic<"rsq.f64", [f64, f64], (ops $x), (With<fdiv, [Accuracy<"536870912.0">]> "1.0", (fsqrt $x))>;
defm V_RSQ_F64 : FloatOp<F64, [F64], (rsq_f64 $a)>;

def newton_root : PatFrag<(ops $x, $root, $half_inverse), (fma (fma (fneg $root), $root, $x), $half_inverse, $root)>;

let Unproved = BoundedByTests, AddedComplexity = 1 in
  def : Expand<(fsqrt f64:$x),
               (seq (setogt "0x1000000000000000", $x):$is_low,
                    (fldexp $x, (select $is_low, 256, 0)):$scaled,
                    (fmul $scaled, (rsq_f64:$inverse $scaled)):$first,
                    (fma (fneg (fmul:$half $inverse, "0.5")), $first, "0.5"):$error,
                    (fma $half, $error, $half):$better,
                    (newton_root $scaled, (newton_root $scaled, (fma $first, $error, $first), $better), $better):$root,
                    (select (is_fpclass $scaled, 0x260), $scaled, (fldexp $root, (select $is_low, -128, 0))))>;
