//! The written rules that a command is asked about, and judging them in parallel.

use std::fmt;

use dagsel_diagnostics::{Diagnostic, Sources, Span};
use dagsel_matcher_gen::rules::{Rule, RuleSet};
use indicatif::ProgressBar;
use rayon::prelude::*;

use crate::Result;
use crate::filter::{Filter, Identity};

/// A written rule.
pub struct Subject<'a> {
    pub name: &'a str,
    pub file: &'a str,
    pub line: u32,
    /// Never empty.
    pub instances: &'a [Rule],
}

impl fmt::Display for Subject<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}: {}", self.file, self.line, self.name)
    }
}

/// The rules that `filter` picks.
pub fn subjects<'a>(
    set: &'a RuleSet,
    filter: &Filter,
    sources: &'a Sources,
) -> Result<Vec<Subject<'a>>> {
    let written = set.provable().map(|instances| {
        let source = &set.description[instances[0].source];
        Subject {
            name: &source.name,
            file: sources.name(instances[0].span.file),
            line: source.line,
            instances,
        }
    });
    filter.pick(written.collect(), |subject| {
        let place = |span: &Span| (sources.name(span.file), sources.line_column(*span).0);
        let instantiation = subject.instances[0].instantiations.last().map(place);
        Identity {
            name: subject.name,
            places: [(subject.file, subject.line)]
                .into_iter()
                .chain(instantiation)
                .collect(),
        }
    })
}

/// Runs `judge` on all cores, with a progress bar. An error from `judge` means that a solver
/// failed.
pub fn judge_each<T: Send>(
    subjects: &[Subject],
    judge: impl Fn(&Subject) -> Result<T, String> + Sync,
) -> Result<Vec<T>> {
    let progress = ProgressBar::new(subjects.len() as u64);
    let results = subjects.par_iter().with_max_len(1).map(|subject| {
        let at_rule =
            |error| Diagnostic::error(error).label(subject.instances[0].span, "on this rule");
        let result = judge(subject).map_err(at_rule)?;
        progress.inc(1);
        Ok(result)
    });
    let results = results.collect();
    progress.finish_and_clear();
    results
}
