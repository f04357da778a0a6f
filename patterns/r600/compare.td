// Comparisons, and the conditional moves that compare with zero.

class IntCompare<SDNode holds>   : IntOp2<(sext (holds $a, $b))>;
class FloatCompare<SDNode holds> : Alu<2, NegAbsSource, i32, (sext (holds $a, $b))>;

def SETE_INT   : IntCompare<seteq>;
def SETNE_INT  : IntCompare<setne>;
def SETGT_INT  : IntCompare<setgt>;
def SETGE_INT  : IntCompare<setge>;
def SETGT_UINT : IntCompare<setugt>;
def SETGE_UINT : IntCompare<setuge>;

def SETE_DX10  : FloatCompare<setoeq>;
def SETNE_DX10 : FloatCompare<setune>;
def SETGT_DX10 : FloatCompare<setogt>;
def SETGE_DX10 : FloatCompare<setoge>;

// The generic rules turn "less than" around.
defm : Binary<seteq,  i32, [SETE_INT]>;
defm : Binary<setne,  i32, [SETNE_INT]>;
defm : Binary<setgt,  i32, [SETGT_INT]>;
defm : Binary<setge,  i32, [SETGE_INT]>;
defm : Binary<setugt, i32, [SETGT_UINT]>;
defm : Binary<setuge, i32, [SETGE_UINT]>;

def : Pat<(setne (Sole<srl> i32:$x, imm:$n), 0), (SETGT_UINT $x, (ones_below $n))>;

// True is -1, so an implication is an order.
def : Pat<(or (sole_not i1:$a), $b), (SETGE_INT $a, $b)> { let AddedComplexity = 2; }

defm : Binary<setoeq, f32, [SETE_DX10]>;
defm : Binary<setune, f32, [SETNE_DX10]>;
defm : Binary<setogt, f32, [SETGT_DX10]>;
defm : Binary<setoge, f32, [SETGE_DX10]>;

//===- Comparisons that give 1.0 or 0.0 -------------------------------------------------------===//

class OneIf<SDNode holds> : PatFrag<(ops f32:$a, $b), (select (holds $a, $b), (f32 "1.0"), "0.0")>;

def SETE : FloatOp2<(OneIf<setoeq> $a, $b)>;
def SNE  : FloatOp2<(OneIf<setune> $a, $b)>;
def SGT  : FloatOp2<(OneIf<setogt> $a, $b)>;
def SGE  : FloatOp2<(OneIf<setoge> $a, $b)>;

defm : Binary<OneIf<setoeq>, f32, [SETE]>;
defm : Binary<OneIf<setune>, f32, [SNE]>;
defm : Binary<OneIf<setogt>, f32, [SGT]>;
defm : Binary<OneIf<setoge>, f32, [SGE]>;

//===- Conditional moves ----------------------------------------------------------------------===//

def CNDE_INT  : IntOp3<(select (seteq $a, 0), $b, $c)>;
def CNDGT_INT : IntOp3<(select (setgt $a, 0), $b, $c)>;
def CNDGE_INT : IntOp3<(select (setge $a, 0), $b, $c)>;

def : Pat<(select i1:$c, R600_Reg32:$t, $f), (CNDE_INT $c, $f, $t)>;

// A move that compares with zero also does the logic on the result.
def : Pat<(and (Sole<seteq> i32:$x, 0), $b), (CNDE_INT $x, $b, 0)>   { let AddedComplexity = 2; }
def : Pat<(or (Sole<setgt> 0, i32:$x), $b),  (CNDGE_INT $x, $b, -1)> { let AddedComplexity = 1; }
def : Pat<(or (Sole<setne> i32:$x, 0), $b),  (CNDE_INT $x, $b, -1)>;

// `if_true` and `if_false` list the conditions on `$x` under which the instruction gives each source.
multiclass Choose<Instruction instruction, list<dag> if_true, list<dag> if_false> {
  foreach condition = if_true in
    def : Pat<(select condition, Word:$t, $f), (instruction $x, $t, $f)>;
  foreach condition = if_false in
    def : Pat<(select condition, Word:$t, $f), (instruction $x, $f, $t)>;
}

defm : Choose<CNDE_INT,  [(seteq i32:$x, 0)], [(setne i32:$x, 0)]>;
defm : Choose<CNDGT_INT, [(setgt i32:$x, 0)], [(setge 0, i32:$x)]>;
defm : Choose<CNDGE_INT, [(setge i32:$x, 0)], [(setgt 0, i32:$x)]>;

foreach encoding = Renumbered in {
  let Requires = encoding.Requires, Unless = encoding.Unless in {
    def CNDE  # encoding.Suffix : FloatOp3<(select (setoeq $a, "0.0"), $b, $c)>;
    def CNDGT # encoding.Suffix : FloatOp3<(select (setogt $a, "0.0"), $b, $c)>;
    def CNDGE # encoding.Suffix : FloatOp3<(select (setoge $a, "0.0"), $b, $c)>;
  }

  defm : Choose<!cast<Instruction>("CNDE" # encoding.Suffix), [(setoeq f32:$x, "0.0")], [(setune f32:$x, "0.0")]>;
  defm : Choose<!cast<Instruction>("CNDGT" # encoding.Suffix), [(setogt f32:$x, "0.0")], []>;
  defm : Choose<!cast<Instruction>("CNDGE" # encoding.Suffix), [(setoge f32:$x, "0.0")], []>;

  // True is a NaN, which is not zero, and a float move can negate what it picks.
  defvar move = !cast<Instruction>("CNDE" # encoding.Suffix);
  foreach left = [(select i1:$c, (Sole<fneg>:$t f32), $f), (select i1:$c, $t, (Sole<fneg>:$f f32))] in
    def : Pat<left, (move $c, $f, $t)> { let MayTie = true; }
}

// The comparison is then part of the move.
foreach order = [setogt, setoge] in
  def : Combine<(select (Sole<order> "0.0", f32:$x), Word:$t, $f), (select (order (fneg $x), "0.0"), $t, $f)> {
    let MayTie = true;
  }
