//! The error type of the parser and the lowering.

use dagsel_diagnostics::{Diagnostic, Span};

pub(crate) type Error = Box<Diagnostic>;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

#[cold]
pub(crate) fn error(message: impl Into<String>, span: Span) -> Error {
    Box::new(Diagnostic::error(message).label(span, ""))
}
