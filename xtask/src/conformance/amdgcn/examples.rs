//! Turns the examples of the rules into functions that reach those rules through the whole pipeline.

use std::path::Path;

use anyhow::Result;
use dagsel_runtime::description::ANY_VALUE_SYMBOL;
use dagsel_runtime::ir::{
    Access, Builder, Flags, Function, FunctionKind, NodeId, Op, OpClass, Space, Type,
};
use dagsel_runtime::select::Scratch;
use dagsel_runtime::text;
use dagsel_targets::Compiler;

use crate::suite::Harness;

const PATTERNS: &str = "patterns/amdgcn/amdgcn.td";

/// The text of a module with each example as a function, whose arguments differ between lanes, and
/// as a kernel, whose arguments do not.
pub fn module(harness: &Harness, compiler: &Compiler) -> Result<String> {
    let (cpu, operations) = (&compiler.processor().name, &compiler.description.operations);
    let make = harness.dagsel.examples(Path::new(PATTERNS));
    let make = make.args(["--cpu", cpu, "--filter", "amdgcn/", "--emit", "dag"]);
    let mut module = text::parse(&make.text()?, operations)?;

    // Only the passes know where these may stand.
    let is_internal = |op: Op| {
        (op.declared_index().map(|it| &operations[it])).is_some_and(|it| {
            let is_own = |it: &String| it.starts_with("dagsel.") && it != ANY_VALUE_SYMBOL;
            ["call", "asm_"]
                .iter()
                .any(|start| it.name.starts_with(start))
                || it.symbol.as_ref().is_some_and(is_own)
        })
    };
    let mut examples = std::mem::take(&mut module.functions);
    examples.retain(|it| !it.nodes().any(|node| is_internal(it[node].op)));
    let kinds = [FunctionKind::Plain, FunctionKind::Kernel];
    let mut functions =
        Vec::from_iter(examples.iter().flat_map(|it| kinds.map(|to| adapt(it, to))));
    // An example begins where its rule applies, and some cannot go through the passes before that.
    let mut scratch = Scratch::default();
    functions.retain(|it| compiler.compile(&module, it, &mut scratch).is_ok());
    module.functions = functions;
    Ok(text::print(&module, operations))
}

/// A kernel stores its results, and needs no shuffle to make a value uniform.
fn adapt(old: &Function, kind: FunctionKind) -> Function {
    let is_kernel = kind == FunctionKind::Kernel;
    let (mut new, mut copies) = (Builder::replacing(old), Vec::<NodeId>::new());
    for block in old.blocks() {
        new.start_block(block);
        for id in old.block_nodes(block) {
            let operands = Vec::from_iter(old.operands(id).iter().map(|it| copies[it.index()]));
            copies.push(match old[id].op {
                Op::SHUFFLE if is_kernel => operands[0],
                Op::RET if is_kernel => {
                    let address = new.constant(Type::I64, 0x1000);
                    for result in operands {
                        new.store(result, address, Access::new(Space::GLOBAL, 16));
                    }
                    new.node(Op::RET, Type::VOID, &[])
                }
                op if op.class() == OpClass::Atomic => {
                    new.add(old.template(id).flags(Flags::NOREMOTE), &operands)
                }
                _ => new.add(old.template(id), &operands),
            });
        }
    }
    let mut function = new.finish();
    let signature = function.signature_mut();
    signature.kind = kind;
    if is_kernel {
        signature.name += "_kernel";
        signature.results.clear();
    }
    function
}
