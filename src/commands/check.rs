//! `dagsel check`.

use dagsel_diagnostics::Sources;
use dagsel_matcher_gen::rules::RuleSet;

use crate::patterns::PatternFile;
use crate::{Result, output};

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    patterns: PatternFile,
    /// List each rule at each of its types, with its rank
    #[arg(long)]
    list: bool,
}

pub fn run(options: Options, sources: &mut Sources) -> Result<()> {
    let set = options.patterns.rules(sources)?;
    if options.list {
        output::print(list(&set))?;
    }
    output::print(format!(
        "{}: {} instructions, {} rules, {} once typed\n",
        set.description.target.escape_debug(),
        set.description.instructions.len(),
        set.description.rules.len(),
        set.rules.len(),
    ))
}

fn list(set: &RuleSet) -> String {
    let lines = set.rules.iter().map(|rule| {
        let (source, text) = (
            &set.description[rule.source],
            rule.display(&set.description),
        );
        let (kind, rank) = (rule.kind.name(), rule.rank.complexity);
        format!(
            "{}:{}: {kind}, rank {rank}: {text}\n",
            source.file, source.line
        )
    });
    lines.collect()
}
