//! A node's operands. Nearly all nodes have at most three, and hold those themselves.

use alloc::vec::Vec;

use super::NodeId;

const NEAR: usize = 3;
const UNUSED: NodeId = NodeId(0);

/// The operands, or where they start in a function's `far` list if there are more than three.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Operands {
    ids: [NodeId; NEAR],
    count: u32,
}

impl Operands {
    #[inline(always)]
    pub fn new(list: &[NodeId], far: &mut Vec<NodeId>) -> Operands {
        let ids = match *list {
            [a, b] => [a, b, UNUSED],
            [a] => [a, UNUSED, UNUSED],
            [] => [UNUSED; NEAR],
            [a, b, c] => [a, b, c],
            _ => store_far(list, far),
        };
        let count = list.len() as u32;
        Operands { ids, count }
    }

    #[inline(always)]
    pub fn list<'a>(&'a self, far: &'a [NodeId]) -> &'a [NodeId] {
        let count = self.count as usize;
        match self.ids.get(..count) {
            Some(near) => near,
            None => {
                core::hint::cold_path();
                &far[self.ids[0].index()..][..count]
            }
        }
    }

    /// The operands and then zeros, if there are at most three.
    #[inline(always)]
    pub fn near(&self) -> Option<[NodeId; NEAR]> {
        (self.count as usize <= NEAR).then_some(self.ids)
    }

    #[inline(always)]
    pub fn count(&self) -> usize {
        self.count as usize
    }

    /// Nothing else may have been added to `far` since the first operand.
    #[inline(always)]
    pub fn push(&mut self, id: NodeId, far: &mut Vec<NodeId>) {
        match self.ids.get_mut(self.count as usize) {
            Some(place) => *place = id,
            None => {
                core::hint::cold_path();
                if self.count as usize == NEAR {
                    self.ids = store_far(&self.ids, far);
                }
                far.push(id);
            }
        }
        self.count += 1;
    }

    /// The same number of operands for another function, whose list is `new_far`.
    #[inline(always)]
    pub fn map(
        &self,
        (far, new_far): (&[NodeId], &mut Vec<NodeId>),
        mut copy: impl FnMut(NodeId) -> NodeId,
    ) -> Operands {
        let (count, [a, b, c]) = (self.count, self.ids);
        let ids = match count {
            2 => [copy(a), copy(b), UNUSED],
            1 => [copy(a), UNUSED, UNUSED],
            0 => self.ids,
            3 => [copy(a), copy(b), copy(c)],
            _ => {
                let first = NodeId::new(new_far.len());
                new_far.extend(self.list(far).iter().map(|id| copy(*id)));
                [first, UNUSED, UNUSED]
            }
        };
        Operands { ids, count }
    }

    /// Gives back the room of the operands that were stored last.
    #[inline(always)]
    pub fn discard(&self, far: &mut Vec<NodeId>) {
        if self.near().is_none() {
            far.truncate(self.ids[0].index());
        }
    }
}

#[inline(never)]
fn store_far(list: &[NodeId], far: &mut Vec<NodeId>) -> [NodeId; NEAR] {
    let first = NodeId::new(far.len());
    far.extend_from_slice(list);
    [first, UNUSED, UNUSED]
}
