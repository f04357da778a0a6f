// Integer division by a variable, using an approximate floating-point reciprocal.

// One Newton step that refines `$z`, an underestimate of 2^width / `$y`. The result is also an underestimate.
def refine_inverse : PatFrag<(ops $z, $y), (add $z, (mulhu $z, (mul $z, (ineg $y))))>;

// Estimates 2^width / `$x`. The scale is one part in 2^20 below 2^width, which outweighs all rounding
// errors. Each Newton step doubles the number of correct bits, and the result is too low by less than 2.
def inverse32 : Of1<(refine_inverse (fp_to_uint (fmul (reciprocal (f32 (uint_to_fp $x))), "0x4f7ffff0")), $x)>;
def inverse64 : Of1<(refine_inverse
                      (refine_inverse (fp_to_uint (fmul (reciprocal (f32 (uint_to_fp $x))), "0x5f7ffff0")), $x),
                      $x)>;

// `$x` - `$y`, or `$x` if the subtraction wraps.
def reduce_once : Of2<(umin $x, (sub $x, $y))>;

// The estimated quotient is too low by at most 2, so two corrections suffice.
multiclass DivideWith<ValueType type, PatFrag inverse> {
  let Unproved = TooWideForSolvers in {
    def : Expand<(udiv type:$a, $b),
                 (seq (mulhu $a, (inverse $b)):$estimate,
                      (sub $a, (mul $estimate, $b)):$rest,
                      (add (add $estimate, (zext (setuge $rest, $b))), (zext (setuge (reduce_once $rest, $b), $b))))>;
    def : Expand<(urem type:$a, $b), (reduce_once (reduce_once (sub $a, (mul (mulhu $a, (inverse $b)), $b)), $b), $b)>;
  }
}

defm : DivideWith<i32, inverse32>;
defm : DivideWith<i64, inverse64>;

// For a small dividend, the float error in (a + 1/2) / b is less than its distance from any integer.
def is_small_dividend : Of1<(known_at_most $x, 0x3ffff)>;

let Unproved = TooWideForSolvers, IfLegal = [i32] in {
  def : ExpandIf<(udiv i32:$a, $b),
                 (fp_to_uint (fmul (fadd (f32 (uint_to_fp $a)), "0.5"), (reciprocal (uint_to_fp $b)))),
                 (is_small_dividend $a)>;
  def : ExpandIf<(urem i32:$a, $b), (sub $a, (mul (udiv $a, $b), $b)), (is_small_dividend $a)>;
}

// The same for signed division, where the 1/2 takes the sign of the dividend.
def is_small_signed : Of1<(setugt (sign_bits $x), 14)>;

let Unproved = TooWideForSolvers, IfLegal = [i32] in {
  def : ExpandIf<(sdiv i32:$a, $b),
                 (seq (f32 (sint_to_fp $a)):$dividend,
                      (fp_to_sint (fmul (fadd $dividend, (fcopysign "0.5", $dividend)), (reciprocal (sint_to_fp $b))))),
                 (is_small_signed $a)>;
  def : ExpandIf<(srem i32:$a, $b), (sub $a, (mul (sdiv $a, $b), $b)), (is_small_signed $a)>;

  foreach op = [udiv, urem] in
    def : ExpandIf<(op i64:$a, $b), (zext (op (lo32 $a), (lo32 $b))),
                   (and (known_at_most $a, 0xffffffff), (known_at_most $b, 0xffffffff))>;
}

let Unproved = TooWideForSolvers in {
  def : Expand<(sdiv Wide:$a, $b), (negate_if (udiv (abs $a), (abs $b)), (sign_mask (xor $a, $b)))>;
  def : Expand<(srem Wide:$a, $b), (negate_if (urem (abs $a), (abs $b)), (sign_mask $a))>;
}
