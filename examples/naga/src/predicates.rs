//! What the Rust blocks of the pattern files call.

use dagsel_runtime::graph::Graph;
use dagsel_runtime::ir::{NodeId, Op};

/// Keeps the search short, since it runs for every division.
const MAX_DEPTH: u32 = 6;

pub fn is_never_zero(graph: &dyn Graph, node: NodeId) -> bool {
    is_never_zero_within(graph, node, MAX_DEPTH)
}

fn is_never_zero_within(graph: &dyn Graph, node: NodeId, depth: u32) -> bool {
    let operand =
        |index| depth > 0 && is_never_zero_within(graph, graph.operand(node, index), depth - 1);
    match graph.op(node) {
        Op::CONSTANT => graph.payload(node) != 0,
        Op::OR | Op::UMAX => operand(0) || operand(1),
        Op::UMIN => operand(0) && operand(1),
        Op::SELECT => operand(1) && operand(2),
        Op::ROTL | Op::ROTR | Op::BITREVERSE | Op::CTPOP => operand(0),
        _ => false,
    }
}
