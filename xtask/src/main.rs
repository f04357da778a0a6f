//! The workspace's automation. `docs/testing.md` describes each command.

mod amdgcn;
mod bench;
mod conformance;
mod corpus;
mod dagsel;
mod failure;
mod files;
mod generate;
mod igc;
mod launch;
mod llc;
mod operations;
mod parallel;
mod piglit;
mod programs;
mod pseudocode;
mod ptx;
mod sample;
mod semantics;
mod setup;
mod suite;
mod tablegen;
mod tool;
mod usage;
mod workspace;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

/// Automation for the dagsel workspace.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Command {
    /// Compile the shipped pattern files into their checked-in tables.
    Gen(generate::Options),
    /// Install the outside tools that conformance and bench need.
    Setup,
    /// Compile piglit's programs ahead of need, and count them.
    Corpus,
    /// Check dagsel against outside tools and outside tests.
    Conformance(conformance::Options),
    /// Measure dagsel beside LLVM.
    Bench(bench::Options),
    /// Pack the `gpu` suite for a machine that has only NVIDIA's driver.
    PackGpu,
    /// Run a packed `gpu` suite.
    #[command(hide = true)]
    RunGpu { folder: PathBuf },
    /// Run some jobs of the `gpu` suite in one process.
    #[command(hide = true)]
    GpuJobs { files: Vec<PathBuf> },
}

fn main() -> ExitCode {
    let result = match Command::parse() {
        Command::Gen(options) => generate::run(options),
        Command::Setup => setup::run(),
        Command::Corpus => corpus::fill(),
        Command::Conformance(options) => conformance::run(options),
        Command::Bench(options) => bench::run(options),
        Command::PackGpu => conformance::gpu::pack(),
        Command::RunGpu { folder } => conformance::gpu::run_packed(&folder),
        Command::GpuJobs { files } => conformance::gpu::work(&files),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
