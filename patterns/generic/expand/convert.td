// Conversions between `f32` and other integer types, in terms of the conversions for a word.

def : Expand<(f32 (uint_to_fp i1:$c)),     (select $c, "1.0", "0.0")>;
def : Expand<(f32 (sint_to_fp i1:$c)),     (select $c, "-1.0", "0.0")>;

foreach word = GenericWords in let IfLegal = [word.Type], IfIllegal = word.Absent in {
  defvar wide   = word.Type;
  defvar narrow = word.Narrower;
  def : Expand<(f32 (uint_to_fp narrow:$x)), (sint_to_fp (wide (zext $x)))>;
  def : Expand<(f32 (sint_to_fp narrow:$x)), (sint_to_fp (wide (sext $x)))>;

  foreach convert = [fp_to_sint, fp_to_uint] in
    foreach result = [i1, narrow] in
      def : Expand<(result (convert f32:$x)), (trunc (wide (fp_to_sint $x)))>;
}

//===- 64 bits --------------------------------------------------------------------------------===//

def power_of_two : Of1<(float_of (shl (add $x, 127), 23))>;

// The high word of `$x`, with the low word as a sticky bit, so that it rounds as the whole of `$x` would.
def sticky_high : Of1<(or (hi32 $x), (umin (lo32 $x), 1))>;

let IfLegal = [i32] in {
  def : Expand<(f32 (uint_to_fp i64:$x)),
               (seq (ctlz (hi32 $x)):$zeros,
                    (fmul (uint_to_fp (sticky_high (shl $x, (zext $zeros)))), (power_of_two (sub 32, $zeros))))>;
  def : Expand<(f32 (sint_to_fp i64:$x)),
               (float_of (or (bits_of (uint_to_fp (abs $x))), (and (hi32 $x), F32Sign)))>;

  // Neither word has more significant bits than `$x`, so each step is exact.
  let Unproved = FloatsBeyondSolvers in
    def : Expand<(i64 (fp_to_uint f32:$x)),
                 (seq (ftrunc (fmul $x, "0x2f800000")):$high, // 2^-32
                      (build_pair (i32 (fp_to_uint (fadd $x, (fmul $high, "-4294967296.0")))), (fp_to_uint $high)))>;
  def : Expand<(i64 (fp_to_sint f32:$x)),
               (negate_if (fp_to_uint (fabs $x)), (sext (is_negative (bits_of $x))))>;
}

//===- Saturating -----------------------------------------------------------------------------===//

def Saturated : TypeSet<[i1, i8, i16, i32, i64]>;

def : Expand<(Saturated (fp_to_uint_sat:$result f32:$x)),
             (select (setoge $x, (power_of_two (bit_width $result))), -1,
                     (select (setogt $x, "0.0"), (fp_to_uint $x), 0))>;
def : Expand<(Saturated (fp_to_sint_sat:$result f32:$x)),
             (seq (power_of_two (top_bit $result)):$limit,
                  (shl 1, (top_bit $result)):$least,
                  (select (setogt $limit, (fabs $x)), (fp_to_sint $x),
                          (select (setogt $x, "0.0"), (not $least), (select (setoeq $x, $x), $least, 0))))>;
