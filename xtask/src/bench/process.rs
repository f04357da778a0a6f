//! The `process` benchmark: where the whole `dagsel select` spends its instructions, on each
//! shipped target.

use anyhow::{Result, ensure};

use super::callgrind::Profile;
use super::common::CPU;
use super::speed::STAGE;
use crate::corpus::{Compiled, Flavour};
use crate::failure::attempt;
use crate::parallel;
use crate::suite::Harness;

/// Each processor with its format and its IR.
const TARGETS: [(&str, &str, Flavour); 3] = [
    (CPU, "mir", Flavour::R600),
    ("dg2", "visa", Flavour::Nvptx),
    ("sm_90", "asm", Flavour::Nvptx),
];

/// The sample is every sixteenth program by name.
const ONE_IN: usize = 16;

const PARTS: [(&str, &str); 3] = [
    ("reading", "dagsel_llvm_reader::read_as"),
    ("stage", STAGE),
    ("printing", "dagsel_targets::emit::*::emit"),
];

pub fn run(harness: &Harness) -> Result<()> {
    for (cpu, format, flavour) in TARGETS {
        let programs = harness
            .corpus
            .compile(flavour, |name| harness.wants(name))?;
        let programs = Vec::from_iter(programs.into_iter().step_by(ONE_IN));
        let measure = |compiled: &Compiled| {
            let command = harness.dagsel.emit(&compiled.ir.path, cpu, format);
            let Ok(text) = attempt(command.text())? else {
                return Ok(None);
            };
            let profile = Profile::record(command)?;
            let mut counts = vec![text.lines().count() as u64, profile.total()?];
            for (_, functions) in PARTS {
                counts.push(profile.inclusive(functions)?);
            }
            Ok(Some(counts))
        };
        let counts = Vec::from_iter(parallel::map(&programs, measure)?.into_iter().flatten());
        ensure!(!counts.is_empty(), "nothing was measured");
        let total = |column: usize| counts.iter().map(|it| it[column]).sum::<u64>();
        let parts = (2..).zip(PARTS);
        let parts = Vec::from_iter(parts.map(|(column, it)| format!("{} {}", it.0, total(column))));
        println!(
            "{cpu}, {} programs, {} lines: {} instructions; {}",
            counts.len(),
            total(0),
            total(1),
            parts.join(", ")
        );
    }
    Ok(())
}
