//! Each instruction is selected on the generations that have it, and on no others.
//!
//! Above each function in `tests/data/r600/`, a line `; expect NAME: GENERATION...` names an
//! instruction and all that select it for that function. Elsewhere the function gets other
//! instructions, or is refused.

use std::collections::BTreeSet;
use std::fs;

use dagsel_diagnostics::Sources;
use dagsel_runtime::analysis::{Analysed, Analysis};
use dagsel_runtime::ir::Module;
use dagsel_runtime::machine::{MachineFunction, Opcode};
use dagsel_runtime::select::Scratch;
use dagsel_runtime::text;
use dagsel_targets::{Compiler, verify};

use crate::{compiler, data};

const FILES: [&str; 7] = [
    "bits.ll",
    "compare.ll",
    "float.ll",
    "graphics.ll",
    "integer.ll",
    "lanes.dag",
    "memory.ll",
];

/// Each name that an `expect` line may use, and its processors.
const GENERATIONS: [(&str, &[&str]); 6] = [
    ("r600", &["r600", "r630", "rs880", "rv670"]),
    ("r700", &["rv710", "rv730", "rv770"]),
    (
        "evergreen",
        &["cedar", "cypress", "juniper", "redwood", "sumo"],
    ),
    ("ni", &["barts", "caicos", "turks"]),
    ("cayman", &["cayman"]),
    ("fma", &["cypress", "cayman"]),
];

struct Expectation {
    function: String,
    instruction: String,
    processors: BTreeSet<&'static str>,
}

fn processors(generation: &str) -> BTreeSet<&'static str> {
    let named = |(name, _): &&(&str, _)| generation == "all" || *name == generation;
    let processors = GENERATIONS.iter().filter(named).flat_map(|(_, it)| *it);
    let processors: BTreeSet<_> = processors.copied().collect();
    assert_eq!(processors.is_empty(), generation == "none", "{generation}");
    processors
}

fn expectations(text: &str) -> Vec<Expectation> {
    let (mut all, mut pending) = (Vec::new(), Vec::new());
    for line in text.lines() {
        if let Some(expectation) = line.strip_prefix("; expect ") {
            pending.push(expectation.split_once(": ").unwrap());
        } else if line.starts_with("define ") || line.starts_with("function ") {
            let function = line.split(['@', '(']).nth(1).unwrap();
            assert!(!pending.is_empty(), "nothing is expected of @{function}");
            all.extend(pending.drain(..).map(|(name, generations)| Expectation {
                function: function.to_owned(),
                instruction: name.to_owned(),
                processors: generations.split(' ').flat_map(processors).collect(),
            }));
        }
    }
    all
}

/// A `.dag` file goes straight to the `Pat` rules, as a host's graph does.
fn select(file: &str, compiler: &Compiler, module: &Module, name: &str) -> Option<MachineFunction> {
    let function = module.functions.iter().find(|it| it.signature.name == name);
    let (function, scratch) = (function.unwrap(), &mut Scratch::default());
    let Compiler {
        selector,
        description,
        ..
    } = compiler;
    if file.ends_with(".dag") {
        let facts = &Analysis::default();
        let code = selector.select_function(&Analysed { function, facts }, scratch);
        let code = code.ok()?;
        verify(description, selector.processor(), function, &code).unwrap();
        return Some(code);
    }
    match compiler.compile(module, function, scratch) {
        Ok(compiled) => Some(compiled.code),
        Err(error) if error.message.contains("ill-formed") => panic!("{error}"),
        Err(_) => None,
    }
}

fn read(file: &str, text: &str) -> Module {
    if file.ends_with(".dag") {
        return text::parse(text, &[]).unwrap();
    }
    let mut sources = Sources::default();
    let file = sources.add(file.to_owned(), text.to_owned());
    dagsel_llvm_reader::read(&sources, file).unwrap()
}

#[test]
fn instructions_are_selected_on_exactly_their_generations() {
    let compilers = Vec::from_iter(processors("all").into_iter().map(|it| (it, compiler(it))));
    let mut faults = Vec::new();
    for file in FILES {
        let text = fs::read_to_string(data().join(file)).unwrap();
        let (module, expectations) = (read(file, &text), expectations(&text));
        for of_function in expectations.chunk_by(|a, b| a.function == b.function) {
            let function = &of_function[0].function;
            for (processor, compiler) in &compilers {
                let code = select(file, compiler, &module, function).unwrap_or_default();
                let names = code.instructions().iter().filter_map(|it| match it.opcode {
                    Opcode::Target(id) => Some(&compiler.description[id].name),
                    Opcode::Generic(_) => None,
                });
                let names: BTreeSet<_> = names.collect();
                for Expectation {
                    instruction,
                    processors,
                    ..
                } in of_function
                {
                    if names.contains(instruction) != processors.contains(processor) {
                        faults.push(format!(
                            "{file}, @{function}, {instruction} on {processor}: got {names:?}"
                        ));
                    }
                }
                // An absence says nothing about a function that no processor takes.
                if *processor == "cayman" && names.is_empty() && !expects_any(of_function) {
                    faults.push(format!("{file}, @{function} is refused"));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn expects_any(expectations: &[Expectation]) -> bool {
    expectations.iter().any(|it| !it.processors.is_empty())
}

#[test]
fn every_instruction_is_expected_on_every_processor_that_has_it() {
    let texts = FILES.map(|file| fs::read_to_string(data().join(file)).unwrap());
    let expected: Vec<_> = texts.iter().flat_map(|text| expectations(text)).collect();
    let description = compiler("cypress").description;
    let names = description.processors.iter().map(|it| it.name.as_str());
    assert_eq!(BTreeSet::from_iter(names), processors("all"));

    let untested = description.instructions.iter().filter(|instruction| {
        let of_it = expected
            .iter()
            .filter(|it| it.instruction == instruction.name);
        let tested = of_it.flat_map(|it| it.processors.iter().copied());
        let has_it = (instruction.processors.iter()).map(|it| description[*it].name.as_str());
        BTreeSet::from_iter(tested) != BTreeSet::from_iter(has_it)
    });
    let untested: Vec<_> = untested.map(|it| &it.name).collect();
    assert!(untested.is_empty(), "{untested:?}");

    let is_known = |name: &String| description.instructions.iter().any(|it| it.name == *name);
    for Expectation { instruction, .. } in &expected {
        assert!(is_known(instruction), "there is no {instruction}");
    }
}
