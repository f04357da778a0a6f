//! The subcommands, one to a module.

mod check;
mod prelude;
mod records;
mod run;

use dagsel_diagnostics::Sources;

use crate::Result;
use crate::patterns::PatternFile;

#[derive(clap::Parser)]
#[command(version, about)]
pub enum Command {
    /// Select a function, then simulate it
    Run(run::Options),
    /// Check a pattern file
    Check(check::Options),
    /// Print the records of a TableGen file, as `llvm-tblgen --dump-json` does
    Records(PatternFile),
    /// Write out the built-in pattern files
    Prelude(prelude::Options),
}

impl Command {
    /// `sources` gathers the files that a failure may point into.
    pub fn run(self, sources: &mut Sources) -> Result<()> {
        match self {
            Command::Run(options) => run::run(options, sources),
            Command::Check(options) => check::run(options, sources),
            Command::Records(file) => records::run(file, sources),
            Command::Prelude(options) => prelude::run(options),
        }
    }
}
