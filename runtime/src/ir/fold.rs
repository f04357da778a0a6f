//! Constant folding, for the builder and the rewriter.

use super::{Function, NewNode, NodeId, Op, OpClass, Type, eval};

/// The value of a node that need not be made.
pub(crate) enum Folded {
    Node(NodeId),
    Constant(u128),
}

/// What folding reads of a graph. The `Graph` trait builds on this module, so it cannot serve.
pub(crate) trait Nodes {
    /// A node's operation, type and payload.
    fn head(&self, node: NodeId) -> (Op, Type, u64);

    fn lane(&self, vector: NodeId, index: usize) -> Option<NodeId>;
}

impl Nodes for Function {
    #[inline]
    fn head(&self, node: NodeId) -> (Op, Type, u64) {
        (self[node].op, self[node].ty, self[node].payload)
    }

    fn lane(&self, vector: NodeId, index: usize) -> Option<NodeId> {
        self.operand(vector, index)
    }
}

/// A quick filter on the first two of `count` operands, which rejects most of the nodes that
/// [`fold`] would.
#[inline(always)]
pub(crate) fn may_fold(
    graph: &impl Nodes,
    (op, ty): (Op, Type),
    [a, b]: [NodeId; 2],
    count: usize,
) -> bool {
    count > 0
        && match graph.head(a).0 {
            Op::CONSTANT => {
                op.is_scalar_function() && (count == 1 || graph.head(b).0 == Op::CONSTANT)
            }
            Op::BUILD_VECTOR if op == Op::EXTRACTELT => true,
            _ => op == Op::BITCONVERT && graph.head(a).1 == ty,
        }
}

#[inline]
pub(crate) fn fold(graph: &impl Nodes, node: NewNode, operands: &[NodeId]) -> Option<Folded> {
    let constant = |it: NodeId| (graph.head(it).0 == Op::CONSTANT).then(|| graph.head(it).2);
    let (first, last) = (*operands.first()?, *operands.last()?);
    if node.op == Op::BITCONVERT && graph.head(last).1 == node.ty {
        return Some(Folded::Node(last));
    }
    let last = constant(last)?;
    if node.op == Op::EXTRACTELT && graph.head(first).0 == Op::BUILD_VECTOR {
        return graph.lane(first, last.try_into().ok()?).map(Folded::Node);
    }
    let mut values = [0; 3];
    for (value, operand) in values.get_mut(..operands.len())?.iter_mut().zip(operands) {
        *value = constant(*operand)?.into();
    }
    // An overflow node stays whole, because its second result may be wanted.
    if node.ty.is_vector() || node.op.class() == OpClass::Overflow {
        return None;
    }
    let value = eval::scalar(node.op, node.ty, graph.head(first).1, values);
    value.ok().map(Folded::Constant)
}
