//! Turns each call to a symbol that the pattern file declares into the declared operation.

use dagsel_runtime::description::{Description, Operation};
use dagsel_runtime::ir::{Function, Module, NewNode, NodeId, Op};

use crate::Error;
use crate::rebuild::{Rebuild, any_node};

/// The declared operation that calls to `symbol` are.
pub fn operation<'a>(description: &'a Description, symbol: &str) -> Option<(Op, &'a Operation)> {
    let mut operations = description.operations.iter().enumerate();
    let (index, found) = operations.find(|(_, known)| known.symbol.as_deref() == Some(symbol))?;
    Some((Op::declared(index), found))
}

/// The name of the function that `node` calls, if it is a call.
pub fn callee<'a>(module: &'a Module, function: &Function, node: NodeId) -> Option<&'a str> {
    let is_call = function[node].op == Op::CALL;
    is_call.then(|| module.symbols[function[node].payload as usize].as_str())
}

pub fn run(
    module: &Module,
    old: &Function,
    description: &Description,
) -> Result<Option<Function>, Error> {
    if !any_node(old, |op, _| op == Op::CALL) {
        return Ok(None);
    }
    let mut walk = Rebuild::new(old);
    while let Some(node) = walk.next_node() {
        let bound =
            callee(module, old, node).and_then(|name| Some((name, operation(description, name)?)));
        let Some((name, (op, declared))) = bound else {
            walk.copy(node);
            continue;
        };
        let operands = walk.operands(node);
        let (wanted, given) = (declared.operand_count, operands.len());
        if wanted as usize != given {
            let message = format!(
                "the call passes {given} operands, but this target's `@{name}` takes {wanted}"
            );
            return Err(Error::at(old, node, message));
        }
        let template = NewNode {
            op,
            effects: declared.effects,
            payload: 0,
            ..old.template(node)
        };
        let value = walk.new.add(template, &operands);
        walk.define(node, value);
    }
    Ok(Some(walk.finish()))
}
