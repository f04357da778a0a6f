// 64-bit integers. Every generation can hold them and access their halves. The shared rules split
// any operation that a generation lacks into operations on those halves.

//===- Halves ---------------------------------------------------------------------------------===//

def LOW_HALF  : View<(outs Dword:$dst), (ins Qword:$a), (lo32 $a), "{a:ud.0}">;
def HIGH_HALF : View<(outs Dword:$dst), (ins Qword:$a), (hi32 $a), "{a:ud.1}">;

def JOIN : Alu<"mov", ["d"], Qword, [IntOrImm, IntOrImm], (i64 (build_pair $a, $b))> {
  let Format = "mov {exec} {dst:d.0} {a:d}; mov {exec} {dst:d.1} {b:d}";
  let Cost = 2;
}

def : Unary<lo32, i64, LOW_HALF>;
def : Unary<hi32, i64, HIGH_HALF>;
def : Binary<build_pair, i32, JOIN>;

def : Pat<(i64 imm:$c), (JOIN (lo32 $c), (hi32 $c))>;
def : Pat<(f64 imm:$c), (JOIN (lo32 (long_bits $c)), (hi32 (long_bits $c)))>;

// Without 64-bit arithmetic, a value is computed as two dwords. A loop carries those, and joins nothing.
def : HalvePhis { let Unless = [HasLong]; }

//===- Sources --------------------------------------------------------------------------------===//

// If `bits` is 32, the source is a dword that the hardware extends. An immediate is always such a dword.
multiclass LongForm<DAGOperand values> {
  def NAME : ComplexPattern<i64, (outs values:$value, i8imm:$bits, i1imm:$signed),
                            (select (seteq $bits, 0), $value,
                                    (select $signed, (sext64 (lo32 $value)), (zext64 (lo32 $value))))> {
    let Listing = (spell $value, (spell_by (seteq $bits, 0), (spell_by $signed, ".ud", ".d")));
  }
  defvar form = !cast<ComplexPattern>(NAME);
  def : Alternative<form, (zext64 i32:$x), (outs $x, 32, 0)>;
  def : Alternative<form, (sext64 i32:$x), (outs $x, 32, 1)>;
  def : Alternative<form, (i64 $x),        (outs $x, 0, 0)>;
}

defm Long      : LongForm<AnyWord>;
defm LongOrImm : LongForm<AnyWordOrConstant>;

def dword_imm : ImmLeaf<i64, (setult (add $imm, 0x80000000), 0x180000000)>;
def : Alternative<LongOrImm, (i64 dword_imm:$c), (outs $c, 32, (is_negative $c))>;

//===- Arithmetic -----------------------------------------------------------------------------===//

class LongAlu<string head, string type, list<DAGOperand> sources, dag meaning>
    : Alu<head, [type], Qword, sources, (i64 meaning)>;

// A shift reads six bits of its amount.
def long_amount : Of1<(zext64 (and (i32 $x), 63))>;

multiclass LongShift<SDNode op, string head, string type, DAGOperand source> {
  def NAME : LongAlu<head, type, [source, UnsignedOrImm], (op $a, (long_amount $b))> {
    let Format = head # " {exec} {dst:" # type # "} {a:" # type # "} {b:ud}";
  }
  defvar instruction = !cast<Instruction>(NAME);
  def : Pat<(op i64:$a, imm:$n),           (instruction $a, (lo32 $n))>;
  def : Pat<(op i64:$a, (zext64 i32:$n)),  (instruction $a, $n)>;
  def : Pat<(op i64:$a, (long_amount $n)), (instruction $a, $n)>;
  def : Pat<(op i64:$a, (and $n, 63)),     (instruction $a, (LOW_HALF $n))>;
  def : Pat<(op i64:$a, $n),               (instruction $a, (LOW_HALF $n))>;
}

class RotateLong<SDNode rotate, SDNode near, SDNode far>
    : Expand<(rotate i64:$a, $n), (or (near $a, (long_amount (lo32 $n))), (far $a, (long_amount (ineg (lo32 $n)))))>;

let Requires = [HasLong] in {
  def MOV_Q : LongAlu<"mov", "q", [LongOrImm], (i64 $a)>;
  def : Pat<(i64 dword_imm:$c), (MOV_Q $c)>;
  def : Pat<(zext64 i32:$x),    (MOV_Q (LongOrImm $x, 32, 0))>;
  def : Pat<(sext64 i32:$x),    (MOV_Q (LongOrImm $x, 32, 1))>;
  foreach extend = [zext, sext] in
    def : Expand<(i64 (extend SubWord:$x)), (extend (i32 (extend $x)))> { let AddedComplexity = 1; }

  defm ADD_Q : Direct<add, "add", "q", [Long, LongOrImm], i64, Qword>;

  def SUB_Q : LongAlu<"add", "q", [Qword, LongOrImm], (sub $b, $a)> {
    let Format = "add {exec} {dst:q} (-){a:q} {b:q}";
  }
  def : Pat<(sub i64:$a, $b), (SUB_Q $b, $a)>;

  def ABS_Q : LongAlu<"mov", "q", [Qword], (abs $a)> { let Format = "mov {exec} {dst:q} (abs){a:q}"; }
  def : Unary<abs, i64, ABS_Q>;

  defm SHL_Q : LongShift<shl, "shl", "q",  Long>;
  defm SHR_Q : LongShift<srl, "shr", "uq", Qword>;
  defm ASR_Q : LongShift<sra, "asr", "q",  Qword>;

  let AddedComplexity = 1 in {
    def : RotateLong<rotl, shl, srl>;
    def : RotateLong<rotr, srl, shl>;
  }
}

let Requires = [HasLongLogic] in {
  defm AND_Q : Direct<and, "and", "q", [Long, LongOrImm], i64, Qword>;
  defm OR_Q  : Direct<or,  "or",  "q", [Long, LongOrImm], i64, Qword>;
  defm XOR_Q : Direct<xor, "xor", "q", [Long, LongOrImm], i64, Qword>;

  defm MIN_Q  : Direct<smin, "min", "q",  [Qword, Qword], i64, Qword>;
  defm MAX_Q  : Direct<smax, "max", "q",  [Qword, Qword], i64, Qword>;
  defm MIN_UQ : Direct<umin, "min", "uq", [Qword, Qword], i64, Qword>;
  defm MAX_UQ : Direct<umax, "max", "uq", [Qword, Qword], i64, Qword>;
}

defvar LeastLong    = (i64 (shl 1, 63));
defvar GreatestLong = (i64 (srl -1, 1));

// The sum is less than `$a` exactly if `$b` is negative, unless the addition overflows.
let Requires = [HasLongLogic], AddedComplexity = 1 in {
  def : Expand<(saddsat i64:$a, $b),
               (seq (add $a, $b):$sum, (is_negative $b):$falls,
                    (select (xor (setgt $a, $sum), $falls), (select $falls, LeastLong, GreatestLong), $sum))>;
  def : Expand<(ssubsat i64:$a, $b),
               (seq (sub $a, $b):$rest, (is_negative $b):$rises,
                    (select (xor (setgt $rest, $a), $rises), (select $rises, GreatestLong, LeastLong), $rest))>;
}

//===- Multiplication -------------------------------------------------------------------------===//

class WideProductOp<string name, PatFrag extend> : IntelOp<name, [i64], [i32, i32], [SDNPCommutative]> {
  let Operands = (ops $a, $b);
  let Semantics = (mul (extend $a), (extend $b));
}

def umul_wide : WideProductOp<"umul_wide", zext64>;
def smul_wide : WideProductOp<"smul_wide", sext64>;

// Applies if both factors fit in a dword with the same signedness, including constants and vector elements.
multiclass WideProduct<SDNode product, list<string> types, PatFrag extend, SDNode high, dag fits> {
  def NAME : Alu<"mul", types, Qword, [Dword, PlainOrImm], (mul (extend (i32 $a)), (extend $b))> {
    let Requires = [HasFullProduct];
  }

  def : ExpandIf<(mul i64:$a, $b), (product (lo32 $a), (lo32 $b)), fits> {
    let AddedComplexity = 2;
    let MayTie = true;
  }
  defm : Commuting<product, i32, !cast<Instruction>(NAME)>;
  def : Combine<(product imm:$a, imm:$b), product.Semantics>;
  def : Expand<(product $a, $b), (build_pair (mul $a, $b), (high $a, $b))>;
  def : Combine<(lo32 (Sole<product> $a, $b)), (mul $a, $b)>;
}

defm MUL_UQ : WideProduct<umul_wide, ["uq", "ud"], zext64, mulhu,
                          (and (known_at_most $a, 0xffffffff), (known_at_most $b, 0xffffffff))>;
defm MUL_Q  : WideProduct<smul_wide, ["q", "d"], sext64, mulhs,
                          (and (setugt (sign_bits $a), 32), (setugt (sign_bits $b), 32))>;
