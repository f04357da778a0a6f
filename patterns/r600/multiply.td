// Integer multiplication and division.

foreach encoding = TransUnit in
  let Requires = encoding.Requires, Unless = encoding.Unless, Cost = 4 in {
    def MULLO_INT  # encoding.Suffix : IntOp2<(mul $a, $b)>;
    def MULHI_INT  # encoding.Suffix : IntOp2<(mulhs $a, $b)>;
    def MULHI_UINT # encoding.Suffix : IntOp2<(mulhu $a, $b)>;
  }

defm : Binary<mul,   i32, Encodings<"MULLO_INT", TransUnit>.All>;
defm : Binary<mulhs, i32, Encodings<"MULHI_INT", TransUnit>.All>;
defm : Binary<mulhu, i32, Encodings<"MULHI_UINT", TransUnit>.All>;

// Once its factors are pairs, it no longer shows that they are extended words.
def : CombineIf<(mul i64:$a, $b), (signed_product (trunc $a), (trunc $b)),
                (and (setugt (umin (sign_bits $a), (sign_bits $b)), 32),
                     (not (and (known_nonnegative $a), (known_nonnegative $b))))> {
  let MayTie = true;
  let Unproved = TooWideForSolvers;
}

//===- Factors of 24 bits, which any vector slot multiplies -----------------------------------===//

def u24 : PatFrag<(ops i32:$x), (and $x, 0xffffff)>;
def s24 : PatFrag<(ops i32:$x), (sra (shl $x, 8), 8)>;

let Requires = [FeatureEvergreen] in {
  def MUL_UINT24_eg    : IntOp2<(mul (u24 $a), (u24 $b))>;
  def MULADD_UINT24_eg : IntOp3<(add (mul (u24 $a), (u24 $b)), $c)>;
  let Unless = [FeatureCayman] in
    def MULHI_UINT24_eg : IntOp2<(mulhu (u24 $a), (u24 $b))>;
}

let Requires = [FeatureCayman] in {
  def MUL_INT24_cm    : IntOp2<(mul (s24 $a), (s24 $b))>;
  def MULADD_INT24_cm : IntOp3<(add (mul (s24 $a), (s24 $b)), $c)>;
  def MULHI_UINT_cm24 : IntOp2<(mulhu (u24 $a), (u24 $b))>;
  def MULHI_INT_cm24  : IntOp2<(mulhs (s24 $a), (s24 $b))>;
}

def fits_u24 : PatFrag<(ops i32:$x), (known_at_most $x, 0xffffff)>;
def fits_s24 : PatFrag<(ops i32:$x), (setugt (sign_bits $x), 8)>;

// `name` is that of LLVM's intrinsics, which ignore the upper bits as the hardware does.
multiclass Multiply24<string name, PatFrag low_bits, PatFrag fits, SDNode high,
                  Instruction multiply, Instruction multiply_add, list<Instruction> multiply_high> {
  def _low : Intrinsic<"mul_" # name, "llvm.amdgcn.mul." # name # ".i32", [i32, i32, i32],
                       (mul (low_bits $a), (low_bits $b))>;
  def _high : Intrinsic<"mulhi_" # name, "llvm.amdgcn.mulhi." # name, [i32, i32, i32],
                        (high (low_bits $a), (low_bits $b))>;

  defvar low_intrinsic = !cast<SDNode>(NAME # "_low");
  defm : Binary<low_intrinsic, i32, [multiply]>;
  defm : Binary<!cast<SDNode>(NAME # "_high"), i32, multiply_high>;
  def : Pat<(add (low_intrinsic $a, $b), $c), (multiply_add $a, $b, $c)> { let MayTie = true; }

  // Where the factors fit with and without a sign, either product will do.
  let Guard = (and (fits $a), (fits $b)), MayTie = true in {
    defm : Binary<mul, i32, [multiply]>;
    defm : Binary<high, i32, multiply_high>;
    def : Pat<(add (Sole<mul> i32:$a, $b), $c), (multiply_add $a, $b, $c)>;
  }
}

defm mul_u24 : Multiply24<"u24", u24, fits_u24, mulhu, MUL_UINT24_eg, MULADD_UINT24_eg,
                      [MULHI_UINT24_eg, MULHI_UINT_cm24]>;
defm mul_i24 : Multiply24<"i24", s24, fits_s24, mulhs, MUL_INT24_cm, MULADD_INT24_cm, [MULHI_INT_cm24]>;

def : Pat<(mul (Sole<and> i32:$a, 0xffffff), (Sole<and> $b, 0xffffff)), (MUL_UINT24_eg $a, $b)>;

// A shift is a product too, and one by 8 or more drops the upper bits anyway.
defvar Shifted      = (Sole<shl> i32:$x, imm:$amount);
defvar IsProduct24  = (and (setult $amount, 24), (or (setuge $amount, 8), (fits_u24 $x)));
defvar ShiftedAndAdded = (MULADD_UINT24_eg $x, (shl 1, $amount), (i32 $y));

def : Pat<(add Shifted, $y), ShiftedAndAdded> { let Guard = IsProduct24; }
def : Pat<(or Shifted, $y), ShiftedAndAdded> {
  let Guard = (and IsProduct24, (is_disjoint (shl (maybe_ones $x), $amount), (maybe_ones $y)));
}

// The low bits of a product depend only on the low bits of its factors.
def : Pat<(and (Sole<mul> i32:$a, $b), imm:$mask), (AND_INT (MUL_UINT24_eg $a, $b), $mask)> {
  let Guard = (setule $mask, 0xffffff);
}

//===- Division -------------------------------------------------------------------------------===//

// 1 / `$x` as a fraction of 32 bits. The hardware gives no particular value for 0.
def fraction : PatFrag<(ops i32:$x), (udiv -1, (umax $x, 1))>;

foreach encoding = [BeforeEvergreen, UntilCayman] in
  let Requires = encoding.Requires, Unless = encoding.Unless, Cost = 4 in
    def RECIP_UINT # encoding.Suffix : IntOp1<(fraction $a)>;

def urecip : SDNode<"urecip", SDTypeProfile<1, 1, [SDTCisVT<0, i32>, SDTCisVT<1, i32>]>> {
  let Operands = (ops $x);
  let Semantics = (fraction $x);
}

defm : Unary<urecip, i32, [RECIP_UINT_r600, RECIP_UINT_eg]>;

// The guides promise no accuracy, so it is refined like any rough reciprocal.
let Unless = [FeatureCayman], AddedComplexity = 1 in
  defm : DivideWith<i32, Of1<(refine_inverse (urecip $x), $x)>>;
