// Control flow. The lanes of a thread share one instruction pointer, and an execution mask says which are active.

// One lane loads for all from a uniform address in global, local or constant memory.
def : Pass<"lock-step", [0, 1, 4]>;
// Allows 96 of the 128 registers. The finalizer needs the rest for payloads, its own expansions and alignment.
def : Pass<"fit-registers", [96]>;
def : Pass<"remove-phis">;
def : Pass<"number-blocks">;

class Jump<dag inputs, dag meaning, string format> : Instruction {
  let InOperandList = inputs;
  let Semantics = [meaning];
  let Format = format;
}

defvar Conditionally = (ins Predicate:$p, brtarget:$target);

// In a kernel, `ret` ends the whole thread, which is why `lock-step` gives each function a single exit.
def RET : Jump<(ins), (ret), "ret (M1, {returning})">;

def : Pat<(ret),         (RET)>;
def : Pat<(unreachable), (RET)>;

//===- From Gen8 on, `goto` lets lanes diverge and reconverge ---------------------------------===//

let Requires = [Gen8] in {
  def GOTO    : Jump<(ins brtarget:$target), (br $target), "goto {exec} {target}">;
  def GOTO_IF : Jump<Conditionally, (br_if $p, $target), "({p}) goto {exec} {target}">;
}

def : Pat<(br bb:$target), (GOTO $target)>;
def : Pat<(brcond $p, bb:$taken, bb:$other), (seq (GOTO_IF $p, $taken), (GOTO $other))>;

//===- Gen7 has no rules for `br` or `brcond`, so `number-blocks` lowers them to these --------===//

let Unless = [Gen8] in {
  // Disables the lanes whose predicate is false until an `endif` at the target. Jumps there if no lane is left.
  def IF : Jump<Conditionally, (br_if (not $p), $target), "({p}) if {exec} {target}">;
  def JMPI_ANY : Jump<(ins Flags:$p, brtarget:$target), (br_if (any_lane $p), $target), "({p}.any) jmpi {target}">;
}

def : Pat<(br_if (not $p), bb:$target),      (IF $p, $target)>;
def : Pat<(br_if (any_lane $p), bb:$target), (JMPI_ANY $p, $target)>;

//===- The moves that `remove-phis` makes ------------------------------------------------------===//

class Move<RegisterClass registers, string format> : Instruction {
  let OutOperandList = (outs registers:$dst);
  let InOperandList = (ins registers:$a);
  let Semantics = [(set $dst, $a)];
  let Format = format;
  let MayBeUnused = true;
}

def COPY : Move<Dword, "mov {exec} {dst:ud} {a:ud}">;

def COPY_Q : Move<Qword, "mov {exec} {dst:uq} {a:uq}"> { let Requires = [HasLong]; }
def COPY_HALVES : Move<Qword, "mov {exec} {dst:ud.0} {a:ud.0}; mov {exec} {dst:ud.1} {a:ud.1}"> {
  let Unless = [HasLong];
  let Cost = 2;
}

// Copies through a `cmp`, which preserves the flag bits of inactive lanes. Flag logic would overwrite them.
def COPY_P : Move<Flags, "({a}) sel {exec} {tmp:ud} 0x1:ud 0x0:ud; cmp.ne {exec} {dst} {tmp:ud} 0x0:ud"> {
  let Cost = 2;
}
