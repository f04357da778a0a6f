//! The `speed` benchmark: instructions executed to select the same IR, in matching alone and in
//! the whole stage (building or rewriting, legalizing, matching and emitting).

use std::fs;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};

use super::callgrind::Profile;
use super::{CPU, ratio};
use crate::corpus::Compiled;
use crate::failure::{Verdict, attempt};
use crate::suite::Harness;
use crate::{llc, parallel};

/// llc is slow under callgrind, so this many programs stand for all. They are evenly spaced in
/// the order of their names, not picked.
const SAMPLE_SIZE: usize = 10;

/// A pair of figures, or of the globs for the functions that they are counted in.
#[derive(Clone, Copy, Default, Hash, Serialize, Deserialize)]
struct Parts<T> {
    matching: T,
    stage: T,
}

const OURS: Parts<&str> = Parts {
    matching: "dagsel_runtime::select::*select_function",
    stage: "dagsel_passes::pipeline*::run",
};

const LLVMS: Parts<&str> = Parts {
    matching: "llvm::SelectionDAGISel::SelectCodeCommon(*",
    stage: "llvm::SelectionDAGISel::SelectAllBasicBlocks(*",
};

impl Parts<&str> {
    fn count(self, profile: &Profile) -> Result<Parts<u64>> {
        Ok(Parts {
            matching: profile.inclusive(self.matching)?,
            stage: profile.inclusive(self.stage)?,
        })
    }
}

/// Our counts and LLVM's.
type Costs = [Parts<u64>; 2];

pub fn run(harness: &Harness) -> Result<()> {
    let programs = harness
        .corpus
        .compiled_by_llc(CPU, |name| harness.wants(name))?;
    ensure!(!programs.is_empty(), "the filter matches no program");
    let sample: Vec<_> = programs
        .iter()
        .step_by(programs.len().div_ceil(SAMPLE_SIZE))
        .collect();
    let costs = parallel::map(&sample, |compiled| measure(harness, compiled))?;

    println!("{:^33} {:^33}", "matching", "whole stage");
    println!(
        "{0} {0}",
        format_args!("{:>11} {:>13} {:>7}", "dagsel", "LLVM", "ratio")
    );
    let mut totals = Costs::default();
    for (compiled, costs) in sample.iter().zip(costs) {
        let name = &compiled.program.name;
        match costs {
            Ok(costs) => {
                print_row(name, costs);
                for (total, cost) in totals.iter_mut().zip(costs) {
                    total.matching += cost.matching;
                    total.stage += cost.stage;
                }
            }
            Err(failure) => println!("{name} is left out: {failure}"),
        }
    }
    ensure!(totals[0].stage > 0, "dagsel selects none of the sample");
    print_row("total", totals);
    Ok(())
}

fn measure(harness: &Harness, compiled: &Compiled) -> Result<Verdict<Costs>> {
    let ir = harness.corpus.prepared(compiled, CPU)?;
    let select = harness.dagsel.select(&ir.path, CPU);
    if let Err(failure) = attempt(select.run())? {
        return Ok(Err(failure));
    }
    let ours = OURS.count(&Profile::record(select)?)?;
    Ok(Ok([ours, llvms_costs(harness, compiled)?]))
}

/// llc starts from clang's IR, so that its selector receives the prepared IR, as ours does.
fn llvms_costs(harness: &Harness, compiled: &Compiled) -> Result<Parts<u64>> {
    let select = llc::select(&compiled.ir.path, CPU);
    let name = format!("llvm-cost/{CPU}/{}.json", compiled.program.name);
    let inputs = (select.to_string(), &compiled.ir, LLVMS);
    let count = || {
        Ok(serde_json::to_vec(
            &LLVMS.count(&Profile::record(select)?)?,
        )?)
    };
    let file = harness.corpus.cached(&name, inputs, count)?;
    Ok(serde_json::from_slice(&fs::read(file.path)?)?)
}

fn print_row(name: &str, [ours, llvm]: Costs) {
    let cells = |ours, llvm| format!("{ours:>11} {llvm:>13} {:>6.1}x", ratio(llvm, ours));
    let (matching, stage) = (
        cells(ours.matching, llvm.matching),
        cells(ours.stage, llvm.stage),
    );
    println!("{matching} {stage}  {name}");
}
