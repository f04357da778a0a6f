// llc turns branches into the hardware's nested clauses, which works only if they nest already.

def PREDICATE_BIT : Register<i1>;
def R600_Predicate_Bit : RegisterClass<[i1], [PREDICATE_BIT]>;

// MIR names the comparison by its opcode in LLVM 22. The last operand pushes the active mask.
class Predicate<SDNode holds, int opcode> : Instruction {
  let Mnemonic = "PRED_X";
  let OutOperandList = (outs R600_Predicate_Bit:$dst);
  let InOperandList = (ins R600_Reg32:$x);
  let Semantics = [(set $dst, (holds $x, 0))];
  let Format = "{x}, " # opcode # ", 16";
}

def PRED_SETE_INT  : Predicate<seteq, 548>;
def PRED_SETNE_INT : Predicate<setne, 554>;

def JUMP : Instruction {
  let InOperandList = (ins brtarget:$target);
  let Semantics = [(br $target)];
  let Format = "{target}";
}

def JUMP_COND : Instruction {
  let InOperandList = (ins brtarget:$target, R600_Predicate_Bit:$predicate);
  let Semantics = [(br_if $predicate, $target)];
  let Format = "{target}, killed {predicate}";
}

def RETURN : Instruction {
  let Semantics = [(ret)];
}

def GROUP_BARRIER : Instruction {
  let Requires = [FeatureEvergreen];
  let Semantics = [(barrier)];
}

// Takes no slot. llc moves no access across it.
class Marker<dag meaning> : Instruction {
  let Mnemonic = "MEMBARRIER";
  let Pattern = [meaning];
  let MayTie = true;
}

// The accesses of a work-item keep their order. But nothing drops what a cache has of global memory,
// so no fence can acquire that from another work-group.
def RELEASE_FENCE : Marker<(With<fence, [MemoryOrder<"release">]>)>;
def GROUP_FENCE   : Marker<(With<fence, [MemoryScope<"work_group">]>)>;
def LOCAL_FENCE   : Marker<(With<fence, [FencedMemory<["local"]>]>)>;

// The hardware has no trap. The work-item ends at the `unreachable` that follows.
def trap : SDNode<"trap", SDTNone, [SDNPHasChain]> { let Symbol = "llvm.trap"; }
def TRAP : Marker<(trap)>;

class Branch<dag condition, Instruction predicate>
    : Pat<(brcond condition, bb:$taken, bb:$other), (seq (JUMP_COND $taken, (predicate $x)), (JUMP $other))>;

def : Branch<(i1 $x),           PRED_SETNE_INT>;
def : Branch<(not i1:$x),       PRED_SETE_INT>;
def : Branch<(setne i32:$x, 0), PRED_SETNE_INT>;
def : Branch<(seteq i32:$x, 0), PRED_SETE_INT>;

def : Pat<(br bb:$target), (JUMP $target)>;
def : Pat<(ret), (RETURN)>;
def : Pat<(unreachable), (RETURN)>;
def : Pat<(barrier), (GROUP_BARRIER)>;
