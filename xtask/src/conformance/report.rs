//! Holds a suite's checks against its list of exceptions, and prints what departs from it.
//!
//! The list is exact: a failure that it lacks, a pass that it names and a line that names nothing
//! are all faults. No list excuses a crash or a hang of dagsel.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::fs;

use anyhow::{Context, Result};

use super::exceptions::{self, Exception};
use crate::failure::{Failure, Verdict};
use crate::files::write_whole;
use crate::sample::Sample;
use crate::suite::Harness;
use crate::workspace;

/// How many failures of one cause are shown without `--verbose`.
const SHOWN_PER_CAUSE: usize = 3;

pub struct Check {
    /// Stays the same from run to run, since lists refer to it.
    pub name: String,
    pub verdict: Verdict,
}

pub struct Report {
    /// The exceptions are in `xtask/conformance/LIST.txt`. Without that file there are none.
    list: String,
    pub checks: Vec<Check>,
    floors: Vec<Floor>,
    /// The checks are those of `Harness::sample(one_in)`.
    one_in: u32,
}

/// The share of some checks that must pass, whatever is listed.
struct Floor {
    /// How their names start.
    prefix: String,
    percent: usize,
}

type Failures<'a> = Vec<(&'a str, &'a Failure)>;

/// The checks, sorted by how they stand to a list.
#[derive(Default)]
struct Summary<'a> {
    passed: usize,
    listed: Failures<'a>,
    unlisted: Failures<'a>,
    listed_passes: Vec<&'a str>,
    unused_lines: Vec<&'a str>,
}

impl Report {
    pub fn new(list: impl Into<String>, checks: Vec<Check>) -> Self {
        Self {
            list: list.into(),
            checks,
            floors: Vec::new(),
            one_in: 1,
        }
    }

    /// Says that the checks are those of a sample, which need not use the whole list.
    pub fn sampled(self, one_in: u32) -> Self {
        Self { one_in, ..self }
    }

    /// Requires that `percent` of the checks whose name starts with `prefix` pass.
    pub fn with_floor(mut self, prefix: impl Into<String>, percent: usize) -> Self {
        let prefix = prefix.into();
        self.floors.push(Floor { prefix, percent });
        self
    }

    /// Prints the report and returns its faults.
    pub(super) fn judge(&self, harness: &Harness, show_all: bool) -> Result<Vec<String>> {
        let sample = harness.sample(self.one_in);
        let file = format!("xtask/conformance/{}.txt", self.list);
        let path = workspace::root().join(&file);
        let text = if path.exists() {
            fs::read_to_string(path).context(file.clone())?
        } else {
            String::new()
        };
        let exceptions = exceptions::parse(&text).context(file.clone())?;
        let summary = self.summary(&exceptions);

        let shown = if show_all {
            usize::MAX
        } else {
            SHOWN_PER_CAUSE
        };
        if show_all && !summary.listed.is_empty() {
            print!("Failures in {file}:\n{}", by_cause(&summary.listed, shown));
        }
        if !summary.unlisted.is_empty() {
            print!(
                "Failures that {file} does not excuse:\n{}",
                by_cause(&summary.unlisted, shown)
            );
            self.save(&summary.unlisted)?;
        }
        for name in &summary.listed_passes {
            println!("passes, but is in {file}: {name}");
        }
        if sample.is_complete() {
            for name in &summary.unused_lines {
                println!("names no check, but is in {file}: {name}");
            }
        }
        println!(
            "{}: {} of {} checks pass; {} listed failures, {} others",
            self.list,
            summary.passed,
            self.checks.len(),
            summary.listed.len(),
            summary.unlisted.len(),
        );
        let faults = self.faults(&summary, sample).into_iter();
        Ok(faults
            .map(|fault| format!("{}: {fault}", self.list))
            .collect())
    }

    fn summary<'a>(&'a self, exceptions: &'a [Exception]) -> Summary<'a> {
        let mut summary = Summary::default();
        for Check { name, verdict } in &self.checks {
            let listed = exceptions.iter().any(|exception| exception.covers(name));
            summary.passed += usize::from(verdict.is_ok());
            match verdict {
                Ok(()) if listed => summary.listed_passes.push(name),
                Ok(()) => {}
                Err(failure) if listed && failure.is_excusable() => {
                    summary.listed.push((name, failure));
                }
                Err(failure) => summary.unlisted.push((name, failure)),
            }
        }
        for exception in exceptions {
            if !self
                .checks
                .iter()
                .any(|check| exception.covers(&check.name))
            {
                summary.unused_lines.push(&exception.name);
            }
        }
        summary
    }

    fn faults(&self, summary: &Summary, sample: Sample) -> Vec<String> {
        let complete = sample.is_complete();
        let mut faults = Vec::new();
        if !summary.unlisted.is_empty() {
            faults.push("unexcused failures".to_owned());
        }
        if !summary.listed_passes.is_empty() || (complete && !summary.unused_lines.is_empty()) {
            faults.push("the list is out of date".to_owned());
        }
        if self.checks.is_empty() && !sample.is_filtered() {
            faults.push("nothing was checked".to_owned());
        }
        for Floor { prefix, percent } in self.floors.iter().filter(|_| complete) {
            let checks = || {
                self.checks
                    .iter()
                    .filter(|check| check.name.starts_with(prefix))
            };
            let passed = checks().filter(|check| check.verdict.is_ok()).count();
            if checks().next().is_none() {
                faults.push(format!("nothing of `{prefix}*` was checked"));
            } else if passed * 100 < checks().count() * percent {
                faults.push(format!("fewer than {percent}% of `{prefix}*` pass"));
            }
        }
        faults
    }

    /// Writes failures as the lines of a list, to be diagnosed and then copied.
    fn save(&self, failures: &Failures) -> Result<()> {
        let lines = failures
            .iter()
            .map(|(name, failure)| format!("{name}: {}: {}\n", failure.tool, failure.cause));
        let path = workspace::scratch().join(format!("{}.txt", self.list));
        write_whole(&path, lines.collect::<String>().as_bytes())?;
        println!("All of them are named in {}", path.display());
        Ok(())
    }
}

/// Failures in groups of one cause, the largest first, with at most `shown` examples of each.
pub(super) fn by_cause(failures: &Failures, shown: usize) -> String {
    let mut groups = BTreeMap::<_, Failures>::new();
    for &(name, failure) in failures {
        let key = (&failure.tool, gist(&failure.cause));
        groups.entry(key).or_default().push((name, failure));
    }
    let mut groups: Vec<_> = groups.into_values().collect();
    groups.sort_by_key(|group| Reverse(group.len()));
    let mut text = String::new();
    for mut group in groups {
        let (count, (_, first)) = (group.len(), group[0]);
        _ = writeln!(text, "{count:>6} x {}: {}", first.tool, first.cause);
        if count > shown {
            // A program's cases tend to fail together, and other programs tell more.
            group.dedup_by_key(|(_, failure)| &failure.command);
        }
        for (name, failure) in group.into_iter().take(shown) {
            let line = format!("{name}  {}", failure.detail);
            _ = writeln!(
                text,
                "         {}\n           $ {}",
                line.trim_end(),
                failure.command
            );
        }
    }
    text
}

/// The words of a message, less the numbers, value names and place that differ between its
/// occurrences. A type such as `i32` stays.
fn gist(message: &str) -> Vec<&str> {
    let message = message.split(" in `").next().unwrap_or(message);
    let words = message.split(|c: char| !c.is_alphanumeric() && !"%@_.".contains(c));
    let telling = |word: &&str| word.starts_with(char::is_alphabetic);
    words.filter(telling).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::failure::Kind;
    use crate::sample::Scope;
    use crate::tool::Tool;

    /// `a` passes and `b` fails.
    fn faults(tool: &str, kind: Kind, list: &str, floor: usize, complete: bool) -> Vec<String> {
        let verdicts = [
            ("a", Ok(())),
            ("b", Err(Tool::new(tool).failure(kind, "no"))),
        ];
        let checks = verdicts.map(|(name, verdict)| Check {
            name: name.into(),
            verdict,
        });
        let report = Report::new("list", checks.into()).with_floor("", floor);
        let exceptions = exceptions::parse(list).unwrap();
        let scope = if complete { Scope::All } else { Scope::Seed(0) };
        report.faults(&report.summary(&exceptions), scope.sample(4))
    }

    #[test]
    fn the_list_must_be_exact() {
        let check = |list, complete| faults("dagsel", Kind::Wrong, list, 0, complete);
        assert!(check("b: why", true).is_empty());
        assert_eq!(check("", false), ["unexcused failures"]);
        assert_eq!(check("*: why", false), ["the list is out of date"]);
        assert_eq!(check("b: why\nc: why", true), ["the list is out of date"]);
        assert!(check("b: why\nc: why", false).is_empty());
    }

    #[test]
    fn only_llc_may_crash() {
        for kind in [Kind::Crashed, Kind::TimedOut] {
            assert!(faults("llc-22", kind, "b: why", 0, true).is_empty());
            assert_eq!(
                faults("dagsel", kind, "b: why", 0, true),
                ["unexcused failures"]
            );
        }
    }

    #[test]
    fn no_list_lowers_the_floor() {
        let check = |floor| faults("dagsel", Kind::Wrong, "b: why", floor, true);
        assert!(check(50).is_empty());
        assert_eq!(check(51), ["fewer than 51% of `*` pass"]);
    }

    #[test]
    fn a_floor_needs_checks() {
        let (name, verdict) = ("a/0".to_owned(), Ok(()));
        let report = Report::new("list", vec![Check { name, verdict }]).with_floor("b/", 90);
        let faults = report.faults(&Summary::default(), Scope::All.sample(4));
        assert_eq!(faults, ["nothing of `b/*` was checked"]);
    }

    #[test]
    fn an_empty_report_fails_unless_a_filter_emptied_it() {
        let report = Report::new("list", Vec::new());
        let faults = |scope: Scope| report.faults(&Summary::default(), scope.sample(4));
        assert_eq!(faults(Scope::All), ["nothing was checked"]);
        assert_eq!(faults(Scope::Seed(0)), ["nothing was checked"]);
        assert!(faults(Scope::Filter("other".into())).is_empty());
    }

    #[test]
    fn failures_are_grouped_by_cause() {
        let failure = |input, cause| Tool::new("t").arg(input).failure(Kind::Refused, cause);
        let a = failure("a.ll", "cannot select %1: i8");
        let b = failure("b.ll", "cannot select %x: i16").with_detail("in @f");
        let c = failure("c.ll", "cannot select %27: i16");
        let expected = "     2 x t: cannot select %x: i16
         b  in @f
           $ t b.ll
     1 x t: cannot select %1: i8
         a
           $ t a.ll
";
        assert_eq!(
            by_cause(&vec![("a", &a), ("b", &b), ("c", &c)], 1),
            expected
        );
    }
}
