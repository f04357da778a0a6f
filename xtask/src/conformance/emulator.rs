//! The `emulator` suite: finished code for AMD's GPUs runs on an executor that is not ours.
//!
//! `$DAGSEL_AMD_RUNNER CODE_OBJECT CASES.json` must answer as `dagsel run --batch` does.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};
use fastrand::Rng;

use super::cases::{Run, checks};
use super::stress::Subject;
use super::{Check, Report};
use crate::amdgcn::{self, FAMILIES, USUAL_START};
use crate::corpus::Flavour;
use crate::dagsel::simulate;
use crate::failure::{Kind, Verdict, attempt};
use crate::files::write_whole;
use crate::launch::{Batch, Launch};
use crate::suite::Harness;
use crate::tool::Tool;
use crate::{parallel, sample, workspace};

const RUNNER: &str = "DAGSEL_AMD_RUNNER";

/// A seed runs one in this many programs.
const ONE_IN: u32 = 8;

const TIME_LIMIT: Duration = Duration::from_secs(900);

pub fn run(harness: &Harness) -> Result<Vec<Report>> {
    let runner = std::env::var_os(RUNNER).with_context(|| format!("${RUNNER} names no runner"))?;
    let programs =
        (harness.corpus).compile(Flavour::Amdgcn, |it| harness.sample(ONE_IN).has(it))?;
    let subjects = Subject::runnable(harness, ONE_IN)?;
    let (mut piglit, mut random, mut kernels) = (Vec::new(), Vec::new(), Vec::new());
    for cpu in FAMILIES {
        let emulator = Emulator {
            harness,
            runner: runner.as_ref(),
            cpu,
        };
        let outcomes = parallel::flat_map(&programs, |it| {
            let batch = harness.corpus.cases(&it.program)?;
            let judge = |command| Ok(Run::of(command, &it.program, &batch)?.verdicts);
            emulator.compare(&it.program.name, &it.ir.path, &batch, batch.launches, judge)
        })?;
        piglit.extend(comparable(cpu, "of piglit's cases", outcomes));

        // The processors take turns, since each new instruction is slow to emulate.
        let own = subjects.iter().filter(|it| {
            FAMILIES[sample::number(&format!("{} cpu", it.name)) as usize % FAMILIES.len()] == cpu
        });
        let outcomes = parallel::flat_map(&Vec::from_iter(own), |it| {
            let batch = it.batch()?;
            let judge = |command| {
                Ok(vec![it.compare(
                    harness,
                    &it.for_amdgcn,
                    &batch,
                    &command,
                )?])
            };
            emulator.compare(&it.name, &it.for_amdgcn, &batch, 1, judge)
        })?;
        random.extend(comparable(cpu, "random kernels", outcomes));

        let mut files = super::amdgcn::kernels(cpu)?;
        files.retain(|it| harness.wants(&workspace::stem(it)));
        kernels.extend(comparable(
            cpu,
            "test kernels",
            parallel::flat_map(&files, |it| emulator.test_kernels(it))?,
        ));
    }
    Ok(vec![
        Report::new("emulator", piglit).sampled(ONE_IN),
        Report::new("emulator-stress", random).sampled(ONE_IN),
        Report::new("emulator-kernels", kernels),
    ])
}

/// Our check, and whether it also fails with LLVM's code.
type Outcome = (Check, bool);

fn comparable(cpu: &str, what: &str, outcomes: Vec<Outcome>) -> Vec<Check> {
    let (all, (left_out, kept)): (_, (Vec<_>, Vec<_>)) =
        (outcomes.len(), outcomes.into_iter().partition(|it| it.1));
    let passed = kept.iter().filter(|it| it.0.verdict.is_ok()).count();
    println!(
        "{cpu}: {passed} of {all} {what} pass, and {} fail with LLVM's code too",
        left_out.len()
    );
    kept.into_iter().map(|it| it.0).collect()
}

struct Emulator<'a> {
    harness: &'a Harness,
    runner: &'a Path,
    cpu: &'a str,
}

impl Emulator<'_> {
    /// Launches the kernels of a file in `tests/data/amdgcn`, as the README there says.
    fn test_kernels(&self, ir: &Path) -> Result<Vec<Outcome>> {
        let (name, text, mut rng) = (
            workspace::stem(ir),
            fs::read_to_string(ir)?,
            Rng::with_seed(0),
        );
        let kernels = text
            .lines()
            .filter_map(|it| it.split_once("amdgpu_kernel void @")?.1.split('(').next());
        let launch = |kernel: &str| {
            let words = Vec::from_iter((0..512).map(|_| rng.u32(..).to_string()));
            Launch {
                kernel: kernel.into(),
                global: vec![64],
                local: Some(vec![64]),
                offset: None,
                args: vec!["u32[512]".into(), format!("u32[]:{}", words.join(","))],
            }
        };
        let launches = Vec::from_iter(kernels.filter(|_| name != "launch").map(launch));
        let batch = self
            .harness
            .corpus
            .batch(&format!("amdgcn/{}/{name}", self.cpu), &launches)?;
        // The simulator cannot run inline assembly.
        let reference = match text.contains(" asm ") {
            true => self.command(&self.by_llc(ir)?, &format!("{name}.llvm"), &batch)?,
            false => self.harness.dagsel.run(ir, self.cpu, &batch),
        };
        let expected = simulate(&reference, &batch)?;
        let judge = |command: Tool| {
            let verdict = |(expected, actual): (&Verdict<_>, Verdict<_>)| match expected.clone()?
                == actual?
            {
                true => Ok(()),
                false => Err(command.failure(Kind::Wrong, "differs from the reference")),
            };
            Ok(expected
                .iter()
                .zip(simulate(&command, &batch)?)
                .map(verdict)
                .collect())
        };
        self.compare(&name, ir, &batch, batch.launches, judge)
    }

    fn by_llc(&self, ir: &Path) -> Result<Vec<u8>> {
        amdgcn::compile(ir, self.cpu).arg("-filetype=obj").run()
    }

    /// Links `object`, and gives the command that runs `batch` on it.
    fn command(&self, object: &[u8], name: &str, batch: &Batch) -> Result<Tool> {
        let [file, code] = ["o", "co"]
            .map(|it| workspace::scratch().join(format!("emulator/{}/{name}.{it}", self.cpu)));
        write_whole(&file, object)?;
        amdgcn::link(&file, &code)?;
        let runner = Tool::new(self.runner).arg(code).arg(&batch.path);
        Ok(runner.time_limit(TIME_LIMIT))
    }

    /// `judge` gives `count` verdicts on the command that runs `batch`. LLVM's code runs only if one
    /// of ours is a failure.
    fn compare(
        &self,
        name: &str,
        ir: &Path,
        batch: &Batch,
        count: usize,
        judge: impl Fn(Tool) -> Result<Vec<Verdict>>,
    ) -> Result<Vec<Outcome>> {
        let cpu = self.cpu;
        let emulate = |object: Result<Vec<u8>>, side: &str| {
            let command = object.and_then(|it| self.command(&it, &format!("{name}.{side}"), batch));
            match attempt(command)? {
                Ok(command) => judge(command),
                Err(failure) => Ok(vec![Err(failure); count]),
            }
        };
        let mir = self.harness.dagsel.select(ir, cpu).run();
        let ours = emulate(
            mir.and_then(|it| amdgcn::finish(it, cpu, USUAL_START).run()),
            "dagsel",
        )?;
        let llvms = match ours.iter().all(Result::is_ok) {
            true => ours.clone(),
            false => emulate(self.by_llc(ir), "llvm")?,
        };
        let outcome = |(ours, llvm): (Check, Verdict)| {
            let both_fail = ours.verdict.is_err() && llvm.is_err();
            (ours, both_fail)
        };
        Ok(checks(format!("{cpu}/{name}"), ours)
            .into_iter()
            .zip(llvms)
            .map(outcome)
            .collect())
    }
}
