//! The `emulator` suite: finished code for AMD's GPUs runs on an executor that is not ours.
//!
//! `$DAGSEL_AMD_RUNNER CODE_OBJECT CASES.json` must answer as `dagsel run --batch` does.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};

use super::cases::{Run, checks};
use super::{Check, Report};
use crate::amdgcn::{self, FAMILIES, USUAL_START};
use crate::corpus::{Compiled, Flavour};
use crate::failure::{Verdict, attempt};
use crate::files::write_whole;
use crate::suite::Harness;
use crate::tool::Tool;
use crate::{parallel, workspace};

const RUNNER: &str = "DAGSEL_AMD_RUNNER";

/// A seed runs one in this many programs.
const ONE_IN: u32 = 8;

pub fn run(harness: &Harness) -> Result<Vec<Report>> {
    let runner = std::env::var_os(RUNNER).with_context(|| format!("${RUNNER} names no runner"))?;
    let programs =
        (harness.corpus).compile(Flavour::Amdgcn, |it| harness.sample(ONE_IN).has(it))?;
    let mut all = Vec::new();
    for cpu in FAMILIES {
        let outcomes = parallel::map(&programs, |it| compare(harness, runner.as_ref(), it, cpu))?;
        let lost: usize = outcomes.iter().map(|it| it.1).sum();
        println!("{cpu}: {lost} cases fail with LLVM's code too, and are left out");
        all.extend(outcomes.into_iter().flat_map(|it| it.0));
    }
    Ok(vec![Report::new("emulator", all).sampled(ONE_IN)])
}

/// The checks of a program, and how many of its cases fail on both sides. LLVM's code runs only if
/// a case fails with ours.
fn compare(
    harness: &Harness,
    runner: &Path,
    compiled: &Compiled,
    cpu: &str,
) -> Result<(Vec<Check>, usize)> {
    let (program, batch) = (&compiled.program, harness.corpus.cases(&compiled.program)?);
    let place =
        |name: &str| workspace::scratch().join(format!("emulator/{cpu}/{}.{name}", program.name));
    let emulate = |object: Result<Vec<u8>>, side: &str| -> Result<Vec<Verdict>> {
        let (file, code): (PathBuf, _) =
            (place(&format!("{side}.o")), place(&format!("{side}.co")));
        let linked = object.and_then(|it| write_whole(&file, &it));
        if let Err(failure) = attempt(linked.and_then(|()| amdgcn::link(&file, &code)))? {
            return Ok(vec![Err(failure); batch.launches]);
        }
        let command = Tool::new(runner).arg(code).arg(&batch.path);
        Ok(Run::of(
            command.time_limit(Duration::from_secs(900)),
            program,
            &batch,
        )?
        .verdicts)
    };
    let mir = harness.dagsel.select(&compiled.ir.path, cpu).run();
    let ours = emulate(
        mir.and_then(|it| amdgcn::finish(it, cpu, USUAL_START).run()),
        "dagsel",
    )?;
    let llvms = match ours.iter().all(Result::is_ok) {
        true => ours.clone(),
        false => {
            let object = amdgcn::by_llc(&harness.corpus, compiled, cpu);
            emulate(object.and_then(|it| Ok(std::fs::read(it.path)?)), "llvm")?
        }
    };
    let pairs = checks(format!("{cpu}/{}", program.name), ours)
        .into_iter()
        .zip(llvms);
    let kept = Vec::from_iter(
        pairs
            .filter(|(ours, llvm)| ours.verdict.is_ok() || llvm.is_ok())
            .map(|it| it.0),
    );
    let lost = batch.launches - kept.len();
    Ok((kept, lost))
}
