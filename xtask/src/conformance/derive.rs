//! The `derive` suite: the toy and the RISC-V example get back the rules that are taken from them.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use dagsel_diagnostics::Sources;
use dagsel_matcher_gen::Rule;
use dagsel_matcher_gen::rules::RuleKind;
use dagsel_runtime::ir::{Op, OpClass};

use super::{Check, Report, riscv};
use crate::failure::attempt;
use crate::files::{make_empty, write_whole};
use crate::suite::Harness;
use crate::workspace;

const TIME_LIMIT: Duration = Duration::from_secs(600);
/// What the code may have, as a ratio to that of the written rules.
const SIZE_LIMIT: f64 = 1.04;

const BLENDS: &str = "
function @by_or(%mask: i32, %a: i32, %b: i32) -> i32 {
  %rest = xor i32 %mask, -1
  %ones = and i32 %a, %mask
  %others = and i32 %rest, %b
  %blend = or i32 %others, %ones
  ret %blend
}
function @by_xor(%mask: i32, %a: i32, %b: i32) -> i32 {
  %differences = xor i32 %a, %b
  %changes = and i32 %mask, %differences
  %blend = xor i32 %b, %changes
  ret %blend
}";

pub fn run(harness: &Harness) -> Result<Vec<Report>> {
    let folder = workspace::scratch().join("derive");
    make_empty(&folder)?;
    let toy = attempt(
        derived(harness, "examples/toy.td", &folder).and_then(|toy| {
            let select =
                harness
                    .dagsel
                    .command("select")
                    .args(["-", "--cpu", "toy2", "--patterns"]);
            let select = select.arg(toy).input(BLENDS.into());
            select.require(
                select.text()?.matches("BFI").count() == 2,
                "a blend is no `BFI`",
            )
        }),
    )?;
    let patterns = attempt(derived(harness, workspace::RISCV, &folder))?;
    let checks = [("toy", toy), ("riscv", patterns.clone().map(drop))];
    let checks = checks.map(|(name, verdict)| Check {
        name: name.into(),
        verdict,
    });
    let mut reports = vec![Report::new("derive", checks.into())];
    if let Ok(patterns) = patterns {
        let written = riscv::toolchain::table(harness, workspace::RISCV.as_ref())?;
        let baseline = riscv::Baseline {
            table: Some(&written),
            limit: SIZE_LIMIT,
        };
        reports.extend(riscv::with_patterns(
            harness, "derived", &patterns, baseline,
        )?);
    }
    Ok(reports)
}

/// A copy of a pattern file with derived rules in place of its own, which passes `check` and `prove`.
fn derived(harness: &Harness, patterns: &str, folder: &Path) -> Result<PathBuf> {
    let (copy, removed) = without_rules(&workspace::root().join(patterns), folder)?;
    let derive = harness
        .dagsel
        .command("derive")
        .arg(&copy)
        .arg("--no-cache");
    let start = Instant::now();
    let rules = derive.time_limit(TIME_LIMIT).text()?;
    let (count, seconds) = (rules.matches("def :").count(), start.elapsed().as_secs());
    println!("{patterns}: {count} derived rules in {seconds} s, for {removed} written ones");

    let name = format!("derived-{}.td", workspace::stem(&copy));
    let whole = folder.join(format!("whole-{}.td", workspace::stem(&copy)));
    write_whole(&folder.join(&name), rules.as_bytes())?;
    write_whole(
        &whole,
        format!("{}include \"{name}\"\n", fs::read_to_string(&copy)?).as_bytes(),
    )?;
    let check = harness
        .dagsel
        .command("check")
        .args(["--message-format", "json"])
        .arg(&whole);
    check.require(
        !check.text()?.contains(&name),
        "`check` has a finding about a derived rule",
    )?;
    harness
        .dagsel
        .prover("prove", &whole)
        .args(["--filter", &name])
        .run()?;
    Ok(whole)
}

/// The rules for arithmetic, comparisons, conversions, constants, loads and stores, with the
/// addressing modes. Combines stay, and so do the rules for symbols, branches, calls and atomics.
fn is_removed(rule: &Rule) -> bool {
    let is_address = |op| [Op::GLOBAL_ADDRESS, Op::FRAME_ADDRESS].contains(&op);
    let has_address = (rule.terms.iter()).any(|it| rule.required_op(it.0).is_some_and(is_address));
    match (rule.kind, rule.required_op(rule.left)) {
        (RuleKind::Combine, _) => false,
        (RuleKind::Alternative(_), _) | (_, None | Some(Op::CONSTANT)) => true,
        (_, Some(op)) if op.is_scalar_function() => !has_address,
        (_, Some(op)) => matches!(op.class(), OpClass::Load | OpClass::Store),
    }
}

/// Copies a pattern file and its includes, and counts the rules that the copy lacks. Each becomes
/// a plain `Rule`, which means nothing, so that the loops and classes around it stay valid.
fn without_rules(patterns: &Path, folder: &Path) -> Result<(PathBuf, usize)> {
    let mut sources = Sources::default();
    let root = sources.add(patterns.to_string_lossy(), fs::read_to_string(patterns)?);
    let set = dagsel_matcher_gen::read(&mut sources, root, &Default::default())
        .map_err(|_| anyhow!("cannot read {}", patterns.display()))?;
    let (on_disk, mut removed) = (dagsel_matcher_gen::files_on_disk(&sources), 0);
    for file in sources
        .files()
        .filter(|it| on_disk.contains(sources.name(*it)))
    {
        let (mut text, mut edits) = (sources.text(file).to_owned(), BTreeMap::new());
        for written in set.rules.chunk_by(|a, b| a.source == b.source) {
            let rule = &written[0];
            if rule.span.file != file || !is_removed(rule) {
                continue;
            }
            let (start, class) = (rule.span.range().start, format!("{}<", rule.kind.name()));
            let found = [(&class[..], "Rule<"), ("let Pattern", "let Semantics")]
                .into_iter()
                .filter_map(|(old, new)| Some((start + text[start..].find(old)?, old.len(), new)));
            let (at, mut length, new) =
                found.min().context("a rule is written in an unknown way")?;
            if let RuleKind::Alternative(_) = rule.kind {
                length = 1 + text[at..].find(',').context("an alternative has no form")?;
            }
            edits.insert(at, (length, new));
            removed += 1;
        }
        for (at, (length, new)) in edits.into_iter().rev() {
            text.replace_range(at..at + length, new);
        }
        let name = Path::new(sources.name(file))
            .file_name()
            .unwrap_or_default();
        write_whole(&folder.join(name), text.as_bytes())?;
    }
    Ok((
        folder.join(patterns.file_name().unwrap_or_default()),
        removed,
    ))
}
