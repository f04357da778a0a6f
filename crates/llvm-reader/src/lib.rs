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

use bumpalo::Bump;
use dagsel_diagnostics::{Diagnostic, FileId, Sources};
use dagsel_runtime::description::{Description, ProcessorId};
use dagsel_runtime::ir::Module;

pub(crate) use error::{Error, Result, error};
use reading::Target;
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
    read_as(sources, file, Target::any(options))
}

/// Like [`read_each`], for a file that will be selected for `processor`. An intrinsic of NVIDIA's
/// stays a call if the target declares an operation for it.
pub fn read_for(
    sources: &Sources,
    file: FileId,
    description: &Description,
    processor: ProcessorId,
) -> Result<Reading, Vec<Diagnostic>> {
    read_as(sources, file, Target::of(description, processor))
}

fn read_as(sources: &Sources, file: FileId, target: Target) -> Result<Reading, Vec<Diagnostic>> {
    let text = sources.text(file);
    // The syntax tree of a usual file takes about three times the bytes of its text.
    let arena = Bump::with_capacity(4 * text.len().min(1 << 20));
    parse::parse(text, file, &arena)
        .and_then(|unit| lower::lower(&unit, sources, target))
        .map_err(|error| vec![*error])
}
