// Logic, shifts, and operations on bits and bytes, on the vector unit.

defm V_AND_B32  : VectorBinary<and>;
defm V_OR_B32   : VectorBinary<or>;
defm V_XOR_B32  : VectorBinary<xor>;
defm V_XNOR_B32 : VectorOp<[B32, B32], (not (xor i32:$a, $b)), [(not (Sole<xor> i32:$a, $b))]>;

let MayTie = true in {
  defm V_OR3_B32    : Chained<or, or>;
  defm V_AND_OR_B32 : Chained<or, and>;
}
let Requires = [RDNA] in
  defm V_XOR3_B32 : Chained<xor, xor>;

// Each bit of `$a` picks that of `$b` or of `$c`.
let AddedComplexity = 2 in
  defm V_BFI_B32 : VectorOp<[B32, B32, B32], (or (and i32:$a, $b), (and (not $a), $c)),
                            [(or (and i32:$a, $b), (and (not $a), $c)), (xor (and (Sole<xor> i32:$b, $c), $a), $c)]>;
def : PatIf<(or (Sole<and> i32:$b, imm:$mask), (Sole<and> $c, imm:$rest)), (V_BFI_B32 $mask, $b, $c), (seteq $rest, (not $mask))>;
def : Pat<(and (Sole<xor> i32:$a, -1), $c), (V_BFI_B32 $a, 0, $c)>;

// The majority of three bits is the third where the other two differ.
def : Pat<(or (and (Sole<xor> i32:$a, $b), $c), (Sole<and> $a, $b)), (V_BFI_B32 (V_XOR_B32 $a, $b), $c, $a)>;

//===- Shifts, whose amount comes first --------------------------------------------------------===//

defm V_LSHLREV_B32 : VectorOp<[B32, B32], (shl i32:$b, (wrapped $a)), [(shl $b, (amount $a))]>;
defm V_LSHRREV_B32 : VectorOp<[B32, B32], (srl i32:$b, (wrapped $a)), [(srl $b, (amount $a))]>;
defm V_ASHRREV_I32 : VectorOp<[B32, B32], (sra i32:$b, (wrapped $a)), [(sra $b, (amount $a))]>;

let MayTie = true in {
  defm V_LSHL_ADD_U32 : VectorOp<[B32, B32, B32], (add (shl i32:$a, (wrapped $b)), $c), [(add (Sole<shl> i32:$a, $b), $c)]>;
  defm V_LSHL_OR_B32  : VectorOp<[B32, B32, B32], (or (shl i32:$a, (wrapped $b)), $c),  [(or (Sole<shl> i32:$a, $b), $c)]>;
  defm V_ADD_LSHL_U32 : VectorOp<[B32, B32, B32], (shl (add i32:$a, $b), (wrapped $c)), [(shl (Sole<add> i32:$a, $b), $c)]>;
}

// Nothing carries out of the top bit.
def : Pat<(xor (Sole<shl> i32:$a, 31), $c), (V_LSHL_ADD_U32 $a, 31, $c)>;

defm V_ALIGNBIT_B32 : Selects<"V_ALIGNBIT_B32{Whole?{Whole}|_opsel}_e64", B32, [M32, M32, M32], ", 0, 0{InLanes}",
                              (fshr $a, $b, $c)>;
def : Pat<(rotr i32:$x, $n), (V_ALIGNBIT_B32 $x, $x, $n)>;

//===- Bit fields ------------------------------------------------------------------------------===//

defm V_BFE_U32 : VectorOp<[B32, B32, B32], (unsigned_field $a, (wrapped $b), (wrapped $c)), []>;
defm V_BFE_I32 : VectorOp<[B32, B32, B32], (signed_field $a, (wrapped $b), (wrapped $c)), []>;

def : PatIf<(and (Sole<srl> i32:$x, $n), imm:$mask), (V_BFE_U32 $x, $n, (ctpop $mask)), (is_low_mask $mask)>;
def : PatIf<(sra (Sole<shl> i32:$x, imm:$above), imm:$spare), (V_BFE_I32 $x, (sub $spare, $above), (sub 32, $spare)),
            (and (setule $above, $spare), (setne $spare, 0))>;
def : Pat<(ineg (Sole<and> i32:$x, 1)), (V_BFE_I32 $x, 0, 1)>;

//===- Counting and reversing ------------------------------------------------------------------===//

defm V_FFBH_U32     : VectorOp<[B32], (leading_zeros $a), [(ctlz_zero_undef $a)]>;
defm V_FFBL_B32     : VectorOp<[B32], (trailing_zeros $a), [(cttz_zero_undef $a)]>;
defm V_BFREV_B32    : VectorOp<[B32], (bitreverse $a)>;
let MayTie = true in
  defm V_BCNT_U32_B32 : VectorOp<[B32, B32], (add (ctpop i32:$a), $b), [(add (Sole<ctpop> i32:$a), $b)]>;

def : Pat<(ctpop i32:$x), (V_BCNT_U32_B32 $x, 0)>;
def : Pat<(ctlz i32:$x),  (V_MIN_U32 (V_FFBH_U32 $x), 32)>;
def : Pat<(cttz i32:$x),  (V_MIN_U32 (V_FFBL_B32 $x), 32)>;
def : Pat<(select (Sole<seteq> i32:$x, 0), -1, (Sole<ctlz_zero_undef> $x)), (V_FFBH_U32 $x)>;

//===- Bytes -----------------------------------------------------------------------------------===//

// A selector below 8 picks a byte of the pair. The next four copy the sign of a 16-bit half, and then come 0 and 0xff.
def picked_byte : PatFrag<(ops i64:$pair, i32:$selector),
  (and (select (setult $selector, 8), (lo32 (srl $pair, (zext64 (shl (and $selector, 7), 3)))),
       (select (setult $selector, 12), (sign_mask (shl (lo32 (srl $pair, (zext64 (shl (and $selector, 3), 4)))), 16)),
               (sext (setugt $selector, 12)))), 0xff)>;

defvar Permuted = !foldl((picked_byte (build_pair i32:$b, $a), (and $c, 0xff)), [8, 16, 24], lower, n,
                         (or lower, (shl (picked_byte (build_pair $b, $a), (and (srl $c, n), 0xff)), n)));

defm V_PERM_B32 : VectorOp<[B32, B32, B32], Permuted,
                           [(Intrinsic<"perm", [i32, i32, i32, i32], (ops $a, $b, $c), Permuted> $a, $b, $c)]>;

// CDNA has no room for the selector as a literal.
class Permute<dag left, dag high, dag low, int selector> : Pat<left, (V_PERM_B32 high, low, (S_MOV_B32 selector))>;

def : Permute<(bswap i32:$x),                  (i32 0), (i32 $x), 0x00010203>;
def : Permute<(srl (Sole<bswap> i32:$x), 16),  (i32 0), (i32 $x), 0x0c0c0001>;
def : Expand<(bswap i16:$x), (trunc (srl (bswap (any32 $x)), 16))> { let AddedComplexity = 1; }

def : Pat<(mul (Sole<and> i32:$x, 0xff), 0x01010101), (V_PERM_B32 $x, $x, 0)>;

// The low halves of two words, and their low bytes.
def : Permute<(or (Sole<and> i32:$x, 0xffff), (Sole<shl> $y, 16)), (i32 $y), (i32 $x), 0x05040100>;
def : Permute<(or (Sole<and> i32:$x, 0xff), (Sole<shl> (Sole<and> $y, 0xff), 8)), (i32 $y), (i32 $x), 0x0c0c0400>;
