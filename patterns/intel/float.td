// Arithmetic on `f32`.

//===- Saturation -----------------------------------------------------------------------------===//

// `.sat` keeps a result within [0, 1]. A NaN becomes 0.
def Saturate     : OperandWithDefaultOps<i1, (ops 0)>;
def saturated_if : PatFrag<(ops i1:$sat, f32:$x), (select $sat, (fminnum (fmaxnum $x, "0.0"), "1.0"), $x)>;

// In the other order a NaN would become 1.
def saturated : PatFrags<(ops $x), [(fminnum (fmaxnum $x, "0.0"), "1.0"),
                                    (fmaxnum (With<fminnum, [nnan]> $x, "1.0"), "0.0")]>;

class FloatAlu<string head, list<DAGOperand> sources, dag meaning>
    : Alu<head # "{sat?.sat}", ["f"], Dword, sources, (saturated_if $sat, meaning), (ins Saturate:$sat)>;

// A rule, and the same under saturation.
multiclass FloatPat<dag left, dag right> {
  def : Pat<(f32 left), right>;
  def : Pat<(saturated (f32 left)), !con(right, !setdagop((ops 1:$sat), !getdagop(right)))>;
}

// An instruction that is the term `meaning` over its sources, and the rules for it.
multiclass FloatOp<string head, list<DAGOperand> sources, dag meaning, list<dag> lefts = [meaning]> {
  def NAME : FloatAlu<head, sources, meaning>;
  defvar operands = !dag(!cast<Instruction>(NAME), ?, SourcesOf<sources>.Names);
  foreach left = lefts in
    defm : FloatPat<left, operands>;
}

//===- Arithmetic -----------------------------------------------------------------------------===//

def MOV_F : FloatAlu<"mov", [RealOrImm], (f32 $a)>;

def : Pat<(f32 imm:$c),          (MOV_F $c)>;
def : Pat<(saturated f32:$a),    (MOV_F $a, 1:$sat)>;
def : Pat<(fneg f32:$a),         (MOV_F (RealOrImm $a, 1, 0))>;
def : Pat<(fabs f32:$a),         (MOV_F (RealOrImm $a, 0, 1))>;
def : Pat<(fneg (fabs f32:$a)),  (MOV_F (RealOrImm $a, 1, 1))>;

defm ADD_F : FloatOp<"add", [Real, RealOrImm], (fadd $a, $b)>;
defm MUL_F : FloatOp<"mul", [Real, RealOrImm], (fmul $a, $b)>;
defm MAD_F : FloatOp<"mad", [Real, Real, Real], (fma $a, $b, $c), [(fma $a, $b, $c), (fmuladd $a, $b, $c)]>;

def MIN_F : FloatAlu<"min", [Real, RealOrImm], (fminnum $a, $b)>;
def MAX_F : FloatAlu<"max", [Real, RealOrImm], (fmaxnum $a, $b)>;
def : Binary<fminnum, f32, MIN_F>;
def : Binary<fmaxnum, f32, MAX_F>;

// It does not say where it rounds, so the product must permit contraction.
let Requires = [HasLrp] in
  defm LRP : FloatOp<"lrp", [Real, Real, Real], (fmuladd $a, $b, (fmul (fadd (fneg $a), "1.0"), $c)),
                     [(fmuladd $a, $b, (loose_product (fadd (fneg $a), "1.0"), $c))]>;

// Arithmetic gives only canonical results.
foreach op = [fadd, fmul] in
  def : Combine<(fcanonicalize (op:$result Float:$a, $b)), (results $result)>;

//===- Rounding -------------------------------------------------------------------------------===//

defm RNDD : FloatOp<"rndd", [Real], (ffloor $a)>;
defm RNDU : FloatOp<"rndu", [Real], (fceil $a)>;
defm RNDZ : FloatOp<"rndz", [Real], (ftrunc $a)>;
defm RNDE : FloatOp<"rnde", [Real], (froundeven $a)>;

def FRC : Alu<"frc", ["f"], Dword, [Real], (fadd $a, (fneg (ffloor $a)))>;
def : Pat<(fadd f32:$a, (fneg (ffloor $a))), (FRC $a)>;

//===- The math unit, which is accurate enough for OpenCL's `native_` functions ---------------===//

class Relaxed<SDNode op> : With<op, [relaxed]>;

multiclass Approximation<string head, SDNode op> {
  defm NAME : FloatOp<head, [Real], (Relaxed<op> $a), [(Rough<op, (ops $x)> $a)]>;
}

defm SQRT : Approximation<"sqrt", fsqrt>;
defm EXP  : Approximation<"exp",  fexp2>;
defm LOG  : Approximation<"log",  flog2>;
defm SIN  : Approximation<"sin",  fsin>;
defm COS  : Approximation<"cos",  fcos>;

defm INV   : FloatOp<"inv",   [Real], (reciprocal $a), [(rough_fdiv "1.0", $a)]>;
defm RSQRT : FloatOp<"rsqrt", [Real], (reciprocal (Relaxed<fsqrt> $a)),
                     [(rough_fdiv "1.0", (Rough<fsqrt, (ops $x)> $a))]>;

let Requires = [HasPow] in {
  defm DIV_F : FloatOp<"div", [Real, Real], (rough_divide $a, $b), [(rough_fdiv $a, $b)]>;
  defm POW   : FloatOp<"pow", [Real, Real], (Relaxed<fpow> $a, $b), [(Rough<fpow, (ops $x, $y)> $a, $b)]>;
}
