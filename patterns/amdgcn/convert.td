// Conversions. One to an integer saturates, and gives 0 for a NaN.

foreach kind = [F32, F64] in {
  defvar name = !cast<string>(kind);
  defvar type = kind.Type;
  defm V_CVT_ # name # _I32 : FloatOp<kind, [B32], (sint_to_fp i32:$a)>;
  defm V_CVT_ # name # _U32 : FloatOp<kind, [B32], (uint_to_fp i32:$a)>;
  defm V_CVT_I32_ # name : FloatOp<B32, [kind], (fp_to_sint_sat type:$a), [(fp_to_sint_sat type:$a), (fp_to_sint type:$a)]>;
  defm V_CVT_U32_ # name : FloatOp<B32, [kind], (fp_to_uint_sat type:$a), [(fp_to_uint_sat type:$a), (fp_to_uint type:$a)]>;
}

defm V_CVT_F32_F16 : FloatOp<F32, [F16], (fpextend f16:$a)>;
defm V_CVT_F16_F32 : FloatOp<F16, [F32], (fpround f32:$a)>;
defm V_CVT_F64_F32 : FloatOp<F64, [F32], (fpextend f32:$a)>;
defm V_CVT_F32_F64 : FloatOp<F32, [F64], (fpround f64:$a)>;

let Requires = [CDNA4] in {
  def V_CVT_PK_BF16_F32 : Alu<"V_CVT_PK_BF16_F32_e64", InRegister<v2bf16, VReg32>, [F32, F32], ", 0, 0{InLanes}",
                              (build_vector (bf16 (fpround f32:$a)), (bf16 (fpround f32:$b)))>;
  def : Pat<(bf16 (fpround f32:$a)), (V_CVT_PK_BF16_F32 $a, "0.0")>;
  def : Pat<(v2bf16 (build_vector (fpround f32:$a), (fpround f32:$b))), (V_CVT_PK_BF16_F32 $a, $b)>;
}

//===- Between `f64` and `i64`, a half at a time -----------------------------------------------===//

let Unproved = FloatsBeyondSolvers in {
  foreach convert = [sint_to_fp, uint_to_fp] in
    def : Expand<(f64 (convert i64:$x)), (fadd (fldexp (convert (hi32 $x)), 32), (uint_to_fp (lo32 $x)))>;

  foreach convert = [fp_to_sint, fp_to_uint] in
    def : Expand<(i64 (convert f64:$x)),
                 (seq (ffloor (fldexp (ftrunc:$whole $x), -32)):$high,
                      (build_pair (i32 (fp_to_uint (fma $high, "-4294967296.0", $whole))), (convert $high)))>;
}

def : Expand<(i64 (fp_to_uint_sat f64:$x)),
             (select (setoge $x, "18446744073709551616.0"), -1, (select (setogt $x, "0.0"), (fp_to_uint $x), 0))>;
def : Expand<(i64 (fp_to_sint_sat f64:$x)),
             (select (setogt "9223372036854775808.0", (fabs $x)), (fp_to_sint $x),
                     (select (setogt $x, "0.0"), (srl -1, 1), (select (setoeq $x, $x), (shl 1, 63), 0)))>;
