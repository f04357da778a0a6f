//! Turns each call to a symbol that the pattern file declares into the declared operation.

use dagsel_runtime::description::{Operation, TRAP_SYMBOL};
use dagsel_runtime::ir::{Effects, Function, Module, NewNode, NodeId, Op, SymbolId, Type};

use crate::error::Error;
use crate::rebuild::Rebuild;
use crate::settings::Settings;

/// The declared operation that replaces a call. A call to an undefined function that never returns
/// becomes the target's trap, without the arguments.
#[inline]
pub fn operation<'a>(
    module: &Module,
    (function, call): (&Function, NodeId),
    settings: &'a Settings,
) -> Option<(Op, &'a Operation)> {
    let (name, description) = (callee(module, function, call)?, &settings.description);
    description.operation_for(name).or_else(|| {
        let trap = description
            .operation_for(TRAP_SYMBOL)
            .filter(|_| settings.stack().is_none() || settings.has_kernels())?;
        // An intrinsic may end a work-item without any error.
        let may_abort = !name.is_empty() && (!name.starts_with("llvm.") || name.contains("trap"));
        (may_abort && never_returns(function, call) && module.function(name).is_none())
            .then_some(trap)
    })
}

fn never_returns(function: &Function, call: NodeId) -> bool {
    let mut later = (call.0 + 1..).map(|id| &function[NodeId(id)]);
    later
        .find(|node| node.effects == Effects::Ordered)
        .is_some_and(|next| next.op == Op::UNREACHABLE)
}

/// The name of the function that `node` calls, if it is a call and no inline assembly.
#[inline]
pub fn callee<'a>(module: &'a Module, function: &Function, node: NodeId) -> Option<&'a str> {
    let symbol = SymbolId(function[node].payload as u32);
    let is_call = function[node].op == Op::CALL && module.prototype(symbol).assembly.is_none();
    is_call.then(|| module.symbols[symbol.index()].as_str())
}

pub fn run(
    module: &Module,
    old: &Function,
    settings: &Settings,
) -> Result<Option<Function>, Error> {
    let is_bound = |node| operation(module, (old, node), settings).is_some();
    if !old.nodes().any(is_bound) {
        return Ok(None);
    }
    let new = Rebuild::new(old).try_map(|walk, node| {
        let bound = callee(module, old, node).zip(operation(module, (old, node), settings));
        let Some((name, (op, declared))) = bound else {
            return Ok(None);
        };
        if declared.symbol.as_deref() != Some(name) {
            let trap = NewNode::new(op, Type::VOID).effects(declared.effects);
            walk.new.add(trap, &[]);
            walk.skip_rest_of_block();
            return Ok(Some(walk.new.node(Op::UNREACHABLE, Type::VOID, &[])));
        }
        let operands = walk.operands(node);
        let (wanted, given) = (declared.operand_count, operands.len());
        if wanted as usize != given {
            let message = format!(
                "the call passes {given} operands, but this target's `@{name}` takes {wanted}"
            );
            return Err(Error::at(old, node, message));
        }
        let template = NewNode::new(op, old[node].ty).flags(old[node].flags);
        Ok(Some(
            walk.new.add(template.effects(declared.effects), &operands),
        ))
    });
    new.map(Some)
}
