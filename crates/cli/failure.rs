//! The error type of the commands.

use dagsel_diagnostics::Diagnostic;

/// Why a command exits with 1: bad input, or a failed check.
#[derive(Clone, Debug)]
pub(crate) struct Failure(pub Vec<Diagnostic>);

impl From<Vec<Diagnostic>> for Failure {
    fn from(diagnostics: Vec<Diagnostic>) -> Failure {
        Failure(diagnostics)
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Failure {
        Failure(vec![diagnostic])
    }
}

impl From<String> for Failure {
    fn from(message: String) -> Failure {
        Diagnostic::error(message).into()
    }
}

impl From<&str> for Failure {
    fn from(message: &str) -> Failure {
        Diagnostic::error(message).into()
    }
}

pub(crate) type Result<T, E = Failure> = std::result::Result<T, E>;
