//! The `stress` suite. A random function gets a clear refusal, or else it selects and computes
//! what it computed before. Seeds are fixed, so a run repeats.

mod divergent;
mod kernel;
mod random;
mod tame;
mod types;

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use fastrand::Rng;

use super::cases::intel_cpus;
use super::report::by_cause;
use super::{Check, Report};
use crate::corpus::Flavour;
use crate::dagsel::simulate;
use crate::failure::{Cause, Failure, Kind, Verdict, attempt};
use crate::files::write_whole;
use crate::igc::Platform;
use crate::launch::Batch;
use crate::suite::Harness;
use crate::tool::Tool;
use crate::{amdgcn, llc, parallel, ptx, workspace};
use kernel::Kernel;

const LAUNCHES_PER_KERNEL: usize = 12;

/// A seed runs one in this many functions.
const ONE_IN: u32 = 4;

/// A source of functions.
#[derive(Clone, Copy, PartialEq)]
enum Source {
    /// `llvm-stress` as it is. With its undefined behaviour, it can only be selected, not run.
    Raw,
    Tamed,
    Random,
    /// A random kernel after `opt -O2`, which adds flags and LLVM's idioms.
    Optimized,
    Divergent,
}

/// Each source, with its name and its number of seeds.
const SOURCES: [(Source, &str, u64); 5] = [
    (Source::Raw, "raw", 100),
    (Source::Tamed, "tamed", 200),
    (Source::Random, "random", 600),
    (Source::Optimized, "optimized", 600),
    (Source::Divergent, "divergent", 300),
];

/// What came of one function on one processor.
struct Trial {
    check: Check,
    /// Why dagsel refused the function, if it did.
    refusal: Option<Failure>,
}

pub fn run(harness: &Harness) -> Result<Vec<Report>> {
    let mut checks = Vec::new();
    for entry @ (source, label, _) in SOURCES {
        let trials =
            parallel::flat_map(&subjects(harness, entry, ONE_IN)?, |it| trials(harness, it))?;
        let refused = print_refusals(label, &trials);
        let vacuous =
            source != Source::Raw && harness.sample(1).is_complete() && refused * 2 > trials.len();
        ensure!(
            !vacuous,
            "most {label} kernels are refused, which leaves too little to compare"
        );
        checks.extend(trials.into_iter().map(|trial| trial.check));
    }
    Ok(vec![Report::new("stress", checks).sampled(ONE_IN)])
}

/// A random function, in a file for each kind of target.
pub struct Subject {
    pub name: String,
    seed: u64,
    /// Absent if it cannot be run.
    kernel: Option<Kernel>,
    ir: PathBuf,
    for_ptx: PathBuf,
    pub for_amdgcn: PathBuf,
}

impl Subject {
    fn new(source: Source, name: String, seed: u64) -> Result<Subject> {
        let size = format!("-size={}", 16 + seed % 64);
        let llvm_stress = Tool::new("llvm-stress-22").args([format!("-seed={seed}"), size]);
        let kernel = match source {
            Source::Raw => None,
            Source::Tamed => Some(tame::tame(&llvm_stress.text()?)),
            Source::Random => Some(random::kernel(seed)),
            Source::Optimized => Some(random::kernel(!seed)),
            Source::Divergent => Some(divergent::kernel(seed)),
        };
        let ir = workspace::scratch().join(format!("stress/{name}.ll"));
        let text = kernel
            .as_ref()
            .map_or_else(|| llvm_stress.text(), |kernel| Ok(kernel.to_ir()))?;
        // Ill-formed IR would be refused, and so pass unseen.
        let passes = match source {
            Source::Optimized => "-passes=default<O2>",
            Source::Divergent if seed.is_multiple_of(2) => "-passes=default<O2>",
            Source::Divergent => "-passes=mem2reg",
            _ => "-passes=verify",
        };
        let opt = Tool::new("opt-22").args(["-S", passes]);
        let text = opt.input(text.into_bytes()).text()?;
        write_whole(&ir, text.as_bytes())?;
        // These two take only 64-bit addresses.
        let retarget = |triple: &str| {
            let path = ir.with_extension(format!("{triple}.ll"));
            let lines = text.lines().filter(|it| !it.starts_with("target "));
            let body = Vec::from_iter(lines).join("\n");
            write_whole(
                &path,
                format!("target triple = \"{triple}\"\n{body}").as_bytes(),
            )
            .map(|()| path)
        };
        Ok(Subject {
            for_ptx: retarget("nvptx64-nvidia-cuda")?,
            for_amdgcn: retarget("amdgcn-amd-amdhsa")?,
            name,
            seed,
            kernel,
            ir,
        })
    }

    /// The sampled ones that can be run.
    pub fn runnable(harness: &Harness, one_in: u32) -> Result<Vec<Subject>> {
        let sources = SOURCES.into_iter().filter(|it| it.0 != Source::Raw);
        let all = sources.map(|it| subjects(harness, it, one_in));
        Ok(Vec::from_iter(
            all.collect::<Result<Vec<_>>>()?.into_iter().flatten(),
        ))
    }

    /// Its launches, on random inputs.
    pub fn batch(&self) -> Result<Batch> {
        let mut rng = Rng::with_seed(self.seed);
        let launches = self.kernel.iter().cycle().take(LAUNCHES_PER_KERNEL);
        let launches = Vec::from_iter(launches.map(|it| it.launch(&mut rng)));
        let path = self.ir.with_extension("json");
        write_whole(&path, &serde_json::to_vec(&launches)?)?;
        Ok(Batch {
            path,
            launches: launches.len(),
        })
    }

    /// Whether `run`, which answers `batch`, gives what `ir` does before selection.
    pub fn compare(
        &self,
        harness: &Harness,
        ir: &Path,
        batch: &Batch,
        run: &Tool,
    ) -> Result<Verdict> {
        let Some(kernel) = &self.kernel else {
            return Ok(Ok(()));
        };
        // Should a guard be missing, this reports it, where a bare run would blame the selector.
        let generic = harness
            .dagsel
            .run(ir, "generic", batch)
            .arg("--track-poison");
        let results = simulate(&generic, batch)?
            .into_iter()
            .zip(simulate(run, batch)?);
        Ok(results
            .enumerate()
            .try_for_each(|(launch, (expected, actual))| {
                let Some(difference) = kernel.difference(&expected?, &actual?) else {
                    return Ok(());
                };
                let failure = run.failure(Kind::Wrong, "differs from generic");
                Err(failure.with_detail(format!("launch {launch}: {difference}")))
            }))
    }
}

fn subjects(
    harness: &Harness,
    (source, label, seeds): (Source, &str, u64),
    one_in: u32,
) -> Result<Vec<Subject>> {
    let names = (0..seeds).map(|seed| (format!("{label}-{seed:03}"), seed));
    let names = Vec::from_iter(names.filter(|(name, _)| harness.sample(one_in).has(name)));
    parallel::map(&names, |(name, seed)| {
        Subject::new(source, name.clone(), *seed)
    })
}

fn trials(harness: &Harness, subject: &Subject) -> Result<Vec<Trial>> {
    let batch = subject.batch()?;
    let trial = |(cpu, format, ir): (&str, &str, &PathBuf)| {
        let select = harness.dagsel.emit(ir, cpu, format);
        let finish = |text: Vec<u8>| match cpu {
            _ if ptx::CPUS.contains(&cpu) => ptx::assemble(text, cpu).map(|it| it.elf),
            _ if amdgcn::CPUS.contains(&cpu) => {
                amdgcn::finish(text, cpu, amdgcn::STRICT_START).run()
            }
            _ => Ok(text),
        };
        let (verdict, refusal) = match attempt(select.run())? {
            Err(failure) if is_clear_refusal(&failure) => (Ok(()), Some(failure)),
            Err(failure) => (Err(failure), None),
            Ok(text) => match attempt(finish(text))? {
                Err(failure) => (Err(failure.with_detail(select.to_string())), None),
                Ok(_) => {
                    let run = harness.dagsel.run(ir, cpu, &batch).arg("--keep-denormals");
                    (subject.compare(harness, ir, &batch, &run)?, None)
                }
            },
        };
        let name = format!("{cpu}/{}", subject.name);
        Ok(Trial {
            check: Check { name, verdict },
            refusal,
        })
    };
    // The processors of each target but R600 take turns.
    let in_turn = |cpus: &[&'static str]| cpus[subject.seed as usize % cpus.len()];
    let intel = in_turn(&Flavour::ALL.map(intel_cpus).concat());
    let has_visa = Platform::ALL.iter().any(|platform| platform.cpu == intel);
    let others = [
        (
            intel,
            if has_visa { "visa" } else { "listing" },
            &subject.ir,
        ),
        (in_turn(&ptx::CPUS), "asm", &subject.for_ptx),
        (in_turn(&amdgcn::CPUS), "mir", &subject.for_amdgcn),
    ];
    let r600 = llc::COMPUTE_CPUS.map(|cpu| (cpu, "mir", &subject.ir));
    r600.into_iter().chain(others).map(trial).collect()
}

fn is_clear_refusal(failure: &Failure) -> bool {
    failure.kind == Kind::Refused && failure.named_cause != Some(Cause::BadOutput)
}

/// Prints the reasons for refusal, and returns the number of refusals.
fn print_refusals(label: &str, trials: &[Trial]) -> usize {
    let named = trials
        .iter()
        .filter_map(|trial| Some((trial.check.name.as_str(), trial.refusal.as_ref()?)));
    let refusals: Vec<_> = named.collect();
    println!(
        "{label}: {} of {} are refused",
        refusals.len(),
        trials.len()
    );
    print!("{}", by_cause(&refusals, 1));
    refusals.len()
}

#[test]
fn ill_formed_code_is_no_refusal() {
    let dagsel = Tool::new("dagsel");
    assert!(is_clear_refusal(&dagsel.refusal("cannot select", None)));
    assert!(!is_clear_refusal(
        &dagsel.refusal("no", Some(Cause::BadOutput))
    ));
    assert!(!is_clear_refusal(
        &dagsel.failure(Kind::Crashed, "signal: 11")
    ));
}
