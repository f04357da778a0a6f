// Fences and barriers.

// A barrier that orders only some memory: local if bit 0 of the operand is set, global if bit 1 is.
def fenced_barrier : IntelOp<"fenced_barrier", [], [i32], [SDNPHasChain]> {
  let Operands = (ops $spaces);
  let Semantics = (barrier);
}

class Barrier<string fences> : Instruction {
  let Semantics = [(barrier)];
  let Format = fences # "; barrier";
}

multiclass Ordering<string local, string global> {
  def _FENCE : Instruction {
    let Pattern = [(fence)];
    let Format = local # "; " # global;
  }
  def _BARRIER        : Barrier<local # "; " # global>;
  def _BARRIER_LOCAL  : Barrier<local>;
  def _BARRIER_GLOBAL : Barrier<global>;

  def : Pat<(barrier),          (!cast<Instruction>(NAME # "_BARRIER"))>;
  def : Pat<(fenced_barrier 1), (!cast<Instruction>(NAME # "_BARRIER_LOCAL"))>;
  def : Pat<(fenced_barrier 2), (!cast<Instruction>(NAME # "_BARRIER_GLOBAL"))>;
  def : Pat<(fenced_barrier 3), (!cast<Instruction>(NAME # "_BARRIER"))>;
}

let Unless = [HasLsc] in
  defm HDC : Ordering<"fence_local.E", "fence_global.EL1">;
let Requires = [HasLsc] in
  defm LSC : Ordering<"lsc_fence.slm.none.group", "lsc_fence.ugm.invalidate.tile">;
