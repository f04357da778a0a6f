// The operations that each processor must be able to select: all that the passes leave to rules.
include "generic/promises.td"

defvar Floats = [f16, bf16, f32, f64];

def : Covers<ValueOperations # FloatConversions, Integers # Floats>;
def : Covers<IntegerOperations, Integers>;
def : Covers<[bswap], [i16, i32, i64]>;
def : Covers<FloatOperations # FloatResizes, Floats>;
def : Covers<Transcendentals # Each<Transcendentals, [relaxed]>.All # Each<Transcendentals, [afn]>.All, Floats>;

def : Covers<[build_vector], [Pair, v2i32, v3i32, Quad, v8i32, v8f32]>;
def : Covers<terms = LaneAccess<TypeSet<[v2i16, v2f16, v2bf16, v2i32]>, 2>.Terms # LaneAccess<v3i32, 3>.Terms #
                     LaneAccess<Quad, 4>.Terms # LaneAccess<TypeSet<[v8i32, v8f32]>, 8>.Terms>;

def : Covers<[barrier, fence, work_dim, lane_id, lane_barrier, shuffle, any_lane, reduce_add, reduce_smin, reduce_smax,
              reduce_umin, reduce_umax, reduce_fadd, reduce_fmin, reduce_fmax], [i1, i32, f32]>;
foreach query = WorkItemQueries in
  def : Covers<terms = InEachDimension<query, i32>.Terms>;
def : Covers<terms = [(is_local_address i64:$p), (is_private_address i64:$p), (i64 global_address:$g), (i32 frame_address:$s)]>;

def : Covers<[enter_if, enter_else, enter_loop, reconverge, keep_mask, keep_word, keep_long, keep_quad], [i1, i32, i64, v4i32]>;
def : Covers<[any_value], [Held]>;

//===- Memory ----------------------------------------------------------------------------------===//

// `split-accesses` leaves nothing less aligned, and `expand-atomics` lowers all other atomics to these.
multiclass CoversSpaces<list<Qualifier> spaces, ValueType address, list<SDPatternOperator> accesses, bit aligns_vectors = false> {
  foreach entry = [(ops 1, [i8]), (ops 2, [i16, f16, bf16]), (ops 4, [i32, f32, v2i16, v2f16, v2bf16]), (ops 8, LongTypes),
                   (ops 16, QuadTypes # !if(aligns_vectors, []<ValueType>, [v3i32]))] in {
    defvar size = !getdagarg<int>(entry, 0);
    def : CoversAccesses<accesses, spaces # [Aligned<!if(!or(aligns_vectors, !lt(size, 4)), size, 4)>],
                         !getdagarg<list<ValueType>>(entry, 1)> { let AddressTypes = [address]; }
  }
}

defm : CoversSpaces<[Global, Generic], i64, [load, store]>, CoversSpaces<[Constant], i64, [load]>,
       CoversSpaces<[Private], i32, [load, store]>, CoversSpaces<[Local], i32, [load, store], true>;

multiclass CoversAtomics<list<Qualifier> spaces, ValueType address> {
  defvar counters = [atomic_load_uinc_wrap, atomic_load_udec_wrap];
  let AddressTypes = [address] in {
    def : CoversAccesses<!listremove(IntegerAtomics, [atomic_load_nand] # counters), spaces, [i32, i64]>;
    def : CoversAccesses<counters, spaces, [i32]>;
  }
}

defm : CoversAtomics<[Global, Generic], i64>, CoversAtomics<[Local], i32>;
def : CoversAccesses<[atomic_load_fadd], [Local], [f32]> { let AddressTypes = [i32]; }
