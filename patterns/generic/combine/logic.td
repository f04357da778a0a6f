// `and`, `or` and `xor`.

//===- Identities -----------------------------------------------------------------------------===//

let AddedComplexity = 4 in {
  def : Combine<(and Logical:$x, $x), (results $x)>;
  def : Combine<(or  Logical:$x, $x), (results $x)>;
  def : Combine<(xor Logical:$x, $x), (results 0)>;
  def : Combine<(xor Logical:$x, 0),  (results $x)>;

  // These guards also cover the constants 0 and -1.
  def : CombineIf<(and Logical:$x, $y), (results 0),  (is_disjoint (maybe_ones $x), (maybe_ones $y))>;
  def : CombineIf<(and Logical:$x, $y), (results $x), (is_subset (maybe_ones $x), (known_ones $y))>;
  def : CombineIf<(or  Logical:$x, $y), (results $y), (is_subset (maybe_ones $x), (known_ones $y))>;
}

def : Combine<(and Logical:$x, (not $x)),     (results 0)>;
def : Combine<(or  Logical:$x, (not $x)),     (results -1)>;
def : Combine<(and Logical:$x, (or $x, $y)),  (results $x)>;
def : Combine<(or  Logical:$x, (and $x, $y)), (results $x)>;
def : Combine<(xor Logical:$x, (xor $x, $y)), (results $y)>;

foreach op = [and, or, xor] in
  def : Combine<(op (op Logical:$x, imm:$b), imm:$c), (op $x, (op $b, $c))>;

//===- Two operations into one ----------------------------------------------------------------===//

def sole_not : Of1<(Sole<xor> $x, -1)>;

def : Combine<(and (sole_not Logical:$x), (sole_not $y)), (not (or $x, $y))>;
def : Combine<(or  (sole_not Logical:$x), (sole_not $y)), (not (and $x, $y))>;

def : Combine<(or (Sole<and> i32:$x, imm:$b), (Sole<and> $x, imm:$c)), (and $x, (or $b, $c))>;

def : Combine<(xor (and i32:$x, imm:$m), $x), (and $x, (not $m))>;

foreach op = [and, or, xor] in
  def : Combine<(op (Sole<and> i32:$x, imm:$m), (Sole<and> $y, $m)), (and (op $x, $y), $m)>;

//===- Logic on extended `i1` values ----------------------------------------------------------===//

foreach extend = [zext, sext] in
  foreach op = [and, or, xor] in
    def : Combine<(op (i32 (extend i1:$a)), (extend i1:$b)), (extend (op $a, $b))>;

def : Combine<(xor (i32 (zext i1:$c)), 1), (zext (not $c))>;
def : Combine<(not (i32 (sext i1:$c))),    (sext (not $c))>;

def : CombineIf<(and (i32 (zext i1:$c)), $x), (select $c, $x, 0), (known_at_most $x, 1)>;

//===- Demanded bits: what a mask discards need not be computed -------------------------------===//

foreach op = [or, xor] in {
  def : CombineIf<(and (op i32:$x, $y), imm:$m), (and $x, $m), (is_disjoint (maybe_ones $y), $m)>;
  def : CombineIf<(and (Sole<op> (and i32:$x, imm:$kept), $y), imm:$m), (and (op $x, $y), $m), (is_subset $m, $kept)>;
}

// A mask of all bits up to the highest set bit of `$x`. Only those can carry into a bit of `$x`.
def up_to_highest : Of1<(srl -1, (ctlz $x))>;

foreach op = [add, mul] in
  def : CombineIf<(and (Sole<op> (and i32:$x, imm:$kept), $y), imm:$m), (and (op $x, $y), $m),
                  (is_subset (up_to_highest $m), $kept)> {
    let Unproved = !if(!eq(op, mul), TooWideForSolvers, ?);
  }
def : CombineIf<(and (add i32:$x, $y), imm:$m), (and $x, $m), (is_disjoint (maybe_ones $y), (up_to_highest $m))>;

def : CombineIf<(and (Sole<sra> i32:$x, imm:$n), imm:$m), (and (srl $x, $n), $m), (is_subset $m, (srl -1, $n))>;
def : CombineIf<(and (sra (shl i32:$x, imm:$n), $n), imm:$m), (and $x, $m), (is_subset $m, (srl -1, $n))>;
