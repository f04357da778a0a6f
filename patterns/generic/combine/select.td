// `select`.

let AddedComplexity = 4 in {
  def : Combine<(select 1, Scalar:$a, $b),  (results $a)>;
  def : Combine<(select 0, Scalar:$a, $b),  (results $b)>;
  def : Combine<(select $c, Scalar:$a, $a), (results $a)>;
}

def : Combine<(select (not $c), Scalar:$a, $b),            (select $c, $b, $a)>;
def : Combine<(select $c, (select $c, Scalar:$a, $b), $d), (select $c, $a, $d)>;
def : Combine<(select $c, Scalar:$a, (select $c, $b, $d)), (select $c, $a, $d)>;

def : Combine<(select (seteq i32:$a, $b), $a, $b), (results $b)>;
def : Combine<(select (setne i32:$a, $b), $a, $b), (results $a)>;

//===- Selects of constants -------------------------------------------------------------------===//

def : Combine<(select $c, (i1 1), 0),   (results $c)>;
def : Combine<(select $c, (i1 0), 1),   (not $c)>;
def : Combine<(select $c, (i32 1), 0),  (zext $c)>;
def : Combine<(select $c, (i32 -1), 0), (sext $c)>;

foreach op = [add, mul, and, or, xor, shl, srl] in
  def : Combine<(op (Sole<select> $c, (i32 imm:$a), imm:$b), imm:$k), (select $c, (op $a, $k), (op $b, $k))>;

def : Combine<(and (i32 (sext i1:$c)), imm:$k), (select $c, $k, 0)>;
def : Combine<(ineg (i32 (zext i1:$c))),        (sext $c)>;
def : Combine<(ineg (i32 (sext i1:$c))),        (zext $c)>;

//===- Minimum and maximum --------------------------------------------------------------------===//

multiclass Extrema<list<SDNode> orders, SDNode greater, SDNode lesser> {
  foreach order = orders in {
    def : Combine<(select (order i32:$a, $b), $a, $b), (greater $a, $b)>;
    def : Combine<(select (order i32:$a, $b), $b, $a), (lesser $a, $b)>;
  }
}

defm : Extrema<[setgt, setge], smax, smin>;
defm : Extrema<[setugt, setuge], umax, umin>;
