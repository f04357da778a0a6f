//! The two kinds of graph that an overlay can lie on.

use crate::analysis::{Known, Source};
use crate::facts::Fact;
use crate::graph::Graph;
use crate::ir::{Function, Node, NodeId};

pub(super) trait Host: Graph {
    /// Whether the overlay's arena starts with the host's nodes. Their operands can then change
    /// without a new id, and no access has to tell the two kinds of node apart.
    const IS_BUNDLED: bool;

    /// The nodes and the far operands that an overlay starts with.
    fn arena(&self) -> (&[Node], &[NodeId]);

    /// What is known about a node's bits, and may not follow from its operands.
    fn known(&self, node: NodeId) -> Option<Known>;

    /// Whether the arguments may be uniform.
    fn may_be_kernel(&self) -> bool;
}

impl Host for Function {
    const IS_BUNDLED: bool = true;

    fn arena(&self) -> (&[Node], &[NodeId]) {
        (&self.nodes, &self.far_operands)
    }

    #[inline]
    fn known(&self, node: NodeId) -> Option<Known> {
        self.given(node)
    }

    fn may_be_kernel(&self) -> bool {
        self.signature.is_kernel()
    }
}

impl Host for dyn Graph + '_ {
    const IS_BUNDLED: bool = false;

    fn arena(&self) -> (&[Node], &[NodeId]) {
        (&[], &[])
    }

    fn known(&self, node: NodeId) -> Option<Known> {
        let fact = |it| self.fact(it, node).unwrap_or(0);
        let bits =
            Known::nothing(self.ty(node)).with(fact(Fact::KnownZeros), fact(Fact::KnownOnes));
        Some(bits.with_sign_bits(fact(Fact::SignBits) as u32))
    }

    fn may_be_kernel(&self) -> bool {
        true
    }
}
