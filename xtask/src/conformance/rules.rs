//! The `rules` suite. Each shipped rule must fire on an input of its own, on some processor of some
//! target, and the simulator must find that input's meaning kept. No list excuses a wrong result.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use serde::Deserialize;

use super::{Check, Report};
use crate::dagsel;
use crate::failure::{Kind, Verdict};
use crate::suite::Harness;

/// It lacks all that it can, so it needs shared expansions that no shipped target does.
const MINIMAL: &str = "tests/generic/minimal.td";

#[derive(Deserialize)]
struct Coverage {
    rules: Vec<Rule>,
}

#[derive(Deserialize)]
struct Rule {
    name: String,
    file: String,
    line: u32,
    via: Option<String>,
    example: Option<Example>,
    reason: Option<String>,
}

#[derive(Clone, Copy, Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum Example {
    Agrees,
    Differs,
    /// It has a texture fetch or the like, which the simulator cannot run.
    Unmodelled,
    Undefined,
}

/// The same for a shared rule in each target. The number tells the rules of one loop apart.
type Identity = (String, u32, Option<String>, String, usize);

pub fn run(harness: &Harness) -> Result<Vec<Report>> {
    if !harness.sample(1).is_complete() {
        println!("a filter leaves this suite out; `dagsel coverage --examples` has its own");
        return Ok(Vec::new());
    }
    let mut verdicts = BTreeMap::<Identity, Verdict>::new();
    for patterns in harness
        .targets()?
        .into_iter()
        .chain([PathBuf::from(MINIMAL)])
    {
        for (identity, verdict) in test(harness, &patterns)? {
            let best = verdicts.entry(identity).or_insert(verdict.clone());
            *best = best.clone().or(verdict);
        }
    }
    // A name has no line in it, since lines move. Failures are numbered first.
    let mut verdicts = Vec::from_iter(verdicts);
    verdicts.sort_by_key(|(_, verdict)| verdict.is_ok());
    let mut counts = BTreeMap::new();
    let checks = verdicts
        .into_iter()
        .map(|((file, _, _, name, _), verdict)| {
            let name = format!("{file} {name}");
            let name = match count(&mut counts, name.clone()) {
                1 => name,
                number => format!("{name} #{number}"),
            };
            Check { name, verdict }
        });
    Ok(vec![Report::new("unfired", checks.collect())])
}

fn test(harness: &Harness, patterns: &Path) -> Result<Vec<(Identity, Verdict)>> {
    let command = harness.dagsel.examples(patterns);
    let Coverage { mut rules } = dagsel::json(&command.clone().args(["--emit", "json"]))?;
    let with = |example| {
        rules
            .iter()
            .filter(|it| it.example == Some(example))
            .count()
    };
    let (agree, unmodelled) = (with(Example::Agrees), with(Example::Unmodelled));
    println!(
        "{}: of {} rules, {agree} fire and agree, and {unmodelled} fire but cannot be simulated",
        patterns.display(),
        rules.len()
    );
    ensure!(
        with(Example::Differs) == 0,
        "`{command}` finds wrong results"
    );

    rules.retain(|rule| rule.file != MINIMAL);
    let mut counts = BTreeMap::new();
    let judge = |rule: Rule| {
        let command = (command.clone()).args(["--filter", &format!("{}:{}", rule.file, rule.line)]);
        let verdict = match rule.example {
            Some(Example::Agrees | Example::Unmodelled) => Ok(()),
            Some(_) => Err(command.failure(Kind::Refused, rule.reason.unwrap_or_default())),
            None => Err(command.failure(Kind::Refused, "no example fires it")),
        };
        let file = rule.file.trim_start_matches("patterns/").to_owned();
        let via = rule
            .via
            .map(|it| it.trim_start_matches("patterns/").to_owned());
        let number = count(
            &mut counts,
            (file.clone(), rule.line, via.clone(), rule.name.clone()),
        );
        ((file, rule.line, via, rule.name, number), verdict)
    };
    Ok(rules.into_iter().map(judge).collect())
}

/// How often `key` has been met, this time included.
fn count<K: Ord>(counts: &mut BTreeMap<K, usize>, key: K) -> usize {
    *counts.entry(key).and_modify(|it| *it += 1).or_insert(1)
}
