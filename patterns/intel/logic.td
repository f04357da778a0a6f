// Logic, shifts and bit fields of dwords.

defm AND : Direct<and, "and", "d", [Logic, LogicOrImm]>;
defm OR  : Direct<or,  "or",  "d", [Logic, LogicOrImm]>;
defm XOR : Direct<xor, "xor", "d", [Logic, LogicOrImm]>;

def NOT : SignedAlu<"not", [Dword], (not (i32 $a))>;
def : Unary<not, i32, NOT>;

//===- Any function of three inputs -----------------------------------------------------------===//

// Each bit of the result is bit a + 2b + 4c of the table.
def table_bit : Of2<(i32 (sext (i1 (trunc (srl (i8 $x), $y)))))>;
def blend     : PatFrag<(ops $mask, $one, $zero), (or (and $mask, $one), (and (not $mask), $zero))>;

class TableRow<int first>
    : PatFrag<(ops $table, $a, $b),
              (blend $b, (blend $a, (table_bit $table, !add(first, 3)), (table_bit $table, !add(first, 2))),
                         (blend $a, (table_bit $table, !add(first, 1)), (table_bit $table, first)))>;

def BFN : UnsignedAlu<"bfn.x{table:hex}", [Dword, Dword, Dword],
                      (blend $c, (TableRow<4> $table, $a, $b), (TableRow<0> $table, $a, $b))> {
  let Requires = [HasTernary];
  let InOperandList = (ins Dword:$a, Dword:$b, Dword:$c, i8imm:$table);
}

// `bfn` has no modifiers, so an input's `not` goes into the table. A constant would take a move.
def Input : ComplexPattern<i32, (outs Dword:$value, i1imm:$not), (inverted_if $not, (i32 $value))>;
def is_variable : Of1<(setne (or (known_zeros (i32 $x)), (known_ones $x)), -1)>;
def : Alternative<Input, (not i32:$x), (outs $x, 1)>;
def : AlternativeIf<Input, (i32 $x), (outs $x, 0), (is_variable $x)>;

// The table of a function is its value on these three.
defvar ColumnA = (inverted_if $not_a, (i8 0xaa));
defvar ColumnB = (inverted_if $not_b, (i8 0xcc));
defvar ColumnC = (inverted_if $not_c, (i8 0xf0));
defvar InputA = (Input $a, $not_a);
defvar InputB = (Input $b, $not_b);
defvar InputC = (Input $c, $not_c);

class Function3<dag left, dag table> : Pat<left, (BFN $a, $b, $c, table)>;

defvar Gates = [and, or, xor];

foreach outer = Gates in
  foreach inner = Gates in {
    def : Function3<(outer (Sole<inner> InputA, InputB), InputC), (outer (inner ColumnA, ColumnB), ColumnC)>;
    def : Function3<(not (Sole<outer> (Sole<inner> InputA, InputB), InputC)),
                    (not (outer (inner ColumnA, ColumnB), ColumnC))>;

    // `$a` comes twice: in both halves, or once more at the end.
    foreach third = Gates in {
      def : Function3<(outer (Sole<inner> i32:$a, InputB), (Sole<third> $a, InputC)),
                      (outer (inner 0xaa, ColumnB), (third 0xaa, ColumnC))>;
      def : Function3<(outer (Sole<inner> (Sole<third> i32:$a, InputB), InputC), $a),
                      (outer (inner (third 0xaa, ColumnB), ColumnC), 0xaa)>;
    }
  }

foreach join = [or, xor] in {
  def : Function3<(join (Sole<and> i32:$a, InputB), (Sole<and> (not $a), InputC)), (blend 0xaa, ColumnB, ColumnC)>;

  // The majority.
  foreach either = [or, xor] in
    def : Function3<(join (Sole<and> i32:$a, $b), (Sole<and> (either $a, $b), InputC)),
                    (join (and 0xaa, 0xcc), (and (either 0xaa, 0xcc), ColumnC))>;
}

//===- Shifts, which read five bits of the amount ---------------------------------------------===//

def masked_amount : PatFrags<(ops $n), [(and $n, 31), (i32 $n)]>;

multiclass Shift<SDNode op, string head, string type, DAGOperand source> {
  def NAME : Alu<head, [type], Dword, [source, UnsignedOrImm], (op $a, (and $b, 31))>;
  def : Pat<(op i32:$a, (masked_amount $n)), (!cast<Instruction>(NAME) $a, $n)>;
}

// `asr` takes no unsigned source.
def Extended : ComplexPattern<i32, (outs Dword:$value, i8imm:$bits, i8imm:$at, i1imm:$signed),
                              (region_of $value, $bits, $at, $signed)>;
defm : SignExtended<Extended, (outs 1)>;
def : Alternative<Extended, (i32 $x), (outs $x, 0, 0, 0)>;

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

// Two shifts are all that a funnel takes.
let AddedComplexity = 1 in {
  def : Expand<(rotl i32:$a, $n), (seq (freeze $a):$x, (freeze $n):$m, (or (shl $x, (wrapped $m)), (srl $x, (wrapped (ineg $m)))))>;
  def : Expand<(fshl i32:$a, $b, $n), (or (shl $a, (wrapped $n)), (srl (srl $b, 1), (wrapped (not $n))))>;
}

//===- Counting -------------------------------------------------------------------------------===//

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
