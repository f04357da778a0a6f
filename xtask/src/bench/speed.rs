//! The `speed` benchmark: instructions executed to select the same IR, in matching alone, in the
//! whole stage (building or rewriting, legalizing, matching and emitting) and in the whole process.

use std::fs;
use std::iter::Sum;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::callgrind::Profile;
use super::common::{CPU, ratio};
use crate::corpus::Compiled;
use crate::suite::Harness;
use crate::tool::Tool;
use crate::{llc, parallel};

/// llc is slow under callgrind, so this many programs stand for all. They are evenly spaced in
/// the order of their names, not picked.
const SPACED_PROGRAMS: usize = 10;
/// The larger programs are those at these percentiles of the size of the prepared IR.
const LARGER_PERCENTILES: [usize; 4] = [80, 85, 90, 95];
/// Programs whose kernels inline much of libclc, or compute with wide integers.
const HEAVY: [&str; 4] = [
    "builtin-float-cos-",
    "builtin-float-log-",
    "builtin-float-asin-",
    "builtin-long-mad_sat-",
];
/// The least of so many wall times counts: a busy machine only ever adds.
const TIMED_RUNS: usize = 5;

/// A pair of figures, or of the globs for the functions that they are counted in.
#[derive(Clone, Copy, Default, Hash, Serialize, Deserialize)]
struct Parts<T> {
    matching: T,
    stage: T,
}

pub const STAGE: &str = "dagsel_passes::pipeline*::run";
pub const LLVM_STAGE: &str = "llvm::SelectionDAGISel::SelectAllBasicBlocks(*";

const OURS: Parts<&str> = Parts {
    matching: "dagsel_runtime::select::*select_values",
    stage: STAGE,
};

const LLVMS: Parts<&str> = Parts {
    matching: "llvm::SelectionDAGISel::SelectCodeCommon(*",
    stage: LLVM_STAGE,
};

impl Parts<&str> {
    fn count(self, profile: &Profile) -> Result<Parts<u64>> {
        Ok(Parts {
            matching: profile.inclusive(self.matching)?,
            stage: profile.inclusive(self.stage)?,
        })
    }
}

/// What one selector spends. LLVM's stage also stands against our whole process.
#[derive(Clone, Copy, Default)]
pub struct Effort {
    pub matching: u64,
    pub stage: u64,
    pub process: u64,
    pub microseconds: u64,
}

impl Sum for Effort {
    fn sum<I: Iterator<Item = Effort>>(efforts: I) -> Effort {
        efforts.fold(Effort::default(), |sum, effort| Effort {
            matching: sum.matching + effort.matching,
            stage: sum.stage + effort.stage,
            process: sum.process + effort.process,
            microseconds: sum.microseconds + effort.microseconds,
        })
    }
}

impl Effort {
    /// That of a `dagsel select`.
    pub fn of(select: &Tool) -> Result<Effort> {
        let profile = Profile::record(select.clone())?;
        let Parts { matching, stage } = OURS.count(&profile)?;
        Ok(Effort {
            matching,
            stage,
            process: profile.total()?,
            microseconds: least(|| Ok(select.wall_time()?.as_micros() as u64))?,
        })
    }
}

pub fn run(harness: &Harness) -> Result<()> {
    let programs = programs(harness)?;
    let step = programs.len().div_ceil(SPACED_PROGRAMS);
    let spaced: Vec<_> = programs.iter().step_by(step).collect();
    compare(harness, "Evenly spaced by name", &spaced)?;
    compare(harness, "Larger programs", &larger(harness, &programs)?)?;
    let is_heavy = |it: &&Compiled| HEAVY.iter().any(|name| it.program.name.starts_with(name));
    let heavy = Vec::from_iter(programs.iter().filter(is_heavy));
    compare(harness, "Library functions", &heavy)
}

/// The programs that a sample is drawn from.
pub fn programs(harness: &Harness) -> Result<Vec<Compiled>> {
    let programs = (harness.corpus).compiled_by_llc(CPU, |name| harness.wants(name))?;
    ensure!(!programs.is_empty(), "the filter matches no program");
    Ok(programs)
}

pub fn larger<'a>(harness: &Harness, programs: &'a [Compiled]) -> Result<Vec<&'a Compiled>> {
    let with_size = |compiled| {
        let ir = harness.corpus.prepared(compiled, CPU)?;
        Ok((fs::metadata(ir.path)?.len(), compiled))
    };
    let mut sized: Vec<_> = programs.iter().map(with_size).collect::<Result<_>>()?;
    sized.sort_by_key(|(bytes, _)| *bytes);
    let mut places = Vec::from(LARGER_PERCENTILES.map(|percent| sized.len() * percent / 100));
    places.dedup();
    Ok(places.into_iter().map(|place| sized[place].1).collect())
}

fn compare(harness: &Harness, title: &str, sample: &[&Compiled]) -> Result<()> {
    let efforts = parallel::map(sample, |compiled| {
        let ir = harness.corpus.prepared(compiled, CPU)?;
        let ours = Effort::of(&harness.dagsel.select(&ir.path, CPU))?;
        Ok([ours, llvms_effort(harness, compiled)?])
    })?;
    println!("{title}:");
    let columns = [
        "matching",
        "stage",
        "our process, LLVM's stage",
        "the same in wall µs",
    ];
    println!("{}", columns.map(|it| format!("{it:>30}")).concat());
    let heading = format!("{:>11}{:>12}{:>7}", "dagsel", "LLVM", "ratio");
    println!("{}", heading.repeat(columns.len()));
    for (compiled, efforts) in sample.iter().zip(&efforts) {
        print_row(&compiled.program.name, *efforts);
    }
    let total = |side: usize| efforts.iter().map(|pair| pair[side]).sum();
    print_row("total", [total(0), total(1)]);
    Ok(())
}

/// llc starts from clang's IR, so that its selector receives the prepared IR, as ours does.
fn llvms_effort(harness: &Harness, compiled: &Compiled) -> Result<Effort> {
    let select = llc::select(&compiled.ir.path, CPU);
    let timed = select.clone().arg("-time-passes");
    let name = format!("llvm-cost/{CPU}/{}.json", compiled.program.name);
    let inputs = (select.to_string(), &compiled.ir, LLVMS);
    let file = harness.corpus.cached(&name, inputs, || {
        let counts = LLVMS.count(&Profile::record(select)?)?;
        Ok(serde_json::to_vec(&counts)?)
    })?;
    let Parts { matching, stage } = serde_json::from_slice(&fs::read(file.path)?)?;
    let timers = || stage_microseconds(&timed.output()?.stderr).context("llc timed no selection");
    Ok(Effort {
        matching,
        stage,
        process: stage,
        microseconds: least(timers)?,
    })
}

/// The sum of llc's timers within its stage. None of them covers building the DAG.
fn stage_microseconds(report: &str) -> Option<u64> {
    let (_, group) = report.split_once("Instruction Selection and Scheduling")?;
    let (_, wall) = group.split_once(" wall clock")?.0.rsplit_once('(')?;
    Some((wall.parse::<f64>().ok()? * 1e6).round() as u64)
}

fn least(time: impl Fn() -> Result<u64>) -> Result<u64> {
    (0..TIMED_RUNS).try_fold(u64::MAX, |least, _| Ok(least.min(time()?)))
}

fn print_row(name: &str, sides: [Effort; 2]) {
    let [ours, llvm] = sides.map(|it| [it.matching, it.stage, it.process, it.microseconds]);
    let cells = |(ours, llvm)| format!("{ours:>11}{llvm:>12}{:>6.1}x", ratio(llvm, ours));
    let cells: String = ours.into_iter().zip(llvm).map(cells).collect();
    println!("{cells}  {name}");
}

#[test]
fn the_stage_is_found_among_llcs_timers() {
    let report = "Pass execution timing report\nTime: 0.0037 seconds (0.0198 wall clock)\n\
                  Instruction Selection and Scheduling\nTime: 0.0006 seconds (0.0007 wall clock)\n\
                  LLVM IR Parsing\nTime: 0.0005 seconds (0.0005 wall clock)";
    assert_eq!(stage_microseconds(report), Some(700));
}
