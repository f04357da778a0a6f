// Arithmetic, logic, comparisons and constants at the width of a register.

// Division does not trap. By zero it gives all ones, and the remainder is the dividend.
def overflows : Of2<(and (seteq $x, (shl 1, (top_bit $x))), (seteq $y, -1))>;
def quotient           : Of2<(select (seteq $y, 0), -1, (select (overflows $x, $y), $x, (sdiv $x, $y)))>;
def remainder          : Of2<(select (seteq $y, 0), $x, (select (overflows $x, $y), 0, (srem $x, $y)))>;
def unsigned_quotient  : Of2<(select (seteq $y, 0), -1, (udiv $x, $y))>;
def unsigned_remainder : Of2<(select (seteq $y, 0), $x, (urem $x, $y))>;

// A shift reads only the low bits of its amount.
class Shift<SDNode op> : Of2<(op $x, (wrapped $y))>;
class SetIf<SDNode compare> : Of2<(zext (compare $x, $y))>;

class RegReg<string name, Base base, SDPatternOperator op>
    : Computes<name, base.GPR, (ins base.GPR:$rs1, base.GPR:$rs2), (op $rs1, $rs2)>;

class RegImm<string name, Base base, SDPatternOperator op>
    : Computes<name, base.GPR, (ins base.GPR:$rs1, base.Imm:$imm), (op $rs1, (low12 $imm))>;

// `(extend term)` widens a constant to the type of the registers.
class Widen<Base base, ValueType type, SDNode extension = sext> {
  SDPatternOperator Op = !if(!eq(type, base.Type), type, Of1<(base.Type (extension (type $x)))>);
}

foreach base = Bases in {
  defvar N = base.Bits;
  defvar XLen = base.Type;
  defvar X0 = base.Zero;

  def ADD#N  : RegReg<"ADD", base, add>;         def ADDI#N  : RegImm<"ADDI", base, add>;
  def AND#N  : RegReg<"AND", base, and>;         def ANDI#N  : RegImm<"ANDI", base, and>;
  def OR#N   : RegReg<"OR", base, or>;           def ORI#N   : RegImm<"ORI", base, or>;
  def XOR#N  : RegReg<"XOR", base, xor>;         def XORI#N  : RegImm<"XORI", base, xor>;
  def SLL#N  : RegReg<"SLL", base, Shift<shl>>;  def SLLI#N  : RegImm<"SLLI", base, Shift<shl>>;
  def SRL#N  : RegReg<"SRL", base, Shift<srl>>;  def SRLI#N  : RegImm<"SRLI", base, Shift<srl>>;
  def SRA#N  : RegReg<"SRA", base, Shift<sra>>;  def SRAI#N  : RegImm<"SRAI", base, Shift<sra>>;
  def SLT#N  : RegReg<"SLT", base, SetIf<setlt>>;   def SLTI#N  : RegImm<"SLTI", base, SetIf<setlt>>;
  def SLTU#N : RegReg<"SLTU", base, SetIf<setult>>; def SLTIU#N : RegImm<"SLTIU", base, SetIf<setult>>;
  def SUB#N  : RegReg<"SUB", base, sub>;

  def LUI#N : Computes<"LUI", base.GPR, (ins i32imm:$imm), (Widen<base, i32>.Op (shl $imm, 12))>;

  let Requires = [HasM] in {
    def MUL#N   : RegReg<"MUL", base, mul>;
    def MULH#N  : RegReg<"MULH", base, mulhs>;
    def MULHU#N : RegReg<"MULHU", base, mulhu>;
    def DIV#N   : RegReg<"DIV", base, quotient>;
    def DIVU#N  : RegReg<"DIVU", base, unsigned_quotient>;
    def REM#N   : RegReg<"REM", base, remainder>;
    def REMU#N  : RegReg<"REMU", base, unsigned_remainder>;
  }

  defvar AND = Of<"AND", base>.I;     defvar ANDI = Of<"ANDI", base>.I;
  defvar XOR = Of<"XOR", base>.I;     defvar XORI = Of<"XORI", base>.I;
  defvar SUB = Of<"SUB", base>.I;     defvar SLLI = Of<"SLLI", base>.I;
  defvar SRLI = Of<"SRLI", base>.I;   defvar ADDI = Of<"ADDI", base>.I;
  defvar SLTU = Of<"SLTU", base>.I;   defvar SLTIU = Of<"SLTIU", base>.I;

  let Requires = base.Requires, Unless = base.Unless in {
    //===- Arithmetic and logic ---------------------------------------------------------------===//

    foreach entry = [["sub", "SUB"], ["add", "ADD"], ["mul", "MUL"], ["mulhs", "MULH"], ["mulhu", "MULHU"],
                     ["sdiv", "DIV"], ["udiv", "DIVU"], ["srem", "REM"], ["urem", "REMU"]] in
      def : Pat<(!cast<SDNode>(entry[0]) XLen:$a, $b), (Of<entry[1], base>.I $a, $b)>;

    def : Pat<(add XLen:$a, simm12:$c), (ADDI $a, $c)>;
    // Two steps are shorter than a constant of two instructions.
    def : Pat<(add XLen:$a, imm:$c), (ADDI (ADDI $a, (sra $c, 1)), (sub $c, (sra $c, 1)))> {
      let Guard = (and (not (fits12 $c)), (setult (add $c, 4096), 8191));
    }

    foreach op = [and, or, xor] in {
      defvar name = !toupper(op.Opcode);
      def : Pat<(op TypeSet<base.GPR.RegTypes>:$a, $b), (Of<name, base>.I $a, $b)>;
      foreach type = !listremove(base.GPR.RegTypes, [i1]) in
        def : Pat<(op type:$a, simm12:$c), (Of<name # "I", base>.I $a, (Widen<base, type>.Op $c))>;
    }
    def : Pat<(not i1:$a), (XORI $a, 1)>;

    foreach entry = [["shl", "SLL"], ["srl", "SRL"], ["sra", "SRA"]] in {
      defvar op = !cast<SDNode>(entry[0]);
      def : Pat<(op XLen:$a, $n),                     (Of<entry[1], base>.I $a, $n)>;
      def : Pat<(op XLen:$a, imm:$n),                 (Of<entry[1] # "I", base>.I $a, (wrapped $n))>;
      def : Pat<(op XLen:$a, (and $n, !sub(N, 1))),   (Of<entry[1], base>.I $a, $n)>;
    }

    // Two shifts clear the high or the low bits without a mask in a register.
    foreach type = !listremove(base.GPR.RegTypes, [i1]) in {
      defvar spare = (ctlz (Widen<base, type, zext>.Op $m));
      def : Pat<(and type:$a, imm:$m), (SRLI (SLLI $a, spare), spare)> {
        let Guard = (and (is_pow2 (add $m, 1)), (not (fits12 $m)));
      }
    }
    def : Pat<(and XLen:$a, imm:$m), (SLLI (SRLI $a, (cttz $m)), (cttz $m))> {
      let Guard = (and (is_pow2 (ineg $m)), (not (fits12 $m)));
    }

    //===- Comparisons ------------------------------------------------------------------------===//

    def : Pat<(seteq XLen:$a, $b),        (SLTIU (XOR $a, $b), 1)>;
    def : Pat<(setne XLen:$a, $b),        (SLTU X0, (XOR $a, $b))>;
    def : Pat<(seteq XLen:$a, simm12:$c), (SLTIU (XORI $a, $c), 1)>;
    def : Pat<(setne XLen:$a, simm12:$c), (SLTU X0, (XORI $a, $c))>;
    let AddedComplexity = 2 in {
      def : Pat<(seteq XLen:$a, 0), (SLTIU $a, 1)>;
      def : Pat<(setne XLen:$a, 0), (SLTU X0, $a)>;
    }

    foreach entry = [["setgt", "setge", "SLT", "SLTI"], ["setugt", "setuge", "SLTU", "SLTIU"]] in {
      defvar greater = !cast<SDNode>(entry[0]);
      defvar at_least = !cast<SDNode>(entry[1]);
      defvar LESS = Of<entry[2], base>.I;
      defvar LESSI = Of<entry[3], base>.I;
      def : Pat<(greater XLen:$a, $b),        (LESS $b, $a)>;
      def : Pat<(greater simm12:$c, XLen:$b), (LESSI $b, $c)>;
      def : Pat<(at_least XLen:$a, $b),        (XORI (LESS $a, $b), 1)>;
      def : Pat<(at_least XLen:$a, simm12:$c), (XORI (LESSI $a, $c), 1)>;
      def : Pat<(at_least simm12:$c, XLen:$b), (LESSI $b, (add $c, 1))> {
        let Guard = (and (fits12 (add $c, 1)), (setne $c, -1));
      }
    }

    //===- Truth values: a register holds 0 or 1 ----------------------------------------------===//

    def : Pat<(base.Words (zext i1:$c)),   (results $c)>;
    def : Pat<(base.Words (anyext i1:$c)), (results $c)>;
    def : Pat<(base.Words (sext i1:$c)),   (SUB X0, $c)>;
    def : Pat<(i1 (trunc base.Words:$x)),  (ANDI $x, 1)>;

    def SELECT#N : Computes<"SELECT", base.GPR, (ins base.GPR:$c, base.GPR:$a, base.GPR:$b), (select $c, $a, $b)> {
      let ExpandsToBranch = true;
      let Cost = 2;
    }
    def : Pat<(select $c, base.Words:$a, $b), (Of<"SELECT", base>.I $c, $a, $b)>;
    def : Pat<(select $c, base.Words:$a, 0),  (AND (SUB X0, $c), $a)>;
    def : Pat<(select $c, base.Words:$a, -1), (Of<"OR", base>.I (ADDI $c, -1), $a)>;
    let AddedComplexity = 1 in {
      def : Pat<(select $c, 0, base.Words:$b),  (AND (ADDI $c, -1), $b)>;
      def : Pat<(select $c, -1, base.Words:$b), (Of<"OR", base>.I (SUB X0, $c), $b)>;
    }

    //===- Constants --------------------------------------------------------------------------===//

    let AddedComplexity = 4 in {
      def : Pat<(base.Words 0), (results X0)>;
      def : Pat<(i1 0), (results X0)>;
    }
    def : Pat<(i1 imm:$c), (ADDI X0, (zext $c))>;

    foreach type = !listremove(base.GPR.RegTypes, [i1]) in {
      defvar word = !if(!eq(type, i32), (i32 $c), (i32 (trunc $c)));
      defvar is_word = !if(!eq(type, i32), (i1 1), (seteq $c, (sext word)));
      def : Pat<(type simm12:$c), (ADDI X0, (Widen<base, type>.Op $c))> { let AddedComplexity = 2; }
      def : Pat<(type imm:$c), (Of<"LUI", base>.I (srl word, 12))> {
        let Guard = (and is_word, (seteq (low12 $c), 0));
        let AddedComplexity = 1;
      }
    }

    def : Copy<base.GPR, base.GPR, Computes<"MV", base.GPR, (ins base.GPR:$rs), (XLen $rs)>>;
  }
}

// The second instruction adds a signed number, which the first makes up for.
def high20 : Of1<(srl (sub $x, (low12 $x)), 12)>;
def : Pat<(i32 imm:$c), (ADDI32 (LUI32 (high20 $c)), (low12 $c))>;

// The product with a sum or a difference of two powers of two.
let Unless = [HasM], MayTie = true, Unproved = TooWideForSolvers in {
  def : CombineIf<(mul i32:$x, imm:$c), (add (shl $x, (floor_log2 $c)), (shl $x, (cttz $c))), (seteq (ctpop $c), 2)>;
  def : CombineIf<(mul i32:$x, imm:$c), (sub (shl $x, (cttz (add $c, 1))), $x),
                  (and (is_pow2 (add $c, 1)), (setugt $c, 3))>;
}

let Unless = [HasM] in {
  defm : SoftMultiply<i32>;
  defm : SoftMultiply<i64>;
  defm : SoftDivide<i32>;
}
