//! Reads LLVM IR text into dagsel's selection DAGs. `docs/llvm-ir.md` says what it takes.
//!
//! ```
//! use dagsel_diagnostics::Sources;
//!
//! let mut sources = Sources::default();
//! let file = sources.add("twice.ll", "define i32 @twice(i32 %x) {
//!   %sum = add i32 %x, %x
//!   ret i32 %sum
//! }");
//! let module = dagsel_llvm_reader::read(&sources, file).unwrap();
//! assert_eq!(module.functions[0].signature.name, "twice");
//! ```
#![warn(missing_docs)]

mod ast;
mod data_layout;
mod error;
mod flavour;
mod layout;
mod lexer;
mod limits;
mod lower;
mod parse;
mod reading;
mod types;

use dagsel_diagnostics::{Diagnostic, FileId, Sources};
use dagsel_runtime::ir::Module;

pub(crate) use error::{Error, Result, error};
pub use reading::{Options, Reading, Refusal, distinct_errors};

/// Reads a whole file, or gives the first error of each function that cannot be read.
pub fn read(sources: &Sources, file: FileId) -> Result<Module, Vec<Diagnostic>> {
    read_each(sources, file, Options::default())?.complete()
}

/// Reads as many functions as it can. Only an error outside every function fails the file.
pub fn read_each(
    sources: &Sources,
    file: FileId,
    options: Options,
) -> Result<Reading, Vec<Diagnostic>> {
    parse::parse(sources.text(file), file)
        .and_then(|unit| lower::lower(&unit, sources, options))
        .map_err(|error| vec![*error])
}
