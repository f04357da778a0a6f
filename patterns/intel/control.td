// Control flow. The lanes of a thread share one instruction pointer, and a mask says which take part.

def : Pass<"lock-step">;
// Of 128 registers, the finalizer needs the rest for payloads, sequences and alignment.
def : Pass<"fit-registers", [96]>;
def : Pass<"remove-phis">;
def : Pass<"number-blocks">;

class Jump<dag inputs, dag meaning, string format> : Instruction {
  let InOperandList = inputs;
  let Semantics = [meaning];
  let Format = format;
}

defvar Conditionally = (ins Predicate:$p, brtarget:$target);

// It ends the whole thread, so `lock-step` leaves a function one exit.
def RET : Jump<(ins), (ret), "ret (M1, 1)">;

def : Pat<(ret),         (RET)>;
def : Pat<(unreachable), (RET)>;

//===- From Gen8 on, each lane jumps on its own and waits for the others there ----------------===//

let Requires = [Gen8] in {
  def GOTO    : Jump<(ins brtarget:$target), (br $target), "goto {exec} {target}">;
  def GOTO_IF : Jump<Conditionally, (br_if $p, $target), "({p}) goto {exec} {target}">;
}

def : Pat<(br bb:$target), (GOTO $target)>;
def : Pat<(brcond $p, bb:$taken, bb:$other), (seq (GOTO_IF $p, $taken), (GOTO $other))>;

//===- Before that, no rule takes a branch, and `number-blocks` makes these of them ------------===//

let Unless = [Gen8] in {
  // Masks off the other lanes up to an `endif` at the target, and jumps there if none is left.
  def IF : Jump<Conditionally, (br_if (not $p), $target), "({p}) if {exec} {target}">;
  def JMPI_ANY : Jump<(ins Flags:$p, brtarget:$target), (br_if (any_lane $p), $target), "({p}.any) jmpi {target}">;
}

def : Pat<(br_if (not $p), bb:$target),      (IF $p, $target)>;
def : Pat<(br_if (any_lane $p), bb:$target), (JMPI_ANY $p, $target)>;

//===- The moves that `remove-phis` makes ------------------------------------------------------===//

class Copy<RegisterClass registers, string format> : Instruction {
  let OutOperandList = (outs registers:$dst);
  let InOperandList = (ins registers:$a);
  let Semantics = [(set $dst, $a)];
  let Format = format;
  let MayBeUnused = true;
}

def COPY : Copy<Dword, "mov {exec} {dst:ud} {a:ud}">;

def COPY_Q : Copy<Qword, "mov {exec} {dst:uq} {a:uq}"> { let Requires = [HasLong]; }
def COPY_HALVES : Copy<Qword, "mov {exec} {dst:ud.0} {a:ud.0}; mov {exec} {dst:ud.1} {a:ud.1}"> {
  let Unless = [HasLong];
  let Cost = 2;
}

// Flag logic ignores the mask, but a comparison keeps the bits of waiting lanes.
def COPY_P : Copy<Flags, "({a}) sel {exec} {tmp:ud} 0x1:ud 0x0:ud; cmp.ne {exec} {dst} {tmp:ud} 0x0:ud"> {
  let Cost = 2;
}
