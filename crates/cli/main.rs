//! The `dagsel` command.

mod commands;
mod cover;
mod filter;
mod functions;
mod input;
mod job;
mod misses;
mod output;
mod patterns;
mod processor;
mod progress;
mod recipe;
mod rulebook;
mod simd;

use std::process::ExitCode;

use clap::Parser;
use dagsel_diagnostics::{Diagnostic, Sources};

/// Why a command exits with 1: bad input, or a failed check.
#[derive(Clone, Debug)]
struct Failure(Vec<Diagnostic>);

type Result<T, E = Failure> = std::result::Result<T, E>;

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

fn main() -> ExitCode {
    let mut sources = Sources::default();
    match commands::Command::parse().run(&mut sources) {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure(diagnostics)) => {
            output::report(&diagnostics, &sources);
            ExitCode::FAILURE
        }
    }
}
