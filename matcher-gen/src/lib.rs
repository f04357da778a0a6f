//! Compiles dagsel pattern files into byte-coded tables.

pub mod build;
mod check;
mod elaborate;
pub mod notation;
pub mod rules;
pub mod rust;
mod source;
pub mod table;

pub use check::{Analysis, Examples, check, check_with};
pub use dagsel_diagnostics as diagnostics;
pub use dagsel_tablegen::{Dag, DagArg, Loader, Name, NameKind, Record, RecordId, Records, Value};
pub use elaborate::{Annotations, Binding, WrittenRule, limits};
pub use source::{BUILT_IN, Options, files_on_disk, loader, read, records};
