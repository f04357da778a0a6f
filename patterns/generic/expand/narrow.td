// Narrow integers, computed in a word: `i8` and `i16` in `i32`, or if no register holds that, all
// three in `i64`. A narrow value becomes the `trunc` of a word, and each user extends it in the way
// that it needs.

// The fragments give a word of the type that their context needs.

// For a narrow value in a word: a mask of the value's own bits, and the number of unused upper bits.
def value_mask : Of1<(ones_below (bit_width $x))>;
def spare_bits : Of1<(ctlz (value_mask $x))>;

def at_top : Of1<(shl (anyext $x), (spare_bits $x))>;

// The word `$x`, clamped to the range of the type of `$y`.
def clamp_unsigned : Of2<(umin $x, (value_mask $y))>;
def clamp_signed   : Of2<(seq (srl (value_mask $y), 1):$most, (smax (smin $x, $most), (not $most)))>;

// Both operands of a funnel shift fit in one word.
def joined        : Of2<(or (shl (anyext $x), (bit_width $x)), (zext $y))>;
def narrow_amount : Of1<(and (anyext $x), (top_bit $x))>;

class Promote<SDNode op, PatFrag first, PatFrag second = first, Types narrow = Narrow>
    : Expand<(op narrow:$a, $b), (trunc (op (first $a), (second $b)))>;

class PromoteOverflow<SDNode checked, SDNode op, PatFrag extend, Types narrow = Narrow>
    : Expand<(checked narrow:$a, $b),
             (seq (op (extend $a), (extend $b)):$exact,
                  (results (trunc:$result $exact), (setne $exact, (extend $result))))>;

foreach word = GenericWords in let IfLegal = [word.Type], IfIllegal = word.Absent in {
  defvar wide   = word.Type;
  defvar narrow = word.Narrower;

  // A narrow value as a word, by what its upper bits hold.
  defvar any   = Of1<(wide (anyext $x))>;
  defvar zeros = Of1<(wide (zext $x))>;
  defvar signs = Of1<(wide (sext $x))>;

  //===- Cancelling `trunc` against extensions ------------------------------------------------===//

  def : Expand<(any   (narrow (trunc wide:$x))),    (results $x)>;
  def : Expand<(zeros (narrow (trunc:$t wide:$x))), (and $x, (value_mask $t))>;
  def : ExpandIf<(zeros (narrow (trunc:$t wide:$x))), (results $x), (is_subset (maybe_ones $x), (value_mask $t))>;
  def : Expand<(signs (narrow (trunc:$t wide:$x))), (sra (shl $x, (spare_bits $t)), (spare_bits $t))>;

  //===- Between widths -----------------------------------------------------------------------===//

  foreach extend = [anyext, zext, sext] in {
    def : Expand<(narrow (extend i1:$x)),     (trunc (wide (extend $x)))>;
    def : Expand<(narrow (extend narrow:$x)), (trunc (wide (extend $x)))>;
  }
  def : Expand<(i1 (trunc narrow:$x)),     (trunc (any $x))>;
  def : Expand<(narrow (trunc narrow:$x)), (trunc (any $x))>;

  def : Expand<(narrow (low_half $x)),               (trunc $x)>;
  def : Expand<(narrow (high_half:$half narrow:$x)), (trunc (srl (any $x), (bit_width $half)))>;
  def : Expand<(narrow (high_half:$half wide:$x)),   (trunc (srl $x, (bit_width $half)))>;

  def : Expand<(narrow (build_pair narrow:$low, $high)), (trunc (or (zeros $low), (shl (any $high), (bit_width $low))))>;
  def : Expand<(wide (build_pair $low, $high)),          (or (zeros $low), (shl (any $high), (bit_width $low)))>;

  //===- Arithmetic ---------------------------------------------------------------------------===//

  foreach op = [add, sub, mul, and, or, xor] in def : Promote<op, any, any, narrow>;
  foreach op = [udiv, urem, umin, umax, usubsat, srl] in def : Promote<op, zeros, zeros, narrow>;
  foreach op = [sdiv, srem, smin, smax] in def : Promote<op, signs, signs, narrow>;
  def : Promote<shl, any, zeros, narrow>;
  def : Promote<sra, signs, zeros, narrow>;

  // Small negative constants are cheaper than their zero extensions, and keep `not` recognizable.
  foreach op = [add, xor] in
    def : Expand<(op narrow:$a, imm:$c), (trunc (op (any $a), (signs $c)))>;

  def : Expand<(select $c, narrow:$a, $b), (trunc (select $c, (any $a), (any $b)))>;
  def : Expand<(freeze narrow:$a),         (trunc (freeze (any $a)))>;
  def : Expand<(abs narrow:$a),            (trunc (abs (signs $a)))>;

  def : Expand<(mulhu narrow:$a, $b), (trunc (srl (mul (zeros $a), (zeros $b)), (bit_width $a)))>;
  def : Expand<(mulhs narrow:$a, $b), (trunc (sra (mul (signs $a), (signs $b)), (bit_width $a)))>;

  foreach compare = [seteq, setne, setugt, setuge] in
    def : Expand<(compare narrow:$a, $b), (compare (zeros $a), (zeros $b))>;
  foreach compare = [setgt, setge] in
    def : Expand<(compare narrow:$a, $b), (compare (signs $a), (signs $b))>;

  //===- Saturation and overflow: a word holds the exact result -------------------------------===//

  def : Expand<(uaddsat narrow:$a, $b), (trunc (clamp_unsigned (add (zeros $a), (zeros $b)), $a))>;
  def : Expand<(ushlsat narrow:$a, $b), (trunc (clamp_unsigned (shl (zeros $a), (zeros $b)), $a))>;
  def : Expand<(saddsat narrow:$a, $b), (trunc (clamp_signed (add (signs $a), (signs $b)), $a))>;
  def : Expand<(ssubsat narrow:$a, $b), (trunc (clamp_signed (sub (signs $a), (signs $b)), $a))>;
  def : Expand<(sshlsat narrow:$a, $b), (trunc (clamp_signed (shl (signs $a), (zeros $b)), $a))>;

  def : PromoteOverflow<uaddo, add, zeros, narrow>;
  def : PromoteOverflow<usubo, sub, zeros, narrow>;
  def : PromoteOverflow<umulo, mul, zeros, narrow>;
  def : PromoteOverflow<saddo, add, signs, narrow>;
  def : PromoteOverflow<ssubo, sub, signs, narrow>;
  def : PromoteOverflow<smulo, mul, signs, narrow> { let Unproved = !if(!eq(wide, i64), TooWideForSolvers, ?); }

  //===- Bits ---------------------------------------------------------------------------------===//

  def : Expand<(ctpop narrow:$a),           (trunc (ctpop (zeros $a)))>;
  def : Expand<(ctlz narrow:$a),            (trunc (sub (ctlz (zeros $a)), (spare_bits $a)))>;
  def : Expand<(cttz narrow:$a),            (trunc (cttz_zero_undef (or (any $a), (not (value_mask $a)))))>;
  def : Expand<(ctlz_zero_undef narrow:$a), (trunc (wide (ctlz_zero_undef (at_top $a))))>;
  def : Expand<(cttz_zero_undef narrow:$a), (trunc (cttz_zero_undef (any $a)))>;
  def : Expand<(bitreverse narrow:$a),      (trunc (wide (bitreverse (at_top $a))))>;
  def : Expand<(bswap i16:$a),              (trunc (or (shl (any $a), 8), (srl (zeros $a), 8)))>;

  def : Expand<(fshl narrow:$a, $b, $n), (trunc (wide (srl (shl (joined $a, $b), (narrow_amount $n)), (bit_width $a))))>;
  def : Expand<(fshr narrow:$a, $b, $n), (trunc (wide (srl (joined $a, $b), (narrow_amount $n))))>;
  def : Expand<(rotl narrow:$a, $n),     (fshl $a, $a, $n)>;
  def : Expand<(rotr narrow:$a, $n),     (fshr $a, $a, $n)>;
}
