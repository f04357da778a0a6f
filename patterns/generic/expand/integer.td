// Integer arithmetic in terms of simpler operations of the same width.

def : Expand<(smax Wide:$a, $b), (select (setgt $a, $b), $a, $b)>;
def : Expand<(smin Wide:$a, $b), (select (setgt $a, $b), $b, $a)>;
def : Expand<(umax Wide:$a, $b), (select (setugt $a, $b), $a, $b)>;
def : Expand<(umin Wide:$a, $b), (select (setugt $a, $b), $b, $a)>;

def : Expand<(abs i32:$a), (smax $a, (ineg $a))>;
def : Expand<(abs i64:$a), (select (is_negative $a), (ineg $a), $a)>;

//===- High multiplication --------------------------------------------------------------------===//

def lo16 : Of1<(and $x, 0xffff)>;
def hi16 : Of1<(srl $x, 16)>;

foreach word = GenericWords in let IfLegal = [word.Type], IfIllegal = word.Absent in {
  defvar wide = word.Type;
  defvar low  = !if(!eq(wide, i32), lo16, Of1<(and $x, 0xffffffff)>);
  defvar high = !if(!eq(wide, i32), hi16, Of1<(srl $x, 32)>);
  let Unproved = TooWideForSolvers in
    def : Expand<(mulhu wide:$a, $b),
                 (seq (add (mul (high $a), (low $b)), (high (mul (low $a), (low $b)))):$first,
                      (add (mul (low $a), (high $b)), (low $first)):$second,
                      (add (add (mul (high $a), (high $b)), (high $first)), (high $second)))>;
}

// Read as unsigned, a negative factor is too large by 2^width.
let Unproved = TooWideForSolvers in
  def : Expand<(mulhs Wide:$a, $b),
               (sub (mulhu $a, $b), (add (select (is_negative $a), $b, 0), (select (is_negative $b), $a, 0)))>;

//===- Overflow -------------------------------------------------------------------------------===//

def sum_overflows        : Of2<(seq (add $x, $y):$sum, (is_negative (and (xor $sum, $x), (xor $sum, $y))))>;
def difference_overflows : Of2<(is_negative (and (xor $x, $y), (xor $x, (sub $x, $y))))>;

def : Expand<(uaddo Wide:$a, $b), (results (add:$sum $a, $b), (setugt $a, $sum))>;
def : Expand<(usubo Wide:$a, $b), (results (sub $a, $b), (setugt $b, $a))>;
def : Expand<(umulo Wide:$a, $b), (results (mul $a, $b), (setne (mulhu $a, $b), 0))>;
def : Expand<(saddo Wide:$a, $b), (results (add $a, $b), (sum_overflows $a, $b))>;
def : Expand<(ssubo Wide:$a, $b), (results (sub $a, $b), (difference_overflows $a, $b))>;
def : Expand<(smulo Wide:$a, $b), (results (mul:$low $a, $b), (setne (mulhs $a, $b), (sign_mask $low)))>;

//===- Saturation -----------------------------------------------------------------------------===//

// The signed maximum, or the signed minimum if `$x` is negative.
def limit_beside : Of1<(xor (sign_mask $x), (srl -1, 1))>;

def : Expand<(uaddsat i32:$a, $b),  (or (add:$sum $a, $b), (sext (setugt $a, $sum)))>;
def : Expand<(uaddsat i64:$a, $b),  (seq (add $a, $b):$sum, (select (setugt $a, $sum), -1, $sum))>;
def : Expand<(usubsat i32:$a, $b),  (sub (umax $a, $b), $b)>;
def : Expand<(usubsat i64:$a, $b),  (select (setugt $b, $a), 0, (sub $a, $b))>;
def : Expand<(saddsat Wide:$a, $b), (select (sum_overflows $a, $b), (limit_beside $a), (add $a, $b))>;
def : Expand<(ssubsat Wide:$a, $b), (select (difference_overflows $a, $b), (limit_beside $a), (sub $a, $b))>;

def : Expand<(ushlsat Wide:$a, $n), (select (seteq (srl (shl:$shifted $a, $n), $n), $a), $shifted, -1)>;
def : Expand<(sshlsat Wide:$a, $n),
             (select (seteq (sra (shl:$shifted $a, $n), $n), $a), $shifted, (limit_beside $a))>;
