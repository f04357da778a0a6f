//! Use counts of a function that is still being built.
//!
//! A node's count includes the users that are still to come, so `one_use` means the same as in a
//! finished function. A node whose count is 0, and that is not ordered, does not count as a user.

use alloc::vec::Vec;

use crate::ir::{Effects, Function, NodeId, Op, Operands};

impl Function {
    #[inline]
    pub(super) fn is_live(&self, node: NodeId) -> bool {
        self[node].uses != 0 || self[node].effects == Effects::Ordered
    }

    /// Adds uses to a node that already counts as a user of its operands.
    #[inline]
    pub(super) fn hold(&mut self, node: NodeId, uses: u32) {
        let count = &mut self.nodes[node.index()].uses;
        *count = count.saturating_add(uses);
    }

    /// Adds uses to a node that may have died. Its operands must be live.
    #[inline]
    pub(super) fn revive(&mut self, node: NodeId, uses: u32) {
        if !self.is_live(node) {
            for index in 0..self.operands(node).len() {
                self.hold(self.operands(node)[index], 1);
            }
        }
        self.hold(node, uses);
    }

    /// Removes one use from each of `operands`, and recursively from the operands of nodes that
    /// become dead. `dead` is a work list, empty before and after.
    #[inline(always)]
    pub(super) fn release(&mut self, mut operands: Operands, dead: &mut Vec<NodeId>) {
        loop {
            operands.for_each(&self.far_operands, |id| {
                let node = &mut self.nodes[id.index()];
                if node.uses == 1 && node.effects != Effects::Ordered && node.op != Op::PHI {
                    dead.push(id);
                }
                node.uses = node.uses.saturating_sub(1);
            });
            match dead.pop() {
                Some(id) => operands = self[id].operands,
                None => return,
            }
        }
    }

    /// Recomputes the use counts without dead users. `zeros` is a buffer of zeros, before and
    /// after.
    pub(super) fn count_only_live_uses(&mut self, zeros: &mut Vec<u32>) {
        if zeros.len() < self.nodes.len() {
            zeros.resize(self.nodes.len(), 0);
        }
        self.add_live_uses(zeros);
        for (node, uses) in self.nodes.iter_mut().zip(zeros) {
            node.uses = core::mem::take(uses);
        }
    }
}
