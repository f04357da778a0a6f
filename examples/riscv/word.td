// `i32` on RV64. It lies in the low half of a register, and dagsel knows nothing of the bits above.
// So comparisons extend their operands first, and llc drops the extensions that change nothing.

def low_word : Of1<(i32 (trunc (i64 $x)))>;

// These compute with the low words, and sign-extend the result.
class OnWords<SDPatternOperator op> : Of2<(i64 (sext (op (low_word $x), (low_word $y))))>;

def ADDW : RegReg<"ADDW", RV64, OnWords<add>>;         def ADDIW : RegImm<"ADDIW", RV64, OnWords<add>>;
def SLLW : RegReg<"SLLW", RV64, OnWords<Shift<shl>>>;  def SLLIW : RegImm<"SLLIW", RV64, OnWords<Shift<shl>>>;
def SRLW : RegReg<"SRLW", RV64, OnWords<Shift<srl>>>;  def SRLIW : RegImm<"SRLIW", RV64, OnWords<Shift<srl>>>;
def SRAW : RegReg<"SRAW", RV64, OnWords<Shift<sra>>>;  def SRAIW : RegImm<"SRAIW", RV64, OnWords<Shift<sra>>>;
def SUBW : RegReg<"SUBW", RV64, OnWords<sub>>;

let Requires = [HasM] in {
  def MULW  : RegReg<"MULW", RV64, OnWords<mul>>;
  def DIVW  : RegReg<"DIVW", RV64, OnWords<quotient>>;
  def DIVUW : RegReg<"DIVUW", RV64, OnWords<unsigned_quotient>>;
  def REMW  : RegReg<"REMW", RV64, OnWords<remainder>>;
  def REMUW : RegReg<"REMUW", RV64, OnWords<unsigned_remainder>>;
}

// These load any `i32` constant, sign-extended, and any `i64` constant.
defvar load_word = Of1<(ADDIW (LUI64 (high20 $x)), (sext (low12 $x)))>;
defvar load_long = Of1<(ADD64 (SLLI64 (load_word (hi32 (sub $x, (sext (low_word $x))))), 32), (load_word (low_word $x)))>;

let Requires = [Is64Bit] in {
  foreach entry = [["add", "ADDW"], ["sub", "SUBW"], ["mul", "MULW"], ["sdiv", "DIVW"], ["udiv", "DIVUW"],
                   ["srem", "REMW"], ["urem", "REMUW"]] in
    def : Pat<(!cast<SDNode>(entry[0]) i32:$a, $b), (!cast<Instruction>(entry[1]) $a, $b)>;
  def : Pat<(add i32:$a, simm12:$c), (ADDIW $a, (sext $c))>;

  foreach entry = [["shl", "SLL"], ["srl", "SRL"], ["sra", "SRA"]] in {
    defvar op = !cast<SDNode>(entry[0]);
    def : Pat<(op i32:$a, $n),           (!cast<Instruction>(entry[1] # "W") $a, $n)>;
    def : Pat<(op i32:$a, imm:$n),       (!cast<Instruction>(entry[1] # "IW") $a, (zext (wrapped $n)))>;
    def : Pat<(op i32:$a, (and $n, 31)), (!cast<Instruction>(entry[1] # "W") $a, $n)>;
  }

  // Sign extension keeps both the signed and the unsigned order.
  foreach compare = [seteq, setne, setgt, setge, setugt, setuge] in
    def : Expand<(compare i32:$a, $b), (compare (i64 (sext $a)), (sext $b))>;

  let AddedComplexity = 1 in {
    def : Expand<(mulhu i32:$a, $b), (hi32 (mul (zext64 $a), (zext $b)))>;
    def : Expand<(mulhs i32:$a, $b), (hi32 (mul (i64 (sext $a)), (sext $b)))>;
  }

  //===- Between the widths -------------------------------------------------------------------===//

  def : Pat<(low_word $x),                   (results $x)>;
  def : Pat<(lo32 i64:$x),                   (results $x)>;
  def : Pat<(hi32 i64:$x),                   (SRAI64 $x, 32)>;
  def : Pat<(i64 (anyext i32:$x)),           (results $x)>;
  def : Pat<(i64 (sext i32:$x)),             (ADDIW $x, 0)>;
  def : Pat<(i64 (zext i32:$x)),             (SRLI64 (SLLI64 $x, 32), 32)>;
  def : Pat<(i64 (build_pair $low, $high)),  (OR64 (SRLI64 (SLLI64 $low, 32), 32), (SLLI64 $high, 32))>;

  def : CombineIf<(i64 (sext (low_word $x))), (results $x), (setugt (sign_bits $x), 32)>;
  def : CombineIf<(i64 (zext i32:$x)), (sext $x), (known_nonnegative $x)>;
  def : Combine<(i64 (sext (i32 (zext i1:$c)))), (zext $c)>;

  // The shared rules would make a pair of words.
  foreach extend = [anyext, zext, sext] in
    def : Expand<(i64 (extend Narrow:$x)), (extend (i32 (extend $x)))> { let AddedComplexity = 1; }

  //===- Bit fields of `i64`, and of wider integers -------------------------------------------===//

  // The shared rules would shift a pair of words.
  let AddedComplexity = 1 in {
    def : Expand<(fshl i64:$x, $y, $n), (or (shl $x, (wrapped $n)), (srl (srl $y, 1), (wrapped (not $n))))>;
    def : Expand<(fshr i64:$x, $y, $n), (or (shl (shl $x, 1), (wrapped (not $n))), (srl $y, (wrapped $n)))>;
  }
  def : CombineIf<(fshl i64:$x, $y, imm:$n), (or (shl $x, $n), (srl $y, (sub 64, $n))), (setult (sub $n, 1), 63)>;
  def : CombineIf<(fshr i64:$x, $y, imm:$n), (or (shl $x, (sub 64, $n)), (srl $y, $n)), (setult (sub $n, 1), 63)>;

  // A shift drops the part of an `or` that it moves out.
  let MayTie = true in {
    def : CombineIf<(shl (or i64:$x, $y), imm:$n), (shl $x, $n), (seteq (shl (not (known_zeros $y)), $n), 0)>;
    foreach right = [srl, sra] in {
      def : CombineIf<(right (or i64:$x, $y), imm:$n), (right $x, $n), (seteq (srl (not (known_zeros $y)), $n), 0)>;
      def : CombineIf<(right (shl (srl i64:$x, imm:$k), imm:$m), imm:$n), (right (shl $x, (sub $m, $k)), $n),
                      (and (setule $k, $m), (setule $m, $n))> {
        let Unproved = "solvers cannot follow three shifts by unknown amounts in 64 bits";
      }
    }
    def : CombineIf<(shl (i64 (build_pair $low, $_)), imm:$n), (shl (anyext $low), $n), (setuge $n, 32)>;
    def : CombineIf<(and (srl (i64 (build_pair $low, $_)), imm:$n), imm:$m), (and (srl (anyext $low), $n), $m),
                    (and (setult $n, 32), (seteq (srl $m, (sub 32, $n)), 0))>;
    def : CombineIf<(and (i64 (build_pair $low, $_)), imm:$m), (and (anyext $low), $m), (seteq (srl $m, 32), 0)>;
  }

  //===- Constants ----------------------------------------------------------------------------===//

  defvar is_word = Of1<(seteq $x, (sext (low_word $x)))>;

  def : Pat<(i32 imm:$c), (load_word $c)>;
  def : Pat<(i64 imm:$c), (load_word (low_word $c))> { let Guard = (is_word $c); }

  // A short number, shifted left or right.
  defvar digits = (sra $c, (cttz $c));
  defvar with_ones = (or (shl $c, (ctlz $c)), (ones_below (ctlz $c)));
  let MayTie = true, AddedComplexity = -1 in {
    def : Pat<(i64 imm:$c), (SLLI64 (ADDI64 X0_64, digits), (cttz $c))>    { let Guard = (fits12 digits); }
    def : Pat<(i64 imm:$c), (SRLI64 (ADDI64 X0_64, with_ones), (ctlz $c))> { let Guard = (fits12 with_ones); }
    def : Pat<(i64 imm:$c), (SLLI64 (load_word (low_word digits)), (cttz $c))> { let Guard = (is_word digits); }
  }

  defvar upper = (sub $c, (low12 $c));
  defvar upper_digits = (sra upper, (cttz upper));
  let MayTie = true, AddedComplexity = -1 in {
    def : Pat<(i64 imm:$c), (ADDI64 (SLLI64 (ADDI64 X0_64, upper_digits), (cttz upper)), (low12 $c))> {
      let Guard = (fits12 upper_digits);
    }
    def : Pat<(i64 imm:$c), (ADDI64 (SLLI64 (load_word (low_word upper_digits)), (cttz upper)), (low12 $c))> {
      let Guard = (is_word upper_digits);
    }
  }

  def : Pat<(i64 imm:$c), (load_long $c)> { let AddedComplexity = -1; }
}
