//! The subcommands, one to a module.

mod run;

use dagsel_diagnostics::Sources;

use crate::Result;

#[derive(clap::Parser)]
#[command(version, about)]
pub enum Command {
    /// Select a function, then simulate it
    Run(run::Options),
}

impl Command {
    /// `sources` gathers the files that a failure may point into.
    pub fn run(self, sources: &mut Sources) -> Result<()> {
        match self {
            Command::Run(options) => run::run(options, sources),
        }
    }
}
