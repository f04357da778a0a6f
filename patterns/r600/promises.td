// What `dagsel check` holds each processor to. No processor has `f64` rules.
include "generic/promises.td"

defvar Floats = [f16, f32];

def : Covers<ValueOperations # FloatConversions, Integers # Floats>;
def : Covers<IntegerOperations, Integers>;
def : Covers<[bswap], [i16, i32, i64]>;
def : Covers<FloatOperations # FloatResizes, Floats>;
def : Covers<[build_vector, extractelt, insertelt], [Pair, Quad]>;

def : Covers<Transcendentals # Each<Transcendentals, [relaxed]>.All, Floats>;

// The calling convention lowers frame addresses, and the queries that are not here. 
def : Covers<[br, brcond, unreachable, global_address], [i32]>;
foreach query = [local_id, group_id] in
  def : Covers<terms = InEachDimension<query, i32>.Terms>;

//===- Memory ---------------------------------------------------------------------------------===//

def : CoversAccesses<[load, store], [Private], [i8, i16, Word]>;
def : Covers<[With<load, ConstantBuffers>], [i8, i16, Word, Pair, Quad]>;

// Before Evergreen, there is no other memory to run kernels with.
let Requires = [FeatureEvergreen] in {
  def : Covers<[barrier] # Each<[fence], [MemoryScope<"work_group">]>.All, [i32]>;
  def : CoversAccesses<[load], [Global, Constant, Param, not_atomic], [i8, i16, Word, Pair, Quad]>;
  def : CoversAccesses<[store], [Global], [i8, i16, Word, Pair, Quad]>;
  def : CoversAccesses<[load, store], [Local], [i8, i16, Word]>;

  // Atomics are on words, and none does float arithmetic. A global one cannot give the old value.
  defvar atomics = !listremove(IntegerAtomics, [atomic_load_nand, atomic_load_uinc_wrap, atomic_load_udec_wrap]);
  def : Covers<Each<atomics, [Local]>.All # Each<atomics, [Global, no_use]>.All, [i32]>;
  def : Covers<[With<atomic_swap, [Local]>], [f32]>;
}
