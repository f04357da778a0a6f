// What `dagsel check` holds each processor to.
include "generic/promises.td"

multiclass Arithmetic<list<ValueType> floats> {
  def : Covers<ValueOperations # FloatConversions, Integers # floats>;
  def : Covers<FloatOperations # FloatResizes, floats>;
}

defm : Arithmetic<[f16, f32]>;
let Requires = [HasDouble] in
  defm : Arithmetic<[f16, f32, f64]>;

def : Covers<IntegerOperations, Integers>;
def : Covers<[bswap], [i16, i32, i64]>;
def : Covers<[build_vector], [Pair, Quad]>;
def : Covers<terms = LaneAccess<Pair, 2>.Terms # LaneAccess<Quad, 4>.Terms>;

// The hardware only approximates these, and not for `f64`.
def : Covers<Each<Transcendentals, [relaxed]>.All # Each<Transcendentals, [afn]>.All, [f16, f32]>;

def : Covers<[barrier, fence, unreachable, work_dim], [i32]>;
foreach query = WorkItemQueries in
  def : Covers<terms = InEachDimension<query, i32>.Terms # InEachDimension<query, i64>.Terms>;

def : CoversAccesses<[load, store], [Global, Local, Private], [i8, i16, Word32, Word64, Pair, Quad]>;
def : CoversAccesses<[load], [Constant], [i8, i16, Word32, Word64, Pair, Quad]>;
def : Covers<Each<IntegerAtomics, [Global, Local]>.All, [i32, i64]>;
def : Covers<Each<FloatAtomics, [Global, Local]>.All, [f32]>;
