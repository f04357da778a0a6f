//! `dagsel coverage`.

mod column;
mod examples;
mod report;

use std::path::{Path, PathBuf};

use clap::error::ErrorKind;
use dagsel_diagnostics::Sources;
use dagsel_targets::Compiler;
use dagsel_verify::explain::Explainer;

use crate::filter::Filter;
use crate::functions::Functions;
use crate::processor::TableOptions;
use crate::rulebook::Rulebook;
use crate::{Result, input, misses, output};
use column::Column;
use report::Report;

#[derive(clap::Args)]
pub struct Options {
    /// `.ll` or `.dag` files; `-` is standard input
    #[arg(required_unless_present = "examples")]
    files: Vec<PathBuf>,
    /// In place of files, make a smallest input for each rule, and simulate what the table makes of it
    #[arg(long, conflicts_with = "files")]
    examples: bool,
    /// The processors to select for, all of one target [default: all that `--patterns` has]
    #[arg(long, value_delimiter = ',', required_unless_present = "patterns")]
    cpu: Vec<String>,
    #[command(flatten)]
    table: TableOptions,
    #[command(flatten)]
    filter: Filter,
    /// What to write
    #[arg(long, value_enum, default_value_t)]
    emit: Emit,
    /// Write to this file instead of standard output
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Emit {
    /// For each pattern file, how many of its rules fire
    #[default]
    Table,
    /// For each rule, how often it fires
    Rules,
    /// The same as JSON, with the outcome of each example
    Json,
    /// A tracefile for `genhtml` and for editors
    Lcov,
    /// The examples
    Dag,
}

pub fn run(options: Options, sources: &mut Sources) -> Result<()> {
    if matches!(options.emit, Emit::Dag) && !options.examples {
        let message = "`--emit dag` writes the inputs that `--examples` makes, so it needs that\n";
        clap::Error::raw(ErrorKind::MissingRequiredArgument, message).exit();
    }
    let tables = options.table.load(sources)?;
    let compilers = tables.compilers(&options.cpu)?;
    let book = tables.rulebook(&compilers[0])?;
    // A `Copy` has no left side to make an example from.
    let rules = (book.ids()).filter(|it| !options.examples || book.entry(*it).kind.is_some());
    let rules = (options.filter).pick(rules.collect(), |rule| book.identity(*rule))?;
    if rules.is_empty() {
        return Err("there is no rule to report".into());
    }
    let mut columns: Vec<_> = compilers.iter().map(|it| Column::new(it, book)).collect();
    let mut witnesses = Vec::new();
    if options.examples {
        witnesses = examples::run(book, &rules, &compilers, &mut columns);
    }
    for path in &options.files {
        count(path, sources, book, &compilers, &mut columns)?;
    }
    let report = Report {
        book,
        rules: &rules,
        columns: &columns,
        witnesses: &witnesses,
    };
    let text = match options.emit {
        Emit::Table => report.by_file(),
        Emit::Rules => report.by_rule(),
        Emit::Json => report.json(),
        Emit::Lcov => report.lcov(),
        Emit::Dag => examples::print(book, &witnesses),
    };
    output::write(options.output.as_deref(), text)?;
    examples::check(book, &witnesses)
}

/// Counts the rules that fire. A function that fails to compile for a processor gives a warning,
/// and adds nothing to its counts.
fn count(
    path: &Path,
    sources: &mut Sources,
    book: &Rulebook,
    compilers: &[Compiler],
    columns: &mut [Column],
) -> Result<()> {
    let (file, explainer) = (input::read_text(path, sources)?, Explainer::new(&book.set));
    for (compiler, column) in compilers.iter().zip(columns) {
        let input = Functions::read(file, sources, compiler, &[])?;
        let outcomes = input.each(|function, scratch| {
            let trace = misses::trace(compiler, &input.module, function, scratch);
            Ok(match trace {
                Ok(trace) if trace.code.is_ok() && trace.violation.is_none() => {
                    Some(trace.fired(&explainer))
                }
                _ => None,
            })
        })?;
        let refused = outcomes.iter().filter(|it| it.is_none()).count();
        if refused > 0 {
            let (name, file, all) = (&column.name, sources.name(file), outcomes.len());
            let message = format!("{name} refuses {refused} of the {all} functions of {file}");
            let warning = dagsel_diagnostics::Diagnostic::warning(message);
            output::report(&[warning.help("`dagsel select` says why")], sources);
        }
        outcomes
            .iter()
            .flatten()
            .flatten()
            .for_each(|rule| column.count(*rule));
    }
    Ok(())
}
