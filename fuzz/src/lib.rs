//! What must hold of any input to the four readers. `docs/testing.md` says how to fuzz them.
//!
//! Each function takes its input as far as the command line would: to an error that can be shown,
//! or through selection, every printer and the simulator. It says whether the reader accepted it.

mod mutate;

use std::sync::LazyLock;

use dagsel_diagnostics::{Diagnostic, Sources};
use dagsel_matcher_gen::table::disassemble;
use dagsel_runtime::ir::{Function, Module, ParameterKind, verify_module};
use dagsel_runtime::select::Scratch;
use dagsel_runtime::table::Table;
use dagsel_runtime::text;
use dagsel_targets::{Compiler, Format};
use dagsel_verify::simulate::{self, Argument, Launch};

pub use mutate::mutate;

/// The magic word, the version and the checksum.
const HEADER_LENGTH: usize = 12;

static SHIPPED: LazyLock<[Compiler; 2]> =
    LazyLock::new(|| ["cypress", "tgllp"].map(|cpu| Compiler::shipped(cpu).unwrap()));

/// What a fuzzed target is asked to select.
static SAMPLE: LazyLock<Module> =
    LazyLock::new(|| text::parse(include_str!("../seeds/features.dag"), &[]).unwrap());

/// A TableGen file, which is a pattern file if it names the prelude.
pub fn td(text: &str) -> bool {
    let sources = &mut Sources::default();
    let (root, options) = (sources.add("input.td", text), &Default::default());
    if !text.contains("dagsel.td") {
        let records = dagsel_matcher_gen::records(sources, root, options);
        return records
            .map(|it| it.to_json())
            .map_err(|errors| show(&errors, sources))
            .is_ok();
    }
    let analysis = dagsel_matcher_gen::check(sources, root, options);
    if analysis.has_errors() {
        show(&analysis.diagnostics, sources);
        return false;
    }
    dagsel_matcher_gen::rust::module(&analysis.rules, &analysis.table);
    assert!(use_table(&analysis.table), "a new table does not load");
    true
}

/// LLVM IR.
pub fn ll(text: &str) -> bool {
    let sources = &mut Sources::default();
    let file = sources.add("input.ll", text);
    let outcome = dagsel_llvm_reader::read_each(sources, file, Default::default())
        .inspect(|reading| use_module(&reading.module))
        .and_then(|reading| reading.complete());
    outcome.map_err(|errors| show(&errors, sources)).is_ok()
}

/// A `.dag` file.
pub fn dag(text: &str) -> bool {
    let outcome = text::parse(text, &[]).inspect(use_module);
    outcome
        .inspect_err(|error| assert!(error.line > 0 && error.column > 0))
        .is_ok()
}

/// A binary table. Its checksum is mended first, since nothing would get past it.
pub fn table(bytes: &[u8]) -> bool {
    let mut bytes = bytes.to_vec();
    if let Some((header, body)) = bytes.split_at_mut_checked(HEADER_LENGTH) {
        header[HEADER_LENGTH - 4..].copy_from_slice(&crc32fast::hash(body).to_le_bytes());
    }
    use_table(&bytes)
}

fn show(errors: &[Diagnostic], sources: &Sources) {
    assert!(!errors.is_empty());
    for error in errors {
        assert!(!error.render(sources).is_empty());
    }
}

fn use_table(bytes: &[u8]) -> bool {
    let Ok((table, description)) = Table::new(bytes).and_then(|it| Ok((it, it.description()?)))
    else {
        return false;
    };
    disassemble(&table, &description);
    if let Some(Ok(compiler)) = table
        .processors()
        .last()
        .map(|cpu| Compiler::new(table, cpu))
    {
        use_compiler(&compiler, &SAMPLE);
    }
    true
}

fn use_module(module: &Module) {
    verify_module(module).expect("a reader makes well-formed modules");
    let reprint = |module: &Module| {
        text::parse(&text::print(module, &[]), &[]).expect("what is printed parses")
    };
    let once = reprint(module);
    assert_eq!(text::print(&reprint(&once), &[]), text::print(&once, &[]));
    for function in &module.functions {
        _ = simulate::run(module, function, &launch(function));
    }
    SHIPPED
        .iter()
        .for_each(|compiler| use_compiler(compiler, module));
}

fn use_compiler(compiler: &Compiler, module: &Module) {
    let scratch = &mut Scratch::default();
    let mut functions = Vec::new();
    for function in &module.functions {
        if let Ok(compiled) = compiler.compile(module, function, scratch) {
            _ = simulate::run_selected(module, compiler.selected(&compiled), &launch(function));
            functions.push(compiled);
        }
    }
    for format in [Format::Listing, Format::Dot, Format::Mir, Format::Visa] {
        _ = compiler.emit(format, module, &functions);
    }
    let json = compiler.emit(Format::Json, module, &functions).unwrap();
    serde_json::from_str::<serde_json::Value>(&json).unwrap();
}

fn launch(function: &Function) -> Launch {
    let arguments = function
        .signature
        .parameters
        .iter()
        .map(|it| match it.kind {
            ParameterKind::Pointer(_) => Argument::words(&[3; 16]),
            _ => Argument::Value(vec![1; it.size.min(1024) as usize]),
        });
    Launch {
        step_limit: 500,
        ..Launch::new(arguments.collect())
    }
}
