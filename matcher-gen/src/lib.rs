//! Compiles dagsel pattern files into byte-coded tables.

mod elaborate;
pub mod notation;
pub mod rules;
mod source;

pub use dagsel_tablegen::Records;
pub use elaborate::limits;
pub use source::{BUILT_IN, Options, read, records};
