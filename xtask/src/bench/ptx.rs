//! The benchmarks `ptx-size` and `ptx-speed`. dagsel and llc get the same IR.

use anyhow::{Result, ensure};

use super::callgrind;
use super::common::ratio;
use super::size::{Sizes, report};
use crate::corpus::{Compiled, Flavour};
use crate::failure::{LLC, attempt};
use crate::suite::Harness;
use crate::tool::Tool;
use crate::{parallel, ptx};

/// The oldest, the newest, and one between.
const SIZE_CPUS: [&str; 3] = ["sm_75", "sm_90", "sm_120"];

const SPEED_CPU: &str = "sm_90";

/// llc takes seconds for one program under valgrind.
const SPEED_ONE_IN: usize = 16;

pub fn size(harness: &Harness) -> Result<()> {
    let programs = harness
        .corpus
        .compile(Flavour::Nvptx, |name| harness.wants(name))?;
    for cpu in SIZE_CPUS {
        let bytes = |text| ptx::assemble(text, cpu)?.bytes();
        let sizes = parallel::map(&programs, |compiled| {
            // ptxas refuses llc's calls of NVIDIA's library, which dagsel expands.
            let Ok(llvm @ 1..) =
                attempt(ptx::by_llc(&harness.corpus, compiled, cpu).and_then(bytes))?
            else {
                return Ok(None);
            };
            let ours = bytes(harness.dagsel.emit(&compiled.ir.path, cpu, "asm").run()?)?;
            Ok(Some(Sizes {
                name: compiled.program.name.clone(),
                ours,
                llvm,
            }))
        })?;
        let sizes = Vec::from_iter(sizes.into_iter().flatten());
        let count = sizes.len();
        report(cpu, sizes, count)?;
    }
    Ok(())
}

pub fn speed(harness: &Harness) -> Result<()> {
    let programs = harness
        .corpus
        .compile(Flavour::Nvptx, |name| harness.wants(name))?;
    let programs = Vec::from_iter(programs.into_iter().step_by(SPEED_ONE_IN));
    let counts = parallel::map(&programs, |compiled| attempt(count(harness, compiled)))?;
    let counts = Vec::from_iter(
        programs
            .iter()
            .zip(counts)
            .filter_map(|(it, counts)| Some((&it.program.name, counts.ok()?))),
    );
    ensure!(!counts.is_empty(), "nothing was measured");

    let total = |column: usize| counts.iter().map(|it| it.1[column]).sum::<u64>();
    println!(
        "{} of {} programs for {SPEED_CPU}: dagsel executes {} instructions",
        counts.len(),
        programs.len(),
        total(0)
    );
    for (column, level) in [(1, "-O2"), (2, "-O0")] {
        let mut ratios = Vec::from_iter(
            counts
                .iter()
                .map(|(name, it)| (ratio(it[column], it[0]), name)),
        );
        ratios.sort_by(|a, b| a.0.total_cmp(&b.0));
        let ((least, worst), (median, _)) = (ratios[0], ratios[ratios.len() / 2]);
        println!(
            "llc {level}: {} instructions, {:.1} times as many; median {median:.1}, least {least:.1} for {worst}",
            total(column),
            ratio(total(column), total(0)),
        );
    }
    Ok(())
}

/// The instructions of the whole process: dagsel's, and llc's at both levels.
fn count(harness: &Harness, compiled: &Compiled) -> Result<[u64; 3]> {
    let (ir, cpu) = (&compiled.ir.path, format!("-mcpu={SPEED_CPU}"));
    let llc = |level: &str| Tool::new(LLC).args([level, &cpu, "-o", "-"]).arg(ir);
    Ok([
        callgrind::count(harness.dagsel.emit(ir, SPEED_CPU, "asm"))?,
        callgrind::count(llc("-O2"))?,
        callgrind::count(llc("-O0"))?,
    ])
}
