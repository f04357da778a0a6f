// Division by constants, after Granlund and Montgomery, "Division by invariant integers using
// multiplication" (1994).

foreach pair = [[sdiv, udiv], [srem, urem]] in {
  defvar signed = pair[0];
  defvar unsigned = pair[1];
  def : CombineIf<(signed Wide:$x, $y), (unsigned $x, $y), (and (known_nonnegative $x), (known_nonnegative $y))> {
    let AddedComplexity = 2;
  }
}

//===- Powers of two --------------------------------------------------------------------------===//

// `$x`, plus `$y` - 1 if it is negative, so that a right shift by log2(`$y`) rounds toward zero.
def biased : Of2<(add $x, (and (sign_mask $x), (sub $y, 1)))>;

let AddedComplexity = 1 in {
  let Unproved = TooWideForSolvers in {
    def : CombineIf<(udiv Wide:$x, imm:$d), (srl $x, (cttz $d)),   (is_pow2 $d)>;
    def : CombineIf<(urem Wide:$x, imm:$d), (and $x, (sub $d, 1)), (is_pow2 $d)>;
    def : CombineIf<(sdiv Wide:$x, imm:$d), (negate_if (sra (biased $x, (abs $d)), (cttz $d)), (sign_mask $d)),
                    (is_pow2 (abs $d))>;
    def : CombineIf<(srem Wide:$x, imm:$d), (sub $x, (and (biased $x, (abs $d)), (ineg (abs $d)))),
                    (is_pow2 (abs $d))>;
  }

  def : Combine<(udiv Wide:$x, (shl 1, $n)),    (srl $x, $n)>;
  def : Combine<(urem Wide:$x, (shl:$d 1, $n)), (and $x, (add $d, -1))>;
}

//===- Other constants ------------------------------------------------------------------------===//

def floor_log2 : Of1<(sub (top_bit $x), (ctlz $x))>;

// These rules are ordered from cheapest to most expensive, since the first that matches wins.
multiclass DivideByConstant<ValueType type, ValueType double> {
  // The magic multiplier for the divisor `$x`: 2^(width + `$y`) / `$x`, rounded up, modulo 2^width.
  defvar magic = Of2<(type (trunc (add (udiv (sub (shl (double (build_pair (type 0), 1)), (zext $y)), 1), (zext $x)),
                                       1)))>;
  // Whether the multiplier works for all dividends up to `$most`: their errors must stay below 2^(width + `$shift`).
  defvar suffices = PatFrag<(ops $d, $shift, $most),
                            (seteq (srl (mulhu (mul (magic $d, $shift), $d), $most), $shift), 0)>;
  defvar is_general = Of1<(setugt (ctpop $x), 1)>;

  foreach shift = [(type 0), (floor_log2 $d)] in
    def : CombineIf<(udiv type:$x, imm:$d), (srl (mulhu $x, (magic $d, shift)), shift),
                    (and (is_general $d), (suffices $d, shift, (maybe_ones $x)))>;

  // Here the multiplier needs one bit more than the type has. Averaging with `$x` accounts for that bit.
  def : CombineIf<(udiv type:$x, imm:$d),
                  (seq (sub (shl 2, (floor_log2 $d)), $d):$excess,
                       (mulhu $x, (add (trunc (udiv (double (build_pair 0, $excess)), (zext $d))), 1)):$part,
                       (srl (add (srl (sub $x, $part), 1), $part), (floor_log2 $d))),
                  (is_general $d)>;

  // For a negative dividend the quotient comes out 1 too low, which subtracting its sign mask corrects.
  defvar size = (abs $d);
  defvar log = (floor_log2 size);
  def : CombineIf<(sdiv type:$x, imm:$d),
                  (negate_if (sub (sra (mulhs $x, (magic size, (sub log, 1))), (sub log, 1)), (sign_mask $x)),
                             (sign_mask $d)),
                  (and (is_general size), (suffices size, (sub log, 1), (shl 1, (top_bit $d))))>;
  def : CombineIf<(sdiv type:$x, imm:$d),
                  (negate_if (sub (sra (add (mulhs $x, (magic size, log)), $x), log), (sign_mask $x)),
                             (sign_mask $d)),
                  (is_general size)>;

  def : CombineIf<(urem type:$x, imm:$d), (sub $x, (mul (udiv $x, $d), $d)), (is_general $d)>;
  def : CombineIf<(srem type:$x, imm:$d), (sub $x, (mul (sdiv $x, $d), $d)), (is_general size)>;
}

let Unproved = TooWideForSolvers in {
  defm : DivideByConstant<i32, i64>;
  defm : DivideByConstant<i64, i128>;
}
