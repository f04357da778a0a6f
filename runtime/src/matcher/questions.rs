//! What a search has read of the graph. The same answers give the same match at any root.

use super::state::ByByte;
use crate::ir::NodeId;
use crate::term::Fact;

/// Something about one node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Question {
    /// The operation, type and payload of each of its operands.
    #[default]
    Operands,
    HasOneUse,
    UseCount,
    Flags,
    Fact(Fact),
}

/// The questions of one search, in order.
#[derive(Debug)]
pub(crate) struct Questions {
    /// [`u8::MAX`] once the list is not all that the search rests on.
    count: u8,
    list: ByByte<(Question, NodeId)>,
}

impl Default for Questions {
    fn default() -> Questions {
        Questions {
            count: 0,
            list: ByByte([Default::default(); _]),
        }
    }
}

impl Questions {
    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.count = 0;
    }

    #[inline(always)]
    pub(super) fn note(&mut self, question: Question, node: NodeId) {
        self.list[self.count] = (question, node);
        self.count = self.count.saturating_add(1);
    }

    /// The search has compared nodes, looked at the order of effects, or called the host.
    #[inline(always)]
    pub(super) fn note_other(&mut self) {
        self.count = u8::MAX;
    }

    /// They follow those about the root and its operands, which every search asks.
    pub fn complete(&self) -> Option<&[(Question, NodeId)]> {
        (self.count < u8::MAX).then(|| &self.list.0[..self.count.into()])
    }
}
