// Shifts, rotates and bit fields. A field ends up as `(and (srl x, offset), mask)`, or if it is
// signed as `(sra (shl x, above), spare)`.

//===- Identities -----------------------------------------------------------------------------===//

let AddedComplexity = 4 in {
  foreach shift = [shl, srl, sra] in {
    def : Combine<(shift Wide:$x, 0), (results $x)>;
    def : Combine<(shift 0, Wide:$n), (results 0)>;
  }

  def : CombineIf<(shl Wide:$x, imm:$n), (results 0),  (seteq (shl (maybe_ones $x), $n), 0)>;
  def : CombineIf<(srl Wide:$x, imm:$n), (results 0),  (seteq (srl (maybe_ones $x), $n), 0)>;
  def : CombineIf<(sra i32:$x, $n),      (results $x), (seteq (sign_bits $x), 32)>;

  def : CombineIf<(sra (shl i32:$x, imm:$n), $n), (results $x), (setugt (sign_bits $x), $n)>;
}

def : CombineIf<(sra Wide:$x, $n), (srl $x, $n), (known_nonnegative $x)>;

//===- Two shifts -----------------------------------------------------------------------------===//

defvar TwoUnknownShifts = "solvers cannot follow two right shifts by unknown amounts";

def in_range : Of1<(setult $x, (bit_width $x))>;

foreach shift = [shl, srl] in
  def : CombineIf<(shift (shift Wide:$x, imm:$m), imm:$n), (shift $x, (add $m, $n)), (in_range (add $m, $n))> {
    let Unproved = !if(!eq(shift, srl), TwoUnknownShifts, ?);
  }
let Unproved = TwoUnknownShifts in
  def : Combine<(sra (sra Wide:$x, imm:$m), imm:$n), (sra $x, (umin (add $m, $n), (top_bit $x)))>;
def : Combine<(srl (sra i32:$x, $n), 31), (srl $x, 31)>;

def : CombineIf<(srl (shl i32:$x, imm:$m), imm:$n), (and (srl $x, (sub $n, $m)), (srl -1, $n)), (setule $m, $n)>;

foreach right = [srl, sra] in {
  def : Combine<(shl (right i32:$x, imm:$n), $n), (and $x, (shl -1, $n))>;

  // The right shift drops only zeros, so one shift by the difference gives the same result.
  def : CombineIf<(shl (right i32:$x, imm:$m), imm:$n), (shl (right $x, (usubsat $m, $n)), (usubsat $n, $m)),
                  (and (setne $m, $n), (is_disjoint (maybe_ones $x), (ones_below $m)))>;

  // A signed field that does not start at bit 0.
  let Unproved = TwoUnknownShifts in
    def : CombineIf<(sra (Sole<shl> (right i32:$x, imm:$offset), imm:$m), imm:$n),
                    (sra (shl $x, (sub $m, $offset)), $n),
                    (and (setule $offset, $m), (setule $m, $n))>;
}

//===- Shifts and masks -----------------------------------------------------------------------===//

def : Combine<(srl (Sole<and> i32:$x, imm:$m), imm:$n), (and (srl $x, $n), (srl $m, $n))>;

def : CombineIf<(sra (and i32:$x, imm:$m), imm:$n),          (sra $x, $n), (is_subset (shl -1, $n), $m)>;
def : CombineIf<(shl (and i32:$x, imm:$m), imm:$n),          (shl $x, $n), (is_subset (srl -1, $n), $m)>;
def : CombineIf<(shl (sra (shl i32:$x, imm:$m), $m), imm:$n), (shl $x, $n), (setule $m, $n)>;

def : Combine<(shl (and (srl i32:$x, imm:$n), imm:$m), $n), (and $x, (shl $m, $n))>;

foreach op = [or, xor] in {
  def : CombineIf<(srl (op i32:$x, $y), imm:$n), (srl $x, $n), (seteq (srl (maybe_ones $y), $n), 0)>;
  def : CombineIf<(shl (op i32:$x, $y), imm:$n), (shl $x, $n), (seteq (shl (maybe_ones $y), $n), 0)>;
}

//===- Rotates and funnel shifts, canonicalized to `rotr` and `fshr` --------------------------===//

def is_whole_turn : Of1<(seteq (wrapped $x), 0)>;

let AddedComplexity = 2 in {
  def : CombineIf<(fshl Wide:$x, $y, imm:$n), (results $x), (is_whole_turn $n)>;
  def : CombineIf<(fshr Wide:$x, $y, imm:$n), (results $y), (is_whole_turn $n)>;
  def : CombineIf<(rotr Wide:$x, imm:$n),     (results $x), (is_whole_turn $n)>;
}

def : Combine<(fshl i32:$x, 0, $n),      (shl $x, (wrapped $n))>;
def : Combine<(fshr 0, i32:$y, $n),      (srl $y, (wrapped $n))>;
def : Combine<(fshr i32:$x, 0, imm:$n),  (shl (shl $x, 1), (wrapped (not $n)))>;
def : Combine<(fshr (sra i32:$x, 31), $x, $n), (sra $x, (wrapped $n))>;
def : Combine<(fshr i32:$x, $x, $n),     (rotr $x, $n)>;

foreach op = [or, xor, add] in
  def : CombineIf<(op (Sole<shl> i32:$x, imm:$m), (Sole<srl> $y, imm:$n)), (fshr $x, $y, $n),
                  (seteq (add $m, $n), 32)>;

def : Combine<(or (Sole<shl> i32:$x, $m), (Sole<srl> $y, (sub:$n 32, $m))), (fshr $x, $y, $n)>;
def : Combine<(or (Sole<shl> i32:$x, (sub 32, $n)), (Sole<srl> $y, $n)),    (fshr $x, $y, $n)>;

// Most shifters ignore the upper bits of an amount, so a mask there costs nothing.
def : Combine<(xor (Sole<and> i32:$n, 31), 31), (and (not $n), 31)>;

// The amount is taken modulo the width anyway.
def : Combine<(fshl i32:$x, $y, (and $n, 31)), (fshl $x, $y, $n)>;
def : Combine<(fshr i32:$x, $y, (and $n, 31)), (fshr $x, $y, $n)>;
def : Combine<(rotl i32:$x, (and $n, 31)),     (rotl $x, $n)>;
def : Combine<(rotr i32:$x, (and $n, 31)),     (rotr $x, $n)>;

//===- Bit counts -----------------------------------------------------------------------------===//

def : CombineIf<(ctlz Wide:$x), (ctlz_zero_undef $x), (setne (known_ones $x), 0)>;
def : CombineIf<(cttz Wide:$x), (cttz_zero_undef $x), (setne (known_ones $x), 0)>;
