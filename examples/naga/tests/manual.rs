//! The snippets of `docs/embedding.md` that need a generated module. `tests/docs/snippets.rs`
//! compares them with the page.

use std::error::Error;

use dagsel_example_naga::radeon::{self, Instruction};
use dagsel_runtime::analysis::{Analysed, Analysis};
use dagsel_runtime::ir::{NodeId, verify_module};
use dagsel_runtime::select::{Scratch, Selector};
use dagsel_runtime::text;
use dagsel_targets::{Compiler, Format};
use dagsel_verify::simulate::{self, Argument, Grid, Launch};

const SUM: &str = "function @sum(%a: i32, %b: i32) -> i32 {
  %sum = add i32 %a, %b
  ret %sum
}";

const INCREMENT: &str = "kernel @increment(%p: i32 pointer global) {
  %id = local_id i32 0
  %offset = shl i32 %id, 2
  %address = add i32 %p, %offset
  %old = load i32 %address [global]
  %new = add i32 %old, 1
  store %new, %address [global]
  ret
}";

#[test]
fn selecting_in_place() -> Result<(), Box<dyn Error>> {
    let module = text::parse(SUM, &[])?;
    let graph = Analysed {
        function: &module.functions[0],
        facts: &Analysis::default(),
    };
    let (mut scratch, mut encoded) = (Scratch::default(), Vec::new());
    let mut encode = |instruction, _operands| encoded.push(instruction);
    let pass_through = |_: NodeId| ();

    let selector = Selector::new(radeon::table(), "cypress")?;
    let code = selector.select_function(&graph, &mut scratch)?;
    for selected in code.instructions() {
        match Instruction::of(selected.opcode) {
            Some(it) => encode(it, code.with_defaults(selected, it.defaults())),
            // A copy, or an argument, a phi, a branch or a return that no rule matched.
            None => pass_through(selected.node),
        }
    }

    assert!(encoded.contains(&Instruction::ADD_INT));

    let rewritten = selector.rewrite_in_place(&graph, &mut scratch)?;
    let code = selector.select_function(&rewritten, &mut scratch)?;
    let host_node = rewritten.origin(code.instructions()[0].node);
    assert_eq!(host_node, NodeId(0));
    Ok(())
}

#[test]
fn importing_and_simulating() -> Result<(), Box<dyn Error>> {
    let module = text::parse(INCREMENT, &[])?;
    let (kernel, mut scratch, input) = (&module.functions[0], Scratch::default(), [0; 64]);

    verify_module(&module)?;
    let compiler = Compiler::new(radeon::table(), "cypress")?;
    let compiled = compiler.compile(&module, kernel, &mut scratch)?;
    let mir = compiler.emit(Format::Mir, &module, std::slice::from_ref(&compiled))?;

    let launch = Launch {
        grid: Grid::new(&[64], &[8], &[])?,
        ..Launch::new(vec![Argument::words(&input)])
    };
    let outcome = simulate::run_selected(&module, compiler.selected(&compiled), &launch)?;

    assert!(mir.contains("ADD_INT"));
    assert_eq!(outcome.buffers.len(), 1);
    Ok(())
}
