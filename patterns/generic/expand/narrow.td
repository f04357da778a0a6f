// `i8` and `i16`, computed in 32 bits. A narrow value becomes the `trunc` of a word, and each user
// extends it in the way that it needs.

//===- Cancelling `trunc` against extensions --------------------------------------------------===//

// For a narrow value in an `i32`: the number of unused upper bits, and a mask of the value's own bits.
def spare_bits : Of1<(i32 (sub 32, (bit_width $x)))>;
def value_mask : Of1<(i32 (ones_below (bit_width $x)))>;

def : Expand<(any32  (Narrow (trunc i32:$x))),     (results $x)>;
def : Expand<(zext32 (Narrow (trunc:$t i32:$x))),  (and $x, (value_mask $t))>;
def : Expand<(sext32 (Narrow (trunc:$t i32:$x))),  (sra (shl $x, (spare_bits $t)), (spare_bits $t))>;

//===- Between widths -------------------------------------------------------------------------===//

foreach extend = [anyext, zext, sext] in {
  def : Expand<(Narrow (extend i1:$x)), (trunc (i32 (extend $x)))>;
  def : Expand<(i16 (extend i8:$x)),    (trunc (i32 (extend $x)))>;
}
def : Expand<(i1 (trunc Narrow:$x)), (trunc (any32 $x))>;
def : Expand<(i8 (trunc i16:$x)),    (trunc (any32 $x))>;

def : Expand<(i8  (low_half i16:$x)),  (trunc $x)>;
def : Expand<(i16 (low_half i32:$x)),  (trunc $x)>;
def : Expand<(i8  (high_half i16:$x)), (trunc (srl (any32 $x), 8))>;
def : Expand<(i16 (high_half i32:$x)), (trunc (srl $x, 16))>;

def : Expand<(i16 (build_pair i8:$low, $high)),  (trunc (or (zext32 $low), (shl (any32 $high), 8)))>;
def : Expand<(i32 (build_pair i16:$low, $high)), (or (zext32 $low), (shl (any32 $high), 16))>;

//===- Arithmetic -----------------------------------------------------------------------------===//

class Promote<SDNode op, PatFrag first, PatFrag second = first>
    : Expand<(op Narrow:$a, $b), (trunc (op (first $a), (second $b)))>;

foreach op = [add, sub, mul, and, or, xor] in def : Promote<op, any32>;
foreach op = [udiv, urem, umin, umax, usubsat, srl] in def : Promote<op, zext32>;
foreach op = [sdiv, srem, smin, smax] in def : Promote<op, sext32>;
def : Promote<shl, any32, zext32>;
def : Promote<sra, sext32, zext32>;

// Small negative constants are cheaper than their zero extensions, and keep `not` recognizable.
foreach op = [add, xor] in
  def : Expand<(op Narrow:$a, imm:$c), (trunc (op (any32 $a), (sext32 $c)))>;

def : Expand<(select $c, Narrow:$a, $b), (trunc (select $c, (any32 $a), (any32 $b)))>;
def : Expand<(freeze Narrow:$a),         (trunc (freeze (any32 $a)))>;
def : Expand<(abs Narrow:$a),            (trunc (abs (sext32 $a)))>;

def : Expand<(mulhu Narrow:$a, $b), (trunc (srl (mul (zext32 $a), (zext32 $b)), (bit_width $a)))>;
def : Expand<(mulhs Narrow:$a, $b), (trunc (sra (mul (sext32 $a), (sext32 $b)), (bit_width $a)))>;

foreach compare = [seteq, setne, setugt, setuge] in
  def : Expand<(compare Narrow:$a, $b), (compare (zext32 $a), (zext32 $b))>;
foreach compare = [setgt, setge] in
  def : Expand<(compare Narrow:$a, $b), (compare (sext32 $a), (sext32 $b))>;

//===- Saturation and overflow: an `i32` holds the exact result -------------------------------===//

// The `i32` value `$x`, clamped to the range of the type of `$y`.
def clamp_unsigned : Of2<(umin $x, (value_mask $y))>;
def clamp_signed   : Of2<(seq (srl (value_mask $y), 1):$most, (smax (smin $x, $most), (not $most)))>;

def : Expand<(uaddsat Narrow:$a, $b), (trunc (clamp_unsigned (add (zext32 $a), (zext32 $b)), $a))>;
def : Expand<(ushlsat Narrow:$a, $b), (trunc (clamp_unsigned (shl (zext32 $a), (zext32 $b)), $a))>;
def : Expand<(saddsat Narrow:$a, $b), (trunc (clamp_signed (add (sext32 $a), (sext32 $b)), $a))>;
def : Expand<(ssubsat Narrow:$a, $b), (trunc (clamp_signed (sub (sext32 $a), (sext32 $b)), $a))>;
def : Expand<(sshlsat Narrow:$a, $b), (trunc (clamp_signed (shl (sext32 $a), (zext32 $b)), $a))>;

class PromoteOverflow<SDNode checked, SDNode op, PatFrag extend>
    : Expand<(checked Narrow:$a, $b),
             (seq (op (extend $a), (extend $b)):$exact,
                  (results (trunc:$result $exact), (setne $exact, (extend $result))))>;

def : PromoteOverflow<uaddo, add, zext32>;
def : PromoteOverflow<usubo, sub, zext32>;
def : PromoteOverflow<umulo, mul, zext32>;
def : PromoteOverflow<saddo, add, sext32>;
def : PromoteOverflow<ssubo, sub, sext32>;
def : PromoteOverflow<smulo, mul, sext32>;

//===- Bits -----------------------------------------------------------------------------------===//

def at_top : Of1<(shl (any32 $x), (spare_bits $x))>;

def : Expand<(ctpop Narrow:$a),           (trunc (ctpop (zext32 $a)))>;
def : Expand<(ctlz Narrow:$a),            (trunc (sub (ctlz (zext32 $a)), (spare_bits $a)))>;
def : Expand<(cttz Narrow:$a),            (trunc (cttz_zero_undef (or (any32 $a), (not (value_mask $a)))))>;
def : Expand<(ctlz_zero_undef Narrow:$a), (trunc (ctlz_zero_undef (at_top $a)))>;
def : Expand<(cttz_zero_undef Narrow:$a), (trunc (cttz_zero_undef (any32 $a)))>;
def : Expand<(bitreverse Narrow:$a),      (trunc (bitreverse (at_top $a)))>;
def : Expand<(bswap i16:$a),              (trunc (or (shl (any32 $a), 8), (srl (zext32 $a), 8)))>;

// Both operands of a funnel shift fit in one word.
def joined        : Of2<(or (shl (any32 $x), (bit_width $x)), (zext32 $y))>;
def narrow_amount : Of1<(and (any32 $x), (top_bit $x))>;

def : Expand<(fshl Narrow:$a, $b, $n), (trunc (srl (shl (joined $a, $b), (narrow_amount $n)), (bit_width $a)))>;
def : Expand<(fshr Narrow:$a, $b, $n), (trunc (srl (joined $a, $b), (narrow_amount $n)))>;
def : Expand<(rotl Narrow:$a, $n),     (fshl $a, $a, $n)>;
def : Expand<(rotr Narrow:$a, $n),     (fshr $a, $a, $n)>;
