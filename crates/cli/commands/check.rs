//! `dagsel check`.

use dagsel_diagnostics::{Diagnostic, Sources, Span};
use dagsel_matcher_gen::rules::RuleSet;
use dagsel_matcher_gen::{Analysis, Fault};

use crate::output::{self, to_json};
use crate::patterns::PatternFile;
use crate::{Failure, Result};

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    patterns: PatternFile,
    /// List each rule at each of its types, with its rank
    #[arg(long, conflicts_with = "message_format")]
    list: bool,
    /// How to write errors and warnings
    #[arg(long, value_enum, value_name = "FORMAT", default_value_t)]
    message_format: Format,
}

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
enum Format {
    /// With source lines, on standard error
    #[default]
    Human,
    /// One object a line, on standard output
    Json,
}

pub fn run(options: Options, sources: &mut Sources) -> Result<()> {
    let (left_out, set, diagnostics) = match options.patterns.check(sources) {
        Ok(mut it) => {
            point_to_derive(&mut it, &options.patterns);
            (it.accesses_left_out(), it.rules, it.diagnostics)
        }
        Err(Failure(errors)) => (Vec::new(), RuleSet::default(), errors),
    };
    if options.message_format == Format::Json {
        let lines = diagnostics
            .iter()
            .map(|it| format!("{}\n", to_json(it, sources)));
        output::print(lines.collect::<String>())?;
    } else {
        output::report(&diagnostics, sources);
    }
    if options.list {
        output::print(list(&set))?;
    }
    match options.message_format {
        _ if diagnostics.iter().any(Diagnostic::is_error) => Err(Failure(Vec::new())),
        Format::Json => Ok(()),
        Format::Human => output::print(format!(
            "{}: {} instructions, {} rules, {} once typed, {} promises kept\n{}",
            set.description.target.escape_debug(),
            set.description.instructions.len(),
            set.description.rules.len(),
            set.rules.len() + set.copies.len(),
            set.promises.len(),
            exclusions(&left_out, sources),
        )),
    }
}

/// The last broken promise gets the help, so that it is said once and near the end.
fn point_to_derive(analysis: &mut Analysis, patterns: &PatternFile) {
    let is_promise = |error: &&mut Diagnostic| {
        let is_here = |it: &Fault| matches!(it, Fault::Gap(gap) if error.span() == Some(gap.span));
        error.is_error() && analysis.faults.iter().any(is_here)
    };
    if let Some(last) = analysis.diagnostics.iter_mut().rfind(is_promise) {
        let file = patterns.file.display();
        *last = (last.clone()).help(format!(
            "`dagsel derive {file}` looks for the missing rules"
        ));
    }
}

fn exclusions(left_out: &[(Span, &str)], sources: &Sources) -> String {
    let lines = left_out.iter().map(|&(span, accesses)| {
        let (file, line) = (sources.name(span.file), sources.line_column(span).0);
        let text = format!("{file}:{line}: this promise leaves out {accesses} accesses");
        text.replace(char::is_control, " ") + "\n"
    });
    lines.collect()
}

fn list(set: &RuleSet) -> String {
    let lines = set.rules.iter().map(|rule| {
        let (source, text) = (
            &set.description[rule.source],
            rule.display(&set.description),
        );
        let (kind, rank) = (rule.kind.name(), rule.rank.complexity);
        let line = format!(
            "{}:{}: {kind}, rank {rank}: {text}",
            source.file, source.line
        );
        line.replace(char::is_control, " ") + "\n"
    });
    lines.collect()
}
