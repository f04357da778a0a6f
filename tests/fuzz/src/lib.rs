//! What must hold of any input to the four readers. `docs/testing.md` says how to fuzz them.
//!
//! Each function takes its input as far as the command line would: to an error that can be shown,
//! or through selection, every printer and the simulator. It says whether the reader accepted it,
//! and panics if selected code is ill-formed or changes a result.

mod freedom;
mod launches;
mod mutate;
mod selection;

use std::sync::LazyLock;

use dagsel_diagnostics::{Diagnostic, Sources};
use dagsel_matcher_gen::RuleSet;
use dagsel_matcher_gen::table::disassemble;
use dagsel_runtime::ir::{Module, verify_module};
use dagsel_runtime::table::Table;
use dagsel_runtime::text;
use dagsel_targets::Compiler;
use dagsel_verify::prove::{Prover, Verdict};
use dagsel_verify::simulate;

use launches::launches;
pub use mutate::mutate;
pub use selection::{Fault, select};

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
    match use_table(&analysis.table).expect("a new table loads") {
        Ok(_) => true,
        Err(Fault::Changed { .. }) if !are_sound(&analysis.rules) => true,
        Err(fault) => panic!("{fault}"),
    }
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
    // Other bytes are other rules, which may select anything.
    use_table(&bytes).is_some()
}

fn show(errors: &[Diagnostic], sources: &Sources) {
    assert!(!errors.is_empty());
    for error in errors {
        assert!(!error.render(sources).is_empty());
    }
}

/// `None` if the table does not load.
fn use_table(bytes: &[u8]) -> Option<Result<usize, Fault>> {
    let table = Table::new(bytes).ok()?;
    disassemble(&table, &table.description().ok()?);
    let compiler = (table.processors().last()).and_then(|cpu| Compiler::new(table, cpu).ok());
    Some(compiler.map_or(Ok(0), |it| select(&it, &SAMPLE)))
}

/// Whether the prover's tests leave no rule to blame for a changed result.
fn are_sound(set: &RuleSet) -> bool {
    let prover = Prover {
        description: &set.description,
        solver: None,
    };
    let mut written = set.rules.chunk_by(|a, b| a.source == b.source);
    written.all(|it| prover.prove(it).unwrap().verdict <= Verdict::Tested)
}

fn use_module(module: &Module) {
    verify_module(module).expect("a reader makes well-formed modules");
    let reprint = |module: &Module| {
        text::parse(&text::print(module, &[]), &[]).expect("what is printed parses")
    };
    let once = reprint(module);
    assert_eq!(text::print(&reprint(&once), &[]), text::print(&once, &[]));
    for function in &module.functions {
        _ = simulate::run(module, function, &launches(function)[0]);
    }
    for compiler in &*SHIPPED {
        if let Err(fault) = select(compiler, module) {
            panic!("on {}: {fault}", compiler.processor().name);
        }
    }
}
