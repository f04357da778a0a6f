// Integer arithmetic, logic and shifts. Logic serves truth values too, which fill their registers.

def ADD_INT  : IntOp2<(add $a, $b)>;
def SUB_INT  : IntOp2<(sub $a, $b)>;
def AND_INT  : IntOp2<(and $a, $b)>;
def OR_INT   : IntOp2<(or $a, $b)>;
def XOR_INT  : IntOp2<(xor $a, $b)>;
def NOT_INT  : IntOp1<(not $a)>;
def MAX_INT  : IntOp2<(select (setge $a, $b), $a, $b)>;
def MIN_INT  : IntOp2<(select (setlt $a, $b), $a, $b)>;
def MAX_UINT : IntOp2<(select (setuge $a, $b), $a, $b)>;
def MIN_UINT : IntOp2<(select (setult $a, $b), $a, $b)>;

def Bits : TypeSet<[i32, i1]>;

defm : Binary<add,  i32,  [ADD_INT]>;
defm : Binary<sub,  i32,  [SUB_INT]>;
defm : Binary<and,  Bits, [AND_INT]>;
defm : Binary<or,   Bits, [OR_INT]>;
defm : Binary<xor,  Bits, [XOR_INT]>;
defm : Unary<not,   Bits, [NOT_INT]>;
defm : Binary<smax, i32,  [MAX_INT]>;
defm : Binary<smin, i32,  [MIN_INT]>;
defm : Binary<umax, i32,  [MAX_UINT]>;
defm : Binary<umin, i32,  [MIN_UINT]>;

//===- Truth values as numbers ----------------------------------------------------------------===//

def : Pat<(i32 (sext i1:$c)), (results $c)>;
def : Pat<(i32 (anyext i1:$c)), (results $c)>;
def : Pat<(i32 (zext i1:$c)), (AND_INT $c, 1)>;

let Requires = [FeatureEvergreen] in {
  def ADDC_UINT : IntOp2<(high_half (add (i64 (zext $a)), (zext $b)))>;
  def SUBB_UINT : IntOp2<(select (setugt $b, $a), 1, 0)>;
}

def : Pat<(i32 (zext (setugt i32:$a, (add $a, $b)))), (ADDC_UINT $a, $b)>;
def : Pat<(i32 (zext (setugt i32:$a, $b))), (SUBB_UINT $b, $a)>;

//===- Shifts ---------------------------------------------------------------------------------===//

def five_bits : PatFrag<(ops i32:$amount), (and $amount, 31)>;

foreach encoding = Renumbered in
  let Requires = encoding.Requires, Unless = encoding.Unless in {
    def LSHL # encoding.Suffix : IntOp2<(shl $a, (five_bits $b))>;
    def LSHR # encoding.Suffix : IntOp2<(srl $a, (five_bits $b))>;
    def ASHR # encoding.Suffix : IntOp2<(sra $a, (five_bits $b))>;
  }

multiclass Shift<SDNode op, string name> {
  foreach instruction = Encodings<name, Renumbered>.All in {
    def : Pat<(op i32:$x, $amount), (instruction $x, $amount)>;
    def : Pat<(op i32:$x, (five_bits $amount)), (instruction $x, $amount)>;
  }
}

defm : Shift<shl, "LSHL">;
defm : Shift<srl, "LSHR">;
defm : Shift<sra, "ASHR">;
