//! Checks a host's function, and copies it into the bundled DAG.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::{Graph, blocks};
use crate::ir::{
    Builder, Function, NewNode, NodeId, Op, Signature, StackSlot, VerifyError, check_node, verify,
};

/// What is wrong, and at which of the host's nodes.
type Fault = (Option<NodeId>, String);

/// Copies a host's function into the bundled DAG, where `Combine` and `Expand` rules can apply.
/// `slots` are what its `frame_address` nodes refer to.
///
/// The line of each new node is one more than the number of the host's node, so that errors and
/// selected instructions can be traced back.
///
/// # Errors
///
/// If the graph breaks a promise of [`Graph`], or [`verify`] would refuse it. The error names the
/// host's node. Selection trusts its graph, so a host that selects in place calls this in its tests.
pub fn import(
    graph: &impl Graph,
    signature: Signature,
    slots: &[StackSlot],
) -> Result<Function, VerifyError> {
    let owner = signature.name.clone();
    let mut builder = Builder::new(signature);
    for slot in slots {
        builder.new_slot(*slot);
    }
    let function = check_numbering(graph).and_then(|()| copy(graph, builder));
    function.map_err(|(node, message)| VerifyError {
        owner,
        node,
        line: 0,
        message,
    })
}

fn check_numbering(graph: &impl Graph) -> Result<(), Fault> {
    let (count, mut next) = (graph.node_count() as u32, 0);
    for (block, nodes) in blocks(graph) {
        if nodes.start != next || nodes.is_empty() || nodes.end > count {
            let wanted = format!("start at node {next} and have some of the {count} nodes");
            let message = format!("block {} is {nodes:?}, but must {wanted}", block.0);
            return Err((None, message));
        }
        next = nodes.end;
    }
    if next < count {
        return Err((Some(NodeId(next)), "it is in no block".into()));
    }
    let mut uses = alloc::vec![0; count as usize];
    for node in (0..count).map(NodeId) {
        let (limit, fault) = match graph.op(node) {
            Op::PHI => (count, "does not exist"),
            _ => (node.0, "must come before it"),
        };
        for operand in graph.operands(node) {
            if operand.0 >= limit {
                let message = format!("its operand, node {}, {fault}", operand.0);
                return Err((Some(node), message));
            }
            uses[operand.index()] += 1;
        }
    }
    for (node, uses) in (0..).map(NodeId).zip(uses) {
        let claimed = graph.use_count(node);
        if claimed < uses {
            let message = format!("`use_count` is {claimed}, but it must be at least {uses}");
            return Err((Some(node), message));
        }
    }
    Ok(())
}

fn copy(graph: &impl Graph, mut builder: Builder) -> Result<Function, Fault> {
    let mut copies = Vec::with_capacity(graph.node_count());
    let mut operands = Vec::new();
    for (_, nodes) in blocks(graph) {
        let label = builder.new_block();
        builder.start_block(label);
        for node in nodes.map(NodeId) {
            builder.set_line(node.0 + 1);
            if graph.op(node) == Op::PHI {
                copies.push(builder.phi(graph.ty(node)));
                continue;
            }
            operands.clear();
            operands.extend(graph.operands(node).map(|it| copies[it.index()]));
            let copy = NewNode {
                op: graph.op(node),
                ty: graph.ty(node),
                flags: graph.flags(node),
                effects: graph.effects(node),
                payload: graph.payload(node),
            };
            check_node(builder.function(), copy, &operands).map_err(|it| (Some(node), it))?;
            copies.push(builder.add(copy, &operands));
        }
    }
    for phi in (0..copies.len()).map(NodeId::new) {
        if graph.op(phi) == Op::PHI {
            let inputs = graph.operands(phi).enumerate();
            let inputs = inputs.map(|(at, it)| (graph.phi_block(phi, at), copies[it.index()]));
            builder.set_phi_inputs(copies[phi.index()], inputs);
        }
    }
    let function = builder.finish();
    verify(&function).map_err(|it| (it.node.map(|_| NodeId(it.line - 1)), it.message))?;
    Ok(function)
}
