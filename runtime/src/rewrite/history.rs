//! Records what failed matches depended on, so that the next sweep retries rules only where they
//! could now match.

use alloc::vec::Vec;

use crate::ir::{Flags, Function, NodeId};

/// A distance below a node, in operand edges.
pub(super) type Depth = u8;

/// A depth that is unknown, or too large to count.
pub(super) const UNBOUNDED: Depth = Depth::MAX;

/// The properties of a node that a rule can read, and that may still change after the node is made.
#[derive(Clone, Copy, Debug, PartialEq)]
struct UsesAndFlags {
    /// The use count, saturated at 2.
    uses: u8,
    flags: Flags,
}

impl UsesAndFlags {
    #[inline]
    fn of(function: &Function, node: NodeId) -> UsesAndFlags {
        UsesAndFlags {
            uses: function[node].uses.min(2) as u8,
            flags: function[node].flags,
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct History {
    /// For each node, an upper bound on how deep the rules looked when they failed on it.
    match_depths: Vec<Depth>,
    /// The nodes whose use counts or flags a rule has read, with the values that it saw.
    reads: Vec<(NodeId, UsesAndFlags)>,
}

impl History {
    /// Reserves space for the rewritten version of a function with `nodes` nodes.
    pub fn with_capacity(nodes: usize) -> History {
        History {
            match_depths: alloc::vec![UNBOUNDED; 2 * nodes],
            reads: Vec::with_capacity(nodes / 2),
        }
    }

    #[inline]
    pub fn match_depth(&self, node: NodeId) -> Depth {
        self.match_depths
            .get(node.index())
            .copied()
            .unwrap_or(UNBOUNDED)
    }

    #[inline]
    pub fn set_match_depth(&mut self, node: NodeId, match_depth: Depth) {
        match self.match_depths.get_mut(node.index()) {
            Some(place) => *place = match_depth,
            None => self.grow(node, match_depth),
        }
    }

    #[cold]
    fn grow(&mut self, node: NodeId, match_depth: Depth) {
        self.match_depths.resize(2 * node.index() + 64, UNBOUNDED);
        self.match_depths[node.index()] = match_depth;
    }

    #[inline]
    pub fn record_read(&mut self, function: &Function, node: NodeId) {
        self.reads.push((node, UsesAndFlags::of(function, node)));
    }

    /// Removes the reads whose values have changed since, and returns their nodes in order.
    pub fn take_outdated(&mut self, function: &Function) -> Vec<NodeId> {
        let is_outdated =
            |(node, then): &mut (NodeId, _)| UsesAndFlags::of(function, *node) != *then;
        let outdated = self.reads.extract_if(.., is_outdated);
        let mut nodes: Vec<_> = outdated.map(|(node, _)| node).collect();
        nodes.retain(|node| function.is_live(*node));
        nodes.sort_unstable();
        nodes.dedup();
        nodes
    }

    /// Carries over the previous sweep's reads, for the nodes that have a `copy` in the new
    /// function.
    pub fn inherit(&mut self, earlier: &History, copy: impl Fn(NodeId) -> Option<NodeId>) {
        let copied = |(node, answer): &(NodeId, UsesAndFlags)| Some((copy(*node)?, *answer));
        self.reads.extend(earlier.reads.iter().filter_map(copied));
    }
}
