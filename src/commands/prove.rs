//! `dagsel prove`.

use std::env;
use std::path::PathBuf;

use dagsel_diagnostics::{Diagnostic, Sources};
use dagsel_matcher_gen::rules::{Rule, RuleSet};
use dagsel_verify::prove::{Prover, Report, Solver, Verdict};
use indicatif::ProgressBar;
use rayon::prelude::*;
use serde_json::{Value, json};

use crate::patterns::{PatternFile, warn};
use crate::{Failure, Result, output};

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    patterns: PatternFile,
    /// Print the counts and each rule's verdict as JSON
    #[arg(long)]
    json: bool,
    /// `z3`, `cvc5`, the path of either, or `none` to test only [default: the first on PATH]
    #[arg(long, value_name = "PROGRAM")]
    solver: Option<PathBuf>,
    /// Only the rules whose name or `FILE:LINE` contains this; may be repeated
    #[arg(long, value_name = "TEXT")]
    filter: Vec<String>,
    /// Multiply the solver's limit for each question
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=400))]
    effort: u32,
    /// Neither read nor write the cache of earlier proofs
    #[arg(long)]
    no_cache: bool,
}

/// A written rule.
struct Subject<'a> {
    name: &'a str,
    place: String,
    instances: &'a [Rule],
}

pub fn run(options: Options, sources: &mut Sources) -> Result<()> {
    let solver = match &options.solver {
        Some(program) if program == "none" => None,
        Some(program) => Some(Solver::new(program)?),
        None => Solver::find().or_else(|| {
            let warning =
                Diagnostic::warning("neither z3 nor cvc5 is on PATH, so rules are only tested");
            warn(&[warning], sources);
            None
        }),
    };
    let set = options.patterns.rules(sources)?;
    let subjects = subjects(&set, &options.filter)?;
    let cache = cache_folder().filter(|_| !options.no_cache);
    let prover = Prover::new(solver, options.effort, cache);

    let progress = ProgressBar::new(subjects.len() as u64);
    let reports = subjects.par_iter().with_max_len(1).map(|subject| {
        (prover.prove(subject.instances, &set.description)).inspect(|_| progress.inc(1))
    });
    let reports = reports.collect::<Result<Vec<_>, String>>();
    progress.finish_and_clear();
    let reports = reports?;

    output::print(match options.json {
        true => format!("{:#}\n", as_json(&subjects, &reports)),
        false => as_text(&subjects, &reports),
    })?;
    let refutations: Vec<_> = reports.into_iter().filter_map(|it| it.refutation).collect();
    if refutations.is_empty() {
        Ok(())
    } else {
        Err(Failure(refutations))
    }
}

fn subjects<'a>(set: &'a RuleSet, filters: &[String]) -> Result<Vec<Subject<'a>>> {
    let written = set
        .rules
        .chunk_by(|a, b| a.source == b.source)
        .map(|instances| {
            let source = &set.description[instances[0].source];
            Subject {
                name: &source.name,
                place: format!("{}:{}", source.file, source.line),
                instances,
            }
        });
    let is_named =
        |it: &Subject, filter: &String| it.name.contains(filter) || it.place.contains(filter);
    let subjects: Vec<_> = written
        .filter(|it| filters.is_empty() || filters.iter().any(|filter| is_named(it, filter)))
        .collect();
    match filters
        .iter()
        .find(|filter| !subjects.iter().any(|it| is_named(it, filter)))
    {
        Some(filter) => Err(format!("no rule has `{filter}` in its name or place").into()),
        None => Ok(subjects),
    }
}

fn cache_folder() -> Option<PathBuf> {
    let named = env::var_os("XDG_CACHE_HOME")
        .map(PathBuf::from)
        .filter(|it| it.is_absolute());
    let caches = named.or_else(|| Some(env::home_dir()?.join(".cache")))?;
    Some(caches.join("dagsel").join("proofs"))
}

fn counts(reports: &[Report]) -> impl Iterator<Item = (&'static str, usize)> {
    let count = |verdict| reports.iter().filter(|it| it.verdict == verdict).count();
    Verdict::ALL
        .map(|verdict| (verdict.name(), count(verdict)))
        .into_iter()
}

fn as_json(subjects: &[Subject], reports: &[Report]) -> Value {
    let mut object: Value = counts(reports).collect();
    let rules = subjects.iter().zip(reports).map(|(subject, report)| {
        json!({
            "name": subject.name,
            "place": subject.place,
            "verdict": report.verdict.name(),
            "reason": report.reason,
        })
    });
    object["rules"] = rules.collect();
    object
}

/// The rules that are neither proved nor refuted, and the counts.
fn as_text(subjects: &[Subject], reports: &[Report]) -> String {
    let lines = subjects
        .iter()
        .zip(reports)
        .filter_map(|(Subject { name, place, .. }, report)| {
            let (verdict, reason) = (report.verdict.name(), report.reason.as_ref()?);
            matches!(report.verdict, Verdict::Tested | Verdict::Unmodelled)
                .then(|| format!("{place}: {name}: {verdict}: {reason}\n"))
        });
    let counts: Vec<_> = counts(reports)
        .map(|(name, count)| format!("{count} {name}"))
        .collect();
    lines.chain([counts.join(", ") + "\n"]).collect()
}
