// Branches. The pass `mask-branches` has marked each divergent one, so any other is uniform.

def S_BRANCH : Gcn<(outs), (ins brtarget:$to), "S_BRANCH {to}", [(br $to)]>;
def : Pat<(br bb:$to), (S_BRANCH $to)>;

let Uses = [SCC] in
  def S_CBRANCH_SCC1 : Gcn<(outs), (ins brtarget:$to), "S_CBRANCH_SCC1 {to}, implicit $scc", [(br_if SCC, $to)]>;

// For a uniform condition in a mask.
let Defs = [SCC] in
  def S_CBRANCH_VCCNZ : Gcn<(outs), (ins brtarget:$to, Mask:$a),
                            "{Vcc} = S_AND_{Wave} {Exec}, {a}{ClobbersSCC}{Then}S_CBRANCH_VCCNZ {to}, implicit $vcc",
                            [(br_if $a, $to)]>;

multiclass Branch<dag condition, Instruction jump, dag operand> {
  def : Pat<(brcond condition, bb:$taken, bb:$other),       (seq (jump $taken, operand), (S_BRANCH $other))>;
  def : Pat<(brcond (not condition), bb:$taken, bb:$other), (seq (jump $other, operand), (S_BRANCH $taken))>;
}

defm : Branch<(i1 $c), S_CBRANCH_VCCNZ, (i1 $c)>;

// The comparison must come last in its block, because llc puts code that needs other values before it.
foreach it = IntegerRelations in {
  defvar compare = !cast<Instruction>(it.ScalarName # 32);
  defm : Branch<(it.Op i32:$a, $b), S_CBRANCH_SCC1, (compare $a, $b)>;
}

//===- The execution mask ----------------------------------------------------------------------===//

// LLVM's `SI_IF` and `SI_ELSE` both branch and give the lanes to restore. A branch has no result here,
// so an instruction without a line declares the register, and the branch's line defines it.
multiclass Narrowing<SDNode op, dag enters> {
  def NAME # _MASK : Gcn<(outs Mask:$d), (ins Mask:$a), "{Nothing}", [(set $d, enters)]> { let Cost = 0; }
  def NAME : Gcn<(outs), (ins Mask:$saved, Mask:$a, brtarget:$to), "{saved:def} = " # NAME # " {a}, {to}{ChangesExec}",
                 [(br_if (not enters), $to)]> {
    let Defs = [SCC];
  }
  def : Pat<(op $a), (!cast<Instruction>(NAME # "_MASK") $a)>;
  def : Pat<(brcond (under_mask (op:$saved $a)), bb:$inside, bb:$after),
            (seq (!cast<Instruction>(NAME) $saved, $a, $after), (S_BRANCH $inside))>;
}

defm SI_IF   : Narrowing<enter_if, (i1 $a)>;
defm SI_ELSE : Narrowing<enter_else, (not $a)>;

def SAVE_EXEC : Gcn<(outs Mask:$d), (ins), "{d:def} = COPY {Exec}, implicit-def $exec", []> { let Pattern = [(set $d, (enter_loop))]; }

let Defs = [SCC] in {
  def SI_LOOP   : Gcn<(outs), (ins Mask:$a, brtarget:$to), "SI_LOOP {a}, {to}{ChangesExec}", [(br_if (not $a), $to)]>;
  def SI_END_CF : Gcn<(outs), (ins Mask:$a), "SI_END_CF {a}{ChangesExec}", []> { let Pattern = [(reconverge $a)]; }
}

def : Pat<(brcond (leave_loop $a), bb:$exit, bb:$header), (seq (SI_LOOP $a, $header), (S_BRANCH $exit))> { let AddedComplexity = 10; }

// llc merges the lanes at a copy to `vreg_1` that is read after its loop. A phi looks through one copy,
// so the result has a class of its own, from which every phi needs another.
def KEEP_MASK : Move<Mask, KeptMask, "{d:def} = COPY {a}">;
def : Pat<(keep_mask $a), (KEEP_MASK $a)>;

// The second use of `$exec` keeps llc from reading the scalar register in place of this copy.
multiclass Keep<SDNode op, int count> {
  defvar vectors = VectorsOf<count>;
  defvar moves = WordByWord<count, "{d}", vectors.Class, "vgpr_32", "V_MOV_B32_e32", "{a}", "{InLanes}{InLanes}">;
  def NAME : Move<vectors.Registers, vectors.Registers, moves.Text>;
  def : Pat<(op $a), (!cast<Instruction>(NAME) $a)>;
}

defm KEEP_WORD : Keep<keep_word, 1>;
defm KEEP_LONG : Keep<keep_long, 2>;
defm KEEP_QUAD : Keep<keep_quad, 4>;
