//! The whole compiler for a table: the passes, selection, the verifier and the printers. It also
//! has the tables of the shipped targets.
//!
//! All that it knows of a target comes from the table.
//!
//! ```
//! use dagsel_runtime::{select::Scratch, text};
//! use dagsel_targets::{Compiler, Format};
//!
//! let source = "function @f(%x: f32, %y: f32) -> f32 {
//!   %product = fmul f32 %x, %y
//!   %sum = fadd f32 %product, 1.0
//!   ret %sum
//! }";
//! let module = text::parse(source, &[])?;
//!
//! let compiler = Compiler::shipped("cypress")?;
//! let compiled = compiler.compile(&module, &module.functions[0], &mut Scratch::default())?;
//! let listing = compiler.emit(Format::Listing, &module, &[compiled])?;
//! assert!(listing.contains("MULADD_IEEE_eg"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod compiler;
mod emit;
mod migrate;
mod print;
mod printer;
mod verify;
mod visa;

use dagsel_runtime::machine::Selected;

pub use compiler::{Compiled, Compiler, shipped_table, shipped_tables};
pub use dagsel_passes::Error;
pub use emit::Format;
pub use printer::Printer;
#[doc(hidden)]
pub use verify::verify;
