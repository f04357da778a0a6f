//! `dagsel prove`, and `dagsel mutate`, which shares its options.

pub mod mutate;
mod subject;

use dagsel_diagnostics::{Diagnostic, Sources};
use dagsel_verify::prove::{Prover, Report, Solver, Verdict};
use serde_json::{Value, json};

use self::subject::{Subject, judge_each, subjects};
use crate::filter::Filter;
use crate::patterns::PatternFile;
use crate::solver::SolverOptions;
use crate::{Failure, Result, output};

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    patterns: PatternFile,
    /// Print the counts and each verdict as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    filter: Filter,
    #[command(flatten)]
    solver: SolverOptions,
}

pub fn run(options: Options, sources: &mut Sources) -> Result<()> {
    let solver = options.solver.or_tests(sources)?;
    let set = options.patterns.rules(sources)?;
    let subjects = subjects(&set, &options.filter, sources)?;
    let prover = Prover {
        description: &set.description,
        solver: solver.as_ref(),
    };
    let reports = judge_each(&subjects, |subject| prover.prove(subject.instances))?;

    output::print(match options.json {
        true => format!("{:#}\n", as_json(&subjects, &reports, solver.as_ref())),
        false => as_text(&subjects, &reports),
    })?;
    let errors = Vec::from_iter(subjects.iter().zip(reports).filter_map(error));
    if errors.is_empty() {
        Ok(())
    } else {
        Err(Failure(errors))
    }
}

/// Why a rule fails the command, if it does.
fn error((subject, report): (&Subject, Report)) -> Option<Diagnostic> {
    let rule = &subject.instances[0];
    if !is_open(&report) || rule.unproved.is_some() {
        return report.refutation;
    }
    let (verdict, reason) = (report.verdict.name(), report.reason.unwrap_or_default());
    let error = Diagnostic::error(format!("not proved: {verdict}: {reason}")).label(rule.span, "");
    let error =
        (rule.instantiations.iter()).fold(error, |it, &span| it.label(span, "instantiated here"));
    Some(error.help("to accept that, say why: `let Unproved = \"...\";`"))
}

/// Neither proved nor refuted.
fn is_open(report: &Report) -> bool {
    matches!(report.verdict, Verdict::Tested | Verdict::Unmodelled)
}

fn counts(reports: &[Report]) -> impl Iterator<Item = (&'static str, usize)> {
    let count = |verdict| reports.iter().filter(|it| it.verdict == verdict).count();
    Verdict::ALL
        .map(|verdict| (verdict.name(), count(verdict)))
        .into_iter()
}

fn as_json(subjects: &[Subject], reports: &[Report], solver: Option<&Solver>) -> Value {
    let mut object: Value = counts(reports).collect();
    let rules = subjects.iter().zip(reports).map(|(subject, report)| {
        json!({
            "name": subject.name,
            "file": subject.file,
            "line": subject.line,
            "verdict": report.verdict.name(),
            "reason": report.reason,
            "vacuous": report.is_vacuous,
            "unproved": subject.instances[0].unproved,
        })
    });
    object["rules"] = rules.collect();
    object["solver_runs"] = solver.map_or(0, Solver::runs).into();
    object
}

/// The marked rules that are neither proved nor refuted, and the counts.
fn as_text(subjects: &[Subject], reports: &[Report]) -> String {
    let lines = subjects
        .iter()
        .zip(reports)
        .filter_map(|(subject, report)| {
            let (verdict, reason) = (report.verdict.name(), report.reason.as_ref()?);
            (is_open(report) && subject.instances[0].unproved.is_some())
                .then(|| format!("{subject}: {verdict}: {reason}\n"))
        });
    let counts: Vec<_> = counts(reports)
        .map(|(name, count)| format!("{count} {name}"))
        .collect();
    lines.chain([counts.join(", ") + "\n"]).collect()
}
