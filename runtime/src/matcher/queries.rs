//! Records each query that a search makes on the graph. A root that gives the same answers gets the
//! same match, which lets selection memoize tiles.

use super::by_byte::ByByte;
use crate::ir::NodeId;
use crate::term::Fact;

/// A query about one node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Query {
    /// The operation, type and payload of each of its operands.
    #[default]
    Operands,
    HasOneUse,
    UseCount,
    Flags,
    Fact(Fact),
}

/// The queries of one search, in order.
#[derive(Debug, Default)]
pub(crate) struct QueryLog {
    /// The length of the list, or [`u8::MAX`] if the match also depends on something that the list
    /// lacks.
    count: u8,
    /// Whether the match also depends on which nodes are the same.
    pub compares_nodes: bool,
    list: ByByte<(Query, NodeId)>,
}

impl QueryLog {
    #[inline]
    pub(super) fn clear(&mut self) {
        (self.count, self.compares_nodes) = (0, false);
    }

    #[inline]
    pub(super) fn record(&mut self, query: Query, node: NodeId) {
        self.list[self.count] = (query, node);
        self.count = self.count.saturating_add(1);
    }

    /// Keeps the match from being memoized. The search has looked at the order of side effects, or
    /// called the host.
    #[inline]
    pub(super) fn mark_incomplete(&mut self) {
        self.count = u8::MAX;
    }

    /// The queries, unless the log is incomplete. They leave out the root and its operands, which
    /// every search reads.
    pub fn complete(&self) -> Option<&[(Query, NodeId)]> {
        (self.count < u8::MAX).then(|| &self.list.0[..self.count.into()])
    }
}
