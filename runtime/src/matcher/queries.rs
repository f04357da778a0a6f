//! What a search has read of the graph. The same answers give the same match at any root.

use super::by_byte::ByByte;
use crate::ir::NodeId;
use crate::term::Fact;

/// Something about one node.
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
#[derive(Debug)]
pub(crate) struct QueryLog {
    /// [`u8::MAX`] once the list is not all that the search rests on.
    count: u8,
    list: ByByte<(Query, NodeId)>,
}

impl Default for QueryLog {
    fn default() -> QueryLog {
        QueryLog {
            count: 0,
            list: ByByte([Default::default(); _]),
        }
    }
}

impl QueryLog {
    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.count = 0;
    }

    #[inline(always)]
    pub(super) fn record(&mut self, query: Query, node: NodeId) {
        self.list[self.count] = (query, node);
        self.count = self.count.saturating_add(1);
    }

    /// The search has compared nodes, looked at the order of effects, or called the host.
    #[inline(always)]
    pub(super) fn mark_incomplete(&mut self) {
        self.count = u8::MAX;
    }

    /// They follow those about the root and its operands, which every search asks.
    pub fn complete(&self) -> Option<&[(Query, NodeId)]> {
        (self.count < u8::MAX).then(|| &self.list.0[..self.count.into()])
    }
}
