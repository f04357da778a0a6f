//! `dagsel table`.

use dagsel_diagnostics::Sources;
use dagsel_matcher_gen::table::disassemble;
use dagsel_runtime::table::{Phase, Table};
use serde_json::json;

use crate::patterns::PatternFile;
use crate::{Result, output};

#[derive(clap::Args)]
#[command(mut_arg("file", |file| file.help("A pattern file or a binary table; `-` is standard input")))]
pub struct Options {
    #[command(flatten)]
    patterns: PatternFile,
    /// Print only the number of rules and the sizes, as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(options: Options, sources: &mut Sources) -> Result<()> {
    let bytes = options.patterns.table(sources)?;
    let table = Table::new(&bytes)?;
    let description = table.description()?;
    if !options.json {
        return output::print(disassemble(&table, &description));
    }
    let [select, combine, expand] = Phase::ALL.map(|phase| table.size(phase));
    let summary = json!({
        "target": description.target,
        "rules": description.rules.len(),
        "bytes": { "select": select, "combine": combine, "expand": expand, "total": select + combine + expand },
    });
    output::print(format!("{summary}\n"))
}
