//! Bounds on the input, which keep the time and the stack of the reader bounded.

/// How deep types and constants may nest. It bounds every recursion in the reader.
pub(crate) const MAX_DEPTH: u32 = 32;

/// How many scalars and vectors an aggregate value may be flattened to.
pub(crate) const MAX_PARTS: u64 = 1024;

/// The bits of an integer. The nodes of one product grow with its square.
pub(crate) const MAX_INTEGER_BITS: u32 = 1024;

/// The bytes that a type or a stack slot may take.
pub(crate) const MAX_SIZE: u64 = 1 << 31;
