// Comparisons, logic on the flags that they set, and selects.

//===- Comparisons ----------------------------------------------------------------------------===//

// `cmp` sets a flag. With a register as its destination, it gives all ones or zero.
multiclass Compare<SDNode op, ValueType value, string condition, string type, list<DAGOperand> sources> {
  defvar head = "cmp." # condition;
  def NAME : Alu<head, ["", type], Flags, sources, (op (value $a), $b)> {
    let Format = head # " {exec} {dst} {a:" # type # "} {b:" # type # "}";
  }
  if !or(!eq(value, i32), !eq(value, f32)) then
    def _MASK : Alu<head, [type], Dword, sources, (sext32 (op (value $a), $b))>;
}

multiclass ComparePat<dag left, string name, ValueType value> {
  def : Pat<left, (!cast<Instruction>(name) $a, $b)>;
  if !or(!eq(value, i32), !eq(value, f32)) then {
    defvar mask = (!cast<Instruction>(name # "_MASK") $a, $b);
    def : Pat<(sext32 left), mask>;
    def : Pat<(zext32 left), (MOV (Negated<IntOrImm> mask))>;
  }
}

multiclass Relation<SDNode op, ValueType value, string condition, string type, list<DAGOperand> sources> {
  defm NAME : Compare<op, value, condition, type, sources>;
  defm : ComparePat<(op value:$a, $b), NAME, value>;
}

// The shared rules leave only > and >=. A constant left operand selects < or <=, so that the immediate is last.
multiclass Orders<list<SDNode> ops, ValueType value, string type, list<DAGOperand> sources> {
  defm CMP_GT_ # NAME : Relation<ops[0], value, "gt", type, sources>;
  defm CMP_GE_ # NAME : Relation<ops[1], value, "ge", type, sources>;
  if !ne(sources[0], sources[1]) then {
    defm CMP_LT_ # NAME : Compare<ops[2], value, "lt", type, sources>;
    defm CMP_LE_ # NAME : Compare<ops[3], value, "le", type, sources>;
    defvar greater = ops[0];
    defvar at_least = ops[1];
    defm : ComparePat<(greater (value imm:$b), $a), "CMP_LT_" # NAME, value>;
    defm : ComparePat<(at_least (value imm:$b), $a), "CMP_LE_" # NAME, value>;
  }
}

multiclass Relations<list<SDNode> equalities, list<SDNode> orders, ValueType value, string type,
                     list<DAGOperand> sources> {
  defm CMP_EQ_ # NAME : Relation<equalities[0], value, "eq", type, sources>;
  defm CMP_NE_ # NAME : Relation<equalities[1], value, "ne", type, sources>;
  if !ne(sources[0], sources[1]) then {
    defvar equal = equalities[0];
    defvar unequal = equalities[1];
    defm : ComparePat<(equal value:$a, imm:$b), "CMP_EQ_" # NAME, value>;
    defm : ComparePat<(unequal value:$a, imm:$b), "CMP_NE_" # NAME, value>;
  }
  defm NAME : Orders<orders, value, type, sources>;
}

defvar SignedOrders   = [setgt, setge, setlt, setle];
defvar UnsignedOrders = [setugt, setuge, setult, setule];
defvar FloatOrders    = [setogt, setoge, setolt, setole];

defm D  : Relations<[seteq, setne], SignedOrders, i32, "d", [Signed, SignedOrImm]>;
defm UD : Orders<UnsignedOrders, i32, "ud", [Unsigned, UnsignedOrImm]>;
defm F  : Relations<[setoeq, setune], FloatOrders, f32, "f", [Real, RealOrImm]>;

let Requires = [HasDouble] in
  defm DF : Relations<[setoeq, setune], FloatOrders, f64, "df", [Double, Double]>;

let Requires = [HasLongLogic] in {
  defm Q  : Relations<[seteq, setne], SignedOrders, i64, "q", [Long, LongOrImm]>;
  defm UQ : Orders<UnsignedOrders, i64, "uq", [Qword, Qword]>;
}

// Combines the halves with flag logic in two instructions. The shared rule's select of flags takes four.
class OrderHalves<SDNode compare, SDNode strictly, SDNode unsigned>
    : Expand<(compare i64:$a, $b), (or (strictly (hi32 $a), (hi32 $b)),
                                       (and (seteq (hi32 $a), (hi32 $b)), (unsigned (lo32 $a), (lo32 $b))))> {
  let AddedComplexity = 1;
}

def : OrderHalves<setgt,  setgt,  setugt>;
def : OrderHalves<setge,  setgt,  setuge>;
def : OrderHalves<setugt, setugt, setugt>;
def : OrderHalves<setuge, setugt, setuge>;

//===- Flags ----------------------------------------------------------------------------------===//

// Under the mask, the finalizer would take each flag through a general register.
class FlagAlu<string head, list<DAGOperand> sources, dag meaning> : Alu<head, [""], Flags, sources, meaning> {
  let Format = head # " {exec unmasked} {dst} {a}" # !if(!eq(!size(sources), 2), " {b}", "");
}

// Flag logic takes no immediate.
foreach op = Gates in {
  def !toupper(op.Opcode) # _P : FlagAlu<op.Opcode, [Flags, Flags], (op $a, $b)>;
  def : Binary<op, i1, !cast<Instruction>(!toupper(op.Opcode) # "_P")>;
}

def NOT_P : FlagAlu<"not", [Flags], (not $a)>;
def : Unary<not, i1, NOT_P>;

def SETP : FlagAlu<"setp", [i1imm], (i1 $a)> {
  let Format = "setp {exec unmasked} {dst} {a?0x0|0xffffffff}:ud";
}
def : Pat<(i1 imm:$c), (SETP $c)>;

//===- Selects --------------------------------------------------------------------------------===//

multiclass Choice<ValueType value, string type, RegisterClass result, list<DAGOperand> sources> {
  def NAME : Alu<"({p}) sel", [type], result, sources, (select $p, (value $a), $b)> {
    let InOperandList = !con((ins Predicate:$p), !dag(ins, sources, ["a", "b"]));
  }
  defvar instruction = !cast<Instruction>(NAME);
  def : Pat<(select $p, value:$a, $b), (instruction $p, $a, $b)>;
  if !ne(sources[0], sources[1]) then
    def : Pat<(select (Predicate $p, $inverted), (value imm:$c), $b), (instruction (Predicate $p, (not $inverted)), $b, $c)>;
}

defm SEL   : Choice<i32, "d", Dword, [Signed, SignedOrImm]>;
defm SEL_F : Choice<f32, "f", Dword, [Real, RealOrImm]>;
let Requires = [HasLongLogic] in
  defm SEL_Q : Choice<i64, "q", Qword, [Long, LongOrImm]>;
let Requires = [HasDouble] in
  defm SEL_DF : Choice<f64, "df", Qword, [Double, Double]>;

// The shared rules turn some selects of constants into these extensions.
def : Pat<(sext32 i1:$p), (SEL $p, (MOV (i32 -1)), (i32 0))>;
def : Pat<(zext32 i1:$p), (SEL $p, (MOV (i32 1)), (i32 0))>;
