//! The `proofs` suite. A rule passes if it is proved or true by definition. The others must be in
//! `conformance/unproved-TARGET.txt`, and no list excuses a refuted one.

use std::path::Path;

use anyhow::{Result, ensure};

use super::{Check, Report};
use crate::dagsel::{self, Proofs, RuleVerdict};
use crate::failure::Kind;
use crate::suite::Harness;
use crate::tool::Tool;
use crate::{setup, workspace};

const PROVED_FLOOR_PERCENT: usize = 90;

pub fn run(harness: &Harness) -> Result<Vec<Report>> {
    setup::require_pinned_z3()?;
    let targets = harness.targets()?;
    targets.iter().map(|path| prove(harness, path)).collect()
}

fn prove(harness: &Harness, patterns: &Path) -> Result<Report> {
    let command = harness.dagsel.prove(patterns);
    let proofs: Proofs = dagsel::json(&command)?;
    println!("{}: {proofs}", patterns.display());
    for rule in proofs.rules.iter().filter(|rule| rule.verdict == "refuted") {
        println!("refuted: {} at {}", rule.name, rule.place);
    }
    ensure!(proofs.refuted == 0, "`{command}` refutes rules");
    let checks = proofs.rules.into_iter().map(|rule| check(rule, &command));
    let list = format!("unproved-{}", workspace::stem(patterns));
    Ok(Report::new(list, checks.collect()).with_floor("", PROVED_FLOOR_PERCENT))
}

fn check(rule: RuleVerdict, command: &Tool) -> Check {
    let verdict = match rule.verdict.as_str() {
        "proved" | "by_definition" => Ok(()),
        verdict => {
            let cause = format!("{verdict}: {}", rule.reason.unwrap_or_default());
            Err(command
                .failure(Kind::Refused, cause)
                .with_detail(rule.place))
        }
    };
    let name = rule.name;
    Check { name, verdict }
}
