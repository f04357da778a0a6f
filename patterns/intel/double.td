// Arithmetic on `f64`. Every generation can at least copy an `f64`.

multiclass DoubleOp<string head, list<DAGOperand> sources, dag meaning, list<dag> lefts = [meaning]> {
  def NAME : Alu<head, ["df"], Qword, sources, (f64 meaning)>;
  foreach left = lefts in
    def : Pat<(f64 left), !dag(!cast<Instruction>(NAME), ?, SourcesOf<sources>.Names)>;
}

let Requires = [HasDouble] in {
  def MOV_DF : Alu<"mov", ["df"], Qword, [Double], (f64 $a)>;
  def : Pat<(fneg f64:$a),        (MOV_DF (Double $a, 1, 0))>;
  def : Pat<(fabs f64:$a),        (MOV_DF (Double $a, 0, 1))>;
  def : Pat<(fneg (fabs f64:$a)), (MOV_DF (Double $a, 1, 1))>;

  defm ADD_DF : DoubleOp<"add", [Double, Double], (fadd $a, $b)>;
  defm MUL_DF : DoubleOp<"mul", [Double, Double], (fmul $a, $b)>;
  defm MIN_DF : DoubleOp<"min", [Double, Double], (fminnum $a, $b)>;
  defm MAX_DF : DoubleOp<"max", [Double, Double], (fmaxnum $a, $b)>;
  defm MAD_DF : DoubleOp<"mad", [Double, Double, Double], (fma $a, $b, $c), [(fma $a, $b, $c), (fmuladd $a, $b, $c)]>;
}

def quiet_double : Of1<(MUL_DF $x, (f64 (JOIN (i32 0), (i32 0x3ff00000))))>;

let Requires = [Gen8], Unless = [Gen9], AddedComplexity = 1, Unproved = FloatsBeyondSolvers in {
  def : Pat<(fminnum f64:$a, $b), (MIN_DF (quiet_double $a), (quiet_double $b))>;
  def : Pat<(fmaxnum f64:$a, $b), (MAX_DF (quiet_double $a), (quiet_double $b))>;
}

// The finalizer expands each of these into a sequence of instructions.
let Requires = [HasExactMath] in {
  defm DIVM_DF  : DoubleOp<"divm",  [Qword, Qword], (fdiv $a, $b)>;
  defm SQRTM_DF : DoubleOp<"sqrtm", [Qword],        (fsqrt $a)>;
}

//===- Operations on the bit pattern ----------------------------------------------------------===//

def double_of : Of1<(f64 (bitconvert (i64 $x)))>;
def high_bits : Of1<(hi32 (long_bits $x))>;
def with_high : Of2<(double_of (build_pair (lo32 (long_bits $x)), $y))>;

def : Combine<(double_of (long_bits $x)), (results $x)>;

def : Expand<(fneg f64:$x),           (with_high $x, (xor (high_bits $x), F32Sign))>;
def : Expand<(fabs f64:$x),           (with_high $x, (and (high_bits $x), 0x7fffffff))>;
def : Expand<(fcopysign f64:$x, $y),  (with_high $x, (or (and (high_bits $x), 0x7fffffff), (and (high_bits $y), F32Sign)))>;
def : Expand<(select $c, f64:$x, $y), (double_of (select $c, (long_bits $x), (long_bits $y)))>;

def : Expand<(is_fpclass f64:$x, $mask),
             (seq (setogt "0x0010000000000000", (fabs $x)):$is_tiny,
                  (or (shl (and (high_bits $x), 0xfffff), 3), (umin (lo32 (long_bits $x)), 1)):$fraction,
                  (select (setogt "inf", (fabs $x)), (select $is_tiny, 0, 0x800000), F32Infinity):$exponent,
                  (is_fpclass (float_of (or (or $fraction, $exponent), (and (high_bits $x), F32Sign))), $mask))>;

//===- Minimum, maximum and scaling -----------------------------------------------------------===//

// Equal operands differ at most in the sign of a zero, which `fminnum` and `fmaxnum` leave unspecified.
class OrderedExtremum<SDNode op, SDNode of_numbers, SDNode merge>
    : Expand<(op f64:$x, $y),
             (select (setoeq $x, $y), (double_of (merge (long_bits $x), (long_bits $y))),
                     (select (seto $x, $y), (of_numbers $x, $y), "nan"))>;

def : OrderedExtremum<fminimum, fminnum, or>;
def : OrderedExtremum<fmaximum, fmaxnum, and>;

def double_exponent : Of1<(smin (smax (i32 $x), -1022), 1023)>;
def double_power    : Of1<(double_of (build_pair (i32 0), (shl (add (double_exponent $x), 1023), 20)))>;

// Scales in steps, the largest last. If an earlier step has to round, the last one gives zero anyway.
let Unproved = FloatsBeyondSolvers in
  def : Expand<(fldexp f64:$x, $n),
               (seq (sub $n, (double_exponent $n)):$rest,
                    (fmul (fmul (fmul $x, (double_power (sub $rest, (double_exponent $rest)))), (double_power $rest)),
                          (double_power $n)))>;

//===- Rounding, which has instructions for `f32` only ----------------------------------------===//

let Unproved = FloatsBeyondSolvers in {
  // From 2^52 on, every double is an integer.
  def : Expand<(froundeven f64:$x),
               (select (setogt "4503599627370496.0", (fabs $x)),
                       (fcopysign (fadd (fadd (fabs $x), "4503599627370496.0"), "-4503599627370496.0"), $x), $x)>;
  def : Expand<(fround f64:$x), (ftrunc (fadd $x, (fcopysign "0x3fdfffffffffffff", $x)))>;
}

// Goes through `f32`, rounding to odd, which avoids a double rounding error.
def : Expand<(f16 (fpround f64:$x)),
             (seq (f32 (fpround $x)):$near,
                  (f64 (fpextend $near)):$back,
                  (add (bits_of $near), (sext (setogt (fabs $back), (fabs $x)))):$toward_zero,
                  (fpround (select (setone $back, $x), (float_of (or $toward_zero, 1)), $near)))>;
def : Expand<(f64 (fpextend f16:$x)), (fpextend (widened $x))>;
