//! The `proofs` suite. A rule passes if it is proved or true by definition. The others must be in
//! `conformance/unproved.txt`, and no list excuses a refuted one.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};

use super::{Check, Report};
use crate::dagsel::{self, Proofs, RuleVerdict};
use crate::failure::{Kind, attempt};
use crate::sample::Scope;
use crate::suite::Harness;
use crate::tool::Tool;
use crate::{setup, workspace};

const PROVED_FLOOR_PERCENT: usize = 90;

pub fn run(harness: &Harness) -> Result<Vec<Report>> {
    setup::require_pinned_z3()?;
    let mut report = Report::new("unproved", Vec::new());
    for patterns in workspace::targets()? {
        report.checks.extend(prove(harness, &patterns)?);
        let prefix = format!("{}/", workspace::stem(&patterns));
        report = report.with_floor(prefix, PROVED_FLOOR_PERCENT);
    }
    Ok(vec![report])
}

fn prove(harness: &Harness, patterns: &Path) -> Result<Vec<Check>> {
    let command = harness.dagsel.prover("prove", patterns);
    let filtered = match &harness.scope {
        Scope::Filter(text) => command.clone().args(["--filter", text]),
        _ => command.clone(),
    };
    let mut proofs: Proofs = match attempt(dagsel::json(&filtered))? {
        // The filter may be meant for another target.
        Err(failure) if failure.cause.starts_with("no rule has") => return Ok(Vec::new()),
        proofs => proofs?,
    };
    println!("{}: {proofs}", patterns.display());
    for rule in proofs.rules.iter().filter(|rule| rule.verdict == "refuted") {
        println!("refuted: {} at {}", rule.name, rule.place());
    }
    ensure!(proofs.refuted == 0, "`{filtered}` refutes rules");
    // The unproved come first, so that adding a proved rule renames none of them.
    proofs.rules.sort_by_key(RuleVerdict::is_proved);
    let target = workspace::stem(patterns);
    let named = names(&target, &proofs.rules).zip(&proofs.rules);
    Ok(Vec::from_iter(
        named.map(|(name, rule)| check(name, rule, &command)),
    ))
}

fn check(name: String, rule: &RuleVerdict, command: &Tool) -> Check {
    let failure = || {
        let reason = rule.reason.as_deref().unwrap_or_default();
        let command = command.clone().args(["--filter", &rule.place()]);
        command.failure(Kind::Refused, format!("{}: {reason}", rule.verdict))
    };
    let verdict = rule.is_proved().then_some(()).ok_or_else(failure);
    Check { name, verdict }
}

/// A name has no line in it, since lines move. Rules that would share one are numbered. A line that
/// excuses a tested rule does not excuse it once it is unmodelled.
fn names(target: &str, rules: &[RuleVerdict]) -> impl Iterator<Item = String> {
    let (mut counts, own_folder) = (BTreeMap::new(), format!("{target}/"));
    rules.iter().map(move |rule| {
        let file = rule.file.trim_start_matches("patterns/");
        let mut name = format!(
            "{own_folder}{} {}",
            file.trim_start_matches(&own_folder),
            rule.name
        );
        if rule.verdict == "unmodelled" {
            name += " unmodelled";
        }
        let count = counts.entry(name.clone()).or_insert(0);
        *count += 1;
        match count {
            1 => name,
            _ => format!("{name} #{count}"),
        }
    })
}
