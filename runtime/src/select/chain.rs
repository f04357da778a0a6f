//! The order of effects in a block, looked up only when a rule would fold one.

use core::cell::Cell;

use crate::graph::Graph;
use crate::ir::{Effects, NodeId};
use crate::matcher::{EffectFold, Matcher};

pub(super) struct Chain<'g, G> {
    graph: &'g G,
    block_start: Cell<u32>,
    /// No node from here up to the last root that asked is ordered.
    quiet_from: Cell<u32>,
}

impl<'g, G: Graph> Chain<'g, G> {
    pub fn new(graph: &'g G) -> Self {
        Chain {
            graph,
            block_start: Cell::new(0),
            quiet_from: Cell::new(u32::MAX),
        }
    }

    pub fn enter(&self, block_start: u32) {
        self.block_start.set(block_start);
        self.quiet_from.set(u32::MAX);
    }

    /// Roots ask from last to first, so the scans of a block add up to its length.
    pub fn can_sink(&self, node: NodeId, root: NodeId) -> bool {
        let effects = |number| self.graph.effects(NodeId(number));
        let (start, mut quiet_from) = (self.block_start.get(), self.quiet_from.get().min(root.0));
        while quiet_from > start && effects(quiet_from - 1) != Effects::Ordered {
            quiet_from -= 1;
        }
        self.quiet_from.set(quiet_from);
        match effects(node.0) {
            Effects::Ordered => {
                node.0 >= start
                    && node.0 + 1 == quiet_from
                    && (quiet_from..root.0).all(|between| effects(between) == Effects::Pure)
            }
            _ => node.0 >= quiet_from,
        }
    }
}

/// Whether a tile performs the ordered node before its root, though that needs a tile of its own.
/// It has one user, but this tile or a later one may read a node on the way down to it.
pub(super) fn repeats_effect(
    graph: &impl Graph,
    root: NodeId,
    matcher: &Matcher,
    is_read: impl Fn(NodeId) -> bool,
) -> bool {
    let is_ordered = |it: &u32| graph.effects(NodeId(*it)) == Effects::Ordered;
    let first = (0..root.0).rfind(is_ordered).unwrap_or(root.0);
    let (mut below, mut is_read_later) = (NodeId(first), false);
    for node in (first..root.0).map(NodeId) {
        if node == below || graph.operands(node).any(|it| it == below) {
            if matcher.tile().reads.iter().any(|it| it.node == node) {
                return matcher.frame.effect == EffectFold::ByForm;
            }
            (below, is_read_later) = (node, is_read_later || is_read(node));
        }
    }
    is_read_later
}
