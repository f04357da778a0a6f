// Evergreen's bit fields, funnel shift and bit counts.

// Five bits of the offset and of the width count, so a field is never 32 bits wide.
class Field<SDNode shift>
    : PatFrag<(ops i32:$x, $offset_bits, $width_bits),
              (seq (five_bits $offset_bits):$offset, (five_bits $width_bits):$width,
                   (select (seteq $width, 0), 0,
                   (select (setult (add $offset, $width), 32),
                           (shift (shl $x, (sub (sub 32, $offset), $width)), (sub 32, $width)),
                           (shift $x, $offset))))>;

let Requires = [FeatureEvergreen] in {
  def BFE_UINT_eg      : IntOp3<(Field<srl> $a, $b, $c)>;
  def BFE_INT_eg       : IntOp3<(Field<sra> $a, $b, $c)>;
  def BFI_INT_eg       : IntOp3<(or (and $a, $b), (and (not $a), $c))>;
  def BFM_INT_eg       : IntOp2<(shl (sub (shl 1, (five_bits $a)), 1), (five_bits $b))>;
  def BIT_ALIGN_INT_eg : IntOp3<(low_half (srl (i64 (build_pair $b, $a)), (zext (five_bits $c))))>;

  def BCNT_INT  : IntOp1<(ctpop $a)>;
  def FFBH_UINT : IntOp1<(select (seteq $a, 0), -1, (ctlz $a))>;
  def FFBL_INT  : IntOp1<(select (seteq $a, 0), -1, (cttz $a))>;
}

//===- Extracting a field ---------------------------------------------------------------------===//

def ubfe : Intrinsic<"ubfe", "llvm.amdgcn.ubfe.i32", [i32, i32, i32, i32], (Field<srl> $a, $b, $c)>;
def sbfe : Intrinsic<"sbfe", "llvm.amdgcn.sbfe.i32", [i32, i32, i32, i32], (Field<sra> $a, $b, $c)>;

defm : Ternary<ubfe, i32, [BFE_UINT_eg]>;
defm : Ternary<sbfe, i32, [BFE_INT_eg]>;

def low_mask : ImmLeaf<i32, (and (seteq (and $imm, (add $imm, 1)), 0), (setne $imm, -1))>;

def : Pat<(and (Sole<srl> i32:$x, $offset), low_mask:$mask), (BFE_UINT_eg $x, $offset, (ctpop $mask))>;

// A width that is a literal, but not the offset's, needs a register.
foreach width = [(sub 32, $right), (MOV (sub 32, $right))] in
  def : Pat<(sra (Sole<shl> i32:$x, imm:$left), imm:$right), (BFE_INT_eg $x, (sub $right, $left), width)> {
    let Guard = (and (setule $left, $right), (setult (sub $right, 1), 31));
  }

// A signed field of one bit is true or false.
def : Pat<(i1 (trunc i32:$x)),                      (BFE_INT_eg $x, 0, 1)>;
def : Pat<(ineg (Sole<and> i32:$x, 1)),             (BFE_INT_eg $x, 0, 1)>;
def : Pat<(setne (Sole<and> i32:$x, imm:$bit), 0),  (BFE_INT_eg $x, (cttz $bit), 1)> { let Guard = (is_pow2 $bit); }

// At a width of 32 these two masks are poison.
def ones : PatFrags<(ops $width), [(add (shl 1, $width), -1), (not (shl -1, $width))]>;

def : Pat<(and i32:$x, (ones $width)), (BFE_UINT_eg $x, 0, $width)>;
def : Pat<(i32 (ones $width)), (BFM_INT_eg $width, 0)>;
def : Pat<(shl (i32 (ones $width)), $offset), (BFM_INT_eg $width, $offset)>;

// At a width of 32 these keep all of `$x`, where the hardware gives 0.
let Guard = (known_at_most $width, 31) in {
  def : Pat<(srl (shl i32:$x, (sub:$rest 32, $width)), $rest), (BFE_UINT_eg $x, 0, $width)>;
  def : Pat<(sra (shl i32:$x, (sub:$rest 32, $width)), $rest), (BFE_INT_eg $x, 0, $width)>;
  def : Pat<(and i32:$x, (srl -1, (sub 32, $width))), (BFE_UINT_eg $x, 0, $width)>;
}

//===- Blending -------------------------------------------------------------------------------===//

def : Pat<(or (and i32:$mask, $a), (and (not $mask), $b)), (BFI_INT_eg $mask, $a, $b)>;
def : Pat<(xor (and i32:$mask, (xor $a, $b)), $b), (BFI_INT_eg $mask, $a, $b)>;

def : Pat<(or (and i32:$a, imm:$mask), (and $b, imm:$rest)), (BFI_INT_eg $mask, $a, $b)> {
  let Guard = (seteq $mask, (not $rest));
}
def : Pat<(or (Sole<and> i32:$a, imm:$mask), $b), (BFI_INT_eg $mask, $a, $b)> {
  let Guard = (is_disjoint (maybe_ones $b), $mask);
  let MayTie = true;
}

def : Pat<(and Bits:$x, (sole_not $mask)), (BFI_INT_eg $mask, 0, $x)>;

// The majority of three bits is the second where the other two differ.
def : Pat<(or (and i32:$a, $c), (and $b, (or $a, $c))), (BFI_INT_eg (XOR_INT $a, $c), $b, $c)>;
def : Pat<(or (Sole<and> (Sole<xor> i32:$a, $c), $b), (Sole<and> $a, $c)), (BFI_INT_eg (XOR_INT $a, $c), $b, $a)>;

def : Pat<(fcopysign f32:$magnitude, $sign), (BFI_INT_eg 0x7fffffff, $magnitude, $sign)>;

//===- Funnel shifts and counts ---------------------------------------------------------------===//

defm : Ternary<fshr, i32, [BIT_ALIGN_INT_eg]>;
def : Pat<(rotr i32:$x, $amount), (BIT_ALIGN_INT_eg $x, $x, $amount)>;

defm : Unary<ctpop,           i32, [BCNT_INT]>;
defm : Unary<ctlz_zero_undef, i32, [FFBH_UINT]>;
defm : Unary<cttz_zero_undef, i32, [FFBL_INT]>;

// A search that finds no bit gives the largest number.
def : Pat<(ctlz i32:$x), (MIN_UINT (FFBH_UINT $x), 32)>;
def : Pat<(cttz i32:$x), (MIN_UINT (FFBL_INT $x), 32)>;
