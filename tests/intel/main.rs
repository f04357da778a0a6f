//! The shipped Intel target, on the functions of `tests/data/intel/`.

mod behaviour;
mod calls;
mod dot;
mod generations;
mod lanes;
mod registers;
mod visa;

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use dagsel_diagnostics::Sources;
use dagsel_passes::Error;
use dagsel_runtime::ir::{Function, Module};
use dagsel_runtime::select::Scratch;
use dagsel_runtime::text;
use dagsel_targets::{Compiled, Compiler, shipped_table};
use dagsel_verify::simulate::{self, Launch, Outcome};

const PROCESSORS: [&str; 8] = ["ivb", "hsw", "bdw", "skl", "icllp", "tgllp", "dg2", "pvc"];

const FILES: [&str; 11] = [
    "control.dag",
    "external.dag",
    "flags.dag",
    "float.dag",
    "integer.dag",
    "lanes.dag",
    "logic.dag",
    "long.dag",
    "memory.dag",
    "reader.ll",
    "regions.dag",
];

static COMPILERS: LazyLock<[Compiler; 8]> = LazyLock::new(|| {
    PROCESSORS.map(|name| Compiler::new(shipped_table(name).unwrap(), name).unwrap())
});

fn read_text(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

fn read(file: &str) -> Module {
    parse(file, read_text(&format!("tests/data/intel/{file}")))
}

fn parse(file: &str, text: String) -> Module {
    if file.ends_with(".dag") {
        return text::parse(&text, &COMPILERS[0].description.operations).unwrap();
    }
    let mut sources = Sources::default();
    let file = sources.add(file.to_owned(), text);
    dagsel_llvm_reader::read(&sources, file).unwrap()
}

fn compile(compiler: &Compiler, module: &Module, function: &Function) -> Result<Compiled, Error> {
    compiler.compile(module, function, &mut Scratch::default())
}

/// `None` if the processor refuses the function.
fn run(
    compiler: &Compiler,
    module: &Module,
    function: &Function,
    launch: &Launch,
) -> Option<Outcome> {
    let compiled = compile(compiler, module, function).ok()?;
    let selected = compiler.selected(&compiled);
    Some(simulate::run_selected(module, selected, launch).unwrap())
}

/// The first buffer.
fn qwords(outcome: &Outcome) -> Vec<i64> {
    let bytes = outcome.buffers[0].as_ref().unwrap().bytes.as_chunks().0;
    bytes
        .iter()
        .map(|it| i64::from_le_bytes(it.map(Option::unwrap)))
        .collect()
}
