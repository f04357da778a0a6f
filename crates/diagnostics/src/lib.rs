//! Source files, spans and rendered errors for dagsel.
//!
//! ```
//! use dagsel_diagnostics::{Diagnostic, Sources};
//!
//! let mut sources = Sources::default();
//! let file = sources.add("toy.td", "def A : Clas;\n");
//! let error = Diagnostic::error("unknown class `Clas`")
//!     .label(sources.span_at(file, 1, 9), "not declared");
//! assert!(error.render(&sources).contains("toy.td:1:9"));
//! ```
#![warn(missing_docs)]

mod diagnostic;
mod read;
mod sources;
mod text;

pub use diagnostic::Diagnostic;
#[doc(hidden)]
pub use read::{read_file, read_stream};
pub use sources::{FileId, Sources, Span};
#[doc(hidden)]
pub use text::{DecodeError, decode, nearest};
