//! The `amdgcn` suite: llc must verify and finish our MIR, also where it repairs nothing.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use dagsel_runtime::ir::Op;
use dagsel_runtime::select::Scratch;
use dagsel_runtime::text;
use dagsel_targets::Compiler;

use super::{Check, Report, programs};
use crate::amdgcn::{self, CPUS, STRICT_START, USUAL_START};
use crate::corpus::Flavour;
use crate::failure::attempt;
use crate::files::write_whole;
use crate::llc::Code;
use crate::suite::Harness;
use crate::{parallel, workspace};

/// A seed runs one in this many programs, each on one processor.
const ONE_IN: u32 = 8;

const PATTERNS: &str = "patterns/amdgcn/amdgcn.td";

pub fn run(harness: &Harness) -> Result<Vec<Report>> {
    let is_wanted = |name: &str| harness.sample(ONE_IN).has(name);
    let piglit = harness.corpus.compile(Flavour::Amdgcn, is_wanted)?;
    let mut checks =
        parallel::flat_map(&piglit, |it| check(harness, &it.program.name, &it.ir.path))?;

    let mut hashcat = programs::hashcat()?;
    hashcat.retain(|it| is_wanted(&it.name));
    checks.extend(parallel::flat_map(&hashcat, |it| {
        check(harness, &it.name, &it.amdgcn_ir(harness)?.path)
    })?);

    let cpus = harness.processors(&CPUS, "instructions").iter();
    let cpus = Vec::from_iter(cpus.filter(|_| harness.wants("instructions")));
    let instructions = parallel::map(&cpus, |cpu| {
        Ok(Check {
            name: format!("{cpu}/instructions"),
            verdict: attempt(finish_every_instruction(harness, cpu))?,
        })
    })?;
    Ok(vec![
        Report::new("amdgcn", checks).sampled(ONE_IN),
        Report::new("amdgcn-instructions", instructions),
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

/// Finishes an example of each rule and the test kernels, which together must have every instruction.
fn finish_every_instruction(harness: &Harness, cpu: &str) -> Result<()> {
    let examples = workspace::scratch().join(format!("amdgcn/{cpu}-examples.dag"));
    let make = harness.dagsel.examples(Path::new(PATTERNS));
    let make = make.args(["--cpu", cpu, "--filter", "amdgcn/", "--emit", "dag"]);
    // An example begins where its rule applies, and some cannot go through the passes before that.
    let compiler = Compiler::shipped(cpu)?;
    let operations = &compiler.description.operations;
    let mut module = text::parse(&make.text()?, operations)?;
    let mut functions = std::mem::take(&mut module.functions);
    let mut scratch = Scratch::default();
    // Only the passes know where these may stand.
    let is_internal = |op: Op| {
        (op.declared_index().map(|it| &operations[it])).is_some_and(|it| {
            let is_own = |symbol: &String| symbol.starts_with("dagsel.");
            it.name.starts_with("call") || it.symbol.as_ref().is_some_and(is_own)
        })
    };
    functions.retain(|it| !it.nodes().any(|node| is_internal(it[node].op)));
    functions.retain(|it| compiler.compile(&module, it, &mut scratch).is_ok());
    module.functions = functions;
    write_whole(&examples, text::print(&module, operations).as_bytes())?;

    let mut seen = BTreeSet::new();
    for input in kernels(cpu)?.into_iter().chain([examples]) {
        finish(harness, &input, cpu)?;
        let listing = harness.dagsel.emit(&input, cpu, "listing").text()?;
        seen.extend(listing.split_whitespace().map(str::to_owned));
    }
    let mut missing = Vec::from_iter(compiler.description.instructions.iter());
    missing.retain(|it| it.processors.contains(&compiler.selector.processor()));
    missing.retain(|it| !seen.contains(&it.name));
    let names = Vec::from_iter(missing.iter().map(|it| it.name.as_str())).join(", ");
    ensure!(names.is_empty(), "on {cpu}, no input has {names}");
    Ok(())
}
