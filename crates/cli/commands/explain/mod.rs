//! `dagsel explain`.

mod account;
mod lines;

use dagsel_diagnostics::Sources;
use dagsel_runtime::analysis::Analysis;
use dagsel_runtime::rewrite::Stages;
use dagsel_runtime::select::Scratch;
use dagsel_verify::explain::Explainer;
use dagsel_verify::trace::Trace;

use crate::job::Job;
use crate::{Result, misses, output};
use account::Account;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    job: Job,
    /// Explain only this function; may be repeated
    #[arg(long = "function", value_name = "NAME")]
    functions: Vec<String>,
    /// Explain only the value of this name, such as `%sum`; may be repeated
    #[arg(long = "value", value_name = "NAME")]
    values: Vec<String>,
    /// Explain only this line of the input; may be repeated
    #[arg(long = "line", value_name = "N")]
    lines: Vec<u32>,
    /// Show every rule for a node's operation, not only those that came close
    #[arg(long)]
    all: bool,
}

pub fn run(options: Options, sources: &mut Sources) -> Result<()> {
    let job = &options.job;
    let tables = job.table.load(sources)?;
    let compiler = tables.compiler(&job.cpu)?;
    let book = tables.rulebook(&compiler)?;
    let input = job.functions(&compiler, &options.functions, sources)?;
    let text: Vec<_> = input.text().lines().collect();
    let wanted = lines::wanted(&text, &options.values, &options.lines)?;

    let (module, selector) = (&input.module, &compiler.selector);
    let explainer = Explainer::new(&book.set);
    let accounts = input.each(|function, scratch| {
        let trace = misses::trace(&compiler, module, function, scratch)?;
        let (prepared, facts) = (compiler.prepare(module, function)?, Analysis::default());
        let combined = selector.rewrite_in(Stages::Early, &prepared, scratch);
        let combined = combined.expect("these stages have already run without error");
        let combined = Trace::new(selector, combined, facts, &mut Scratch::default());
        let account = Account::new(
            (&compiler, book, &explainer),
            module,
            [&combined, &trace],
            options.all,
        );
        Ok(match &wanted {
            None => account.of_all_lines(&text),
            Some(wanted) => account.of_lines(&text, &lines::within(module, function, wanted)),
        })
    })?;
    let paragraphs = accounts.concat();
    if paragraphs.is_empty() && wanted.is_some() {
        return Err("no function that is selected has an operation there".into());
    }
    output::print(paragraphs.join("\n"))
}
