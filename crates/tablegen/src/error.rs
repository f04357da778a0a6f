//! The error type of all phases.

use dagsel_diagnostics::{Diagnostic, Span};

/// Boxed so that the result of every evaluation step fits in registers.
pub(crate) type Fallible<T> = Result<T, Box<Diagnostic>>;

pub(crate) fn error(span: Span, message: impl Into<String>) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(message).label(span, ""))
}

pub(crate) fn unknown<'a>(
    what: &str,
    name: &str,
    span: Span,
    known: impl IntoIterator<Item = &'a str>,
) -> Box<Diagnostic> {
    let error = error(span, format!("unknown {what} `{name}`"));
    match dagsel_diagnostics::nearest(name, known) {
        Some(meant) => Box::new(error.help(format!("did you mean `{meant}`?"))),
        None => error,
    }
}
