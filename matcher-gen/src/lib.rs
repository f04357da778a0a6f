//! Compiles dagsel pattern files into byte-coded tables.

pub mod build;
mod elaborate;
pub mod notation;
pub mod rules;
pub mod rust;
mod source;
pub mod table;

pub use dagsel_diagnostics as diagnostics;
pub use dagsel_tablegen::{Dag, DagArg, Record, RecordId, Records, Value};
pub use elaborate::limits;
pub use source::{BUILT_IN, Options, files_on_disk, read, records};
