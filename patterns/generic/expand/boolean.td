// Arithmetic on `i1`, as logic. Read as a signed number, true is -1.

foreach op = [add, sub] in
  def : Expand<(op i1:$a, $b), (xor $a, $b)>;
foreach op = [mul, umin, smax] in
  def : Expand<(op i1:$a, $b), (and $a, $b)>;
foreach op = [umax, smin, uaddsat, saddsat] in
  def : Expand<(op i1:$a, $b), (or $a, $b)>;
foreach op = [usubsat, ssubsat] in
  def : Expand<(op i1:$a, $b), (and $a, (not $b))>;

// The only valid shift amount is 0, and the only valid divisor is true.
foreach op = [shl, srl, sra, rotl, rotr, ushlsat, sshlsat, udiv, sdiv] in
  def : Expand<(op i1:$a, $b), (results $a)>;
foreach op = [urem, srem, mulhu, mulhs] in
  def : Expand<(op i1:$a, $b), (results 0)>;
def : Expand<(fshl i1:$a, $b, $n), (results $a)>;
def : Expand<(fshr i1:$a, $b, $n), (results $b)>;

foreach op = [abs, ctpop, bitreverse] in
  def : Expand<(op i1:$a), (results $a)>;
foreach op = [ctlz, cttz, ctlz_zero_undef, cttz_zero_undef] in
  def : Expand<(op i1:$a), (not $a)>;

foreach op = [uaddo, saddo] in
  def : Expand<(op i1:$a, $b), (results (xor $a, $b), (and $a, $b))>;
foreach op = [usubo, ssubo] in
  def : Expand<(op i1:$a, $b), (results (xor $a, $b), (and (not $a), $b))>;
def : Expand<(umulo i1:$a, $b), (results (and $a, $b), 0)>;
def : Expand<(smulo i1:$a, $b), (results (and $a, $b), (and $a, $b))>;

def : Expand<(setne  i1:$a, $b), (xor $a, $b)>;
def : Expand<(seteq  i1:$a, $b), (not (xor $a, $b))>;
def : Expand<(setugt i1:$a, $b), (and $a, (not $b))>;
def : Expand<(setuge i1:$a, $b), (or $a, (not $b))>;
def : Expand<(setgt  i1:$a, $b), (and (not $a), $b)>;
def : Expand<(setge  i1:$a, $b), (or (not $a), $b)>;

// A select ignores poison in the arm that it does not pick, but `and` does not, so the arms are frozen.
def : Expand<(select $c, i1:$a, $b), (or (and $c, (freeze $a)), (and (not $c), (freeze $b)))>;
def : Expand<(select $c, (i1 1), $b), (or $c, (freeze $b))>;
def : Expand<(select $c, i1:$a, 1),   (or (not $c), (freeze $a))> { let MayTie = true; }

foreach word = GenericWords in let IfLegal = [word.Type], IfIllegal = word.Absent in {
  defvar wide = word.Type;
  def : Expand<(i1 (trunc wide:$x)),  (setne (and $x, 1), 0)>;
  def : Expand<(wide (anyext i1:$c)), (sext $c)>;
  def : Expand<(wide (zext i1:$c)),   (select $c, 1, 0)>;
  def : Expand<(wide (sext i1:$c)),   (select $c, -1, 0)>;
}
