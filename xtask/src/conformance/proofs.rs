//! The `proofs` suite. A rule passes if it is proved or true by definition. The others must be in
//! `conformance/unproved-TARGET.txt`, and no list excuses a refuted one.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};

use super::{Check, Report};
use crate::dagsel::{self, Proofs, RuleVerdict};
use crate::failure::Kind;
use crate::suite::Harness;
use crate::{setup, workspace};

const PROVED_FLOOR_PERCENT: usize = 90;

pub fn run(harness: &Harness) -> Result<Vec<Report>> {
    setup::require_pinned_z3()?;
    let targets = harness.targets()?;
    targets.iter().map(|path| prove(harness, path)).collect()
}

fn prove(harness: &Harness, patterns: &Path) -> Result<Report> {
    let command = harness.dagsel.prover("prove", patterns);
    let mut proofs: Proofs = dagsel::json(&command)?;
    println!("{}: {proofs}", patterns.display());
    for rule in proofs.rules.iter().filter(|rule| rule.verdict == "refuted") {
        println!("refuted: {} at {}", rule.name, rule.place());
    }
    ensure!(proofs.refuted == 0, "`{command}` refutes rules");
    // The unproved come first, so that adding a proved rule renames none of them.
    proofs.rules.sort_by_key(RuleVerdict::is_proved);
    let checks = names(&proofs.rules).zip(&proofs.rules).map(|(name, rule)| {
        let failure = || {
            let cause = format!(
                "{}: {}",
                rule.verdict,
                rule.reason.as_deref().unwrap_or_default()
            );
            command
                .clone()
                .args(["--filter", &rule.place()])
                .failure(Kind::Refused, cause)
        };
        let verdict = rule.is_proved().then_some(()).ok_or_else(failure);
        Check { name, verdict }
    });
    let list = format!("unproved-{}", workspace::stem(patterns));
    Ok(Report::new(list, checks.collect()).with_floor("", PROVED_FLOOR_PERCENT))
}

/// A name has no line in it, since lines move. Rules that would share one are numbered. A line that
/// excuses a tested rule does not excuse it once it is unmodelled.
fn names(rules: &[RuleVerdict]) -> impl Iterator<Item = String> {
    let mut counts = BTreeMap::new();
    rules.iter().map(move |rule| {
        let file = rule.file.strip_prefix("patterns/").unwrap_or(&rule.file);
        let mark = if rule.verdict == "unmodelled" {
            " unmodelled"
        } else {
            ""
        };
        let name = format!("{file} {}{mark}", rule.name);
        match *counts
            .entry(name.clone())
            .and_modify(|it| *it += 1)
            .or_insert(1)
        {
            1 => name,
            count => format!("{name} #{count}"),
        }
    })
}
