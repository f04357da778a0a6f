// Comparisons and selects. The vector unit compares into a lane mask, and the scalar unit into SCC.

multiclass VectorCompare<SDNode op, Kind kind> {
  defm NAME : Selects<!if(!eq(!substr(kind.Type.Name, 0, 1), "f"), FloatOpcode<NAME, [kind]>.Text, NAME # "_e64"),
                      MASK, [kind, kind], !if(!eq(!substr(kind.Type.Name, 0, 1), "f"), ", 0{Rounded}", "{InLanes}"),
                      (op kind.Type:$a, $b)>;
}

multiclass ScalarCompare<SDNode op, Kind kind> {
  def NAME : Gcn<(outs), Sources<[kind, kind]>.Inputs, NAME # " " # Sources<[kind, kind]>.Text # ", implicit-def $scc",
                 [(set SCC, (op kind.Type:$a, $b))]> {
    let Defs = [SCC];
    let Guard = Sources<[kind, kind]>.Fit;
  }
  def : ScalarPat<(op kind.Type:$a, $b), (!cast<Instruction>(NAME) $a, $b)>;
}

// AMD's name for a relation. The shared rules swap the operands of the others.
class Relation<SDNode op, string name> {
  SDNode Op = op;
  string Name = name;
  string ScalarName = "S_CMP_" # !subst("NE", "LG", name);
}

defvar IntegerRelations = [Relation<seteq, "EQ_U">, Relation<setne, "NE_U">, Relation<setgt, "GT_I">, Relation<setge, "GE_I">,
                           Relation<setugt, "GT_U">, Relation<setuge, "GE_U">];

foreach it = IntegerRelations in {
  defm V_CMP_ # it.Name # 32 : VectorCompare<it.Op, B32>;
  defm V_CMP_ # it.Name # 64 : VectorCompare<it.Op, B64>;
  defm it.ScalarName # 32 : ScalarCompare<it.Op, S32>;
}

// The pass `mask-branches` inverts some conditions after the combines.
foreach pair = [[0, 1], [1, 0], [2, 3], [3, 2], [4, 5], [5, 4]] in {
  defvar op = IntegerRelations[pair[0]].Op;
  defvar inverse = IntegerRelations[pair[1]];
  def : Pat<(not (op i32:$a, $b)), (!cast<Instruction>("V_CMP_" # inverse.Name # 32) $b, $a)>;
}

defm S_CMP_EQ_U64 : ScalarCompare<seteq, S64>;
defm S_CMP_LG_U64 : ScalarCompare<setne, S64>;

foreach kind = [F16, F32, F64] in {
  foreach it = [Relation<setoeq, "EQ">, Relation<setone, "LG">, Relation<setogt, "GT">, Relation<setoge, "GE">, Relation<seto, "O">,
                Relation<setune, "NEQ">, Relation<setueq, "NLG">, Relation<setugt, "NLE">, Relation<setuge, "NLT">,
                Relation<setuo, "U">] in
    defm V_CMP_ # it.Name # _ # !cast<string>(kind) : VectorCompare<it.Op, kind>;

  foreach pair = [[setogt, setuge], [setoge, setugt], [setugt, setoge], [setuge, setogt],
                  [setone, setueq], [setueq, setone], [seto, setuo], [setuo, seto]] in
    def : Combine<(not (Sole<pair[0]> kind.Type:$a, $b)), (pair[1] $b, $a)>;
}

// The bits of the mask are those of `is_fpclass`.
foreach kind = [F32, F64] in {
  defvar name = "V_CMP_CLASS_" # !cast<string>(kind);
  defm name : Selects<name # "_e64", MASK, [kind, B32], "{InLanes}", (is_fpclass kind.Type:$a, $b)>;
}

//===- Logic on masks --------------------------------------------------------------------------===//

multiclass MaskLogic<string name, dag meaning> {
  def NAME : Alu<name # "_{Wave}", MASK, [MASK, MASK], "{ClobbersSCC}", meaning> { let Defs = [SCC]; }
  def : Pat<(i1 meaning), (!cast<Instruction>(NAME) $a, $b)>;
}

defm MASK_AND   : MaskLogic<"S_AND",   (and $a, $b)>;
defm MASK_OR    : MaskLogic<"S_OR",    (or $a, $b)>;
defm MASK_XOR   : MaskLogic<"S_XOR",   (xor $a, $b)>;
defm MASK_ANDN2 : MaskLogic<"S_ANDN2", (and $a, (not $b))>;
defm MASK_ORN2  : MaskLogic<"S_ORN2",  (or $a, (not $b))>;

let Defs = [SCC] in
  def MASK_NOT : Alu<"S_XOR_{Wave}", MASK, [MASK], ", -1{ClobbersSCC}", (not $a)>;
def : Pat<(not i1:$a), (MASK_NOT $a)>;

// `freeze` needs no instruction, and llc loses track of a mask that is both operands of one.
foreach op = [and, or] in
  def : Combine<(op (freeze:$frozen i1:$x), $x), (results $frozen)>;

//===- Selects ---------------------------------------------------------------------------------===//

// The value for true comes second.
def V_CNDMASK_B32 : Alu<"V_CNDMASK_B32_e64", B32, [M32, M32, MASK], "{InLanes}", (select $c, i32:$b, $a)>;
def V_CNDMASK_F32 : Alu<"V_CNDMASK_B32_e64", F32, [F32, F32, MASK], "{InLanes}", (select $c, f32:$b, $a)> {
  let Mnemonic = "V_CNDMASK_B32";
}

let Uses = [SCC] in
  def S_CSELECT_B32 : Alu<"S_CSELECT_B32", S32, [S32, S32], ", implicit $scc", (select SCC, i32:$a, $b)>;

def OtherWord : TypeSet<!listremove(WordTypes, [f32])>;

def : Pat<(select $c, OtherWord:$a, $b),   (V_CNDMASK_B32 $b, $a, $c)>;
def : Pat<(select $c, f32:$a, $b),        (V_CNDMASK_F32 $b, $a, $c)>;
def : ScalarPat<(select $c, Word:$a, $b), (S_CSELECT_B32 $a, $b, $c)>;

// Two funnel shifts of one pair are one shift by the chosen amount.
def : Pat<(select $c, (Sole<fshr> i32:$high, $low, imm:$m), (Sole<fshr> $high, $low, imm:$n)),
          (V_ALIGNBIT_B32 $high, $low, (V_CNDMASK_B32 $n, $m, $c))>;
