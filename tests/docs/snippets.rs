//! The Rust blocks of the manual. Each must be an excerpt of a file that the tests compile.

use std::error::Error;

use dagsel_runtime::select::Scratch;
use dagsel_runtime::text;
use dagsel_targets::Compiler;

/// Where a snippet may come from.
const COMPILED: [&str; 4] = [
    "examples/naga/build.rs",
    "examples/naga/src/lib.rs",
    "examples/naga/tests/manual.rs",
    "tests/docs/snippets.rs",
];

/// Whether one of those files has `snippet`, apart from indentation and line breaks.
pub fn is_compiled(snippet: &str) -> bool {
    let words = |text: &str| Vec::from_iter(text.split_whitespace()).join(" ");
    let mut files = (COMPILED.iter()).map(|it| std::fs::read_to_string(it).unwrap());
    files.any(|file| words(&file).contains(&words(snippet)))
}

#[test]
fn records_in_rust() -> Result<(), Box<dyn Error>> {
    use dagsel_matcher_gen::{Options, diagnostics::Sources, records};

    let (mut sources, path) = (Sources::default(), "examples/toy.td");
    let root = sources.add(path, std::fs::read_to_string(path)?);
    let records = records(&mut sources, root, &Options::default()).expect("no errors");
    for instruction in records.derived_from("Instruction") {
        let opcode = instruction.field("Opcode").and_then(|it| it.as_int());
        println!("{}: {opcode:?}", instruction.name());
    }
    Ok(())
}

#[test]
fn a_printer_in_rust() -> Result<(), Box<dyn Error>> {
    use dagsel_runtime::{description::Syntax, ir::Module, machine::Selected};
    use dagsel_targets::{Error, Printer};

    #[derive(Debug)]
    struct Count;

    impl Printer for Count {
        fn name(&self) -> &str {
            "count"
        }

        fn print(&self, _: &Syntax, _: &Module, functions: &[Selected]) -> Result<String, Error> {
            let count = |it: &Selected| format!("{}\n", it.code.instructions().len());
            Ok(functions.iter().map(count).collect())
        }
    }

    let folder = tempfile::tempdir()?;
    let [source, binary] = ["size.td", "size.bin"].map(|it| folder.path().join(it));
    let syntax = r#"include "dagsel-machine.td"
        def : Syntax<"size"> { let Printer = "count"; }"#;
    std::fs::write(
        &source,
        std::fs::read_to_string("examples/toy.td")? + syntax,
    )?;
    let mut dagsel = std::process::Command::new(env!("CARGO_BIN_EXE_dagsel"));
    dagsel.arg("gen").arg(&source).arg("-o").arg(&binary);
    assert!(dagsel.status()?.success());
    let bytes = std::fs::read(binary)?;
    let table = dagsel_runtime::table::Table::new(&bytes)?;
    let module = text::parse("function @f() {\n ret\n}", &[])?;
    let (function, mut scratch) = (&module.functions[0], Scratch::default());

    let compiler = Compiler::new(table, "toy1")?.with_printer(Count);
    let compiled = compiler.compile(&module, function, &mut scratch)?;
    let text = compiler.emit_syntax("size", &module, &[compiled])?;

    assert_eq!(text, "1\n");
    Ok(())
}
