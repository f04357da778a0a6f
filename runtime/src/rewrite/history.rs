//! What one sweep tells the next, so that rules are tried again only where they could now match.

use alloc::vec::Vec;

use crate::ir::{Flags, Function, NodeId};

/// How many operands deep something lies below a node.
pub(super) type Depth = u8;

/// Nothing is known to lie that deep.
pub(super) const FAR: Depth = Depth::MAX;

/// What a rule can ask of a node, and what may still change once the node is made.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Standing {
    /// 0, 1, or 2 for more.
    uses: u8,
    flags: Flags,
}

impl Standing {
    #[inline]
    fn of(function: &Function, node: NodeId) -> Standing {
        Standing {
            uses: function[node].uses.min(2) as u8,
            flags: function[node].flags,
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct History {
    /// For each node that rules were tried on, at most how deep they looked.
    sights: Vec<Depth>,
    /// The nodes whose standing rules asked for, with the answers.
    answers: Vec<(NodeId, Standing)>,
}

impl History {
    /// With room for the successor of a function of so many nodes.
    pub fn with_capacity(nodes: usize) -> History {
        History {
            sights: alloc::vec![FAR; 2 * nodes],
            answers: Vec::with_capacity(nodes / 2),
        }
    }

    #[inline]
    pub fn sight(&self, node: NodeId) -> Depth {
        self.sights.get(node.index()).copied().unwrap_or(FAR)
    }

    #[inline]
    pub fn set_sight(&mut self, node: NodeId, sight: Depth) {
        match self.sights.get_mut(node.index()) {
            Some(place) => *place = sight,
            None => self.grow(node, sight),
        }
    }

    #[cold]
    fn grow(&mut self, node: NodeId, sight: Depth) {
        self.sights.resize(2 * node.index() + 64, FAR);
        self.sights[node.index()] = sight;
    }

    #[inline]
    pub fn note_answer(&mut self, function: &Function, node: NodeId) {
        self.answers.push((node, Standing::of(function, node)));
    }

    /// Takes out the answers that no longer hold, and gives their nodes in order.
    pub fn take_outdated(&mut self, function: &Function) -> Vec<NodeId> {
        let is_outdated = |(node, then): &mut (NodeId, _)| Standing::of(function, *node) != *then;
        let outdated = self.answers.extract_if(.., is_outdated);
        let mut nodes: Vec<_> = outdated.map(|(node, _)| node).collect();
        nodes.retain(|node| function.is_live(*node));
        nodes.sort_unstable();
        nodes.dedup();
        nodes
    }

    /// Keeps the earlier answers about the nodes that have a `copy`.
    pub fn inherit(&mut self, earlier: &History, copy: impl Fn(NodeId) -> Option<NodeId>) {
        let copied = |(node, answer): &(NodeId, Standing)| Some((copy(*node)?, *answer));
        self.answers
            .extend(earlier.answers.iter().filter_map(copied));
    }
}
