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
mod flavour;
mod layout;
mod lexer;
mod lower;
mod parse;
mod types;

use dagsel_diagnostics::{Diagnostic, FileId, Sources, Span};
use dagsel_runtime::ir::Module;

/// How deep types and constants may nest. It bounds every recursion in the reader.
const MAX_DEPTH: u32 = 32;
/// How many scalars and vectors an aggregate value may be flattened to.
const MAX_PARTS: u64 = 1024;
/// The bytes that a type or a stack slot may take.
const MAX_SIZE: u64 = 1 << 31;

/// What a file leaves open.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// 32 or 64: the bits in a pointer, if nothing in the file tells which target it is for.
    pub pointer_width: u32,
}

impl Default for Options {
    fn default() -> Options {
        Options { pointer_width: 64 }
    }
}

/// The functions of a file that could be read, and those that could not.
#[derive(Debug)]
pub struct Reading {
    /// It passes the verifier, and none of its functions calls a refused one.
    pub module: Module,
    /// In the file's order.
    pub refused: Vec<Refusal>,
}

/// A function that was left out.
#[derive(Debug)]
pub struct Refusal {
    /// The function's name, without the `@`.
    pub name: String,
    /// Its first error, which is that of a function it calls if it has none of its own.
    pub diagnostic: Diagnostic,
    /// The name that was called, if the error is that it names no function.
    pub unknown_callee: Option<String>,
}

impl Reading {
    /// The module if no function was refused, and else each distinct error.
    pub fn complete(self) -> Result<Module, Vec<Diagnostic>> {
        if self.refused.is_empty() {
            return Ok(self.module);
        }
        Err(distinct_errors(self.refused))
    }
}

/// The errors of some refused functions: one for each place, and one for each unknown callee.
pub fn distinct_errors(refused: impl IntoIterator<Item = Refusal>) -> Vec<Diagnostic> {
    let mut seen = rustc_hash::FxHashSet::default();
    let is_new = |it: &Refusal| seen.insert(it.unknown_callee.clone().ok_or(it.diagnostic.span()));
    let distinct = refused.into_iter().filter(is_new);
    distinct.map(|refusal| refusal.diagnostic).collect()
}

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

type Error = Box<Diagnostic>;
type Result<T, E = Error> = std::result::Result<T, E>;

#[cold]
fn error(message: impl Into<String>, span: Span) -> Error {
    Box::new(Diagnostic::error(message).label(span, ""))
}
