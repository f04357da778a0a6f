// 64-bit integers. The shared rules do logic and selects on each half.

// llc turns these into two additions with a carry between them, or into one where the processor has it.
foreach op = [add, sub] in {
  defvar name = !toupper(op.Opcode) # "_U64";
  defm S_ # name : ScalarOp<[S64, S64], (op i64:$a, $b), result = S64, opcode = "S_" # name # "_PSEUDO">;
  defm V_ # name : Selects<"V_" # name # "_PSEUDO", B64, [B64, B64], ", implicit-def dead $vcc{InLanes}", (op i64:$a, $b)>;
}

let Requires = [CDNA] in {
  def V_LSHL_ADD_U64 : Alu<"V_LSHL_ADD_U64_e64", B64, [B64, B32, B64], "{InLanes}", (add (shl i64:$a, (zext (and i32:$b, 7))), $c)>;
  // AMD defines only the amounts up to 4.
  def : PatIf<(add (Sole<shl> i64:$a, imm:$n), $c), (V_LSHL_ADD_U64 $a, (lo32 $n), $c), (setule $n, 4)>;
}

//===- Extensions ------------------------------------------------------------------------------===//

// They stay whole, since products and addresses look for them.
foreach extend = [zext, anyext] in {
  def : Pat<(i64 (extend i32:$x)), (REG_SEQUENCE<VReg64> $x, (V_MOV_B32 0))>;
  def : ScalarPat<(i64 (extend i32:$x)), (REG_SEQUENCE<SReg64> $x, (S_MOV_B32 0))>;
}
def : Pat<(sext64 i32:$x), (REG_SEQUENCE<VReg64> $x, (V_ASHRREV_I32 31, $x))>;
def : ScalarPat<(sext64 i32:$x), (REG_SEQUENCE<SReg64> $x, (S_ASHR_I32 $x, 31))>;

def : Combine<(build_pair i32:$x, 0), (zext $x)>;

// What cannot carry into the high half needs only the low one.
def : CombineIf<(shl (zext64 i32:$x), imm:$n), (zext (shl $x, (lo32 $n))),
                (setule $n, (zext (umin (ctlz (maybe_ones $x)), 31)))>;

//===- Shifts, whose amount is a word ----------------------------------------------------------===//

multiclass LongShift<SDNode op, string suffix> {
  defvar scalar = "S_" # NAME # suffix;
  defvar vector = "V_" # NAME # "REV" # suffix;
  defvar meaning = (op i64:$x, (zext (and i32:$n, 63)));
  def NAME # _by_word : Step<[i64, i64, i32], (ops $x, $n), meaning>;
  defvar step = !cast<SDNode>(NAME # "_by_word");

  defm S_ # NAME # suffix : ScalarOp<[S64, S32], (step $a, $b), result = S64>;
  // The bus has room for only one scalar source of these.
  defm V_ # NAME # REV # suffix
      : Selects<vector # !if(!eq(op, shl), "{Renamed}", "") # "_e64", B64, [B32, V64], "{InLanes}", (step $b, $a)>;

  defvar is_short = (setult $n, 32);
  def : ScalarPat<(op i64:$x, imm:$n), (!cast<Instruction>(scalar) $x, (lo32 $n)), is_short>;
  def : PatIf<(op i64:$x, imm:$n), (!cast<Instruction>(vector) (lo32 $n), $x), is_short>;
  def : ExpandIf<(op i64:$x, $n), (step $x, (lo32 $n)), (seteq (and (known_ones $n), 32), 0)>;
  def : Combine<(step $x, (and $n, 63)), (step $x, $n)>;
}

defm LSHL : LongShift<shl, "_B64">;
defm LSHR : LongShift<srl, "_B64">;
defm ASHR : LongShift<sra, "_I64">;

// A larger constant leaves only one of the words.
let Guard = (setuge $n, 32) in {
  defvar rest = (wrapped (lo32 $n));
  def : Expand<(shl i64:$x, imm:$n), (build_pair 0, (shl (lo32 $x), rest))>;
  def : Expand<(srl i64:$x, imm:$n), (zext (srl (hi32 $x), rest))>;
  def : Expand<(sra i64:$x, imm:$n), (build_pair (sra (hi32 $x), rest), (sign_mask (hi32 $x)))>;
}

//===- Products --------------------------------------------------------------------------------===//

multiclass WideProduct<PatFrag extend, Instruction high> {
  defvar product = (mul (extend i32:$a), (extend i32:$b));
  // On RDNA 3, the result must not overlap a source.
  def NAME : Alu<"", B64, [B32, B32, B64], "", (add product, $c)> {
    let MirFormat = "{Apart?early-clobber }{d:def}, dead {d}_carry:{MaskClass} = " # NAME # "{Apart}_e64 " #
                    Sources<[B32, B32, B64]>.Text # "{NoClamp}";
  }
  defvar instruction = !cast<Instruction>(NAME);
  def : Pat<product, (instruction $a, $b, 0)>;
  def : Pat<(add (Sole<mul> (extend i32:$a), (extend i32:$b)), $c), (instruction $a, $b, $c)> { let MayTie = true; }
  def : ScalarPat<product, (REG_SEQUENCE<SReg64> (S_MUL_I32 $a, $b), (high $a, $b))>;
}

defm V_MAD_U64_U32 : WideProduct<zext64, S_MUL_HI_U32>;
defm V_MAD_I64_I32 : WideProduct<sext64, S_MUL_HI_I32>;

// The low halves give one wide product. Its factors stay in registers, or they would fold into constants.
def wide_product : Step<[i64, i32, i32], (ops $x, $y), (mul (zext64 $x), (zext64 $y))>;

def : Pat<(wide_product $a, $b),                 (V_MAD_U64_U32 $a, $b, 0)>;
def : Pat<(add (Sole<wide_product> $a, $b), $c), (V_MAD_U64_U32 $a, $b, $c)> { let MayTie = true; }
def : ScalarPat<(wide_product $a, $b),           (REG_SEQUENCE<SReg64> (S_MUL_I32 $a, $b), (S_MUL_HI_U32 $a, $b))>;

let AddedComplexity = 3, Unproved = TooWideForSolvers in {
  def : Expand<(mul i64:$a, $b),
               (seq (wide_product (lo32 $a), (lo32 $b)):$low,
                    (build_pair (lo32 $low), (add (add (mul (lo32 $a), (hi32 $b)), (mul (hi32 $a), (lo32 $b))), (hi32 $low))))>;
  def : Expand<(mulhu i64:$a, $b),
               (seq (add (wide_product (hi32 $a), (lo32 $b)), (zext64 (mulhu (lo32 $a), (lo32 $b)))):$first,
                    (add (wide_product (lo32 $a), (hi32 $b)), (zext64 (lo32 $first))):$second,
                    (add (add (wide_product (hi32 $a), (hi32 $b)), (zext64 (hi32 $first))), (zext64 (hi32 $second))))>;
}
