//! The benchmarks `amdgcn-size` and `amdgcn-speed`. dagsel and llc get the same IR.

use std::fs;

use anyhow::Result;

use super::callgrind::Profile;
use super::common::ratio;
use super::size::{Sizes, report};
use super::speed::{LLVM_STAGE, STAGE};
use crate::amdgcn::{self, CPUS, USUAL_START};
use crate::corpus::{Compiled, Flavour};
use crate::failure::attempt;
use crate::llc::Code;
use crate::parallel;
use crate::suite::Harness;

const SPEED_CPU: &str = "gfx1101";

/// llc takes seconds for one program under valgrind.
const SPEED_ONE_IN: usize = 4;

type Measure = fn(&Code) -> u64;

fn programs(harness: &Harness) -> Result<Vec<Compiled>> {
    (harness.corpus).compile(Flavour::Amdgcn, |name| harness.wants(name))
}

/// `.text` has padding before each kernel and after the last, so the functions are counted too.
pub fn size(harness: &Harness) -> Result<()> {
    let programs = programs(harness)?;
    for cpu in CPUS {
        let codes = parallel::map(&programs, |it| {
            let llvm = Code::read(&fs::read(amdgcn::by_llc(&harness.corpus, it, cpu)?.path)?)?;
            let mir = harness.dagsel.select(&it.ir.path, cpu).run();
            let ours = mir.and_then(|it| Code::read(&amdgcn::finish(it, cpu, USUAL_START).run()?));
            Ok(attempt(ours)?
                .ok()
                .map(|ours| (it.program.name.clone(), ours, llvm)))
        })?;
        let measures: [(_, Measure); 2] = [
            (".text", |it| it.bytes),
            ("functions", |it| it.function_bytes),
        ];
        for (part, bytes) in measures {
            let sizes = codes.iter().flatten().map(|(name, ours, llvm)| Sizes {
                name: name.clone(),
                ours: bytes(ours),
                llvm: bytes(llvm),
            });
            let sizes = sizes.filter(|it| it.llvm > 0).collect();
            report(&format!("{cpu}, {part}"), sizes, programs.len())?;
        }
    }
    Ok(())
}

pub fn speed(harness: &Harness) -> Result<()> {
    let programs = Vec::from_iter(programs(harness)?.into_iter().step_by(SPEED_ONE_IN));
    let counts = parallel::map(&programs, |it| {
        let llc = amdgcn::compile(&it.ir.path, SPEED_CPU).arg("-stop-after=amdgpu-isel");
        let name = format!("llvm-cost/{SPEED_CPU}/{}.txt", it.program.name);
        let llvm = harness
            .corpus
            .cached(&name, (llc.to_string(), &it.ir), || {
                Ok(Profile::record(llc)?
                    .inclusive(LLVM_STAGE)?
                    .to_string()
                    .into())
            })?;
        let ours = Profile::record(harness.dagsel.select(&it.ir.path, SPEED_CPU))?;
        Ok([
            ours.inclusive(STAGE)?,
            fs::read_to_string(llvm.path)?.parse()?,
        ])
    })?;
    let total = [0, 1].map(|side| counts.iter().map(|it| it[side]).sum());
    let names = programs.iter().map(|it| it.program.name.as_str());
    println!("{:>11}{:>12}{:>7}", "dagsel", "LLVM", "ratio");
    for ([ours, llvm], name) in counts.into_iter().zip(names).chain([(total, "total")]) {
        println!("{ours:>11}{llvm:>12}{:>6.1}x  {name}", ratio(llvm, ours));
    }
    Ok(())
}
