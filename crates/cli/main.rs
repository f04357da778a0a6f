//! The `dagsel` command.

mod commands;
mod cover;
mod failure;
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
mod solver;

use std::process::ExitCode;

use clap::Parser;
use dagsel_diagnostics::Sources;

pub(crate) use failure::{Failure, Result};

// It takes fewer instructions than glibc's allocator, except on the smallest inputs.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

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
