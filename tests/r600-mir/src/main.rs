//! `r600-mir FILE.mir CPU CASES.json` answers a batch as `dagsel run --batch` does.

use std::collections::HashMap;
use std::error::Error;
use std::process::ExitCode;

use dagsel_diagnostics::Sources;
use dagsel_llvm_reader::{Options, Reading, read_each};
use dagsel_r600_mir::{embedded_ir, read_function};
use dagsel_targets::{Compiled, Compiler};
use dagsel_verify::batch;
use dagsel_verify::simulate::{self, Launch};

fn main() -> ExitCode {
    match run() {
        Ok(replies) => {
            println!("{replies}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<String, Box<dyn Error>> {
    let [file, cpu, cases] = &Vec::from_iter(std::env::args().skip(1))[..] else {
        return Err("usage: r600-mir FILE.mir CPU CASES.json".into());
    };
    let read =
        |path| std::fs::read_to_string(path).map_err(|it| format!("cannot read {path}: {it}"));
    let (text, compiler) = (read(file)?, Compiler::shipped(cpu)?);
    if compiler.description.target != "r600" {
        return Err(format!("{cpu} is not an R600 processor").into());
    }
    let cases: Vec<batch::Case> = serde_json::from_str(&read(cases)?)?;
    let sources = &mut Sources::default();
    let ir = sources.add(file, embedded_ir(&text));
    let options = Options {
        pointer_width: 32,
        ..Options::default()
    };
    let reading = read_each(sources, ir, options)
        .map_err(|errors| Vec::from_iter(errors.iter().map(|it| it.message())).join("; "))?;
    let (mut kernels, settings) = (HashMap::new(), Launch::new(Vec::new()));
    Ok(batch::run(&cases, &settings, |name, launch| {
        let read = || kernel(&compiler, &reading, name, &text);
        let compiled = kernels.entry(name.to_owned()).or_insert_with(read).as_ref();
        let compiled = compiled.map_err(|why| format!("cannot read the kernel: {why}"))?;
        let outcome = simulate::run_selected(&reading.module, compiler.selected(compiled), launch);
        Ok(outcome.map_err(|error| error.to_string())?)
    }))
}

fn kernel(compiler: &Compiler, ir: &Reading, name: &str, text: &str) -> Result<Compiled, String> {
    if let Some(refusal) = ir.refused.iter().find(|it| it.name == name) {
        return Err(refusal.diagnostic.message().to_owned());
    }
    let function = (ir.module.function(name)).ok_or(format!("there is no function `{name}`"))?;
    read_function(compiler, &ir.module, function, text)
        .map_err(|error| format!("{} (line {})", error.message, error.line))
}
