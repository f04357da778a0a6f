// The scalar unit, which computes one value for the whole wave. Its registers are in a uniform bank, so
// dagsel guards each of these rules with `is_uniform`. Every one has a twin for the vector unit.

// Most of its instructions also write SCC, which no rule reads.
multiclass ScalarOp<list<Kind> sources, dag meaning, list<dag> lefts = [meaning], bit clobbers = true, Kind result = S32,
                    string opcode = NAME> {
  def NAME : Alu<opcode, result, sources, !if(clobbers, "{ClobbersSCC}", ""), meaning> { let Defs = !if(clobbers, [SCC], []); }
  foreach left = lefts in
    def : Pat<(result.Type left), !dag(!cast<Instruction>(NAME), ?, Sources<sources>.Names)> { let AddedComplexity = PreferScalar; }
}

multiclass ScalarBinary<SDPatternOperator op, bit clobbers = true> {
  defm NAME : ScalarOp<[S32, S32], (op i32:$a, $b), clobbers = clobbers>;
}

class ScalarPat<dag left, dag right, dag guard = (ops)> : PatIf<left, right, guard> { let AddedComplexity = PreferScalar; }

defm S_ADD_I32    : ScalarBinary<add>;
defm S_SUB_I32    : ScalarBinary<sub>;
defm S_MUL_I32    : ScalarBinary<mul, false>;
defm S_MUL_HI_U32 : ScalarBinary<mulhu, false>;
defm S_MUL_HI_I32 : ScalarBinary<mulhs, false>;
defm S_MIN_I32    : ScalarBinary<smin>;
defm S_MIN_U32    : ScalarBinary<umin>;
defm S_MAX_I32    : ScalarBinary<smax>;
defm S_MAX_U32    : ScalarBinary<umax>;

defm S_AND_B32   : ScalarBinary<and>;
defm S_OR_B32    : ScalarBinary<or>;
defm S_XOR_B32   : ScalarBinary<xor>;
defm S_ANDN2_B32 : ScalarOp<[S32, S32], (and i32:$a, (not $b)), [(and i32:$a, (Sole<xor> $b, -1))]>;

// A shift reads only five bits of its amount.
def amount : PatFrags<(ops $x), [(i32 $x), (and (i32 $x), 31)]>;

defm S_LSHL_B32 : ScalarOp<[S32, S32], (shl i32:$a, (wrapped $b)), [(shl $a, (amount $b))]>;
defm S_LSHR_B32 : ScalarOp<[S32, S32], (srl i32:$a, (wrapped $b)), [(srl $a, (amount $b))]>;
defm S_ASHR_I32 : ScalarOp<[S32, S32], (sra i32:$a, (wrapped $b)), [(sra $a, (amount $b))]>;

//===- Bits ------------------------------------------------------------------------------------===//

// The `$width` bits of `$x` from `$offset` on. A width of 32 or more takes all that there are.
def unsigned_field : PatFrag<(ops i32:$x, $offset, $width),
                             (and (srl $x, $offset), (select (setult $width, 32), (ones_below $width), -1))>;
def signed_field   : PatFrag<(ops i32:$x, $offset, $width),
                             (seq (usubsat (i32 32), $width):$spare,
                                  (select (seteq $width, 0), 0, (sra (shl (sra $x, $offset), $spare), $spare)))>;

def is_low_mask : Of1<(and (is_pow2 (add $x, 1)), (setne $x, 0))>;
def field_width : Of1<(and (srl $x, 16), 127)>;

defm S_BFE_U32 : ScalarOp<[S32, S32], (unsigned_field $a, (wrapped $b), (field_width $b)), []>;
defm S_BFE_I32 : ScalarOp<[S32, S32], (signed_field $a, (wrapped $b), (field_width $b)), []>;

def : ScalarPat<(and (Sole<srl> i32:$x, imm:$n), imm:$mask), (S_BFE_U32 $x, (or (shl (ctpop $mask), 16), $n)),
                (is_low_mask $mask)>;
def : ScalarPat<(sra (Sole<shl> i32:$x, imm:$above), imm:$spare),
                (S_BFE_I32 $x, (or (shl (sub 32, $spare), 16), (sub $spare, $above))), (setult $above, $spare)>;

defm S_SEXT_I32_I8  : ScalarOp<[S32], (sra (shl i32:$a, 24), 24), clobbers = false>;
defm S_SEXT_I32_I16 : ScalarOp<[S32], (sra (shl i32:$a, 16), 16), clobbers = false>;

// The searches for a bit give -1 if there is none.
def leading_zeros  : Of1<(select (seteq (i32 $x), 0), -1, (ctlz $x))>;
def trailing_zeros : Of1<(select (seteq (i32 $x), 0), -1, (cttz $x))>;

defm S_FLBIT_I32_B32 : ScalarOp<[S32], (leading_zeros $a), [(ctlz_zero_undef $a)], false>;
defm S_FF1_I32_B32   : ScalarOp<[S32], (trailing_zeros $a), [(cttz_zero_undef $a)], false>;
defm S_BCNT1_I32_B32 : ScalarOp<[S32], (ctpop $a)>;
defm S_BREV_B32      : ScalarOp<[S32], (bitreverse $a), clobbers = false>;

def : ScalarPat<(ctlz i32:$x), (S_MIN_U32 (SSrc32 (S_FLBIT_I32_B32 $x), 0), 32)>;
def : ScalarPat<(cttz i32:$x), (S_MIN_U32 (SSrc32 (S_FF1_I32_B32 $x), 0), 32)>;

//===- Floats ----------------------------------------------------------------------------------===//

multiclass ScalarFloat<Kind result, list<Kind> sources, dag meaning, list<dag> lefts = [meaning]> {
  def NAME : Alu<"nofpexcept " # NAME, result, sources, ", implicit $mode", meaning> { let Requires = [ScalarFloats]; }
  foreach left = lefts in
    def : ScalarPat<(result.Type left), !dag(!cast<Instruction>(NAME), ?, Sources<sources>.Names)>;
}

defm S_ADD_F32     : ScalarFloat<SF32, [SF32, SF32], (fadd $a, $b)>;
defm S_SUB_F32     : ScalarFloat<SF32, [SF32, SF32], (fsub $a, $b)>;
defm S_MUL_F32     : ScalarFloat<SF32, [SF32, SF32], (fmul $a, $b)>;
defm S_CVT_F32_I32 : ScalarFloat<SF32, [S32], (sint_to_fp i32:$a)>;
defm S_CVT_F32_U32 : ScalarFloat<SF32, [S32], (uint_to_fp i32:$a)>;
defm S_CVT_I32_F32 : ScalarFloat<S32, [SF32], (fp_to_sint_sat f32:$a), [(fp_to_sint f32:$a)]>;
defm S_CVT_U32_F32 : ScalarFloat<S32, [SF32], (fp_to_uint_sat f32:$a), [(fp_to_uint f32:$a)]>;
