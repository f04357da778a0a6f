//! What each function becomes on each processor.

use std::collections::BTreeSet;
use std::fmt::Write;

use dagsel_runtime::ir::{Function, Module};
use dagsel_targets::{Compiler, Format};

use crate::{COMPILERS, FILES, PROCESSORS, compile, read, read_text};

/// A longer block is an expansion of the shared rules, which have their own tests.
const MOST_LINES: usize = 12;

/// The listing without its heading and its arguments, or else the error.
fn selection(compiler: &Compiler, module: &Module, function: &Function) -> String {
    let compiled = match compile(compiler, module, function) {
        Ok(compiled) => compiled,
        Err(error) => {
            let message = error.message.replace(&compiler.processor().name, "CPU");
            return format!("    error: {message}\n");
        }
    };
    let listing = compiler.emit(Format::Listing, module, &[compiled]).unwrap();
    let lines = listing.lines().skip(1).filter(|it| !it.contains("= arg "));
    let lines: Vec<_> = lines.map(|line| format!("  {line}\n")).collect();
    match lines.len() > MOST_LINES && function.block_count() == 1 {
        true => "    (emulated at length)\n".into(),
        false => lines.concat(),
    }
}

/// Each function's selections, under the processors that share one.
fn selections(module: &Module) -> String {
    let mut out = String::new();
    for function in &module.functions {
        let mut groups: Vec<(String, Vec<&str>)> = Vec::new();
        for (compiler, processor) in COMPILERS.iter().zip(PROCESSORS) {
            let code = selection(compiler, module, function);
            match groups.iter_mut().find(|(other, _)| *other == code) {
                Some((_, processors)) => processors.push(processor),
                None => groups.push((code, vec![processor])),
            }
        }
        writeln!(out, "{}", function.signature.name).unwrap();
        for (code, processors) in groups {
            match processors == PROCESSORS {
                true => write!(out, "{code}").unwrap(),
                false => write!(out, "  {}:\n{code}", processors.join(" ")).unwrap(),
            }
        }
    }
    out
}

#[test]
fn each_generation_selects_what_it_has() {
    for file in FILES {
        let (name, _) = file.split_once('.').unwrap();
        insta::assert_snapshot!(name, selections(&read(file)));
    }
}

#[test]
fn the_manual_names_each_function_and_no_other() {
    let modules = FILES.map(read);
    let functions = modules.iter().flat_map(|module| &module.functions);
    let defined: BTreeSet<_> = functions.map(|it| it.signature.name.as_str()).collect();
    let manual = read_text("tests/intel/README.md");
    let names = manual.split("`@").skip(1);
    let named: BTreeSet<_> = names.map(|it| it.split('`').next().unwrap()).collect();
    assert_eq!(
        Vec::from_iter(named.symmetric_difference(&defined)),
        [&""; 0]
    );
}
