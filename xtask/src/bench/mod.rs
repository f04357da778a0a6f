//! `cargo xtask bench`: figures, each beside LLVM's where it has one. Nothing here asserts.

mod alu;
mod amdgcn;
mod callgrind;
mod common;
mod compiler;
mod cover;
mod in_process;
mod process;
mod programs;
mod ptx;
mod scaling;
mod size;
mod speed;
mod tablegen;

use std::time::Instant;

use anyhow::Result;

use crate::dagsel::{self, Proofs};
use crate::sample::Scope;
use crate::suite::{self, Harness, Suite};
use crate::{setup, workspace};
use common::ratio;

const SUITES: &[Suite<()>] = &[
    Suite {
        name: "size",
        about: "bytes of code for piglit's programs, as a ratio to LLVM's",
        run: size::run,
    },
    Suite {
        name: "alu",
        about: "ALU instructions after Intel's finalizer, as a ratio to IGC's",
        run: alu::run,
    },
    Suite {
        name: "speed",
        about: "instructions executed while selecting, beside llc's",
        run: speed::run,
    },
    Suite {
        name: "process",
        about: "instructions executed in reading, selecting and printing, for each target",
        run: process::run,
    },
    Suite {
        name: "ptx-size",
        about: "bytes of machine code after ptxas for piglit's programs, as a ratio to llc's",
        run: ptx::size,
    },
    Suite {
        name: "ptx-speed",
        about: "instructions executed from IR text to PTX, beside llc's",
        run: ptx::speed,
    },
    Suite {
        name: "amdgcn-size",
        about: "bytes of code for piglit's programs on RDNA and CDNA, as a ratio to llc's",
        run: amdgcn::size,
    },
    Suite {
        name: "amdgcn-speed",
        about: "instructions executed while selecting for RDNA, beside llc's",
        run: amdgcn::speed,
    },
    Suite {
        name: "programs",
        about: "size and spills of hashcat's and darktable's kernels, beside IGC's and llc's",
        run: programs::run,
    },
    Suite {
        name: "cover",
        about: "what the optimal cover gains on piglit's programs, and what it takes",
        run: cover::run,
    },
    Suite {
        name: "scaling",
        about: "time, memory and instructions for huge functions, beside those for a tenth of the size",
        run: scaling::run,
    },
    Suite {
        name: "isle",
        about: "time and bytes to match generated rules, beside the Rust that ISLE generates",
        run: in_process::isle,
    },
    Suite {
        name: "load",
        about: "time to make a selector from each shipped table",
        run: in_process::load,
    },
    Suite {
        name: "table",
        about: "bytes of each target's table",
        run: table,
    },
    Suite {
        name: "prove",
        about: "time to prove each target's rules without the cache",
        run: prove,
    },
    Suite {
        name: "tablegen",
        about: "time and memory to evaluate Intrinsics.td, beside llvm-tblgen's",
        run: tablegen::run,
    },
    Suite {
        name: "compile",
        about: "time, memory and bytes for many generated rules, beside llvm-tblgen's",
        run: compiler::compile,
    },
    Suite {
        name: "check",
        about: "time to check each target's rules, and many guarded rules",
        run: compiler::check,
    },
];

#[derive(clap::Args)]
pub struct Options {
    /// The benchmarks to run [default: all]
    #[arg(value_name = "SUITE", value_parser = suite::names(SUITES))]
    suites: Vec<String>,
    /// Measure only the inputs whose name contains this text.
    #[arg(long, value_name = "TEXT")]
    filter: Option<String>,
}

pub fn run(options: Options) -> Result<()> {
    let scope = options.filter.map_or(Scope::All, Scope::Filter);
    suite::run(SUITES, &options.suites, &Harness::new(scope)?, Ok)
}

fn table(harness: &Harness) -> Result<()> {
    /// The sizes of LLVM's generated matcher tables, whose sources no package installs.
    const LLVM_BYTES: [(&str, u64); 2] = [("r600", 29_785), ("amdgcn", 1_135_189)];

    for patterns in harness.targets()? {
        let bytes = harness.dagsel.table(&patterns)?.bytes;
        let target = workspace::stem(&patterns);
        println!(
            "{target}: select {}, combine {}, expand {}, total {}",
            bytes.select, bytes.combine, bytes.expand, bytes.total
        );
        if let Some((_, llvms)) = LLVM_BYTES.iter().find(|it| it.0 == target) {
            let share = ratio(bytes.select, *llvms);
            println!("{target}: select is {share:.3} of LLVM's {llvms}");
        }
    }
    Ok(())
}

fn prove(harness: &Harness) -> Result<()> {
    setup::require_pinned_z3()?;
    let cores = std::thread::available_parallelism()?;
    for patterns in harness.targets()? {
        let start = Instant::now();
        let command = harness.dagsel.prover("prove", &patterns).arg("--no-cache");
        let proofs: Proofs = dagsel::json(&command)?;
        let (target, seconds) = (workspace::stem(&patterns), start.elapsed().as_secs_f64());
        println!("{target}: {seconds:.1} s on {cores} cores; {proofs}");
    }
    Ok(())
}
