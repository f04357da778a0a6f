//! The errors of elaborating one record.

use dagsel_diagnostics::{Diagnostic, Span};

pub(super) type Fallible<T> = Result<T, Failure>;

#[derive(Debug)]
pub(super) enum Failure {
    Error(Box<Diagnostic>),
    /// The record uses another one, whose error is already reported.
    Inherited,
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Failure {
        Failure::Error(Box::new(error))
    }
}

pub(super) fn error(span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(message).label(span, "")
}

pub(super) fn fail<T>(span: Span, message: impl Into<String>) -> Fallible<T> {
    Err(error(span, message).into())
}

pub(super) fn fail_with_help<T>(
    span: Span,
    message: impl Into<String>,
    help: impl Into<String>,
) -> Fallible<T> {
    Err(error(span, message).help(help).into())
}

/// `1 operand`, `2 operands`.
pub(super) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
