//! A node's operands. Nearly all nodes have at most three, and hold those themselves.

use alloc::vec::Vec;

use super::NodeId;

const NEAR: usize = 3;
const UNUSED: NodeId = NodeId(0);

/// Up to three operands inline, or else their start in the function's `far` list.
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
            None => self.far(far),
        }
    }

    /// The operands, if there are more than three.
    #[inline(always)]
    pub fn far(self, far: &[NodeId]) -> &[NodeId] {
        core::hint::cold_path();
        &far[self.ids[0].index()..][..self.count()]
    }

    /// The operands and then zeros, if there are at most three.
    #[inline(always)]
    pub fn near(&self) -> Option<[NodeId; NEAR]> {
        (self.count as usize <= NEAR).then_some(self.ids)
    }

    /// The first three operands, and then zeros.
    #[inline(always)]
    pub fn first_three(self, far: &[NodeId]) -> [NodeId; NEAR] {
        (self.near())
            .unwrap_or_else(|| core::array::from_fn(|index| far[self.ids[0].index() + index]))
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

    /// Maps each operand, and returns `true`. With more than three operands it does nothing.
    #[inline(always)]
    pub fn replace_near(&mut self, mut replace: impl FnMut(NodeId) -> NodeId) -> bool {
        let (count, [a, b, c]) = (self.count, &mut self.ids);
        if count as usize > NEAR {
            core::hint::cold_path();
            return false;
        }
        if count > 0 {
            *a = replace(*a);
            if count > 1 {
                *b = replace(*b);
                if count > 2 {
                    *c = replace(*c);
                }
            }
        }
        true
    }

    /// Maps each operand.
    #[inline(always)]
    pub fn replace(&mut self, far: &mut [NodeId], mut replace: impl FnMut(NodeId) -> NodeId) {
        if !self.replace_near(&mut replace) {
            let list = &mut far[self.ids[0].index()..][..self.count()];
            list.iter_mut().for_each(|it| *it = replace(*it));
        }
    }

    /// Costs less than a loop over [`Operands::list`].
    #[inline(always)]
    pub fn for_each(&self, far: &[NodeId], mut visit: impl FnMut(NodeId)) {
        let keep = |id| {
            visit(id);
            id
        };
        if !{ *self }.replace_near(keep) {
            self.far(far).iter().copied().for_each(visit);
        }
    }

    /// Removes these operands from `far`, if they are there. They must be the last that were
    /// stored.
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
