// Addition, subtraction, multiplication, minimum and maximum.

//===- Identities -----------------------------------------------------------------------------===//

def : Combine<(add Wide:$x, 0),  (results $x)>;
def : Combine<(sub Wide:$x, $x), (results 0)>;
def : Combine<(mul Wide:$x, 0),  (results 0)>;

def : Combine<(add Wide:$x, (ineg $y)),    (sub $x, $y)>;
def : Combine<(sub Wide:$x, (ineg $y)),    (add $x, $y)>;
def : Combine<(add (sub Wide:$x, $y), $y), (results $x)>;
def : Combine<(sub (add Wide:$x, $y), $y), (results $x)>;
def : Combine<(sub Wide:$x, (sub $x, $y)), (results $y)>;
def : Combine<(sub Wide:$x, (add $x, $y)), (ineg $y)>;
def : Combine<(ineg (Sole<sub> Wide:$x, $y)), (sub $y, $x)>;

//===- Constants move outward, where they merge or become an address's offset -----------------===//

def plus      : PatFrags<(ops $x, $y), [(add $x, $y), (With<or, [disjoint]> $x, $y)]>;
def sole_plus : PatFrags<(ops $x, $y), [(Sole<add> $x, $y), (With<or, [disjoint, one_use]> $x, $y)]>;

def : Combine<(sub Wide:$x, imm:$c), (add $x, (ineg $c))>;

let AddedComplexity = 2 in {
  def : Combine<(add (plus Wide:$x, imm:$b), imm:$c), (add $x, (add $b, $c))>;
  def : Combine<(add (sub imm:$b, Wide:$x), imm:$c),  (sub (add $b, $c), $x)>;
  def : Combine<(add (not Wide:$x), imm:$c),          (sub (sub $c, 1), $x)>;
  def : Combine<(sub imm:$c, (add Wide:$x, imm:$b)),  (sub (sub $c, $b), $x)>;
  def : Combine<(sub imm:$c, (sub imm:$b, Wide:$x)),  (add $x, (sub $c, $b))>;
}

def : Combine<(add (sole_plus Wide:$x, imm:$c), $y),     (add (add $x, $y), $c)>;
def : Combine<(sub (Sole<add> Wide:$x, imm:$c), $y),     (add (sub $x, $y), $c)>;
def : Combine<(sub $y, (Sole<add> Wide:$x, imm:$c)),     (sub (sub $y, $x), $c)>;
def : Combine<(shl (sole_plus Wide:$x, imm:$c), imm:$n), (add (shl $x, $n), (shl $c, $n))>;
let Unproved = TooWideForSolvers in
  def : Combine<(mul (sole_plus Wide:$x, imm:$b), imm:$c), (add (mul $x, $c), (mul $b, $c))>;

//===- Multiplication -------------------------------------------------------------------------===//

let Unproved = TooWideForSolvers in {
  def : CombineIf<(mul Wide:$x, imm:$c),   (shl $x, (cttz $c)),             (is_pow2 $c)>;
  def : CombineIf<(mulhu Wide:$x, imm:$c), (srl $x, (add (ctlz $c), 1)),    (and (is_pow2 $c), (setne $c, 1))>;
}
def : Combine<(mul Wide:$x, -1),         (ineg $x)>;

def : Combine<(mul (mul Wide:$x, imm:$b), imm:$c),       (mul $x, (mul $b, $c))>;
def : Combine<(mul (shl Wide:$x, imm:$n), imm:$c),       (mul $x, (shl $c, $n))>;
def : Combine<(shl (Sole<mul> Wide:$x, imm:$c), imm:$n), (mul $x, (shl $c, $n))>;

let Unproved = TooWideForSolvers in
  def : CombineIf<(mulhu i32:$x, $y), (results 0),
                  (setuge (add (ctlz (maybe_ones $x)), (ctlz (maybe_ones $y))), 32)>;

// `(sra $y, 31)` is 0 or -1.
def : Combine<(mul i32:$x, (sra $y, 31)), (ineg (select (is_negative $y), $x, 0))>;

//===- Averages and absolute differences ------------------------------------------------------===//

foreach halve = [srl, sra] in {
  defvar halves = (Sole<add> (halve Wide:$a, 1), (halve $b, 1));
  def : Combine<(add halves, (and (and $a, 1), $b)), (add (and $a, $b), (halve (xor $a, $b), 1))>;
  def : Combine<(add halves, (and (or $a, $b), 1)),  (sub (or $a, $b), (halve (xor $a, $b), 1))>;
}

def : Combine<(or (usubsat i32:$a, $b), (usubsat $b, $a)), (sub (umax $a, $b), (umin $a, $b))>;
def : Combine<(select (Sole<setugt> i32:$a, $b), (Sole<sub> $a, $b), (Sole<sub> $b, $a)), (sub (umax $a, $b), (umin $a, $b))>;
def : Combine<(select (Sole<setgt> i32:$a, $b), (Sole<sub> $a, $b), (Sole<sub> $b, $a)),  (sub (smax $a, $b), (smin $a, $b))>;

//===- Minimum and maximum --------------------------------------------------------------------===//

foreach op = [umin, umax, smin, smax] in {
  def : Combine<(op i32:$x, $x), (results $x)>;
  def : Combine<(op (op i32:$x, imm:$b), imm:$c), (op $x, (op $b, $c))>;
}

def : CombineIf<(umin i32:$x, $y), (results $x), (setule (maybe_ones $x), (known_ones $y))>;
def : CombineIf<(umax i32:$x, $y), (results $y), (setule (maybe_ones $x), (known_ones $y))>;
def : CombineIf<(smin i32:$x, $y), (results $x), (setle (signed_max $x), (signed_min $y))>;
def : CombineIf<(smax i32:$x, $y), (results $y), (setle (signed_max $x), (signed_min $y))>;

def : CombineIf<(abs Wide:$x), (results $x), (known_nonnegative $x)>;
