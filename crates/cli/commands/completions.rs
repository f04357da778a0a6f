//! `dagsel completions`.

use clap::builder::PossibleValuesParser;
use clap_complete::Shell;
use dagsel_targets::shipped_tables;

use crate::{Result, output};

#[derive(clap::Args)]
pub struct Options {
    /// The shell that will read the script
    shell: Shell,
}

pub fn run(options: Options, mut command: clap::Command) -> Result<()> {
    // Only here are the processors a closed list: `--patterns` brings others.
    let processors: Vec<_> = shipped_tables().flat_map(|it| it.processors()).collect();
    // A subcommand has no arguments until it is built.
    command.build();
    let mut command = command.mut_subcommands(|command| {
        command.mut_args(|argument| match argument.get_id().as_str() {
            "cpu" => argument.value_parser(PossibleValuesParser::new(&processors)),
            _ => argument,
        })
    });
    let mut script = Vec::new();
    clap_complete::generate(options.shell, &mut command, "dagsel", &mut script);
    output::print(script)
}
