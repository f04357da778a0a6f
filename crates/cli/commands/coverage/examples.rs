//! `dagsel coverage --examples`.

use dagsel_diagnostics::Diagnostic;
use dagsel_runtime::description::RuleId;
use dagsel_runtime::ir::{Global, Module};
use dagsel_runtime::text;
use dagsel_targets::Compiler;
use dagsel_verify::coverage::{Agreement, Tester, Witness};
use rayon::prelude::*;

use super::column::Column;
use crate::Result;
use crate::rulebook::Rulebook;

/// An input on which a rule fires on some processor.
pub struct Example {
    pub rule: RuleId,
    pub processor: String,
    pub witness: Witness,
}

/// Counts each rule once on each processor where it fires. Returns one example for each rule that
/// fires, in rule order. An example that differs in the simulator is preferred to one that agrees.
pub fn run(
    book: &Rulebook,
    rules: &[RuleId],
    compilers: &[Compiler],
    columns: &mut [Column],
) -> Vec<Example> {
    let tester = Tester::new(&book.set);
    let test = |&rule: &RuleId| {
        let mut found: Vec<(usize, Witness)> = Vec::new();
        for (index, compiler) in compilers.iter().enumerate() {
            if book
                .entry(rule)
                .processors
                .contains(&compiler.selector.processor())
            {
                let likely = found.last().map(|it| &it.1.module);
                let witness = tester.test(rule, &compiler.selector, likely);
                found.extend(witness.map(|it| (index, it)));
            }
        }
        (rule, found)
    };
    let mut examples = Vec::new();
    for (rule, found) in rules.par_iter().map(test).collect::<Vec<_>>() {
        found
            .iter()
            .for_each(|(index, _)| columns[*index].count(rule));
        let telling = found.into_iter().min_by_key(|it| match it.1.agreement {
            Agreement::Differs(_) => 0,
            Agreement::Agrees => 1,
            Agreement::NotRun(_) => 2,
        });
        examples.extend(telling.map(|(index, witness)| Example {
            rule,
            processor: columns[index].name.clone(),
            witness,
        }));
    }
    examples
}

/// Fails if compiling an example changed its result.
pub fn check(book: &Rulebook, examples: &[Example]) -> Result<()> {
    let error = |example: &Example| {
        let Agreement::Differs(difference) = &example.witness.agreement else {
            return None;
        };
        let (rule, processor) = (book.citation(example.rule), &example.processor);
        let error = Diagnostic::error(format!(
            "the example of the {rule} goes wrong on {processor}"
        ));
        Some(
            error
                .note(function(book, example).trim_end())
                .note(difference),
        )
    };
    let errors: Vec<_> = examples.iter().filter_map(error).collect();
    match errors.is_empty() {
        true => Ok(()),
        false => Err(errors.into()),
    }
}

/// One `.dag` file.
pub fn print(book: &Rulebook, examples: &[Example]) -> String {
    // All examples use the same names for their globals, so one set of declarations serves them
    // all.
    let globals = examples.iter().map(|it| &it.witness.module.globals);
    let globals: Vec<Global> = globals
        .max_by_key(|it| it.len())
        .cloned()
        .unwrap_or_default();
    let module = Module {
        globals,
        ..Module::default()
    };
    let mut out = text::print(&module, &[]);
    for example in examples {
        let (rule, processor) = (book.citation(example.rule), &example.processor);
        out += &format!(
            "\n; {}, on {processor}\n{}",
            rule.escape_debug(),
            function(book, example)
        );
    }
    out
}

fn function(book: &Rulebook, example: &Example) -> String {
    let module = &example.witness.module;
    let mut function = module.functions[0].clone();
    function.signature_mut().name = format!("rule{}", example.rule.0);
    text::print_function(&function, module, &book.set.description.operations)
}
