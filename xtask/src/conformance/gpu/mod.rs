//! The `gpu` suite: piglit's cases and each instruction, on a real GPU.
//!
//! The suite is a folder of jobs, which need only this program and NVIDIA's driver. A fault on the
//! GPU ruins its process, so the jobs run in child processes.

mod job;

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use dagsel_example_cuda::Gpu;

use super::cases::passing_unselected;
use super::{Check, digests};
use crate::corpus::Flavour;
use crate::failure::{Kind, attempt};
use crate::files::{make_empty, matching, write_whole};
use crate::sample::Scope;
use crate::suite::Harness;
use crate::tool::{Tool, build_release};
use crate::{parallel, ptx, workspace};
pub use job::work;
use job::{Job, Outcome};

const MOST_PACKED_BYTES: u64 = 40_000_000;

/// Starting the driver takes about as long as this many jobs.
const JOBS_PER_PROCESS: usize = 16;

pub fn run(harness: &Harness) -> Result<Vec<Check>> {
    let (gpu, folder) = (Gpu::open()?, workspace::scratch().join("gpu-jobs"));
    write_jobs(harness, &folder)?;
    run_jobs(&gpu, &folder)
}

/// `cargo xtask pack-gpu`.
pub fn pack() -> Result<()> {
    let (scratch, name) = (workspace::scratch(), "dagsel-gpu");
    let (folder, archive) = (scratch.join(name), scratch.join(format!("{name}.tar.gz")));
    make_empty(&folder)?;
    write_jobs(&Harness::new(Scope::All)?, &folder.join("jobs"))?;
    fs::copy(
        build_release(&["--package=xtask"], "xtask")?,
        folder.join("runner"),
    )?;
    Tool::new("tar")
        .arg("-czf")
        .arg(&archive)
        .arg(name)
        .in_folder(&scratch)
        .run()?;
    let bytes = fs::metadata(&archive)?.len();
    ensure!(
        bytes <= MOST_PACKED_BYTES,
        "{} has {bytes} bytes",
        archive.display()
    );
    println!(
        "{} has {bytes} bytes. On the machine with the GPU:",
        archive.display()
    );
    println!("    tar -xzf {name}.tar.gz && {name}/runner run-gpu {name}/jobs");
    Ok(())
}

pub fn run_packed(folder: &Path) -> Result<()> {
    let checks = run_jobs(&Gpu::open()?, &std::path::absolute(folder)?)?;
    let failed = checks
        .iter()
        .filter_map(|it| Some((&it.name, it.verdict.as_ref().err()?)));
    let failed = failed
        .inspect(|(name, it)| println!("FAILED {name}: {} {}", it.cause, it.detail))
        .count();
    println!("{} of {} checks pass", checks.len() - failed, checks.len());
    ensure!(failed == 0, "{failed} checks fail");
    Ok(())
}

fn write_jobs(harness: &Harness, folder: &Path) -> Result<()> {
    let programs = harness
        .corpus
        .compile(Flavour::Nvptx, |name| harness.wants(name))?;
    let mut jobs = parallel::map(&programs, |compiled| {
        let (ir, cases) = (
            fs::read_to_string(&compiled.ir.path)?,
            passing_unselected(harness, compiled)?,
        );
        Ok((
            format!("piglit-{}", compiled.program.name),
            Job::Piglit { ir, cases },
        ))
    })?;
    let kernels = ptx::kernels()?
        .into_iter()
        .map(|(name, ir)| (format!("kernels-{name}"), Job::Kernels { ir }));
    let (ir, cases) = digests::for_gpu(harness)?;
    let (ir, cases) = (
        fs::read_to_string(ir.path)?,
        cases.into_iter().enumerate().collect(),
    );
    let own = kernels.chain([
        ("digests".to_owned(), Job::Piglit { ir, cases }),
        ("instructions".to_owned(), Job::Instructions),
    ]);
    jobs.extend(own.filter(|(name, _)| harness.wants(name)));
    make_empty(folder)?;
    (jobs.iter()).try_for_each(|(name, job)| {
        write_whole(
            &folder.join(format!("{name}.json")),
            &serde_json::to_vec(job)?,
        )
    })
}

fn run_jobs(gpu: &Gpu, folder: &Path) -> Result<Vec<Check>> {
    println!("{}, as {}", gpu.name, gpu.processor);
    let files = matching(folder, "*.json")?;
    ensure!(!files.is_empty(), "{} has no jobs", folder.display());
    parallel::flat_map(&Vec::from_iter(files.chunks(JOBS_PER_PROCESS)), |files| {
        run_in_children(folder, files)
    })
}

/// Starts a new process after each that ends early.
fn run_in_children(folder: &Path, mut files: &[PathBuf]) -> Result<Vec<Check>> {
    let runner = Tool::new(std::env::current_exe()?)
        .arg("gpu-jobs")
        .in_folder(folder);
    let (runner, mut checks, mut most) = (
        runner.time_limit(Duration::from_secs(180)),
        Vec::new(),
        files.len(),
    );
    while let Some(first) = files.first() {
        let outcomes: Vec<Vec<Outcome>> =
            match attempt(runner.clone().args(files.iter().take(most)).text())? {
                Ok(text) => text
                    .lines()
                    .map(serde_json::from_str)
                    .collect::<Result<_, _>>()?,
                // It crashed or hung, and only running the jobs one by one can tell in which.
                Err(_) if most > 1 => {
                    most = 1;
                    continue;
                }
                Err(failure) => vec![vec![("process".into(), Err(failure.cause))]],
            };
        ensure!(
            !outcomes.is_empty(),
            "the job {} gave no outcome",
            first.display()
        );
        for (file, outcomes) in files.iter().zip(&outcomes) {
            let failure = |fault: String| {
                runner
                    .clone()
                    .arg(file)
                    .failure(Kind::Wrong, "wrong on the GPU:")
                    .with_detail(fault)
            };
            checks.extend(outcomes.iter().map(|(name, outcome)| Check {
                name: format!("{}/{name}", workspace::stem(file)),
                verdict: outcome.clone().map_err(failure),
            }));
        }
        files = &files[outcomes.len()..];
    }
    Ok(checks)
}
