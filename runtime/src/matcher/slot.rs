//! The values that a rule has matched or made.

use crate::graph::Graph;
use crate::ir::{Access, NodeId, Op, Type};

/// A register of the interpreter. It holds a matched node, or a value that the rule's right side
/// has made.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Slot {
    pub op: Op,
    pub ty: Type,
    /// [`NodeId::NONE`] unless it is a node of the graph.
    pub node: NodeId,
    /// A node's payload, a computed constant, a register, or where a temporary is defined.
    pub bits: u64,
}

impl Slot {
    /// Pseudo-operations for values that are not nodes. No rule can name them.
    pub const TEMPORARY: Op = Op(u16::MAX);
    pub const PHYSICAL: Op = Op(u16::MAX - 1);

    #[inline]
    pub fn of(graph: &impl Graph, node: NodeId) -> Slot {
        Slot {
            op: graph.op(node),
            ty: graph.ty(node),
            node,
            bits: graph.payload(node),
        }
    }

    #[inline]
    pub fn made(op: Op, ty: Type, bits: u64) -> Slot {
        Slot {
            op,
            ty,
            node: NodeId::NONE,
            bits,
        }
    }

    /// The address space of a node that accesses memory.
    #[inline]
    pub fn space(&self) -> u8 {
        Access::from_payload(self.bits).space.code()
    }

    /// The key of a switch: the operation, type, payload or address space, for a `kind` of 0 to 3.
    pub fn key(&self, kind: u8) -> u64 {
        match kind {
            0 => self.op.0.into(),
            1 => self.ty.code().into(),
            2 => self.bits,
            _ => self.space().into(),
        }
    }

    /// The slot's node. An id above the root is left over from an earlier search, and may be stale.
    #[inline]
    pub fn node(&self, root: NodeId) -> Option<NodeId> {
        (self.node <= root).then_some(self.node)
    }

    /// Equal constants are one value, even where the graph has several nodes for them.
    #[inline]
    pub fn is_same_as(&self, other: &Slot) -> bool {
        if self.op == Op::CONSTANT || self.node == NodeId::NONE {
            (self.op, self.ty, self.bits) == (other.op, other.ty, other.bits)
        } else {
            self.node == other.node
        }
    }
}
