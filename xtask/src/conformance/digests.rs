//! The `digests` suite: hashcat's MD5, SHA-256 and SHA-512 must give what `md5sum` and its
//! relatives print, in the simulator for each target and under qemu.

use std::path::Path;

use anyhow::Result;

use super::cases::{Run, checks, intel_cpus};
use super::riscv::toolchain::{self, PROCESSORS, Toolchain};
use super::{Check, Report};
use crate::corpus::{Artifact, Flavour};
use crate::failure::attempt;
use crate::programs::{self, Program};
use crate::suite::Harness;
use crate::tool::Tool;
use crate::{amdgcn, llc, parallel, piglit, ptx, workspace};

const FOLDER: &str = "xtask/conformance/digests";
const HASHES: [&str; 3] = ["md5", "sha256", "sha512"];

/// The lengths of their messages lie on both sides of each boundary of a block.
const ITEMS: u32 = 12;

pub fn run(harness: &Harness) -> Result<Vec<Report>> {
    let (source, cases) = (source()?, cases()?);
    let targets: [(&[&str], _); 4] = [
        (&llc::COMPUTE_CPUS, Some(Flavour::R600)),
        (intel_cpus(Flavour::Nvptx), None),
        (&amdgcn::CPUS, Some(Flavour::Amdgcn)),
        (&ptx::CPUS, None),
    ];
    let mut jobs = Vec::new();
    for (cpus, flavour) in targets {
        let ir = match flavour {
            Some(flavour) => source.linked(harness, flavour, &[])?,
            None => source.ir(harness, false)?,
        };
        let cpus = harness.processors(cpus, "digests").iter();
        jobs.extend(
            cpus.filter(|it| harness.wants(it))
                .map(|it| (*it, ir.clone())),
        );
    }
    let mut all = parallel::flat_map(&jobs, |(cpu, ir)| {
        let run = Run::new(harness, &cases, &ir.path, cpu)?;
        Ok(checks(cpu.to_string(), run.verdicts))
    })?;

    let (table, names) = (
        toolchain::table(harness, workspace::RISCV.as_ref())?,
        PROCESSORS.map(|it| it.name),
    );
    let chosen = harness.processors(&names, "digests");
    let processors = PROCESSORS
        .iter()
        .filter(|it| chosen.contains(&it.name) && harness.wants(it.name));
    all.extend(parallel::map(&Vec::from_iter(processors), |processor| {
        let toolchain = Toolchain::new(harness, processor, &table)?;
        Ok(Check {
            name: processor.name.into(),
            verdict: attempt(under_qemu(&toolchain, &source))?,
        })
    })?);
    Ok(vec![Report::new("digests", all)])
}

fn source() -> Result<Program> {
    programs::with_hashcat(&workspace::root().join(FOLDER).join("digests.cl"))
}

/// The IR and the launches for an NVIDIA GPU.
pub fn for_gpu(harness: &Harness) -> Result<(Artifact, Vec<piglit::Case>)> {
    Ok((source()?.ir(harness, false)?, cases()?.cases))
}

/// The bytes that `fill` in digests.cl gives a work-item.
fn message(item: u32) -> Vec<u8> {
    let part = |(part, step): (u32, u32)| {
        (0..(item * step + part) % 128).map(move |at| (at * 37 + item * 11 + part) as u8)
    };
    [(0, 13), (1, 29)].into_iter().flat_map(part).collect()
}

/// The words of all work-items' digests.
fn expected(hash: &str) -> Result<Vec<u32>> {
    let mut words = Vec::new();
    for item in 0..ITEMS {
        let line = Tool::new(format!("{hash}sum"))
            .input(message(item))
            .text()?;
        let digits = line.split(' ').next().unwrap_or_default();
        for start in (0..digits.len()).step_by(8) {
            words.push(u32::from_str_radix(&digits[start..start + 8], 16)?);
        }
    }
    Ok(words)
}

fn cases() -> Result<piglit::Program> {
    let mut config = String::new();
    for hash in HASHES {
        let words = Vec::from_iter(expected(hash)?.iter().map(u32::to_string));
        config += &format!(
            "[test]\nname: {hash}\nkernel_name: {hash}\nglobal_size: {ITEMS} 0 0\nlocal_size: {ITEMS} 0 0\n\
             arg_out: 0 buffer uint[{}] {}\n",
            words.len(),
            words.join(" ")
        );
    }
    piglit::Program::with_cases("digests", &config)
}

fn under_qemu(toolchain: &Toolchain, source: &Program) -> Result<()> {
    let options = source.options();
    let options = Vec::from_iter(options.iter().map(String::as_str).chain(["-O2"]));
    let ir = toolchain.compile("digests", &Path::new(FOLDER).join("digests.cl"), &options)?;
    let items = format!("-DITEMS={ITEMS}");
    let main = toolchain.compile("digests-main", &Path::new(FOLDER).join("main.c"), &[&items])?;
    let objects = [("digests", ir), ("digests-main", main)];
    let objects = objects
        .iter()
        .map(|(name, ir)| toolchain.our_object(name, ir));
    let mut printed = String::new();
    for hash in HASHES {
        printed.extend(
            expected(hash)?
                .iter()
                .map(|it| format!("{hash} {it:016x}\n")),
        );
    }
    toolchain.expect(
        "digests",
        &objects.collect::<Result<Vec<_>>>()?,
        printed.as_bytes(),
    )
}
