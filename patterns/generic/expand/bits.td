// Rotating, counting and reordering the bits of a word.

//===- Rotates and funnel shifts --------------------------------------------------------------===//

def : Expand<(rotl Wide:$a, $n), (rotr $a, (ineg $n))>;
def : Expand<(rotr i64:$a, $n),  (fshr $a, $a, $n)>;
def : Expand<(rotr i32:$a, $n),  (fshr $a, $a, $n)>;

foreach word = GenericWords in let IfLegal = [word.Type], IfIllegal = word.Absent in {
  defvar wide = word.Type;

  // Shifting by 1 and then by width - 1 - n shifts by width - n, and both amounts are in range even if n is 0.
  def : Expand<(fshl wide:$a, $b, $n), (fshr (srl $a, 1), (fshr $a, $b, 1), (not $n))>;
  def : Expand<(fshr wide:$a, $b, $n), (or (shl (shl $a, 1), (wrapped (not $n))), (srl $b, (wrapped $n)))>;
  let AddedComplexity = 1 in
    def : Expand<(fshr wide:$a, $a, $n), (or (shl $a, (wrapped (ineg $n))), (srl $a, (wrapped $n)))>;

  def : ExpandIf<(fshl wide:$a, $b, imm:$n), (fshr $a, $b, (wrapped (ineg $n))), (setne (wrapped $n), 0)>;
}

//===- Bit counts -----------------------------------------------------------------------------===//

def : Expand<(ctlz i32:$a), (select (seteq $a, 0), 32, (ctlz_zero_undef $a))>;
def : Expand<(cttz i32:$a), (select (seteq $a, 0), 32, (cttz_zero_undef $a))>;

// The exponent of `$x` as a float is the position of its highest set bit, unless the conversion rounds up.
def biased_log2 : Of1<(srl (bits_of (uint_to_fp $x)), 23)>;

def : Expand<(ctlz_zero_undef i32:$a), (sub 158, (biased_log2 (and $a, (not (srl $a, 1)))))>;
def : Expand<(cttz_zero_undef i32:$a), (sub (biased_log2 (and $a, (ineg $a))), 127)>;

// Without `i32` these count the ones of a mask, and so need no floats.
let IfLegal = [i64], IfIllegal = [i32] in {
  def : Expand<(ctlz i64:$a),
               (ctpop (not !foldl((i64 $a), [1, 2, 4, 8, 16, 32], ones, n, (Of1<(or $x, (srl $x, n))> ones))))>;
  def : Expand<(cttz i64:$a), (ctpop (and (not $a), (add $a, -1)))>;
  def : Expand<(ctlz_zero_undef i64:$a), (ctlz $a)>;
  def : Expand<(cttz_zero_undef i64:$a), (cttz $a)>;
}

// Dividing all ones by 3, 5, 17 and 255 gives 0x55..., 0x33..., 0x0f... and 0x01...
foreach word = GenericWords in let IfLegal = [word.Type], IfIllegal = word.Absent in {
  defvar wide = word.Type;
  def : Expand<(ctpop wide:$a),
               (seq (sub $a, (and (srl $a, 1), (udiv -1, 3))):$pairs,
                    (add (and $pairs, (udiv -1, 5)), (and (srl $pairs, 2), (udiv -1, 5))):$nibbles,
                    (and (add $nibbles, (srl $nibbles, 4)), (udiv -1, 17)):$bytes,
                    (srl (mul $bytes, (udiv -1, 255)), (sub (bit_width $a), 8)))>;
}

//===- Byte swap and bit reversal -------------------------------------------------------------===//

def : Expand<(bswap i32:$a), (or (and (rotr $a, 8), 0xff00ff00), (and (rotr $a, 24), 0x00ff00ff))>;

// Exchanges the fields under `mask` with those `distance` above them.
class SwapFields<int distance, int mask>
    : Of1<(or (and (srl $x, distance), mask), (and (shl $x, distance), (not mask)))>;

def : Expand<(bitreverse i32:$a),
             (SwapFields<1, 0x55555555> (SwapFields<2, 0x33333333> (SwapFields<4, 0x0f0f0f0f> (bswap $a))))>;

let IfLegal = [i64], IfIllegal = [i32] in {
  def : Expand<(bswap i64:$a),
               (SwapFields<8, 0x00ff00ff00ff00ff> (SwapFields<16, 0x0000ffff0000ffff> (rotr $a, 32)))>;
  def : Expand<(bitreverse i64:$a),
               (SwapFields<1, 0x5555555555555555>
                 (SwapFields<2, 0x3333333333333333> (SwapFields<4, 0x0f0f0f0f0f0f0f0f> (bswap $a))))>;
}
