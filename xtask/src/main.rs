//! The workspace's automation. `docs/testing.md` describes each command.

mod corpus;
mod failure;
mod launch;
mod llc;
mod piglit;
mod setup;
mod tool;
mod workspace;

use std::process::ExitCode;

use clap::Parser;

/// Automation for the dagsel workspace.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Command {
    /// Install the outside tools that conformance and bench need.
    Setup,
    /// Compile piglit's programs ahead of need, and count them.
    Corpus {
        /// Also put each program through llc.
        #[arg(long)]
        llc: bool,
    },
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Setup => setup::run(),
        Command::Corpus { llc } => corpus::fill(llc),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
