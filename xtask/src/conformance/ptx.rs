//! The `ptx` suite: `ptxas` must take our PTX, and make code for every kernel of it.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};
use dagsel_targets::Compiler;
use fastrand::Rng;

use super::{Check, Report};
use crate::corpus::Flavour;
use crate::failure::attempt;
use crate::ptx::probe::{self, Prober};
use crate::suite::Harness;
use crate::{parallel, programs, ptx};

/// A seed runs one in this many programs, each on one processor.
const ONE_IN: u32 = 8;

pub fn run(harness: &Harness) -> Result<Vec<Report>> {
    let is_wanted = |name: &str| harness.sample(ONE_IN).has(name);
    let piglit = harness.corpus.compile(Flavour::Nvptx, is_wanted)?;
    let mut checks =
        parallel::flat_map(&piglit, |it| check(harness, &it.program.name, &it.ir.path))?;

    let mut hashcat = programs::hashcat()?;
    hashcat.retain(|it| is_wanted(&it.name));
    // They have no `double`, and so share their IR with the `programs` suite.
    checks.extend(parallel::flat_map(&hashcat, |it| {
        check(harness, &it.name, &it.ir(harness, false)?.path)
    })?);

    let cpus = harness
        .processors(&ptx::CPUS, "instructions")
        .iter()
        .filter(|_| harness.wants("instructions"));
    let instructions = parallel::map(&Vec::from_iter(cpus), |cpu| {
        Ok(Check {
            name: format!("{cpu}/instructions"),
            verdict: attempt(assemble_every_instruction(cpu))?,
        })
    })?;
    Ok(vec![
        Report::new("ptx", checks).sampled(ONE_IN),
        Report::new("ptx-instructions", instructions),
    ])
}

fn check(harness: &Harness, name: &str, ir: &Path) -> Result<Vec<Check>> {
    let text = fs::read_to_string(ir)?;
    let kernels = text
        .lines()
        .filter(|it| it.starts_with("define ") && it.contains(" ptx_kernel "));
    let kernels = kernels.count();
    let check = |cpu: &&str| {
        let select = harness.dagsel.emit(ir, cpu, "asm");
        let assembled = attempt(select.run().and_then(|text| {
            let functions = ptx::assemble(text, cpu)?.functions()?;
            select.require(functions.len() >= kernels, "a kernel is missing")
        }))?;
        Ok(Check {
            name: format!("{cpu}/{name}"),
            verdict: assembled.map_err(|it| it.with_detail(select.to_string())),
        })
    };
    harness
        .processors(&ptx::CPUS, name)
        .iter()
        .map(check)
        .collect()
}

/// Assembles all that the `gpu` suite would load, which must have every instruction.
fn assemble_every_instruction(cpu: &str) -> Result<()> {
    let (compiler, mut functions) = (Compiler::shipped(cpu)?, Vec::new());
    for (name, ir) in ptx::kernels()?.iter().filter(|it| ptx::is_for(&it.1, cpu)) {
        let program = dagsel_example_cuda::compile(&compiler, name, ir)?;
        attempt(ptx::assemble(program.ptx.into(), cpu))?.map_err(|it| it.with_detail(name))?;
        functions.extend(program.functions);
    }
    let untested = ptx::untested(&compiler, &functions);
    ensure!(
        untested.is_empty(),
        "on {cpu}, the `gpu` suite has nothing with {}",
        untested.join(", ")
    );

    let (prober, mut rng) = (Prober::new(&compiler)?, Rng::with_seed(0));
    let pure = ptx::instructions(&compiler).filter(|it| probe::is_pure(&compiler.description, *it));
    let bodies = pure.map(|it| Ok(prober.probe(it, true, &mut rng)?.on_memory()));
    ptx::assemble(
        prober.module(bodies.collect::<Result<Vec<_>>>()?).into(),
        cpu,
    )
    .map(drop)
}
