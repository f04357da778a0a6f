// Logic, shifts, and operations on bits and bytes.

foreach kind = [PRED, B32, B64] in {
  defvar name = !cast<string>(kind);
  defm AND_ # name : Exactly<and, "and", kind>;
  defm OR_ # name  : Exactly<or,  "or",  kind>;
  defm XOR_ # name : Exactly<xor, "xor", kind>;
  defm NOT_ # name : Exactly<not, "not", kind, 1>;
}

//===- Shifts ---------------------------------------------------------------------------------===//

// An amount is always a word, and one past the width shifts everything out.
multiclass Shift<SDNode op, string head, Kind kind, dag beyond> {
  defvar amount = !if(!eq(kind.Type, i32), (i32 $b), (zext64 $b));
  def NAME : Computes<head # "." # kind.Suffix, kind, [kind, U32],
                      (select (setult $b, (bit_width $a)), (op $a, amount), beyond)>;
  defvar instruction = !cast<Instruction>(NAME);
  def : Pat<(op kind.Type:$a, !if(!eq(kind.Type, i32), amount, (zext64 i32:$b))), (instruction $a, $b)>;
  if !eq(kind.Type, i64) then {
    def : Pat<(op i64:$a, imm:$b), (instruction $a, (lo32 $b))>;
    def : Pat<(op i64:$a, $b),     (instruction $a, (LOW_B64 $b))>;
  }
}

foreach size = Sizes in {
  defm SHL_B # size.Width : Shift<shl, "shl", size.B, (size.Type 0)>;
  defm SHR_U # size.Width : Shift<srl, "shr", size.U, (size.Type 0)>;
  defm SHR_S # size.Width : Shift<sra, "shr", size.S, (sign_mask $a)>;
}

// The low word comes first.
defm SHF_L : Selects<"shf.l.wrap.b32", B32, [B32, B32, U32], (fshl $b, $a, $c)>;
defm SHF_R : Selects<"shf.r.wrap.b32", B32, [B32, B32, U32], (fshr $b, $a, $c)>;

def : Pat<(rotl i32:$a, $n), (SHF_L $a, $a, $n)>;
def : Pat<(rotr i32:$a, $n), (SHF_R $a, $a, $n)>;

// A signed field of `$c` bits from bit `$b` on. The manual also defines a field that passes the top of
// the word, but the driver compiles some of those wrongly.
def BFE_S32 : Ptx<(outs Words:$d), (ins Words:$a, i8imm:$b, i8imm:$c), "bfe.s32 {d}, {a}, {b:unsigned}, {c:unsigned};",
                  [(set $d, (seq (sub (i32 32), (zext $c)):$spare, (sra (shl i32:$a, (sub $spare, (zext $b))), $spare)))]>;

// A load that extends the sign ranks higher.
let AddedComplexity = -2 in
  def : PatIf<(sra (Sole<shl> i32:$a, imm:$above), imm:$spare),
              (BFE_S32 $a, (trunc (sub $spare, $above)), (trunc (sub 32, $spare))), (setule $above, $spare)>;

//===- Counting and reversing -----------------------------------------------------------------===//

defm POPC_B32 : Exactly<ctpop, "popc", B32, 1>;
defm CLZ_B32  : Selects<"clz.b32", U32, [B32], (ctlz $a), [(ctlz $a), (ctlz_zero_undef $a)]>;
defm BREV_B32 : Exactly<bitreverse, "brev", B32, 1>;

def CLZ_B64 : Computes<"clz.b64", U32, [B64], (lo32 (ctlz $a))>;

foreach count = [ctlz, ctlz_zero_undef] in
  def : Pat<(count i64:$a), (CVT_U64_U32 (CLZ_B64 $a))>;
foreach count = [cttz, cttz_zero_undef] in
  def : Pat<(count i32:$a), (CLZ_B32 (BREV_B32 $a))>;

//===- Bytes ----------------------------------------------------------------------------------===//

// The low three bits of `$nibble` pick a byte of the pair. Bit 3 replaces it with copies of its sign.
def permuted_byte : PatFrag<(ops i32:$low, i32:$high, i32:$nibble),
  (seq (srl (select (seteq (and $nibble, 4), 0), $low, $high), (shl (and $nibble, 3), 3)):$byte,
       (and (select (seteq (and $nibble, 8), 0), $byte, (sra (shl $byte, 24), 31)), 0xff))>;

defm PRMT : Intrinsic<"prmt", "prmt.b32", B32, [B32, B32, B32],
                      !foldl((permuted_byte $a, $b, $c), [1, 2, 3], lower, n,
                             (or lower, (shl (permuted_byte $a, $b, (srl $c, !mul(4, n))), !mul(8, n))))>;

def : Pat<(bswap i32:$a), (PRMT $a, 0, 0x0123)>;
def : Expand<(bswap i16:$a), (trunc (srl (bswap (any32 $a)), 16))> { let AddedComplexity = 1; }
def : Pat<(srl (Sole<bswap> i32:$a), 16), (PRMT $a, 0, 0x4401)>;
