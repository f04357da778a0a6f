//! csmith's random programs: their checksums, and the size of their code.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use super::toolchain::{LEVELS, LIMITER, Toolchain};
use crate::conformance::report::{Check, Report};
use crate::failure::{Kind, attempt};
use crate::llc::Code;
use crate::parallel;
use crate::suite::Harness;
use crate::tool::Tool;

/// Some programs never end, so there are more seeds than programs.
const SEEDS: usize = 1200;
const PROGRAMS: usize = 1000;
/// A seed of the harness runs one in this many programs.
const ONE_IN: u32 = 64;
/// csmith's own limit on the functions of a program. The seeds go through each lower one too.
const MOST_FUNCTIONS: usize = 10;

/// The code that sizes are compared with.
#[derive(Clone, Copy)]
pub struct Baseline<'a> {
    /// The table that selects it. Without one, it is llc's.
    pub table: Option<&'a Path>,
    /// The highest ratio to it.
    pub limit: f64,
}

/// One program on one processor.
struct Trial {
    check: Check,
    /// The processor and the level of optimization.
    group: (&'static str, &'static str),
    /// The bytes of our `.text`, and of the baseline's.
    sizes: [u64; 2],
}

pub fn run(
    harness: &Harness,
    list: &str,
    toolchains: &[Toolchain],
    baseline: Baseline,
) -> Result<Report> {
    let sample = harness.sample(ONE_IN);
    let seeds = Vec::from_iter((1..=SEEDS).filter(|it| sample.has(&name(*it))));
    let mut programs = parallel::map(&seeds, |seed| trials(harness, toolchains, baseline, *seed))?;
    programs.retain(|it| !it.is_empty());
    println!("{} of {} csmith programs end.", programs.len(), seeds.len());
    ensure!(
        programs.len() >= PROGRAMS || !sample.is_complete(),
        "fewer than {PROGRAMS} programs end"
    );

    let (mut checks, mut totals) = (Vec::new(), BTreeMap::<_, [u64; 2]>::new());
    for Trial {
        check,
        group,
        sizes,
    } in programs.into_iter().flatten()
    {
        let total = totals.entry(group).or_default();
        *total = [total[0] + sizes[0], total[1] + sizes[1]];
        checks.push(check);
    }
    let (limit, peer) = (
        baseline.limit,
        baseline.table.map_or("llc's", |_| "the written rules'"),
    );
    for ((processor, level), [ours, theirs]) in totals {
        let ratio = ours as f64 / theirs as f64;
        println!("{processor:12} {level}  .text {ours:8} bytes, {ratio:.3} of {peer}");
        // A sample has too few programs of one level to tell.
        if sample.is_complete() {
            let cause = format!("the code is over {limit} of {peer}");
            let verdict = match ratio <= limit {
                true => Ok(()),
                false => Err(harness.dagsel.command("select").failure(Kind::Wrong, cause)),
            };
            let name = format!("{processor}/size{level}");
            checks.push(Check { name, verdict });
        }
    }
    Ok(Report::new(format!("{list}-csmith"), checks).sampled(ONE_IN))
}

fn name(seed: usize) -> String {
    format!("csmith-{seed:04}")
}

/// Empty if LLVM's code does not end well on some processor. C leaves an endless loop undefined, so
/// clang may make anything of it.
fn trials(
    harness: &Harness,
    toolchains: &[Toolchain],
    baseline: Baseline,
    seed: usize,
) -> Result<Vec<Trial>> {
    let (name, level) = (&name(seed), LEVELS[seed % LEVELS.len()]);
    let source =
        harness
            .corpus
            .cached(&format!("riscv/{name}.c"), (seed, MOST_FUNCTIONS), || {
                // csmith leaves a file wherever it runs.
                let folder = tempfile::tempdir()?;
                let options = format!("--seed {seed} --max-funcs {}", 1 + seed % MOST_FUNCTIONS);
                Tool::new("csmith")
                    .args(options.split(' '))
                    .in_folder(folder.path())
                    .run()
            })?;

    let mut trials = Vec::new();
    for toolchain in toolchains {
        let ir = toolchain.compile(name, &source.path, &[level])?;
        let llvms = [toolchain.llvms_object(name, &ir)?];
        let expected = match attempt(toolchain.reference(name, &llvms))? {
            Err(failure) if failure.tool == LIMITER => return Ok(Vec::new()),
            expected => expected?,
        };
        let theirs = match baseline.table {
            Some(table) => text_size(&toolchain.object_by(table, name, &ir)?)?,
            None => text_size(&llvms[0].path)?,
        };
        let mut sizes = [0; 2];
        let verdict = attempt(toolchain.our_object(name, &ir).and_then(|ours| {
            sizes = [text_size(&ours)?, theirs];
            toolchain.expect(name, &[ours], &expected)
        }))?;
        let processor = toolchain.processor.name;
        let name = format!("{processor}/{name}{level}");
        let (check, group) = (Check { name, verdict }, (processor, level));
        trials.push(Trial {
            check,
            group,
            sizes,
        });
    }
    Ok(trials)
}

fn text_size(object: &Path) -> Result<u64> {
    Ok(Code::read(&fs::read(object)?)?.bytes)
}
