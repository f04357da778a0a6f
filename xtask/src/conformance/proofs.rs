//! The `proofs` suite. Each shipped rule is proved, true by definition, or marked `Unproved`.
//!
//! It asks more than `dagsel prove`: a marked rule must be tested, and must need its mark.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, ensure};

use super::{Check, Report};
use crate::dagsel::{self, Proofs, RuleVerdict};
use crate::failure::{Cause, Kind, attempt};
use crate::sample::Scope;
use crate::suite::Harness;
use crate::tool::Tool;
use crate::{setup, workspace};

const PROVED_FLOOR_PERCENT: usize = 90;

pub fn run(harness: &Harness) -> Result<Vec<Report>> {
    setup::require_pinned_z3()?;
    // Without it, marks would seem to be missing.
    Tool::new("cvc5").arg("--version").run()?;
    let mut targets = Vec::new();
    for patterns in workspace::targets()?
        .into_iter()
        .chain([workspace::RISCV.into()])
    {
        targets.extend(prove(harness, &patterns)?.map(|proofs| (patterns, proofs)));
    }
    // A shared rule has one mark for all targets.
    let rules = targets.iter().flat_map(|it| &it.1.rules);
    let needed = BTreeSet::from_iter(rules.filter(|it| !it.is_proved()).map(identity));
    let mut checks = Vec::new();
    for (patterns, proofs) in &targets {
        let command = harness.dagsel.prover("prove", patterns);
        checks.extend(proofs.rules.iter().map(|rule| {
            let fail = |cause| {
                let command = command.clone().args(["--filter", &rule.place()]);
                Err(command.failure(Kind::Refused, cause))
            };
            Check {
                name: format!("{}/{}", workspace::stem(patterns), identity(rule)),
                verdict: fault(rule, needed.contains(&identity(rule))).map_or(Ok(()), fail),
            }
        }));
    }
    Ok(vec![Report::new("proofs", checks)])
}

/// `None` if the filter is meant for another target.
fn prove(harness: &Harness, patterns: &Path) -> Result<Option<Proofs>> {
    let (mut command, mut floor) = (
        harness.dagsel.prover("prove", patterns),
        PROVED_FLOOR_PERCENT,
    );
    if let Scope::Filter(text) = &harness.scope {
        (command, floor) = (command.args(["--filter", text]), 0);
    }
    // The shipped targets have nearly all the shared rules that the example has.
    if harness.is_sampling() && patterns == Path::new(workspace::RISCV) {
        command = command.args([
            "--filter",
            "examples/riscv",
            "--filter",
            "generic/library.td",
        ]);
    }
    let proofs: Proofs = match attempt(dagsel::json(&command))? {
        Err(failure) if failure.named_cause == Some(Cause::NoSuchRule) => return Ok(None),
        proofs => proofs?,
    };
    println!("{}: {proofs}", patterns.display());
    ensure!(
        (proofs.proved + proofs.by_definition) * 100 >= proofs.rules.len() * floor,
        "`{command}` proves fewer than {floor}% of the rules"
    );
    Ok(Some(proofs))
}

fn identity(rule: &RuleVerdict) -> String {
    format!("{} {}", rule.place(), rule.name)
}

fn fault(rule: &RuleVerdict, needs_mark: bool) -> Option<String> {
    let reason = rule.reason.as_deref().unwrap_or_default();
    let is_excused = rule.verdict == "tested" || rule.vacuous;
    match rule.unproved {
        Some(_) if !needs_mark => Some("it is proved, and still marked `Unproved`".to_owned()),
        _ if rule.is_proved() => None,
        Some(_) if is_excused => None,
        _ => Some(format!("{}: {reason}", rule.verdict)),
    }
}
