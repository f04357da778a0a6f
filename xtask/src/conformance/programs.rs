//! The `programs` suite: real programs, which no rule was written for, go to machine code.

use std::fs;

use anyhow::Result;

use super::{Check, Report};
use crate::failure::attempt;
use crate::igc::Platform;
use crate::programs::{Program, darktable, hashcat};
use crate::suite::Harness;
use crate::{parallel, workspace};

/// A seed runs one in this many files.
const ONE_IN: u32 = 8;

pub fn run(harness: &Harness) -> Result<Vec<Report>> {
    let mut programs = darktable()?;
    programs.extend(hashcat()?);
    programs.retain(|it| harness.sample(ONE_IN).has(&it.name));
    let checks = parallel::map(&programs, |program| {
        Ok(Check {
            name: program.name.clone(),
            verdict: attempt(finalize(harness, program))?,
        })
    })?;
    Ok(vec![Report::new("programs", checks).sampled(ONE_IN)])
}

fn finalize(harness: &Harness, program: &Program) -> Result<()> {
    let platform = Platform::named("tgllp");
    let ir = program.ir(harness, platform.has_double)?;
    let select = harness.dagsel.visa(&ir.path, platform.cpu);
    let visa = select.text()?;
    let kernels = fs::read_to_string(&ir.path)?
        .matches(" ptx_kernel ")
        .count();
    select.require(
        visa.matches("\n.kernel ").count() >= kernels,
        "a kernel is missing",
    )?;
    let folder = workspace::scratch().join(&program.name);
    platform.finalize_strictly(&folder, &visa, true)?;
    Ok(fs::remove_dir_all(folder)?)
}
