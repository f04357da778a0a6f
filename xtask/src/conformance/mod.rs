//! `cargo xtask conformance`: the checks that need an outside tool.
//!
//! A suite only runs its checks and names them. Whether the failures among them are acceptable
//! is decided in one place, against the lists under `xtask/conformance/`.

mod amdgcn;
mod builtins;
mod cases;
mod derive;
mod digests;
mod editor;
mod emulator;
mod exceptions;
mod folding;
pub mod gpu;
mod ignored;
mod messages;
mod mutants;
mod objects;
mod packages;
mod programs;
mod proofs;
mod pseudocode;
mod ptx;
mod report;
mod riscv;
mod rules;
mod solvers;
mod stress;
mod tablegen;
mod visa;

use anyhow::{Result, ensure};

use report::{Check, Report};

use crate::dagsel::{Cover, Covers};
use crate::sample::Scope;
use crate::suite::{self, Harness, Suite};

/// The suites that need what `setup` cannot install, and so run only if they are named.
const GPU: &str = "gpu";
const EMULATOR: &str = "emulator";

const SUITES: &[Suite<Vec<Report>>] = &[
    Suite {
        name: "tablegen",
        about: "llvm-tblgen gives the same records for its files, our patterns and our test cases",
        run: tablegen::files,
    },
    Suite {
        name: "tablegen-random",
        about: "llvm-tblgen gives the same records for seeded random programs",
        run: tablegen::random,
    },
    Suite {
        name: "objects",
        about: "llc finishes our selection of piglit's programs and of the example shaders",
        run: objects::run,
    },
    Suite {
        name: "visa",
        about: "Intel's finalizer takes our vISA for piglit's programs and for the Intel tests",
        run: visa::run,
    },
    Suite {
        name: "messages",
        about: "our messages and fences decode to those of Intel's compiler",
        run: messages::run,
    },
    Suite {
        name: "ptx",
        about: "ptxas takes our PTX for piglit's programs, hashcat's, and every instruction",
        run: ptx::run,
    },
    Suite {
        name: "folding",
        about: "what ptxas folds an instruction to on constants is what its Semantics give",
        run: folding::run,
    },
    Suite {
        name: GPU,
        about: "piglit's cases and each instruction give the right values on an NVIDIA GPU; only if named",
        run: |harness| Ok(vec![Report::new(GPU, gpu::run(harness)?)]),
    },
    Suite {
        name: "amdgcn",
        about: "llc verifies and finishes our MIR for piglit's programs, hashcat's, and every instruction",
        run: amdgcn::run,
    },
    Suite {
        name: EMULATOR,
        about: "in an outside emulator, our code for AMD passes the cases that LLVM's does; only if named",
        run: emulator::run,
    },
    Suite {
        name: "pseudocode",
        about: "AMD's pseudocode for an arithmetic instruction gives what its Semantics give",
        run: pseudocode::run,
    },
    Suite {
        name: "builtins",
        about: "each built-in function of OpenCL 1.2 selects on Intel, by the manual's recipe",
        run: builtins::run,
    },
    Suite {
        name: "programs",
        about: "the kernels of darktable and hashcat become machine code for tgllp",
        run: programs::run,
    },
    Suite {
        name: "digests",
        about: "hashcat's MD5, SHA-256 and SHA-512 are right in the simulator, and under qemu",
        run: digests::run,
    },
    Suite {
        name: "run",
        about: "piglit's cases pass in the simulator, before and after selection",
        run: cases::run_ours,
    },
    Suite {
        name: "llvm-model",
        about: "piglit's cases pass when LLVM's selection runs on our instruction semantics",
        run: cases::run_llvms,
    },
    Suite {
        name: "riscv",
        about: "qemu runs the RISC-V example's code for csmith's programs, and with clang's objects",
        run: riscv::run,
    },
    Suite {
        name: "derive",
        about: "with derived rules in place of their own, the toy and the RISC-V example do as well",
        run: derive::run,
    },
    Suite {
        name: "stress",
        about: "random functions are refused, or select and compute the same",
        run: stress::run,
    },
    Suite {
        name: "rules",
        about: "each shipped rule fires on an input of its own, and agrees in the simulator",
        run: rules::run,
    },
    Suite {
        name: "proofs",
        about: "no shipped rule is refuted, and nine in ten are proved",
        run: proofs::run,
    },
    Suite {
        name: "solvers",
        about: "with z3 and with cvc5, rules whose verdict is known get it",
        run: solvers::run,
    },
    Suite {
        name: "mutants",
        about: "a shipped rule with one small mistake is refuted, or is proved to be right too",
        run: mutants::run,
    },
    Suite {
        name: "editor",
        about: "a headless Neovim edits a pattern file with the language server",
        run: editor::run,
    },
    Suite {
        name: "docs",
        about: "the commands in the docs that need outside tools print what their pages say",
        run: ignored::docs,
    },
    Suite {
        name: "packages",
        about: "the packaged crates and `cargo install` work outside the checkout",
        run: packages::run,
    },
];

/// The suites whose checks depend on the cover.
const SELECTING: [&str; 7] = ["objects", "visa", "ptx", "amdgcn", "run", "riscv", "stress"];

#[derive(clap::Args)]
pub struct Options {
    /// The suites to run [default: all but `gpu` and `emulator`]
    #[arg(value_name = "SUITE", value_parser = suite::names(SUITES))]
    suites: Vec<String>,
    /// Which sample of the slow suites to run.
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
    /// Run every input rather than a sample.
    #[arg(long, conflicts_with = "seed")]
    all: bool,
    /// Run every input whose name contains this text, and no other.
    #[arg(long, value_name = "TEXT", conflicts_with_all = ["seed", "all"])]
    filter: Option<String>,
    /// Select with this cover only [default: a seed mixes both; otherwise each in turn]
    #[arg(long, value_enum)]
    cover: Option<Cover>,
    /// Show every failure, the listed ones too, rather than a few of each cause.
    #[arg(long)]
    verbose: bool,
}

pub fn run(mut options: Options) -> Result<()> {
    if options.suites.is_empty() {
        let names = SUITES
            .iter()
            .map(|it| it.name)
            .filter(|it| ![GPU, EMULATOR].contains(it));
        options.suites = names.map(String::from).collect();
    }
    let scope = match options.filter {
        Some(text) => Scope::Filter(text),
        None if options.all => Scope::All,
        None => Scope::Seed(options.seed),
    };
    let (first, second) = match (options.cover, &scope) {
        (Some(cover), _) => (Covers::Only(cover), None),
        (None, Scope::Seed(seed)) => (Covers::Mixed(*seed), None),
        (None, _) => (Covers::Only(Cover::Greedy), Some(Cover::Optimal)),
    };
    let mut harness = Harness::new(scope)?;
    let mut checks = 0;
    let mut run = |names: &[String], covers| {
        harness.dagsel = harness.dagsel.with(covers);
        suite::run(SUITES, names, &harness, |reports| {
            let mut faults = Vec::new();
            for report in reports {
                checks += report.checks.len();
                faults.extend(report.judge(&harness, options.verbose)?);
            }
            ensure!(faults.is_empty(), faults.join("; "));
            Ok(())
        })
    };
    let mut outcome = run(&options.suites, first);
    let is_chosen = |name: &String| options.suites.contains(name);
    let again = Vec::from_iter(SELECTING.map(String::from).into_iter().filter(is_chosen));
    if let Some(cover) = second.filter(|_| !again.is_empty()) {
        println!("Again, with the {} cover.\n", cover.name());
        outcome = outcome.and(run(&again, Covers::Only(cover)));
    }
    outcome?;
    ensure!(checks > 0, "the filter matches nothing");
    Ok(())
}
