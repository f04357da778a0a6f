//! Turns each call to a symbol that the pattern file declares into the declared operation.

use dagsel_runtime::description::{Operation, TRAP_SYMBOL};
use dagsel_runtime::ir::{Effects, Function, Module, NewNode, NodeId, Op, Type};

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
    let is_call = function[node].op == Op::CALL && module.assembly(&function[node]).is_none();
    is_call.then(|| module.symbols[function[node].payload as usize].as_str())
}

pub fn run(
    module: &Module,
    old: &Function,
    settings: &Settings,
) -> Result<Option<Function>, Error> {
    let (mut bound, mut traps) = (Vec::new(), Vec::new());
    for node in old.nodes() {
        let Some((op, declared)) = operation(module, (old, node), settings) else {
            continue;
        };
        let name = callee(module, old, node).unwrap_or_default();
        if declared.symbol.as_deref() != Some(name) {
            traps.push((node, NewNode::new(op, Type::VOID).effects(declared.effects)));
            continue;
        }
        let (wanted, given) = (declared.operand_count, old.operands(node).len());
        if wanted as usize != given {
            let message = format!(
                "the call passes {given} operands, but this target's `@{name}` takes {wanted}"
            );
            return Err(Error::at(old, node, message));
        }
        let template = NewNode::new(op, old[node].ty).flags(old[node].flags);
        bound.push((node, template.effects(declared.effects)));
    }
    let new = (!bound.is_empty()).then(|| old.relabelled(bound));
    if traps.is_empty() {
        return Ok(new);
    }
    Ok(Some(Rebuild::new(new.as_ref().unwrap_or(old)).map(
        |walk, node| {
            let trap = traps[traps.binary_search_by_key(&node, |it| it.0).ok()?].1;
            walk.new.add(trap, &[]);
            walk.skip_rest_of_block();
            Some(walk.new.node(Op::UNREACHABLE, Type::VOID, &[]))
        },
    )))
}
