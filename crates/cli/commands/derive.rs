//! `dagsel derive`.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Sender};
use std::time::{Duration, Instant};

use dagsel_derive::{Observer, Outcome, Program, Request};
use dagsel_diagnostics::{Diagnostic, Sources};
use dagsel_matcher_gen::table::{Details, encode};
use dagsel_passes::pipeline;
use dagsel_runtime::ir::{Function, Module};
use dagsel_runtime::select::Scratch;
use dagsel_targets::Compiler;
use indicatif::{ProgressBar, ProgressStyle};

use crate::functions::Functions;
use crate::patterns::PatternFile;
use crate::processor::Tables;
use crate::solver::SolverOptions;
use crate::{Failure, Result, input, output};

#[derive(clap::Args)]
#[command(override_usage = "dagsel derive <FILE> [OPTIONS]")]
pub struct Options {
    #[command(flatten)]
    patterns: PatternFile,
    /// Look for cheaper code for these `.ll` or `.dag` files, in place of the other rules
    #[arg(long, value_name = "FILE", num_args = 1..)]
    from: Vec<PathBuf>,
    /// The processors to select those for [default: all]
    #[arg(long, value_delimiter = ',', requires = "from")]
    cpu: Vec<String>,
    /// Stop after so many seconds, and print the rules so far
    #[arg(long, value_name = "SECONDS")]
    time_limit: Option<u32>,
    #[command(flatten)]
    solver: SolverOptions,
}

enum Event {
    Rules(String),
    Finished(Result<Outcome>, Sources),
    Interrupted,
}

struct Reporter {
    bar: ProgressBar,
    events: Sender<Event>,
}

impl Observer for Reporter {
    fn begin(&self, stage: &str, steps: usize) {
        self.bar.set_message(stage.to_owned());
        self.bar.set_length(steps as u64);
        self.bar.set_position(0);
    }

    fn advance(&self) {
        self.bar.inc(1);
    }

    fn found(&self, text: &str) {
        _ = self.events.send(Event::Rules(text.to_owned()));
    }
}

/// The command must not wait for a thread that has panicked.
impl Drop for Reporter {
    fn drop(&mut self) {
        _ = self.events.send(Event::Interrupted);
    }
}

/// The work has a thread of its own, so that this one can stop at any moment.
pub fn run(options: Options, sources: &mut Sources) -> Result<()> {
    let deadline = (options.time_limit).map(|it| Instant::now() + Duration::from_secs(it.into()));
    let style = ProgressStyle::with_template("{msg:24} {wide_bar} {pos}/{len} {elapsed}");
    let bar = ProgressBar::new(0).with_style(style.expect("the template is well-formed"));
    bar.enable_steady_tick(Duration::from_millis(200));
    let (events, received) = mpsc::channel();
    let reporter = Reporter {
        bar: bar.clone(),
        events: events.clone(),
    };
    ctrlc::set_handler(move || _ = events.send(Event::Interrupted)).map_err(|it| it.to_string())?;
    std::thread::spawn(move || {
        let mut sources = Sources::default();
        let outcome = derive(&options, &reporter, &mut sources);
        _ = reporter.events.send(Event::Finished(outcome, sources));
    });

    let mut rules = String::new();
    let errors = loop {
        let wait = deadline.map_or(Duration::MAX, |it| {
            it.saturating_duration_since(Instant::now())
        });
        let cause = match received.recv_timeout(wait) {
            Ok(Event::Rules(text)) => {
                rules = text;
                continue;
            }
            Ok(Event::Finished(Ok(outcome), _)) => {
                *sources = outcome.sources;
                break outcome.errors;
            }
            Ok(Event::Finished(Err(Failure(errors)), read)) => {
                *sources = read;
                break errors;
            }
            Ok(Event::Interrupted) => "interrupted",
            Err(_) => "the time is up",
        };
        let help = "append the rules so far to the file, and run the command again to go on";
        break vec![Diagnostic::error(format!("{cause}, so there may be more rules")).help(help)];
    };
    bar.finish_and_clear();
    if rules.is_empty() && errors.is_empty() {
        output::report(&[Diagnostic::warning("there is no rule to add")], sources);
    }
    output::print(rules)?;
    if errors.is_empty() {
        Ok(())
    } else {
        Err(Failure(errors))
    }
}

fn derive(options: &Options, reporter: &Reporter, sources: &mut Sources) -> Result<Outcome> {
    let solver = options.solver.required()?;
    let root = input::read_text(&options.patterns.file, sources)?;
    let (search, mut programs) = (options.patterns.search.options(), Vec::new());
    if !options.from.is_empty() {
        let set = dagsel_matcher_gen::read(sources, root, &search)?;
        let tables = Tables::of(encode(&set, Details::Keep)?);
        let compilers = tables.compilers(&options.cpu)?;
        reporter.begin("compiling", options.from.len());
        for path in &options.from {
            programs.extend(read_programs(path, &compilers, reporter)?);
            reporter.advance();
        }
        if programs.is_empty() {
            return Err("no function of the programs can be selected".into());
        }
    }
    Ok(dagsel_derive::derive(&Request {
        name: sources.name(root),
        text: sources.text(root),
        options: &search,
        solver: solver.as_ref(),
        programs: &programs,
        observer: reporter,
    }))
}

/// The functions of a file on each processor. Those that do not compile give a warning.
fn read_programs(path: &Path, compilers: &[Compiler], reporter: &Reporter) -> Result<Vec<Program>> {
    let (mut sources, mut programs) = (Sources::default(), Vec::new());
    let file = input::read_text(path, &mut sources)?;
    for compiler in compilers {
        let read = Functions::read(file, &sources, compiler, &[]).and_then(|input| {
            input.each(|function, scratch| Ok(compile(compiler, &input.module, function, scratch)))
        });
        let outcomes = read.unwrap_or_else(|Failure(errors)| {
            Vec::from_iter(errors.iter().map(|it| Err(it.message().to_owned())))
        });
        if let Some(cause) = outcomes.iter().find_map(|it| it.as_ref().err()) {
            let (name, processor) = (sources.name(file), &compiler.processor().name);
            let warning = Diagnostic::warning(format!(
                "code of {name} is left out for {processor}: {cause}"
            ));
            reporter
                .bar
                .suspend(|| output::report(&[warning], &sources));
        }
        programs.extend(outcomes.into_iter().flatten().flatten());
    }
    Ok(programs)
}

/// A function and its subroutines, as selection gets them.
fn compile(
    compiler: &Compiler,
    module: &Module,
    function: &Function,
    scratch: &mut Scratch,
) -> Result<Vec<Program>, String> {
    let compiled = compiler
        .compile(module, function, scratch)
        .map_err(|it| it.message)?;
    let settings = compiler.settings().map_err(|it| it.message)?;
    let program = |function: &Function| {
        let facts = pipeline::facts_for_selection(function, settings);
        Program {
            processor: compiler.selector.processor(),
            is_uniform: function
                .nodes()
                .map(|it| facts.is_uniform(function, it))
                .collect(),
            function: function.clone(),
        }
    };
    let subroutines = compiled.layout.subroutines.iter().map(|it| &it.function);
    Ok(subroutines
        .chain([&compiled.function])
        .map(program)
        .collect())
}
