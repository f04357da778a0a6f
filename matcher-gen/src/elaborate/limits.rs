//! The bounds that turn a runaway rule into an error at its place.

/// How deep a term may nest as it is written, counting the fragments that it uses.
pub const TERM_DEPTH: usize = 1_000;
/// How many terms a left side may have.
pub const LEFT_TERMS: usize = 1_000;
/// How many terms a rule or a semantics may have, once its fragments are inlined.
pub const TERMS: usize = 200_000;
/// How many rules one written rule may stand for.
pub const INSTANCES: usize = 4_096;
/// How many terms may be made for one written rule, over all of its instances.
pub const TERMS_OF_INSTANCES: usize = 4_000_000;
/// How many value types there may be, the prelude's included.
pub const TYPES: usize = 255;
/// How many results an operation or an instruction may have.
pub const RESULTS: usize = 255;
/// How many pieces the `Listing` of a form may have.
pub const LISTING_PIECES: usize = 255;
/// How many bytes a Rust block may have.
pub const RUST_BYTES: usize = 4_096;
/// How deep rewrites may nest before the check of a promise gives up.
pub const EXPANSION_DEPTH: usize = 256;
/// How many rewrites one node may lead to before a check calls them endless.
pub const REWRITES: usize = 10_000;
/// How many rules the check of one promise follows on a guess about the shapes of operands.
pub const GUESSES: usize = 1_000;
/// How many steps the search for loops takes from one rule, at least and at most, and from all.
pub const LOOP_STEPS: [usize; 3] = [30, 300, 10_000];

/// Address space for the deepest term or Rust block in a debug build.
pub(crate) const STACK_BYTES: usize = 256 << 20;
