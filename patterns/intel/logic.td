// Logic, shifts and bit fields of dwords.

def NOT : SignedAlu<"not", [Dword], (not (i32 $a))>;
def : Unary<not, i32, NOT> { let MayTie = true; }

defvar Gates = [and, or, xor];

foreach op = Gates in {
  defm !toupper(op.Opcode) : Direct<op, op.Opcode, "d", [Logic, LogicOrImm]>;
  defm !toupper(op.Opcode) : Tested<op, op.Opcode, i32, "d", [Logic, LogicOrImm], ZeroTests>;
}

//===- Shifts, which read five bits of the amount ---------------------------------------------===//

def masked_amount : PatFrags<(ops $n), [(and $n, 31), (i32 $n)]>;

multiclass Shift<SDNode op, string head, string type, DAGOperand source> {
  def NAME : Alu<head, [type], Dword, [source, IntOrImm], (op $a, (and $b, 31))>;
  def : Pat<(op i32:$a, (masked_amount $n)), (!cast<Instruction>(NAME) $a, $n)>;
}

// `asr` takes no unsigned source.
def Extended : Region<Dword>;
defm : SignExtended<Extended>;
def : Whole<Extended>;

defm SHL : Shift<shl, "shl", "d",  Signed>;
defm SHR : Shift<srl, "shr", "ud", Unsigned>;
defm ASR : Shift<sra, "asr", "d",  Extended>;

let Requires = [HasRotate] in {
  defm ROL : Direct<rotl, "rol", "ud", [Dword, PlainOrImm]>;
  defm ROR : Direct<rotr, "ror", "ud", [Dword, PlainOrImm]>;

  def ROL_W : Alu<"rol", ["uw"], Dword, [Dword, DwordOrConstant], (i16 (rotl $a, $b))>;
  def : Binary<rotl, i16, ROL_W>;
  def : Pat<(rotl i16:$a, imm:$n), (ROL_W $a, $n)>;
}

// The shifts themselves wrap their amounts.
class RotateBy<SDNode rotate, SDNode near, SDNode far>
    : Expand<(rotate i32:$a, $n), (or (near $a, (wrapped $n)), (far $a, (wrapped (ineg $n))))>;

let AddedComplexity = 1 in {
  def : RotateBy<rotl, shl, srl>;
  def : RotateBy<rotr, srl, shl>;
  def : Expand<(fshl i32:$a, $b, $n), (or (shl $a, (wrapped $n)), (srl (srl $b, 1), (wrapped (not $n))))>;
}

//===- Bit counts -----------------------------------------------------------------------------===//

def first_or_none : Of2<(select (seteq (i32 $x), 0), -1, $y)>;

def LZD   : UnsignedAlu<"lzd",   [Dword], (ctlz (i32 $a))>;
def FBL   : UnsignedAlu<"fbl",   [Dword], (first_or_none $a, (cttz $a))>;
def FBH   : UnsignedAlu<"fbh",   [Dword], (first_or_none $a, (ctlz $a))>;
def CBIT  : UnsignedAlu<"cbit",  [Dword], (ctpop (i32 $a))>;
def BFREV : UnsignedAlu<"bfrev", [Dword], (bitreverse (i32 $a))>;

def : Unary<ctlz,            i32, LZD>;
def : Unary<ctlz_zero_undef, i32, LZD>;
def : Unary<cttz_zero_undef, i32, FBL>;
def : Unary<ctpop,           i32, CBIT>;
def : Unary<bitreverse,      i32, BFREV>;
def : Pat<(cttz i32:$a), (MIN_UD (FBL $a), (i32 32))>;

foreach count = [ctlz, ctlz_zero_undef] in
  def : Pat<(select (seteq i32:$a, 0), -1, (count $a)), (FBH $a)>;
foreach count = [cttz, cttz_zero_undef] in
  def : Pat<(select (seteq i32:$a, 0), -1, (count $a)), (FBL $a)>;
