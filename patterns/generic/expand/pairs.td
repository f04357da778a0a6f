// `i64` as two words. A value becomes a `build_pair`, and each user takes the halves that it needs.
// Operations that are not here are first expanded into ones that are.

def extended_word  : Of1<(i64 (build_pair $x, (sra $x, 31)))>;
def full_product   : Of2<(i64 (build_pair (mul $x, $y), (mulhu $x, $y)))>;
def signed_product : Of2<(i64 (build_pair (mul $x, $y), (mulhs $x, $y)))>;

// Whether the shift amount `$x` is below 32, and the amount modulo 32.
def within_word : Of1<(seteq (and (lo32 $x), 32), 0)>;
def word_amount : Of1<(wrapped (lo32 $x))>;

let IfLegal = [i32] in {

//===- Making pairs and taking them apart -----------------------------------------------------===//

def : Expand<(lo32 (build_pair i32:$low, $high)), (results $low)>;
def : Expand<(hi32 (build_pair i32:$low, $high)), (results $high)>;

def : Expand<(i32 (trunc i64:$x)),     (lo32 $x)>;
def : Expand<(SubWord (trunc i64:$x)), (trunc (lo32 $x))>;

def : Expand<(i64 (anyext i32:$x)), (build_pair $x, 0)>;
def : Expand<(i64 (zext i32:$x)),   (build_pair $x, 0)>;
def : Expand<(i64 (sext i32:$x)),   (build_pair $x, (sign_mask $x))>;

def : Expand<(i64 (anyext SubWord:$x)), (build_pair (any32 $x), 0)>;
def : Expand<(i64 (zext SubWord:$x)),   (build_pair (zext32 $x), 0)>;
def : Expand<(i64 (sext SubWord:$x)),   (build_pair (sext32 $x), (sign_mask (sext32 $x)))>;

//===- Each half on its own -------------------------------------------------------------------===//

foreach op = [and, or, xor] in
  def : Expand<(op i64:$a, $b), (build_pair (op (lo32 $a), (lo32 $b)), (op (hi32 $a), (hi32 $b)))>;

def : Expand<(select $c, i64:$a, $b),
             (build_pair (select $c, (lo32 $a), (lo32 $b)), (select $c, (hi32 $a), (hi32 $b)))>;
def : Expand<(freeze i64:$a), (build_pair (freeze (lo32 $a)), (freeze (hi32 $a)))>;

foreach op = [bswap, bitreverse] in
  def : Expand<(op i64:$a), (build_pair (op (hi32 $a)), (op (lo32 $a)))>;

//===- Arithmetic -----------------------------------------------------------------------------===//

def : Expand<(add i64:$a, $b),
             (build_pair (add:$low (lo32 $a), (lo32 $b)),
                         (add (add (hi32 $a), (hi32 $b)), (zext (setugt (lo32 $a), $low))))>;
def : Expand<(sub i64:$a, $b),
             (build_pair (sub (lo32 $a), (lo32 $b)),
                         (sub (sub (hi32 $a), (hi32 $b)), (zext (setugt (lo32 $b), (lo32 $a)))))>;

let Unproved = TooWideForSolvers in
  def : Expand<(mul i64:$a, $b),
               (build_pair (mul (lo32 $a), (lo32 $b)),
                           (add (mulhu (lo32 $a), (lo32 $b)),
                                (add (mul (lo32 $a), (hi32 $b)), (mul (hi32 $a), (lo32 $b)))))>;

def : Expand<(mul (extended_word $a), (extended_word $b)), (signed_product $a, $b)>;
let Unproved = TooWideForSolvers in
  def : ExpandIf<(mul (extended_word $a), $b), (signed_product $a, (lo32 $b)), (setugt (sign_bits $b), 32)>;

// A 32x32-bit product plus two more words cannot overflow 64 bits.
let Unproved = TooWideForSolvers in
  def : Expand<(mulhu i64:$a, $b),
               (seq (add (full_product (hi32 $a), (lo32 $b)), (zext64 (mulhu (lo32 $a), (lo32 $b)))):$first,
                    (add (full_product (lo32 $a), (hi32 $b)), (zext64 (lo32 $first))):$second,
                    (add (add (full_product (hi32 $a), (hi32 $b)), (zext64 (hi32 $first))),
                         (zext64 (hi32 $second))))>;

//===- Shifts ---------------------------------------------------------------------------------===//

// Each rule shifts by the amount modulo 32, and then uses bit 5 of the amount to select whole
// words. Combines remove the selects if that bit is known.
def : Expand<(shl i64:$a, $n),
             (seq (shl (lo32 $a), (word_amount $n)):$low,
                  (build_pair (select (within_word $n), $low, 0),
                              (select (within_word $n), (fshl (hi32 $a), (lo32 $a), (lo32 $n)), $low)))>;

class ShiftPairRight<SDNode shift, dag fill>
    : Expand<(shift i64:$a, $n),
             (seq (shift (hi32 $a), (word_amount $n)):$high,
                  (build_pair (select (within_word $n), (fshr (hi32 $a), (lo32 $a), (lo32 $n)), $high),
                              (select (within_word $n), $high, fill)))>;

def : ShiftPairRight<srl, (i32 0)>;
def : ShiftPairRight<sra, (sign_mask (hi32 $a))>;

// Three of the four words take part in a funnel shift.
class FunnelPair<SDNode funnel, dag upper_three>
    : Expand<(funnel i64:$a, $b, $n),
             (seq (select upper_three, (lo32 $a), (hi32 $b)):$middle,
                  (build_pair (funnel $middle, (select upper_three, (hi32 $b), (lo32 $b)), (lo32 $n)),
                              (funnel (select upper_three, (hi32 $a), (lo32 $a)), $middle, (lo32 $n))))>;

def : FunnelPair<fshl, (within_word $n)>;
def : FunnelPair<fshr, (not (within_word $n))>;

//===- Comparisons ----------------------------------------------------------------------------===//

def : Expand<(seteq i64:$a, $b), (and (seteq (lo32 $a), (lo32 $b)), (seteq (hi32 $a), (hi32 $b)))>;
def : Expand<(setne i64:$a, $b), (or (setne (lo32 $a), (lo32 $b)), (setne (hi32 $a), (hi32 $b)))>;

foreach compare = [seteq, setne] in
  def : Expand<(compare i64:$a, 0), (compare (or (lo32 $a), (hi32 $a)), 0)>;

// Low words only break a tie. If a constant's is `first` (on the left) or `second` (on the right), skip them.
multiclass OrderPairs<SDNode compare, SDNode unsigned, int first, int second> {
  defvar high_words = (compare (hi32 $a), (hi32 $b));
  def : Expand<(compare i64:$a, $b),
               (select (seteq (hi32 $a), (hi32 $b)), (unsigned (lo32 $a), (lo32 $b)), high_words)>;
  def : ExpandIf<(compare (i64 imm:$a), $b), high_words, (seteq (lo32 $a), first)>;
  def : ExpandIf<(compare $a, (i64 imm:$b)), high_words, (seteq (lo32 $b), second)>;
}

defm : OrderPairs<setgt,  setugt, 0, -1>;
defm : OrderPairs<setugt, setugt, 0, -1>;
defm : OrderPairs<setge,  setuge, -1, 0>;
defm : OrderPairs<setuge, setuge, -1, 0>;

//===- Counting bits --------------------------------------------------------------------------===//

def : Expand<(ctpop i64:$a), (zext (add (ctpop (lo32 $a)), (ctpop (hi32 $a))))>;

class CountPair<SDNode count, SDNode count_nonzero, PatFrag first, PatFrag second>
    : Expand<(count i64:$a),
             (zext (select (seteq (first $a), 0), (add (count (second $a)), 32), (count_nonzero (first $a))))>;

def : CountPair<ctlz,            ctlz_zero_undef, hi32, lo32>;
def : CountPair<ctlz_zero_undef, ctlz_zero_undef, hi32, lo32>;
def : CountPair<cttz,            cttz_zero_undef, lo32, hi32>;
def : CountPair<cttz_zero_undef, cttz_zero_undef, lo32, hi32>;

} // IfLegal = [i32]
