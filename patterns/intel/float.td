// Arithmetic on `f32`.

//===- Arithmetic -----------------------------------------------------------------------------===//

def MOV_F : FloatAlu<"mov", [RealOrImm], (f32 $a)>;

def : Pat<(f32 imm:$c),          (MOV_F $c)>;
def : Pat<(saturated f32:$a),    (MOV_F $a, 1:$sat)>;
def : Pat<(fneg f32:$a),         (MOV_F (RealOrImm $a, 1, 0))>;
def : Pat<(fabs f32:$a),         (MOV_F (RealOrImm $a, 0, 1))>;
def : Pat<(fneg (fabs f32:$a)),  (MOV_F (RealOrImm $a, 1, 1))>;

defm ADD_F : FloatOp<"add", [Real, RealOrImm], (fadd $a, $b), [(fadd $a, $b), (fadd $a, imm:$b)]>;
defm MUL_F : FloatOp<"mul", [Real, RealOrImm], (fmul $a, $b), [(fmul $a, $b), (fmul $a, imm:$b)]>;
defm MAD_F : FloatOp<"mad", [Real, Real, Real], (fma $a, $b, $c)>;

// `mad` keeps three sources live at once, so a host that is short of registers may prefer `mul` and `add`.
#ifndef INTEL_NO_MAD
defm : FloatPat<(fmuladd $a, $b, $c), (MAD_F $a, $b, $c)>;
#endif

defm ADD_F : Tested<fadd, "add", f32, "f", [Real, RealOrImm], FloatTests>;
defm MUL_F : Tested<fmul, "mul", f32, "f", [Real, RealOrImm], FloatTests>;
defm ADD_F : Update<fadd, "add", f32, "f", [Real, RealOrImm], (f32 "-0.0")>;

let Unproved = FloatsBeyondSolvers in
  def : Pat<(With<fadd, [nsz]> f32:$a, (Sole<select> $p, $b, "0.0")), (ADD_F_IF $a, $b, $p, $a)>;

def MIN_F : FloatAlu<"min", [Real, RealOrImm], (fminnum $a, $b)>;
def MAX_F : FloatAlu<"max", [Real, RealOrImm], (fmaxnum $a, $b)>;

// Multiplying by 1.0 quiets a NaN. Gen8's `min` and `max` need that, since they propagate a signalling NaN.
def quiet : Of1<(MUL_F $x, (f32 "1.0"))>;
def : Pat<(fcanonicalize f32:$a), (quiet $a)>;

multiclass FloatExtremum<SDNode op, Instruction instruction> {
  defm : Commuting<op, f32, instruction>;
  let Requires = [Gen8], Unless = [Gen9], AddedComplexity = 2 in {
    def : Pat<(op f32:$a, $b), (instruction (quiet $a), (quiet $b))>;
    def : PatIf<(op f32:$a, imm:$b), (instruction (quiet $a), $b), (seto $b, $b)>;
  }
}

defm : FloatExtremum<fminnum, MIN_F>;
defm : FloatExtremum<fmaxnum, MAX_F>;

// `min` and `max` differ from a compare and select on NaNs and signed zeros, so these rules need `nnan` and
// `nsz`. They also exclude processors that flush denormals, because a `select` must preserve a denormal.
def loose_select : With<select, [nnan, nsz]>;
let Unless = [FlushesDenormals] in
foreach order = [setogt, setoge] in {
  def : Pat<(loose_select (With<order, [nnan]> f32:$a, $b), $a, $b), (MAX_F $a, $b)>;
  def : Pat<(loose_select (With<order, [nnan]> f32:$a, $b), $b, $a), (MIN_F $a, $b)> { let MayTie = true; }
}

// The intermediate rounding of `lrp` is unspecified, so the pattern requires contraction to be allowed.
let Requires = [HasLrp] in
  defm LRP : FloatOp<"lrp", [Real, Real, Real], (fmuladd $a, $b, (fmul (fadd (fneg $a), "1.0"), $c)),
                     [(fmuladd $a, $b, (loose_product (fadd (fneg $a), "1.0"), $c))]>;

// The result of arithmetic is already canonical.
foreach op = [fadd, fmul] in
  def : Combine<(fcanonicalize (op:$result Float:$_a, $_b)), (results $result)>;
foreach op = [fma, fmuladd] in
  def : Combine<(fcanonicalize (op:$result Float:$_a, $_b, $_c)), (results $result)>;

//===- Rounding -------------------------------------------------------------------------------===//

defm RNDD : FloatOp<"rndd", [Real], (ffloor $a)>;
defm RNDU : FloatOp<"rndu", [Real], (fceil $a)>;
defm RNDZ : FloatOp<"rndz", [Real], (ftrunc $a)>;
defm RNDE : FloatOp<"rnde", [Real], (froundeven $a)>;

def FRC : Alu<"frc", ["f"], Dword, [Real], (fadd $a, (fneg (ffloor $a)))>;
def : Pat<(fadd f32:$a, (fneg (ffloor $a))), (FRC $a)>;

//===- The math unit, which is accurate enough for OpenCL's `native_` functions ---------------===//

class Relaxed<SDNode op> : With<op, [relaxed]>;

// These are the error bounds that Intel documents for its ESIMD functions. `sqrt`, `rsqrt`, `exp`
// and `div` have OpenCL's tighter bounds, because Intel's compiler uses them for OpenCL's functions.
def hardware_sqrt : With<fsqrt, [Accuracy<"3.0">]>;
def hardware_exp  : With<fexp2, [Accuracy<"3.0">]>;
def hardware_log  : With<flog2, [Accuracy<"8.0", absolute = "0x35000000">]>;
class HardwareWave<SDNode op> : With<op, [Accuracy<"0.0", absolute = "0.0008", most = "102940.0">]>;

multiclass Approximation<string head, SDNode op, SDPatternOperator hardware> {
  defm NAME : FloatOp<head, [Real], (hardware $a), [(Rough<op, (ops $x)> $a)]>;
}

defm SQRT : Approximation<"sqrt", fsqrt, hardware_sqrt>;
defm EXP  : Approximation<"exp",  fexp2, hardware_exp>;
defm : FloatPat<(fexp2 $a), (EXP $a)>;
defm LOG  : Approximation<"log",  flog2, hardware_log>;
defm SIN  : Approximation<"sin",  fsin,  HardwareWave<fsin>>;
defm COS  : Approximation<"cos",  fcos,  HardwareWave<fcos>>;

defm INV   : FloatOp<"inv",   [Real], (With<fdiv, [Accuracy<"1.0">]> "1.0", $a), [(rough_fdiv "1.0", $a)]>;

// Needs `afn`: just below a power of two, `rsqrt` can be 1 ulp worse than a `relaxed` root and reciprocal.
let Unproved = BoundedByTests in
  defm RSQRT : FloatOp<"rsqrt", [Real], (With<fpround, [Accuracy<"2.0">]> (fdiv "1.0", (fsqrt (f64 (fpextend (f32 $a)))))),
                       [(With<fdiv, [afn, Accuracy<"2.0">]> "1.0", (Rough<fsqrt, (ops $x)> $a))]>;

// Intel documents no error bound for `pow`, so it is modelled as the hardware's `exp` and `log`.
let Requires = [HasPow] in {
  defm DIV_F : FloatOp<"div", [Real, Real], (rough_divide $a, $b), [(rough_fdiv $a, $b)]>;
  defm POW   : FloatOp<"pow", [Real, Real], (hardware_exp (fmul (hardware_log (fabs $a)), $b)),
                       [(rough_exp2 (Sole<fmul> (Sole<Relaxed<flog2>> (fabs $a)), $b))]>;
}

// Needs `nnan`: for a negative `$a` the logarithm is a NaN, but `pow` may return a number.
let Unproved = BoundedByTests in
  def : Pat<(With<fexp2, [afn]> (With<fmul, [afn, one_use]> (With<flog2, [afn, nnan, one_use]> f32:$a), $b)), (POW $a, $b)>;

// The shared expansions would produce this code, but the `Pat` for exact division below keeps them from firing.
let Requires = [HasExactMath], Unless = [HasPow], MayTie = true in {
  def : Pat<(With<fdiv, [afn]> f32:$a, $b), (MUL_F $a, (INV $b))>;
  let Unproved = BoundedByTests in
    def : Pat<(rough_divide f32:$a, $b),
              (seq (SEL_F (CMP_LE_F (Real $b, 0, 1), (f32 "0x6f800000")),
                          (SEL_F (CMP_GE_F (Real $b, 0, 1), (f32 "0x00800000")), (MOV_F (f32 "1.0")), (f32 "4294967296.0")),
                          (f32 "0x2f800000")):$scale,
                   (MUL_F (MUL_F $a, (INV (MUL_F $b, $scale))), $scale))>;
}

// The finalizer expands each of these into a sequence of instructions.
let Requires = [HasExactMath], Cost = 16 in {
  def DIVM_F  : Alu<"divm",  ["f"], Dword, [Dword, Dword], (fdiv (f32 $a), $b)>;
  def SQRTM_F : Alu<"sqrtm", ["f"], Dword, [Dword],        (fsqrt (f32 $a))>;
}
def : Binary<fdiv, f32, DIVM_F>;
def : Unary<fsqrt, f32, SQRTM_F>;
