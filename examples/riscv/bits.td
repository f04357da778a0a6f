// The Zbb extension, on RV32.

class Unary32<string name, dag meaning> : Computes<name, GPR32, (ins GPR32:$rs), meaning>;

let Requires = [HasZbb], Unless = [Is64Bit] in {
  foreach entry = [["smin", "MIN"], ["smax", "MAX"], ["umin", "MINU"], ["umax", "MAXU"], ["rotl", "ROL"], ["rotr", "ROR"]] in {
    defvar op = !cast<SDNode>(entry[0]);
    def entry[1] # 32 : RegReg<entry[1], RV32, op>;
    def : Pat<(op i32:$a, $b), (Of<entry[1], RV32>.I $a, $b)>;
  }

  def RORI32 : RegImm<"RORI", RV32, rotr>;
  def : Pat<(rotr i32:$a, imm:$n), (RORI32 $a, (wrapped $n))>;
  def : Pat<(rotl i32:$a, imm:$n), (RORI32 $a, (wrapped (ineg $n)))>;

  def ANDN32 : RegReg<"ANDN", RV32, Of2<(and $x, (not $y))>>;
  def ORN32  : RegReg<"ORN", RV32, Of2<(or $x, (not $y))>>;
  def XNOR32 : RegReg<"XNOR", RV32, Of2<(not (xor $x, $y))>>;
  let MayTie = true in {
    def : Pat<(and i32:$a, (not $b)), (ANDN32 $a, $b)>;
    def : Pat<(or i32:$a, (not $b)),  (ORN32 $a, $b)>;
  }
  def : Pat<(not (Sole<xor> i32:$a, $b)), (XNOR32 $a, $b)>;

  def CLZ32  : Unary32<"CLZ", (ctlz $rs)>;
  def CTZ32  : Unary32<"CTZ", (cttz $rs)>;
  def CPOP32 : Unary32<"CPOP", (ctpop $rs)>;
  foreach op = [ctlz, ctlz_zero_undef] in def : Pat<(op i32:$a), (CLZ32 $a)>;
  foreach op = [cttz, cttz_zero_undef] in def : Pat<(op i32:$a), (CTZ32 $a)>;
  def : Pat<(ctpop i32:$a), (CPOP32 $a)>;

  def SEXT_B32 : Unary32<"SEXT_B", (sra (shl $rs, 24), 24)>  { let Format = "sext.b {rd}, {rs}"; }
  def SEXT_H32 : Unary32<"SEXT_H", (sra (shl $rs, 16), 16)>  { let Format = "sext.h {rd}, {rs}"; }
  def ZEXT_H32 : Unary32<"ZEXT_H_RV32", (and $rs, 0xffff)>   { let Format = "zext.h {rd}, {rs}"; }
  def REV8_32  : Unary32<"REV8_RV32", (bswap $rs)>           { let Format = "rev8 {rd}, {rs}"; }
  def : Pat<(sra (shl i32:$a, 24), 24), (SEXT_B32 $a)>;
  def : Pat<(sra (shl i32:$a, 16), 16), (SEXT_H32 $a)>;
  def : Pat<(and i32:$a, 0xffff),       (ZEXT_H32 $a)> { let AddedComplexity = 2; }
  def : Pat<(bswap i32:$a),             (REV8_32 $a)>;
}

// The shared rules count leading and trailing zeros with a float, which may be a call here.
let Unless = [HasZbb], AddedComplexity = 1 in {
  defvar smeared = !foldl((i32 $a), [1, 2, 4, 8, 16], so_far, n, (Of1<(or $x, (srl $x, n))> so_far));
  def : Expand<(ctlz_zero_undef i32:$a), (ctpop (not smeared))>;
  def : Expand<(cttz_zero_undef i32:$a), (ctpop (and (not $a), (add $a, -1)))>;
}
