//! Constant folding, for the builder and the rewriter.

use super::{NewNode, NodeId, Op, OpClass, Type, eval};
use crate::graph::Graph;

/// The value of a node that need not be made.
pub(crate) enum Folded {
    Node(NodeId),
    Constant(u128),
}

/// A quick filter on the first two of `count` operands, which rejects most of the nodes that
/// [`fold`] would.
#[inline(always)]
pub(crate) fn may_fold(
    graph: &impl Graph,
    (op, ty): (Op, Type),
    [a, b]: [NodeId; 2],
    count: usize,
) -> bool {
    count > 0
        && match graph.op(a) {
            Op::CONSTANT => op.is_scalar_function() && (count == 1 || graph.op(b) == Op::CONSTANT),
            Op::BUILD_VECTOR if op == Op::EXTRACTELT => true,
            _ => op == Op::BITCONVERT && graph.ty(a) == ty,
        }
}

#[inline]
pub(crate) fn fold(graph: &impl Graph, node: NewNode, operands: &[NodeId]) -> Option<Folded> {
    let constant = |it: NodeId| (graph.op(it) == Op::CONSTANT).then(|| graph.payload(it));
    let (first, last) = (*operands.first()?, *operands.last()?);
    if node.op == Op::BITCONVERT && graph.ty(last) == node.ty {
        return Some(Folded::Node(last));
    }
    let last = constant(last)?;
    if node.op == Op::EXTRACTELT && graph.op(first) == Op::BUILD_VECTOR {
        let is_lane = last < graph.operand_count(first) as u64;
        return is_lane.then(|| Folded::Node(graph.operand(first, last as usize)));
    }
    let mut values = [0; 3];
    for (value, operand) in values.get_mut(..operands.len())?.iter_mut().zip(operands) {
        *value = constant(*operand)?.into();
    }
    // An overflow node stays whole, because its second result may be wanted.
    if node.ty.is_vector() || node.op.class() == OpClass::Overflow {
        return None;
    }
    let value = eval::scalar(node.op, node.ty, graph.ty(first), values);
    value.ok().map(Folded::Constant)
}
