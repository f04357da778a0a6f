// Rotating, counting and reordering the bits of a word.

//===- Rotates and funnel shifts --------------------------------------------------------------===//

def : Expand<(rotl Wide:$a, $n), (rotr $a, (ineg $n))>;
def : Expand<(rotr i64:$a, $n),  (fshr $a, $a, $n)>;
def : Expand<(rotr i32:$a, $n),  (fshr $a, $a, $n)>;

// Shifting by 1 and then by 31 - n shifts by 32 - n, and both amounts are in range even if n is 0.
def : Expand<(fshl i32:$a, $b, $n), (fshr (srl $a, 1), (fshr $a, $b, 1), (not $n))>;
def : Expand<(fshr i32:$a, $b, $n), (or (shl (shl $a, 1), (wrapped (not $n))), (srl $b, (wrapped $n)))>;
let AddedComplexity = 1 in
  def : Expand<(fshr i32:$a, $a, $n), (or (shl $a, (wrapped (ineg $n))), (srl $a, (wrapped $n)))>;

def : ExpandIf<(fshl i32:$a, $b, imm:$n), (fshr $a, $b, (wrapped (ineg $n))), (setne (wrapped $n), 0)>;

//===- Bit counts -----------------------------------------------------------------------------===//

def : Expand<(ctlz i32:$a), (select (seteq $a, 0), 32, (ctlz_zero_undef $a))>;
def : Expand<(cttz i32:$a), (select (seteq $a, 0), 32, (cttz_zero_undef $a))>;

// The exponent of `$x` as a float is the position of its highest set bit, unless the conversion rounds up.
def biased_log2 : Of1<(srl (bits_of (uint_to_fp $x)), 23)>;

def : Expand<(ctlz_zero_undef i32:$a), (sub 158, (biased_log2 (and $a, (not (srl $a, 1)))))>;
def : Expand<(cttz_zero_undef i32:$a), (sub (biased_log2 (and $a, (ineg $a))), 127)>;

def : Expand<(ctpop i32:$a),
             (seq (sub $a, (and (srl $a, 1), 0x55555555)):$pairs,
                  (add (and $pairs, 0x33333333), (and (srl $pairs, 2), 0x33333333)):$nibbles,
                  (and (add $nibbles, (srl $nibbles, 4)), 0x0f0f0f0f):$bytes,
                  (srl (mul $bytes, 0x01010101), 24))>;

//===- Byte swap and bit reversal -------------------------------------------------------------===//

def : Expand<(bswap i32:$a), (or (and (rotr $a, 8), 0xff00ff00), (and (rotr $a, 24), 0x00ff00ff))>;

// Exchanges the fields under `mask` with those `distance` above them.
class SwapFields<int distance, int mask>
    : Of1<(or (and (srl $x, distance), mask), (and (shl $x, distance), (not mask)))>;

def : Expand<(bitreverse i32:$a),
             (SwapFields<1, 0x55555555> (SwapFields<2, 0x33333333> (SwapFields<4, 0x0f0f0f0f> (bswap $a))))>;
