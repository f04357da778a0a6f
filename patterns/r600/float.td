// Single-precision arithmetic.

// Direct3D 9's product: zero times anything is zero.
def legacy_product : PatFrag<(ops f32:$a, $b),
                             (select (or (setoeq $a, "0.0"), (setoeq $b, "0.0")), "0.0", (fmul $a, $b))>;

def ADD      : FloatOp2<(fadd $a, $b)>;
def MUL      : FloatOp2<(legacy_product $a, $b)>;
def MUL_IEEE : FloatOp2<(fmul $a, $b)>;
def MAX      : FloatOp2<(select (setoge $a, $b), $a, $b)>;
def MIN      : FloatOp2<(select (setolt $a, $b), $a, $b)>;
def MAX_DX10 : FloatOp2<(select (or (setoge $a, $b), (setuo $b, $b)), $a, $b)>;
def MIN_DX10 : FloatOp2<(select (or (setolt $a, $b), (setuo $b, $b)), $a, $b)>;

def FLOOR : FloatOp1<(ffloor $a)>;
def CEIL  : FloatOp1<(fceil $a)>;
def TRUNC : FloatOp1<(ftrunc $a)>;
def RNDNE : FloatOp1<(froundeven $a)>;
def FRACT : FloatOp1<(fsub $a, (ffloor $a))>;

// It rounds the product, so it may stand for any multiplication and addition.
foreach encoding = Renumbered in
  let Requires = encoding.Requires, Unless = encoding.Unless in
    def MULADD_IEEE # encoding.Suffix : FloatOp3<(fadd (fmul $a, $b), $c)>;

let Requires = [FeatureFMA] in
  def FMA_eg : FloatOp3<(fma $a, $b, $c)>;

def fract       : Intrinsic<"fract", "llvm.amdgcn.fract.f32", [f32, f32], (fsub $a, (ffloor $a))>;
def fmul_legacy : Intrinsic<"fmul_legacy", "llvm.amdgcn.fmul.legacy", [f32, f32, f32], (legacy_product $a, $b)>;
def fmad        : Intrinsic<"fmad", "llvm.amdgcn.fmad.ftz.f32", [f32, f32, f32, f32], (fadd (fmul $a, $b), $c)>;

def : Expand<(fmad $a, $b, $c), (fadd (fmul $a, $b), $c)>;

def multiply_add : PatFrags<(ops $a, $b, $c), [(fmuladd $a, $b, $c), (fadd (Sole<fmul> $a, $b), $c)]>;

defm : Binary<fadd,          f32, [ADD]>;
defm : Binary<fmul,          f32, [MUL_IEEE]>;
defm : Binary<fmul_legacy,   f32, [MUL]>;
defm : Binary<fmaxnum,       f32, [MAX_DX10]>;
defm : Binary<fminnum,       f32, [MIN_DX10]>;
defm : Unary<ffloor,         f32, [FLOOR]>;
defm : Unary<fceil,          f32, [CEIL]>;
defm : Unary<ftrunc,         f32, [TRUNC]>;
defm : Unary<froundeven,     f32, [RNDNE]>;
defm : Unary<fract,          f32, [FRACT]>;
defm : Ternary<multiply_add, f32, [MULADD_IEEE_r600, MULADD_IEEE_eg]>;
defm : Ternary<fma,          f32, [FMA_eg]>;

def : Pat<(fadd f32:$x, (fneg (ffloor $x))), (FRACT $x)>;

def : Pat<(select (setoge f32:$a, $b), $a, $b), (MAX $a, $b)>;
def : Pat<(select (setogt f32:$b, $a), $a, $b), (MIN $a, $b)>;

// Negating a factor is free, and leaves the product next to its addition.
def : Combine<(fadd (Sole<fneg> (Sole<fmul> f32:$a, $b)), $c), (fadd (fmul (fneg $a), $b), $c)>;

//===- Magnitudes as integers -----------------------------------------------------------------===//

// As a mask, it meets the combines for integers. What they leave needs no literal.
def : Combine<(bits_of (fabs $x)), (magnitude_of $x)>;
def : Pat<(magnitude_of $x), (MOV (NegAbsSource Direct, $x, 0, 1))>;

//===- Clamping -------------------------------------------------------------------------------===//

def saturate : PatFrag<(ops $x), (fminnum (fmaxnum $x, (f32 "0.0")), "1.0")>;

def : Pat<(saturate $x), (MOV $x, 1:$clamp)>;
def : Pat<(saturate (fadd $a, $b)), (ADD $a, $b, 1:$clamp)>;
def : Pat<(saturate (fmul $a, $b)), (MUL_IEEE $a, $b, 1:$clamp)>;
foreach instruction = [MULADD_IEEE_r600, MULADD_IEEE_eg] in
  def : Pat<(saturate (multiply_add $a, $b, $c)), (instruction $a, $b, $c, 1:$clamp)>;
