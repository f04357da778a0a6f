//! The suites that simulate piglit's cases. A case is named `PROGRAM/N`, counting from 0.
//!
//! `run` checks the reader and the simulator (before selection), then the rules (after it). Our
//! rules and our instruction semantics could share a mistake, so `llvm-model` runs LLVM's
//! selection on those semantics.

use std::path::Path;

use anyhow::{Result, ensure};

use super::{Check, Report};
use crate::corpus::{Compiled, Flavour};
use crate::dagsel::{TIME_LIMIT, simulate};
use crate::failure::{Cause, Kind, Verdict};
use crate::igc::Platform;
use crate::launch::Batch;
use crate::piglit::{Case, Program};
use crate::sample::Scope;
use crate::suite::Harness;
use crate::tool::Tool;
use crate::{amdgcn, llc, parallel, ptx};

/// The share of each flavour's cases that must pass before selection.
const GENERIC_FLOOR_PERCENT: usize = 95;

/// A seed runs one in this many programs.
const ONE_IN: u32 = 8;

/// The Intel processors that run a flavour. Gen7 has only 32-bit addresses.
pub fn intel_cpus(flavour: Flavour) -> &'static [&'static str] {
    match flavour {
        Flavour::R600 => &["ivb", "hsw"],
        Flavour::Nvptx => &["bdw", "skl", "icllp", "tgllp", "dg2", "pvc"],
        Flavour::Amdgcn => &[],
    }
}

pub fn run_ours(harness: &Harness) -> Result<Vec<Report>> {
    let (mut generic, mut selected, mut intel) = (Vec::new(), Vec::new(), Vec::new());
    let (mut nvidia, mut amd) = (Vec::new(), Vec::new());
    for flavour in Flavour::ALL {
        let programs = harness
            .corpus
            .compile(flavour, |name| harness.sample(ONE_IN).has(name))?;
        require_enough(&harness.scope, flavour, programs.len())?;
        let results = parallel::map(&programs, |compiled| {
            let run = Run::new(harness, &compiled.program, &compiled.ir.path, "generic")?;
            let selected = match flavour {
                Flavour::R600 => check_selected(harness, compiled, &run)?,
                Flavour::Nvptx => {
                    let cpus = harness.processors(&ptx::CPUS, &compiled.program.name);
                    check_passing(harness, compiled, cpus, &run)?
                }
                Flavour::Amdgcn => {
                    let cpus = harness.processors(&amdgcn::CPUS, &compiled.program.name);
                    check_passing(harness, compiled, cpus, &run)?
                }
            };
            let intel = check_passing(harness, compiled, intel_cpus(flavour), &run)?;
            let name = format!("{flavour}/{}", compiled.program.name);
            Ok((checks(name, run.verdicts), selected, intel))
        })?;
        for (before, after, on_intel) in results {
            generic.extend(before);
            match flavour {
                Flavour::R600 => selected.extend(after),
                Flavour::Nvptx => nvidia.extend(after),
                Flavour::Amdgcn => amd.extend(after),
            }
            intel.extend(on_intel);
        }
    }
    let floor =
        |report: Report, flavour| report.with_floor(format!("{flavour}/"), GENERIC_FLOOR_PERCENT);
    let generic = Flavour::ALL
        .into_iter()
        .fold(Report::new("run-generic", generic), floor);
    let (refused, intel) = intel.into_iter().partition(is_refused_for_double);
    let reports = [
        generic,
        Report::new("run-selected", selected),
        Report::new("run-ptx", nvidia),
        Report::new("run-amdgcn", amd),
        Report::new("run-intel", intel),
        Report::new("run-intel-refusals", excuse_lack_of_double(refused)),
    ];
    Ok(reports.map(|report| report.sampled(ONE_IN)).into())
}

/// The corpus leaves out what clang fails on, so a broken clang or libclc would only shrink it.
fn require_enough(scope: &Scope, flavour: Flavour, programs: usize) -> Result<()> {
    let least = match scope {
        Scope::All => 500,
        Scope::Seed(_) => 400 / ONE_IN as usize,
        Scope::Filter(_) => 0,
    };
    ensure!(
        programs >= least,
        "only {programs} programs compile for {flavour}, not {least} or more"
    );
    Ok(())
}

pub fn run_llvms(harness: &Harness) -> Result<Vec<Report>> {
    let (oracle, mut all) = (harness.dagsel.build_mir_oracle()?, Vec::new());
    for cpu in llc::COMPUTE_CPUS {
        let programs = harness
            .corpus
            .compiled_by_llc(cpu, |name| harness.sample(ONE_IN).has(name))?;
        all.extend(parallel::flat_map(&programs, |compiled| {
            let mir = harness.corpus.llvm_mir(compiled, cpu)?;
            let batch = harness.corpus.cases(&compiled.program)?;
            let command = Tool::new(&oracle).arg(&mir.path).arg(cpu).arg(&batch.path);
            let command = command.time_limit(TIME_LIMIT).limit_memory();
            let run = Run::of(command, &compiled.program, &batch)?;
            Ok(checks(
                format!("{cpu}/{}", compiled.program.name),
                run.verdicts,
            ))
        })?);
    }
    Ok(vec![Report::new("llvm-model", all).sampled(ONE_IN)])
}

fn check_selected(harness: &Harness, compiled: &Compiled, unselected: &Run) -> Result<Vec<Check>> {
    let mut all = Vec::new();
    for cpu in llc::COMPUTE_CPUS {
        for (form, ir) in harness.corpus.forms(compiled, cpu)? {
            let selected = Run::new(harness, &compiled.program, &ir.path, cpu)?;
            let pairs = unselected.verdicts.iter().zip(selected.verdicts);
            let verdicts = pairs.map(|(before, after)| agreement(before, after, &selected.command));
            all.extend(checks(
                format!("{cpu}/{form}/{}", compiled.program.name),
                verdicts,
            ));
        }
    }
    Ok(all)
}

/// A case that passes unselected must pass.
fn check_passing(
    harness: &Harness,
    compiled: &Compiled,
    cpus: &[&str],
    unselected: &Run,
) -> Result<Vec<Check>> {
    let mut all = Vec::new();
    for cpu in cpus {
        let selected = Run::new(harness, &compiled.program, &compiled.ir.path, cpu)?;
        let verdicts = selected.verdicts;
        let named = checks(format!("{cpu}/{}", compiled.program.name), verdicts);
        let pairs = named.into_iter().zip(&unselected.verdicts);
        all.extend(pairs.filter_map(|(check, before)| before.is_ok().then_some(check)));
    }
    Ok(all)
}

/// The cases of a program that pass before selection, each with its number.
pub fn passing_unselected(harness: &Harness, compiled: &Compiled) -> Result<Vec<(usize, Case)>> {
    let run = Run::new(harness, &compiled.program, &compiled.ir.path, "generic")?;
    let cases = compiled.program.cases.iter().cloned().enumerate();
    Ok(cases
        .filter(|(index, _)| run.verdicts[*index].is_ok())
        .collect())
}

fn is_refused_for_double(check: &Check) -> bool {
    (check.verdict.as_ref()).is_err_and(|it| it.named_cause == Some(Cause::NoDouble))
}

/// Such a refusal is right only on a processor whose hardware has no `double`.
fn excuse_lack_of_double(mut refused: Vec<Check>) -> Vec<Check> {
    for platform in Platform::ALL.iter().filter(|it| !it.has_double) {
        let is_there = |check: &&mut Check| check.name.split('/').next() == Some(platform.cpu);
        (refused.iter_mut().filter(is_there)).for_each(|check| check.verdict = Ok(()));
    }
    refused
}

/// Whether selection left a case's verdict as it was. A case that fails must fail in the same
/// values, or one wrong expectation of piglit's would hide a miscompile of the rest.
fn agreement(before: &Verdict, after: Verdict, command: &Tool) -> Verdict {
    match (before, after) {
        (Err(_), Ok(())) => Err(command.failure(Kind::Wrong, "passes, but fails on generic")),
        (Err(before), Err(after))
            if (before.kind, &before.detail) == (after.kind, &after.detail)
                && after.is_excusable() =>
        {
            Ok(())
        }
        (_, after) => after,
    }
}

pub fn checks(prefix: String, verdicts: impl IntoIterator<Item = Verdict>) -> Vec<Check> {
    let check = |(index, verdict)| Check {
        name: format!("{prefix}/{index}"),
        verdict,
    };
    verdicts.into_iter().enumerate().map(check).collect()
}

/// A program's cases, simulated and held against what piglit expects.
pub struct Run {
    command: Tool,
    pub verdicts: Vec<Verdict>,
}

impl Run {
    pub fn new(harness: &Harness, program: &Program, file: &Path, cpu: &str) -> Result<Self> {
        let batch = harness.corpus.cases(program)?;
        Self::of(harness.dagsel.run(file, cpu, &batch), program, &batch)
    }

    pub fn of(command: Tool, program: &Program, batch: &Batch) -> Result<Self> {
        let verdict = |(case, buffers): (&Case, Verdict<_>)| {
            let Some(difference) = case.difference(&buffers?) else {
                return Ok(());
            };
            let failure = command.failure(Kind::Wrong, "not the expected values");
            Err(failure.with_detail(format!("{}: {difference}", case.kernel)))
        };
        let results = program.cases.iter().zip(simulate(&command, batch)?);
        let verdicts = results.map(verdict).collect();
        Ok(Self { command, verdicts })
    }
}

#[cfg(test)]
mod tests {
    use super::Kind::{Crashed, Refused, Wrong};
    use super::*;

    #[test]
    fn only_hardware_without_double_may_refuse_it() {
        let refusal = |cpu: &&str| Check {
            name: format!("{cpu}/program/0"),
            verdict: Err(Tool::new("dagsel").refusal("no", Some(Cause::NoDouble))),
        };
        let cpus = Flavour::ALL.map(intel_cpus).concat();
        let checks = excuse_lack_of_double(cpus.iter().map(refusal).collect());
        assert!(
            checks
                .iter()
                .filter(|it| it.verdict.is_err())
                .all(is_refused_for_double)
        );
        let excused = cpus
            .into_iter()
            .zip(checks)
            .filter(|it| it.1.verdict.is_ok());
        assert_eq!(
            Vec::from_iter(excused.map(|it| it.0)),
            ["icllp", "tgllp", "dg2"]
        );
    }

    #[test]
    fn only_a_filter_may_shrink_the_corpus() {
        let is_enough = |scope, programs| require_enough(&scope, Flavour::R600, programs).is_ok();
        assert!(is_enough(Scope::All, 551) && !is_enough(Scope::All, 140));
        assert!(is_enough(Scope::Seed(0), 140) && !is_enough(Scope::Seed(0), 30));
        assert!(is_enough(Scope::Filter("add".into()), 1));
    }

    #[test]
    fn selection_must_keep_the_verdict() {
        let tool = Tool::new("dagsel");
        let verdict = |kind: Option<Kind>| kind.map_or(Ok(()), |kind| Err(tool.failure(kind, "")));
        let agrees = |before, after| agreement(&verdict(before), verdict(after), &tool).is_ok();
        assert!(agrees(None, None));
        assert!(agrees(Some(Wrong), Some(Wrong)));
        assert!(!agrees(None, Some(Wrong)));
        assert!(!agrees(Some(Wrong), None));
        assert!(!agrees(Some(Wrong), Some(Refused)));
        assert!(!agrees(Some(Crashed), Some(Crashed)));
        let wrong = |detail| Err(tool.failure(Wrong, "").with_detail(detail));
        assert!(agreement(&wrong("[1]"), wrong("[1] and 2 more"), &tool).is_err());
    }
}
