//! The subcommands, one to a module.

mod check;
mod cpus;
mod generate;
mod prelude;
mod prove;
mod records;
mod run;
mod select;
mod table;

use dagsel_diagnostics::Sources;

use crate::Result;
use crate::patterns::PatternFile;

#[derive(clap::Parser)]
#[command(version, about)]
pub enum Command {
    /// Select the instructions of each function in a file
    Select(select::Options),
    /// Select a function, then simulate it
    Run(run::Options),
    /// Compile a pattern file into a table
    Gen(generate::Options),
    /// Disassemble a table
    Table(table::Options),
    /// Check a pattern file
    Check(check::Options),
    /// Prove that each rule of a pattern file keeps the meaning of what it matches
    Prove(prove::Options),
    /// Make small mistakes in each rule, and show those that the prover does not refute
    Mutate(prove::mutate::Options),
    /// Print the records of a TableGen file, as `llvm-tblgen --dump-json` does
    Records(PatternFile),
    /// List the processors
    Cpus(cpus::Options),
    /// Write out the built-in pattern files
    Prelude(prelude::Options),
}

impl Command {
    /// `sources` gathers the files that a failure may point into.
    pub fn run(self, sources: &mut Sources) -> Result<()> {
        match self {
            Command::Select(options) => select::run(options, sources),
            Command::Gen(options) => generate::run(options, sources),
            Command::Table(options) => table::run(options, sources),
            Command::Cpus(options) => cpus::run(options, sources),
            Command::Run(options) => run::run(options, sources),
            Command::Check(options) => check::run(options, sources),
            Command::Prove(options) => prove::run(options, sources),
            Command::Mutate(options) => prove::mutate::run(options, sources),
            Command::Records(file) => records::run(file, sources),
            Command::Prelude(options) => prelude::run(options),
        }
    }
}
