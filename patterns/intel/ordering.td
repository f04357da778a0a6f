// Fences and barriers. All have device scope, as in Intel's compiler.

// The vISA that fences each memory. `release` is a global fence that need not invalidate cache lines.
class Fences<string local, string release, string global, string image> {
  string Local = local;
  string Release = release;
  string Global = global;
  string Image = image;
}

// One instruction and its rule. A weaker fence gets a higher `rank`, so that it wins where it suffices.
multiclass Ordering<SDNode op, int rank, list<string> memories, list<string> statements, list<Qualifier> more = []> {
  def NAME : Instruction {
    let Pattern = [(With<op, !listconcat([FencedMemory<memories>]<Qualifier>, more)>)];
    let AddedComplexity = rank;
    let Format = !interleave(statements # !if(!eq(op, barrier), ["barrier"], []<string>), "; ");
  }
}

multiclass Orderings<Fences fences> {
  foreach op = [fence, barrier] in {
    defvar name = "_" # !toupper(op.Opcode);
    defm name # _LOCAL  : Ordering<op, 5, ["local"],           [fences.Local]>;
    defm name # _GLOBAL : Ordering<op, 3, ["global"],          [fences.Global]>;
    defm name # _IMAGE  : Ordering<op, 2, ["image"],           [fences.Image]>;
    defm name           : Ordering<op, 1, ["local", "global"], [fences.Local, fences.Global]>;
    defm name # _ALL    : Ordering<op, 0, ["local", "global", "image"], [fences.Local, fences.Global, fences.Image]>;
  }
  if !ne(fences.Release, fences.Global) then
    defm _RELEASE : Ordering<fence, 4, ["global"], [fences.Release], [MemoryOrder<"release">]>;
}

defm BARRIER : Ordering<barrier, 6, [], []>;

// Before Gen11, the hardware keeps accesses to local memory in order without a fence.
let Unless = [Gen11] in
  defm GEN7 : Orderings<Fences<"fence_sw", "fence_global.E", "fence_global.E", "fence_global.ER; sampler_cache_flush">>;
let Requires = [Gen11], Unless = [Gen12] in
  defm GEN11 : Orderings<Fences<"fence_local.E", "fence_global.E", "fence_global.EL1",
                                "fence_global.ERL1; sampler_cache_flush">>;
let Requires = [Gen12], Unless = [HasLsc] in
  defm HDC : Orderings<Fences<"fence_local.E", "fence_global.E", "fence_global.EL1",
                              "fence_global.EL1; sampler_cache_flush">>;
let Requires = [HasLsc], Unless = [HasTiles] in
  defm LSC : Orderings<Fences<"lsc_fence.slm.none.group", "lsc_fence.ugm.none.tile", "lsc_fence.ugm.invalidate.tile",
                              "lsc_fence.tgm.evict.tile; sampler_cache_flush">>;
let Requires = [HasTiles] in
  defm TILES : Orderings<Fences<"lsc_fence.slm.none.group", "lsc_fence.ugm.none.gpu", "lsc_fence.ugm.invalidate.gpu",
                                "lsc_fence.tgm.invalidate.gpu">>;

// A barrier that fences local memory if bit 0 of the operand is set, and global memory if bit 1 is.
def fenced_barrier : IntelOp<"fenced_barrier", [], [i32], [SDNPHasChain, SDNPPerLane]> {
  let Operands = (ops $spaces);
  let Semantics = (With<barrier, [FencedMemory<[]>]>);
}

def : Expand<(fenced_barrier 1), (With<barrier, [FencedMemory<["local"]>]>)>;
def : Expand<(fenced_barrier 2), (With<barrier, [FencedMemory<["global"]>]>)>;
def : Expand<(fenced_barrier 3), (With<barrier, [FencedMemory<["local", "global"]>]>)>;
