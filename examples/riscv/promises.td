// The operations that each processor must be able to select. `dagsel check` verifies these promises.

def : Covers<ValueOperations, Integers # [f32, f64]>;
def : Covers<IntegerOperations, Integers>;
def : Covers<[bswap], [i16, i32, i64]>;
def : Covers<FloatOperations # FloatConversions # Transcendentals, Integers # [f32, f64]>;
def : Covers<[fence, unreachable], [i32]>;
