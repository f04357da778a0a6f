// Correctly rounded `f32` operations in integer arithmetic, for nodes that permit no error. For zeros,
// infinities and NaNs, each rule uses a simpler float operation that gives the same result on them.

//===- Unpacking and packing ------------------------------------------------------------------===//

def sign_of    : Of1<(and (bits_of $x), F32Sign)>;
def is_regular : Of1<(setugt !sub(F32Infinity, 1), (sub (magnitude_of $x), 1))>;

// A finite magnitude equals stored_digits * 2^(stored_scale - 149). The digits are the significand.
def stored_scale  : Of1<(sub (umax (srl (magnitude_of $x), 23), 1), 1)>;
def stored_digits : Of1<(sub (magnitude_of $x), (shl (stored_scale $x), 23))>;

// Normalized, it equals digits_of * 2^scale_of, where digits_of has exactly 24 bits.
def missing_digits : Of1<(sub (ctlz (stored_digits $x)), 8)>;
def digits_of      : Of1<(shl (stored_digits $x), (missing_digits $x))>;
def scale_of       : Of1<(sub (sub (stored_scale $x), 149), (missing_digits $x))>;

// The float nearest to `$digits` * 2^`$scale`, for `$digits` below 2^31. If `$digits` is inexact,
// its lowest bit must be set as a sticky bit, and it must be at least 2^26.
def nearest_float : PatFrag<(ops $sign, $digits, $scale),
  (seq (sub (ctlz $digits), 1):$zeros,
       (shl $digits, $zeros):$full,
       (add (sub $scale, $zeros), 156):$stored,
       (sub 7, (smin $stored, 0)):$dropped,
       (add (ones_below (sub $dropped, 1)), (and (srl $full, $dropped), 1)):$half,
       (add (srl (add $full, $half), $dropped), (shl (smin (smax $stored, 0), 254), 23)):$size,
       (float_of (or $sign, (select (or (setugt $dropped, 31), (seteq $digits, 0)), 0,
                                    (umin $size, F32Infinity)))))>;

//===- Division -------------------------------------------------------------------------------===//

// Long division, eight bits at a time. The integer divisor must never be poison or zero, because
// that is undefined behaviour even if the quotient is not used.
let Unproved = FloatsBeyondSolvers in
  def : Expand<(fdiv f32:$x, $y),
               (seq (umax (freeze (digits_of $y)), 1):$divisor,
                    (shl (digits_of $x), 8):$r0,
                    (shl (urem $r0, $divisor), 8):$r1,
                    (shl (urem $r1, $divisor), 8):$r2,
                    (shl (urem $r2, $divisor), 6):$r3,
                    (or (or (shl (udiv $r0, $divisor), 22), (shl (udiv $r1, $divisor), 14)),
                        (or (shl (udiv $r2, $divisor), 6), (udiv $r3, $divisor))):$quotient,
                    (or (seteq (magnitude_of $y), 0), (seteq (magnitude_of $y), F32Infinity)):$is_extreme,
                    // The hardware might flush a denormal factor, so a finite nonzero `$y` becomes 1 or -1.
                    (select (is_regular $y), (or (sign_of $y), 0x3f800000), (bits_of $y)):$unit,
                    (select (and (is_regular $x), (is_regular $y)),
                            (nearest_float (xor (sign_of $x), (sign_of $y)),
                                           (or $quotient, (umin (urem $r3, $divisor), 1)),
                                           (sub (sub (scale_of $x), (scale_of $y)), 30)),
                            (fmul $x, (float_of (select $is_extreme, (xor (bits_of $y), F32Infinity), $unit)))))>;

// The exponents differ by less than 256. Each step consumes up to eight bits of that difference.
def reduce_step : PatFrag<(ops $rest, $divisor, $gap, $done),
                          (urem (shl $rest, (smin (smax (sub $gap, $done), 0), 8)), $divisor)>;

defvar ReduceFully = !foldl((i32 (stored_digits $x)), !range(0, 256, 8), rest, done,
                            (reduce_step rest, $divisor, $gap, done));

let Unproved = FloatsBeyondSolvers in
  def : Expand<(frem f32:$x, $y),
               (seq (umax (freeze (stored_digits $y)), 1):$divisor,
                    (sub (stored_scale $x), (stored_scale $y)):$gap,
                    (select (and (setogt "inf", (fabs $x)), (setogt (fabs $y), "0.0")),
                            (select (setugt (magnitude_of $y), (magnitude_of $x)), $x,
                                    (nearest_float (sign_of $x), ReduceFully, (sub (stored_scale $y), 149))),
                            "nan"))>;

//===- Square root ----------------------------------------------------------------------------===//

// The significand is shifted left by 23 or 24, so that the exponent is even and the root has 24 bits.
// An approximate root is close enough that the low word of its square determines the correction.
let Unproved = FloatsBeyondSolvers in
  def : Expand<(fsqrt f32:$x),
               (seq (sub 24, (and (scale_of $x), 1)):$places,
                    (shl (digits_of $x), $places):$square,
                    (With<fsqrt, [relaxed]> (fmul (sint_to_fp (digits_of $x)), (power_of_two $places))):$rough,
                    (i32 (fp_to_sint $rough)):$guess,
                    (fmul (sint_to_fp (sub $square, (mul $guess, $guess))), (reciprocal (fadd $rough, $rough))):$off,
                    (add $guess, (fp_to_sint (froundeven $off))):$near,
                    (sub $square, (mul $near, $near)):$rest,
                    (sub (add $near, (zext (setgt $rest, $near))), (zext (setge (ineg $near), $rest))):$root,
                    (select (setugt !sub(F32Infinity, 1), (sub (bits_of $x), 1)),
                            (float_of (add $root, (shl (add (sra (sub (scale_of $x), $places), 1), 149), 23))),
                            (select (setugt (bits_of $x), F32Sign), "nan", $x)))>;

//===- Fused multiply-add ---------------------------------------------------------------------===//

// `$x` shifted right by `$y`, with the lowest bit set (a sticky bit) if the shift drops any ones.
def sticky_shift : Of2<(seq (zext64 (umin $y, 63)):$places,
                            (srl $x, $places):$kept,
                            (or $kept, (zext (setne (shl $kept, $places), $x))))>;

// The product and the addend are scaled to just below 2^62. The one with the lower exponent is then shifted right.
let Unproved = FloatsBeyondSolvers in
  def : Expand<(fma f32:$x, $y, $z),
               (seq (sub (add (scale_of $x), (scale_of $y)), 14):$product_scale,
                    (sub (scale_of $z), 38):$addend_scale,
                    (smax $product_scale, $addend_scale):$scale,
                    (xor (sign_of $x), (sign_of $y)):$sign,
                    (sticky_shift (full_product (shl (digits_of $x), 7), (shl (digits_of $y), 7)),
                                  (sub $scale, $product_scale)):$product,
                    (sticky_shift (i64 (build_pair 0, (shl (digits_of $z), 6))), (sub $scale, $addend_scale)):$addend,
                    (select (seteq $sign, (sign_of $z)), (add $product, $addend), (sub $product, $addend)):$sum,
                    (sub (ctlz (abs $sum)), 1):$zeros,
                    (nearest_float (select (seteq $sum, 0), 0, (xor $sign, (and (hi32 $sum), F32Sign))),
                                   (sticky_high (shl (abs $sum), $zeros)),
                                   (sub (add $scale, 32), (lo32 $zeros))):$fused,
                    (select (and (is_regular $x), (is_regular $y)),
                            (select (setugt F32Infinity, (magnitude_of $z)), $fused, $z),
                            (fadd (fmul $x, $y), $z)))>;
