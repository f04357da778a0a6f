//! The subcommands, one to a module.

mod check;
mod completions;
mod coverage;
mod cpus;
mod derive;
mod explain;
mod generate;
mod lsp;
mod prelude;
mod prove;
mod records;
mod run;
mod select;
mod table;

use clap::CommandFactory;
use dagsel_diagnostics::Sources;

use crate::Result;
use crate::patterns::{PatternFile, Search};

const AFTER_HELP: &str = "\
Examples:
  dagsel select kernel.ll --cpu cypress
  dagsel run kernel.ll --cpu tgllp --kernel scale --global 3 --arg 'f32[]:1,2,3' --arg f32:0.5
  dagsel check rules.td && dagsel prove rules.td && dagsel gen rules.td -o rules.rs

The exit code is 0 on success, 1 on bad input or a failed check, and 2 on bad usage.";

#[derive(clap::Parser)]
#[command(version, about, after_help = AFTER_HELP, defer = true)]
pub enum Command {
    /// Select the instructions of each function in a file
    Select(select::Options),
    /// Select a function, then simulate it
    Run(run::Options),
    /// Say which rules select a value, and why others do not
    Explain(explain::Options),
    /// Count the rules that some inputs fire, or test each rule on an input of its own
    Coverage(coverage::Options),
    /// Compile a pattern file into a table
    Gen(generate::Options),
    /// Disassemble a table
    Table(table::Options),
    /// Check a pattern file
    Check(check::Options),
    /// Prove that each rule of a pattern file keeps the meaning of what it matches
    Prove(prove::Options),
    /// Print the rules that follow from the semantics of a pattern file's instructions
    Derive(derive::Options),
    /// Make small mistakes in each rule, and show those that the prover does not refute
    Mutate(prove::mutate::Options),
    /// Print the records of a TableGen file, as `llvm-tblgen --dump-json` does
    Records(PatternFile),
    /// List the processors
    Cpus(cpus::Options),
    /// Write out the built-in pattern files
    Prelude(prelude::Options),
    /// Serve an editor, by the Language Server Protocol on standard input and output
    Lsp(Search),
    /// Print a script that completes these commands in a shell
    Completions(completions::Options),
}

impl Command {
    /// `sources` gathers the files that a failure may point into.
    pub fn run(self, sources: &mut Sources) -> Result<()> {
        match self {
            Command::Select(options) => select::run(options, sources),
            Command::Explain(options) => explain::run(options, sources),
            Command::Coverage(options) => coverage::run(options, sources),
            Command::Gen(options) => generate::run(options, sources),
            Command::Table(options) => table::run(options, sources),
            Command::Cpus(options) => cpus::run(options, sources),
            Command::Run(options) => run::run(options, sources),
            Command::Check(options) => check::run(options, sources),
            Command::Prove(options) => prove::run(options, sources),
            Command::Derive(options) => derive::run(options, sources),
            Command::Mutate(options) => prove::mutate::run(options, sources),
            Command::Records(file) => records::run(file, sources),
            Command::Prelude(options) => prelude::run(options),
            Command::Lsp(search) => lsp::run(search),
            Command::Completions(options) => completions::run(options, Command::command()),
        }
    }
}
