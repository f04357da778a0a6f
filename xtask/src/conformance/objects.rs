//! The `objects` suite: llc must finish our MIR into an object that defines every kernel.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::{Check, Report};
use crate::corpus::{Compiled, Flavour};
use crate::failure::{Kind, attempt};
use crate::suite::Harness;
use crate::{llc, parallel, workspace};

/// The first two have no global stores, so only shaders can test them.
const SHADER_CPUS: [&str; 4] = ["r600", "rv770", "cypress", "cayman"];

/// A seed runs one in this many programs.
const ONE_IN: u32 = 8;
/// The programs that every seed runs.
const STAPLES: &str = "xtask/conformance/staple-programs.txt";

pub fn run(harness: &Harness) -> Result<Vec<Report>> {
    let staples = fs::read_to_string(workspace::root().join(STAPLES)).context(STAPLES)?;
    let staples = staples.lines().map(str::trim);
    let staples = staples.filter(|it| !it.is_empty() && !it.starts_with('#') && harness.wants(it));
    let staples: Vec<_> = staples.collect();
    let programs = harness.corpus.compile(Flavour::R600, |name| {
        staples.contains(&name) || harness.sample(ONE_IN).has(name)
    })?;
    for name in &staples {
        let is_there = programs.iter().any(|it| it.program.name == *name);
        ensure!(is_there, "{STAPLES} names `{name}`, which the corpus lacks");
    }
    let programs = parallel::flat_map(&programs, |compiled| check_program(harness, compiled))?;
    let mut shaders = workspace::files("examples/shaders/*.ll")?;
    shaders.retain(|path| harness.wants(&workspace::stem(path)));
    let shaders = parallel::flat_map(&shaders, |path| check_shader(harness, path))?;
    Ok(vec![
        Report::new("objects", programs).sampled(ONE_IN),
        Report::new("shaders", shaders),
    ])
}

fn check_program(harness: &Harness, compiled: &Compiled) -> Result<Vec<Check>> {
    let mut checks = Vec::new();
    for cpu in llc::COMPUTE_CPUS {
        for (form, ir) in harness.corpus.forms(compiled, cpu)? {
            let name = format!("{cpu}/{form}/{}", compiled.program.name);
            checks.push(check(
                harness,
                name,
                &ir.path,
                cpu,
                &compiled.program.kernels(),
            )?);
        }
    }
    Ok(checks)
}

fn check_shader(harness: &Harness, path: &Path) -> Result<Vec<Check>> {
    let name = |cpu| format!("{cpu}/shader/{}", workspace::stem(path));
    let checks = SHADER_CPUS.map(|cpu| check(harness, name(cpu), path, cpu, &[]));
    checks.into_iter().collect()
}

fn check(harness: &Harness, name: String, ir: &Path, cpu: &str, kernels: &[&str]) -> Result<Check> {
    let object = harness.object(&format!("objects/{name}"), ir, cpu);
    let verdict = attempt(object)?.and_then(|code| {
        let defines = |kernel: &&str| code.symbols.iter().any(|symbol| symbol == kernel);
        if code.bytes > 0 && kernels.iter().all(defines) {
            return Ok(());
        }
        let select = harness.dagsel.select(ir, cpu);
        Err(select.failure(Kind::Wrong, "the object lacks a function"))
    });
    Ok(Check { name, verdict })
}
