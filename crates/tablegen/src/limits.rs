//! The bounds that turn a runaway program into an error at its place.

/// How deep includes may nest.
pub const INCLUDE_DEPTH: usize = 100;
/// How many bytes of text may be read, counting a file each time it is included.
pub const TEXT_BYTES: usize = 128 << 20;
/// How many `include` directives may be followed.
pub const INCLUDES: usize = 100_000;
/// How deep brackets may nest in the text, and dags, lists and list types in a value.
pub const NESTING: usize = 256;
/// How deep class instances such as `C<n>` may nest while they are evaluated.
pub const CLASS_RECURSION: usize = 1_000;
/// How deep evaluation may nest, counting every operator, statement and class instance.
pub const EVALUATION_DEPTH: usize = 10_000;
/// How many superclasses a record may have, counting one for each path that reaches it.
pub const SUPERCLASSES: usize = 2_000;
/// How wide a `bits` type may be.
pub const BITS: usize = 1 << 16;
/// How many elements a list or a range may have.
pub const LIST_LENGTH: usize = 1 << 20;
/// How many parts a value may have, written out in full. A byte of a string is one part.
pub const VALUE_SIZE: usize = 1 << 24;
/// How large the product of the lengths of nested `foreach` loops may be.
pub const ITERATIONS: usize = 1 << 24;
/// How many steps evaluation may take.
pub const STEPS: usize = 200_000_000;
/// How many bytes of records and values may be created.
pub const MEMORY_BYTES: usize = 400 << 20;
/// [`analyze`](crate::analyze) stops after this many errors.
pub const ERRORS: usize = 20;

/// It also stops after this many failed statements, including those whose follow-on errors are
/// suppressed.
pub(crate) const FAILURES: usize = 500;
/// Address space for the deepest evaluation in a debug build. Only the part in use takes memory.
pub(crate) const STACK_BYTES: usize = 192 << 20;
