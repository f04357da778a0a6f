//! The `riscv` suite: qemu runs what `examples/riscv` selects, and LLVM's code is the reference.

mod csmith;
pub mod toolchain;

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::report::{Check, Report};
use crate::failure::attempt;
use crate::suite::Harness;
use crate::{parallel, workspace};
pub use csmith::Baseline;
use toolchain::{LEVELS, PROCESSORS, SOURCES, Toolchain};

/// What the code may have, as a ratio to llc's.
const SIZE_LIMIT: f64 = 1.10;

pub fn run(harness: &Harness) -> Result<Vec<Report>> {
    let baseline = Baseline {
        table: None,
        limit: SIZE_LIMIT,
    };
    with_patterns(harness, "riscv", workspace::RISCV.as_ref(), baseline)
}

pub fn with_patterns(
    harness: &Harness,
    list: &str,
    patterns: &Path,
    baseline: Baseline,
) -> Result<Vec<Report>> {
    let table = toolchain::table(harness, patterns)?;
    let toolchains = parallel::map(&Vec::from_iter(&PROCESSORS), |processor| {
        Toolchain::new(harness, processor, &table)
    })?;

    let programs = workspace::files(&format!("{SOURCES}/programs/*.c"))?;
    let mut jobs = Vec::new();
    for (toolchain, level) in toolchains
        .iter()
        .flat_map(|it| LEVELS.map(|level| (it, level)))
    {
        for program in programs.iter().map(Some).chain([None]) {
            let stem = program.map_or("calls".into(), |it| workspace::stem(it));
            let name = format!("{}/{stem}{level}", toolchain.processor.name);
            jobs.extend(
                harness
                    .wants(&name)
                    .then_some((name, toolchain, level, program)),
            );
        }
    }
    let checks = parallel::map(&jobs, |&(ref name, toolchain, level, program)| {
        let verdict = attempt(match program {
            Some(source) => runs_alike(toolchain, source, level),
            None => calls_both_ways(toolchain, level),
        })?;
        let name = name.clone();
        Ok(Check { name, verdict })
    })?;
    Ok(vec![
        Report::new(list, checks),
        csmith::run(harness, list, &toolchains, baseline)?,
    ])
}

fn runs_alike(toolchain: &Toolchain, source: &Path, level: &str) -> Result<()> {
    let name = &format!("{}{level}", workspace::stem(source));
    let options = [level, "-Xclang", "-fexperimental-max-bitint-width=1024"];
    let ir = toolchain.compile(name, source, &options)?;
    let expected = toolchain.reference(name, &[toolchain.llvms_object(name, &ir)?])?;
    toolchain.expect(name, &[toolchain.our_object(name, &ir)?], &expected)
}

/// Our caller with LLVM's callee, the reverse, and both ours. Only LLVM defines variadic functions.
fn calls_both_ways(toolchain: &Toolchain, level: &str) -> Result<()> {
    let (mut llvms, mut ours) = (Vec::new(), Vec::new());
    for stem in ["caller", "callee", "variadic"] {
        let (name, source) = (
            format!("{stem}{level}"),
            format!("{SOURCES}/calls/{stem}.c"),
        );
        let ir = toolchain.compile(&name, source.as_ref(), &[level])?;
        llvms.push(toolchain.llvms_object(&name, &ir)?);
        if stem != "variadic" {
            ours.push(toolchain.our_object(&name, &ir)?);
        }
    }
    let expected = toolchain.reference(&format!("calls{level}"), &llvms)?;
    for (name, replaced) in [("we-call", 0..1), ("llvm-calls", 1..2), ("both-ours", 0..2)] {
        let mut objects: Vec<PathBuf> = llvms.iter().map(|it| it.path.clone()).collect();
        objects[replaced.clone()].clone_from_slice(&ours[replaced]);
        toolchain.expect(&format!("{name}{level}"), &objects, &expected)?;
    }
    Ok(())
}
