//! The `amdgcn` suite: llc must verify and finish our MIR, also where it repairs nothing.

mod examples;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use dagsel_targets::Compiler;

use super::{Check, Report};
use crate::amdgcn::{self, CPUS, STRICT_START, USUAL_START};
use crate::corpus::Flavour;
use crate::dagsel::Covers;
use crate::failure::{Kind, attempt};
use crate::files::write_whole;
use crate::llc::Code;
use crate::suite::Harness;
use crate::{parallel, programs, workspace};

/// A seed runs one in this many programs, each on one processor.
const ONE_IN: u32 = 8;

pub fn run(harness: &Harness) -> Result<Vec<Report>> {
    let is_wanted = |name: &str| harness.sample(ONE_IN).has(name);
    let piglit = harness.corpus.compile(Flavour::Amdgcn, is_wanted)?;
    let mut checks =
        parallel::flat_map(&piglit, |it| check(harness, &it.program.name, &it.ir.path))?;

    let mut hashcat = programs::hashcat()?;
    hashcat.retain(|it| is_wanted(&it.name));
    checks.extend(parallel::flat_map(&hashcat, |it| {
        check(
            harness,
            &it.name,
            &it.linked(harness, Flavour::Amdgcn, &[])?.path,
        )
    })?);

    let cpus = harness.processors(&CPUS, "instructions").iter();
    let cpus = Vec::from_iter(cpus.filter(|_| harness.wants("instructions")));
    let instructions = parallel::flat_map(&cpus, |cpu| finish_every_instruction(harness, cpu))?;
    Ok(vec![
        Report::new("amdgcn", checks).sampled(ONE_IN),
        Report::new("amdgcn-instructions", instructions).sampled(ONE_IN),
    ])
}

fn check(harness: &Harness, name: &str, ir: &Path) -> Result<Vec<Check>> {
    let check = |cpu: &&str| {
        Ok(Check {
            name: format!("{cpu}/{name}"),
            verdict: attempt(finish(harness, ir, cpu))?,
        })
    };
    harness.processors(&CPUS, name).iter().map(check).collect()
}

/// Requires a descriptor for each kernel, from both starts.
fn finish(harness: &Harness, input: &Path, cpu: &str) -> Result<()> {
    let select = harness.dagsel.select(input, cpu);
    let (mir, text) = (select.run()?, fs::read_to_string(input)?);
    let is_kernel = |it: &&str| it.starts_with("define ") && it.contains(" amdgpu_kernel ");
    let kernels = text.lines().filter(is_kernel).count();
    for start in [USUAL_START, STRICT_START] {
        let object = attempt(amdgcn::finish(mir.clone(), cpu, start).run())?;
        let code = Code::read(&object.map_err(|it| it.with_detail(select.to_string()))?)?;
        let descriptors = code.symbols.iter().filter(|it| it.ends_with(".kd"));
        select.require(descriptors.count() >= kernels, "a kernel is missing")?;
    }
    Ok(())
}

/// The kernels that have what no rule's own example has, such as calls and divergent loops.
pub fn kernels(cpu: &str) -> Result<Vec<PathBuf>> {
    let mut files = workspace::files("tests/data/amdgcn/*.ll")?;
    let is_for_cpu = |text: String| {
        let only = text.lines().find_map(|it| it.strip_prefix("; only "));
        only.is_none_or(|cpus| cpus.split(' ').any(|it| it == cpu))
    };
    files.retain(|it| fs::read_to_string(workspace::root().join(it)).is_ok_and(is_for_cpu));
    Ok(files)
}

/// Finishes the rules' examples and the test kernels, and checks that they have each instruction.
fn finish_every_instruction(harness: &Harness, cpu: &str) -> Result<Vec<Check>> {
    let compiler = Compiler::shipped(cpu)?;
    let examples = workspace::scratch().join(format!("amdgcn/{cpu}/examples.dag"));
    write_whole(&examples, examples::module(harness, &compiler)?.as_bytes())?;

    let (mut checks, mut seen) = (Vec::new(), BTreeSet::new());
    for input in kernels(cpu)?.into_iter().chain([examples.clone()]) {
        checks.push(Check {
            name: format!("{cpu}/{}", workspace::stem(&input)),
            verdict: attempt(finish(harness, &input, cpu))?,
        });
        // The other cover may choose other instructions.
        let greedy = harness.dagsel.with(Covers::Default);
        let listing = greedy.emit(&input, cpu, "listing").text()?;
        seen.extend(listing.split_whitespace().map(str::to_owned));
    }
    let select = harness.dagsel.emit(&examples, cpu, "listing");
    let instructions = compiler.description.instructions.iter();
    let own = instructions.filter(|it| it.processors.contains(&compiler.selector.processor()));
    checks.extend(own.map(|it| Check {
        name: format!("{cpu}/{}", it.name),
        verdict: match seen.contains(&it.name) {
            true => Ok(()),
            false => Err(select.failure(Kind::Refused, "no input has this instruction")),
        },
    }));
    Ok(checks)
}
