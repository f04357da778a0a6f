//! Use counts of a function that is being rewritten.

use alloc::vec::Vec;

use super::host::Host;
use super::overlay::Overlay;
use crate::graph::Graph;
use crate::ir::{Effects, NodeId, Op, Operands};

impl<H: Host + ?Sized> Overlay<'_, H> {
    #[inline]
    pub fn is_live(&self, node: NodeId) -> bool {
        self.use_count(node) != 0 || self.effects(node) == Effects::Ordered
    }

    /// Adds uses to a node that already counts as a user of its operands.
    #[inline]
    pub fn hold(&mut self, node: NodeId, uses: u32) {
        let count = &mut self.states[node.index()].uses;
        *count = count.saturating_add(uses);
    }

    /// Adds uses to a node that may have died. Its operands must be live.
    #[inline]
    pub fn revive(&mut self, node: NodeId, uses: u32) {
        if !self.is_live(node) && self.op(node) != Op::PHI {
            (0..self.operand_count(node)).for_each(|index| self.hold(self.operand(node, index), 1));
        }
        self.hold(node, uses);
    }

    /// Removes one use from each of `operands`, and recursively from the operands of nodes that
    /// die, other than phis. `dead` is a work list, empty before and after.
    pub fn release(&mut self, mut operands: Operands, dead: &mut Vec<NodeId>) {
        loop {
            operands.for_each(&self.far_operands, |id| {
                let uses = &mut self.states[id.index()].uses;
                if *uses == 1 {
                    dead.push(id);
                }
                *uses = uses.saturating_sub(1);
            });
            let Some(id) = dead.pop() else { return };
            let node = self.load(id);
            let stays = node.effects == Effects::Ordered || node.op == Op::PHI;
            operands = if stays {
                Operands::default()
            } else {
                node.operands
            };
        }
    }

    /// Recomputes the use counts without dead users. `None` if a live node has an operand that is
    /// not in program order, which only a damaged table can cause.
    pub fn count_uses(&mut self) -> Option<()> {
        self.states.iter_mut().for_each(|state| state.uses = 0);
        // One pass from the end finds all but the nodes that only phis keep alive.
        let (mut behind, mut least_place) = (Vec::new(), u32::MAX);
        for index in (0..self.order.len()).rev() {
            let id = self.order[index];
            let node = self.load(id);
            if self.use_count(id) == 0 && node.effects != Effects::Ordered {
                continue;
            }
            if node.op == Op::PHI {
                behind.extend(self.operands(id));
                continue;
            }
            node.operands.for_each(&self.far_operands, |operand| {
                let state = &mut self.states[operand.index()];
                (state.uses, least_place) = (state.uses + 1, least_place.min(state.place));
            });
        }
        while let Some(input) = behind.pop() {
            let node = self.resolve(input);
            least_place = least_place.min(self.states.get(node.index())?.place);
            if !self.is_live(node) {
                behind.extend(self.operands(node));
            }
            self.hold(node, 1);
        }
        (least_place >= self.first_place).then_some(())
    }
}
