// `fexp*`, `flog*`, `fpow`, `fsin` and `fcos` within OpenCL's bounds and with C's special cases, for
// nodes that permit no more error. Each reduces its argument, and sums a Taylor series. The bounds
// hold whether or not `fmuladd` rounds its product.

class TranscendentalFormat<ValueType real, ValueType word, int width, int digits, int bias> {
  ValueType Real = real;
  ValueType Word = word;
  int Width = width;
  int Digits = digits;
  int Bias = bias;
}

foreach format = [TranscendentalFormat<f32, i32, 32, 24, 127>, TranscendentalFormat<f64, i64, 64, 53, 1023>] in
if !not(!empty(!filter(type, Float.Members, !eq(type, format.Real)))) then
// The lowered rank lets a target's own expansion win.
let AddedComplexity = -1, Unproved = BoundedByTests in {
  defvar real = format.Real;
  defvar word = format.Word;
  defvar is_single = !eq(real, f32);
  defvar fraction_bits = !sub(format.Digits, 1);

  defvar to_bits   = Of1<(word (bitconvert (real $x)))>;
  defvar from_bits = Of1<(real (bitconvert (word $x)))>;
  defvar two_to    = Of1<(from_bits (shl (add $x, format.Bias), fraction_bits))>;
  defvar within    = Of2<(select (setogt (fabs $x), $y), (fcopysign $y, $x), $x)>;

  // `$x` with only the upper half of its significand. A product of two such numbers is exact.
  defvar leading = Of1<(from_bits (and (to_bits $x), !shl(-1, !div(!add(format.Digits, 1), 2))))>;

  // 1 / `$x` to a few ulp, for `$x` near 2.
  defvar newton  = Of2<(fmuladd (fmuladd (fneg $x), $y, "1.0"), $y, $y)>;
  defvar inverse = Of1<!if(is_single, (reciprocal $x),
                           (newton $x, (newton $x, (fpextend (reciprocal (f32 (fpround $x)))))))>;

  defvar ratio = Of2<(real (fdiv (sint_to_fp (i64 $x)), (sint_to_fp (i64 $y))))>;
  defvar factorials = !foreach(n, !range(18), !foldl(1, !range(n), product, k, !mul(product, !add(k, 1))));

  // Each constant is split into a tail and a short head, whose product with an exponent is exact.
  defvar ln2_head = (real "0.693145751953125");
  defvar ln2_tail = (real "1.4286068203094172321e-6");
  defvar lg2_head = (real "0.301025390625");
  defvar lg2_tail = (real "4.6050389811952137389e-6");
  defvar log2_e   = (real "1.4426950408889634074");

  //===- Exponentials -------------------------------------------------------------------------===//

  // Adding this constant rounds a float to an integer, and leaves that integer in the low bits of the sum.
  defvar rounder = (fmul "1.5", (two_to fraction_bits));

  // If a power of two has an exponent beyond plus or minus this, the result overflows or underflows.
  defvar reach = (ratio !add(format.Bias, format.Digits, 8), 1);

  // e^`$x` * 2^n, for `$x` up to ln(2) / 2 and `$y` = n + `rounder`. 2^n is applied as two normal factors.
  defvar degree = !if(is_single, 7, 13);
  defvar series = !foldl((ratio 1, factorials[degree]), !range(!sub(degree, 1), -1, -1), sum, k,
                         (fmuladd sum, $x, (ratio 1, factorials[k])));
  defvar exponential = Of2<(seq (srl (to_bits $y), 1):$half,
                                (fmul (fmul series, (two_to $half)), (two_to (sub (to_bits $y), $half))))>;

  // `$x` - n * (`$head` + `$tail`), for `$rounded` = n + `rounder`.
  defvar reduced = PatFrag<(ops $x, $rounded, $head, $tail),
                           (seq (fsub rounder, $rounded):$n, (fmuladd $n, $tail, (fmuladd $n, $head, $x)))>;

  def : Expand<(fexp real:$x),
               (seq (within $x, (fmul reach, ln2_head)):$near,
                    (fmuladd $near, log2_e, rounder):$rounded,
                    (exponential (reduced $near, $rounded, ln2_head, ln2_tail), $rounded))>;
  def : Expand<(fexp10 real:$x),
               (seq (within $x, (fmul reach, lg2_head)):$near,
                    (fmuladd $near, "3.3219280948873623479", rounder):$rounded,
                    (exponential (fmul (reduced $near, $rounded, lg2_head, lg2_tail), "2.3025850929940456840"), $rounded))>;
  def : Expand<(fexp2 real:$x),
               (seq (within $x, reach):$near,
                    (fadd $near, rounder):$rounded,
                    (exponential (fmul (fadd $near, (fsub rounder, $rounded)), (fadd ln2_head, ln2_tail)), $rounded))>;

  //===- Logarithms ---------------------------------------------------------------------------===//

  // A positive `$x` is mantissa * 2^exponent, with a mantissa from `$y` up to 2 * `$y`.
  defvar normal   = Of1<(to_bits (fmul $x, (select (setogt "1.0", $x), (two_to 64), "1.0")))>;
  defvar binades  = Of2<(sra (sub (normal $x), (to_bits $y)), fraction_bits)>;
  defvar mantissa = Of2<(from_bits (sub (normal $x), (shl (binades $x, $y), fraction_bits)))>;
  defvar exponent = Of2<(real (fsub (sint_to_fp (binades $x, $y)), (select (setogt "1.0", $x), "64.0", "0.0")))>;

  // ln((1 + s) / (1 - s)) = 2 * s + s * `odd_terms`(s^2)
  defvar last_odd = !if(is_single, 9, 21);
  defvar odd_terms = Of1<(fmul $x, !foldl((ratio 2, last_odd), !range(!sub(last_odd, 2), 1, -2), sum, k,
                                          (fmuladd sum, $x, (ratio 2, k))))>;

  // In the result's base, `$head` + `$tail` is log(2) and `$scale` is log(e). The approximate
  // quotient `$s` affects only the third and later terms of the series.
  defvar root_half = (real "0.70710678");
  defvar logarithm = PatFrag<(ops $x, $head, $tail, $scale),
    (seq (fadd (mantissa $x, root_half), "-1.0"):$f,
         (exponent $x, root_half):$e,
         (fmul $f, (inverse (fadd $f, "2.0"))):$s,
         (fmul (fmul $f, "0.5"), $f):$second,
         (fmuladd $s, (fadd $second, (odd_terms (fmul $s, $s))), (fneg $second)):$rest,
         (fmuladd $e, $head, (fmuladd $f, $scale, (fmuladd $e, $tail, (fmul $rest, $scale)))):$sum,
         (select (setogt $x, "0.0"), (select (setoeq $x, "inf"), $x, $sum),
                 (select (setoeq $x, "0.0"), "-inf", "nan")))>;

  def : Expand<(flog real:$x),   (logarithm $x, ln2_head, ln2_tail, "1.0")>;
  def : Expand<(flog2 real:$x),  (logarithm $x, "1.0", "0.0", log2_e)>;
  def : Expand<(flog10 real:$x), (logarithm $x, lg2_head, lg2_tail, "0.43429448190325182765")>;

  //===- Powers -------------------------------------------------------------------------------===//

  // `$x`^`$y` with C's signs and special cases, given `$size` = |`$x`|^`$y`.
  defvar is_integer = Of1<(setoeq (froundeven $x), $x)>;
  defvar signed_power = PatFrag<(ops $x, $y, $size),
    (seq (select (or (setoeq $y, "0.0"), (setoeq (fabs $x), "1.0")), "1.0", $size):$unsigned,
         (select (is_integer $y), (select (is_integer (fmul $y, "0.5")), $unsigned, (fcopysign $unsigned, $x)),
                 (select (and (setogt "0.0", $x), (setogt $x, "-inf")), "nan", $unsigned)))>;

  if is_single then
    def : Expand<(Rough<fpow, (ops $x, $y)> real:$x, $y),
                 (signed_power $x, $y, (rough_exp2 (fmul (rough_log2 (fabs $x)), $y)))> { let AddedComplexity = 0; }

  // The power magnifies the logarithm's error, so that is computed in two parts: `$high` and `$low`.
  // With m the mantissa and c either 1 or 45/32, s = (m - c) / (m + c) stays below 0.1.
  defvar least = (real "0.84375");
  def : Expand<(fpow real:$x, $y),
    (seq (mantissa (fabs $x), least):$m,
         (exponent (fabs $x), least):$e,
         (select (setogt $m, "1.1875"), (real "1.0"), "0.0"):$is_upper,
         (fmuladd $is_upper, "0.40625", "1.0"):$c,
         (fsub $m, $c):$u,
         (inverse (fadd $m, $c)):$inverse,
         (fneg (leading (fmul $u, $inverse))):$minus_s0,
         (fmuladd $minus_s0, (leading $u), (fmuladd $minus_s0, (fadd $c, $c), $u)):$left,
         (fmul (fmuladd $minus_s0, (fsub $u, (leading $u)), $left), $inverse):$s1,
         (fsub $s1, $minus_s0):$s,
         (fmuladd $minus_s0, $minus_s0, (fmul $s1, (fsub $s, $minus_s0))):$square,
         (fmuladd $e, ln2_head, (fmul $is_upper, "0.340911865234375")):$exact,
         (fmuladd $s1, "2.0", (fmuladd $e, ln2_tail, (fmul $is_upper, "1.4721736218210305089e-5"))):$tails,
         (fmuladd $s, (odd_terms $square), $tails):$rest,
         (leading (fadd (fmuladd $minus_s0, "-2.0", $exact), $rest)):$high,
         (fadd (fmuladd $minus_s0, "-2.0", (fsub $exact, $high)), $rest):$low,

         (within $y, "1e20"):$power,
         (fmul (leading $power), $high):$product,
         (within $product, (fmul reach, ln2_head)):$head,
         (select (setoeq $head, $product),
                 (fmuladd (fsub $power, (leading $power)), $high, (fmul $power, $low)), (fmul $power, "0.0")):$tail,
         (fmuladd (fadd $head, $tail), log2_e, rounder):$rounded,
         (exponential (fadd (reduced $head, $rounded, ln2_head, ln2_tail), $tail), $rounded):$size,

         // The logarithm of a zero, an infinity or a NaN is not finite either.
         (fmul (select (setoeq $x, "0.0"), "-inf", (fabs $x)), $y):$extreme,
         (signed_power $x, $y, (select (and (setogt (fabs $x), "0.0"), (setogt "inf", (fabs $x))), $size,
                                       (select (setogt "0.0", $extreme), "0.0", (fabs $extreme)))))>;

  //===- Sine and cosine ----------------------------------------------------------------------===//

  // The binary digits of 1 / (2 * pi), after a word of zeros.
  defvar digits = [
    0, 0,
    0x28be60db, 0x9391054a, 0x7f09d5f4, 0x7d4d3770, 0x36d8a566, 0x4f10e410, 0x7f9458ea, 0xf7aef158,
    0x6dc91b8e, 0x909374b8, 0x01924bba, 0x82746487, 0x3f877ac7, 0x2c4a69cf, 0xba208d7d, 0x4baed121,
    0x3a671c09, 0xad17df90, 0x4e64758e, 0x60d4ce7d, 0x272117e2, 0xef7e4a0e, 0xc7fe25ff, 0xf7816603,
    0xfbcbc462, 0xd6829b47, 0xdb4d9fb3, 0xc9f2c26d, 0xd3d18fd9, 0xa797fa8b, 0x5d49eeb1, 0xfaf97c5e,
    0xcf41ce7d, 0xe294a4ba, 0x9afed7ec, 0x47e35742, 0x1580cc11, 0xbf1edaea];
  defvar words = !foreach(n, !range(!if(is_single, 8, 20)),
                          !if(is_single, (word digits[!add(n, 1)]),
                              (word (build_pair (i32 digits[!add(n, n, 1)]), digits[!add(n, n)]))));

  // Payne-Hanek reduction. The exponent selects a window of three words of 1 / (2 * pi), because
  // earlier digits would add only whole turns.
  defvar row = !foreach(n, !range(4), !foldl(words[n], !range(1, !sub(!size(words), 3)), earlier, k,
                                             (select (setge $position, !mul(k, format.Width)), words[!add(n, k)], earlier)));
  defvar window = !foreach(n, !range(3), (fshl row[n], row[!add(n, 1)], $position));
  defvar sign_bit = !sub(format.Width, 1);

  defvar terms = !if(is_single, 5, 9);
  defvar wave_series = !foreach(first, [2, 3],
    !foldl((ratio !if(!eq(!and(terms, 1), 1), 1, -1), factorials[!add(first, terms, terms, -4)]),
           !range(!sub(terms, 3), -1, -1), sum, k,
           (fmuladd sum, $square, (ratio !if(!eq(!and(k, 1), 1), 1, -1), factorials[!add(first, k, k)]))));

  // The sine of |`$x`| plus `$y` quarter turns. A multiplication by zero turns an infinite `$x` into a NaN.
  defvar wave = Of2<
    (seq (to_bits (fabs $x)):$bits,
         (add (srl $bits, fraction_bits), !sub(format.Width, !add(format.Bias, fraction_bits))):$position,
         (or (and $bits, (ones_below fraction_bits)), (shl 1, fraction_bits)):$digits,
         window[1]:$middle,
         (mul $digits, $middle):$product,
         (add $product, (mulhu $digits, window[2])):$low,
         (add (add (mul $digits, window[0]), (mulhu $digits, $middle)), (zext (setugt $product, $low))):$turns,
         (sra (shl $turns, 2), 2):$high,
         (sign_mask $high):$sign,
         (fmuladd (uint_to_fp (xor $low, $sign)), (two_to !sub(0, format.Width)), (sint_to_fp (xor $high, $sign))):$size,
         (fmul $size, (fmul "6.2831853071795864769", (two_to !sub(0, format.Width)))):$radians,

         (setogt (fabs $x), "0.78"):$is_large,
         (fmuladd $x, "0.0", (select $is_large, (fcopysign $radians, (from_bits $sign)), (fabs $x))):$angle,
         (add (select $is_large, (srl (sub $turns, $high), !sub(sign_bit, 1)), 0), $y):$quarters,
         (fmul $angle, $angle):$square,
         (select (seteq (and $quarters, 1), 0), (fmuladd (fmul $square, wave_series[1]), $angle, $angle),
                 (fmuladd $square, wave_series[0], "1.0")):$value,
         (xor (to_bits $value), (shl (srl $quarters, 1), sign_bit)))>;

  def : Expand<(fsin real:$x), (from_bits (xor (wave $x, 0), (and (to_bits $x), (shl 1, sign_bit))))>;
  def : Expand<(fcos real:$x), (from_bits (wave $x, 1))>;
}
