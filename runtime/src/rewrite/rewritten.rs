//! The result of rewriting, numbered in program order.

use alloc::vec::Vec;
use core::ops::Range;

use super::overlay::Overlay;
use crate::facts::Fact;
use crate::graph::Graph;
use crate::ir::{BlockId, Effects, Flags, Function, Node, NodeId, Op, Type};

/// A host's function after the `Combine` and `Expand` rules, for
/// [`select_function`](crate::select::Selector::select_function). It reads the nodes that the rules
/// have left alone from the host, and has the same blocks.
pub struct Rewritten<'g>(pub(super) Overlay<'g, false>);

impl Rewritten<'_> {
    /// The host's node that this one is, or whose rewriting made it.
    pub fn origin(&self, node: NodeId) -> NodeId {
        let id = self.id(node);
        self.0.own(id).map_or(id, |it| NodeId(it.line - 1))
    }

    fn id(&self, node: NodeId) -> NodeId {
        self.0.order[node.index()]
    }
}

impl<const IS_BUNDLED: bool> Overlay<'_, IS_BUNDLED> {
    /// Also makes each place a position. `None` if a node that is dropped has a user, which only a
    /// damaged table can cause.
    pub fn drop_dead_nodes(&mut self) -> Option<()> {
        let (mut start, mut count, mut is_whole) = (0, 0, true);
        for block in 0..self.block_ends.len() {
            let end = self.block_ends[block] as usize;
            for index in start..end {
                let id = self.order[index];
                let Node { op, effects, operands, .. } = self.load(id);
                let state = &mut self.states[id.index()];
                if state.uses != 0 || effects == Effects::Ordered {
                    (self.order[count], state.place, state.change) = (id, count as u32, KEPT);
                    count += 1;
                    if op != Op::PHI {
                        operands.for_each(&self.far_operands, |it| is_whole &= self.states[it.index()].change == KEPT);
                    }
                }
            }
            (start, self.block_ends[block]) = (end, count as u32);
        }
        self.order.truncate(count);
        is_whole.then_some(())
    }
}

/// The `change` of the nodes of the result.
const KEPT: u32 = u32::MAX;

impl Overlay<'_, true> {
    /// `old` is the host.
    pub fn into_function(mut self, old: &Function) -> Function {
        let (mut far_operands, states) = (Vec::new(), &self.states[..]);
        let position = |id: NodeId| NodeId(states[id.index()].place);
        let nodes = self.order.iter().filter_map(|&id| Some((*self.own(id)?, &states[id.index()])));
        let mut copies = Vec::with_capacity(self.order.len());
        for (mut node, state) in nodes {
            if node.op == Op::PHI || !node.operands.replace_near(position) {
                for operand in core::mem::take(&mut node.operands).list(&self.far_operands) {
                    (node.operands).push(position(self.resolve(*operand)), &mut far_operands);
                }
            }
            (node.flags, node.uses) = (state.flags, state.uses);
            copies.push(node);
        }
        self.block_ends.insert(0, 0);
        self.block_ends.pop();
        Function {
            signature: old.signature.clone(),
            slots: old.slots.clone(),
            nodes: copies,
            far_operands,
            phi_blocks: old.phi_blocks.clone(),
            block_starts: self.block_ends,
        }
    }
}

impl Graph for Rewritten<'_> {
    fn node_count(&self) -> usize {
        self.0.order.len()
    }

    fn op(&self, node: NodeId) -> Op {
        self.0.op(self.id(node))
    }

    fn ty(&self, node: NodeId) -> Type {
        self.0.ty(self.id(node))
    }

    fn operand_count(&self, node: NodeId) -> usize {
        self.0.operand_count(self.id(node))
    }

    fn operand(&self, node: NodeId, index: usize) -> NodeId {
        let operand = self.0.resolve(self.0.operand(self.id(node), index));
        NodeId(self.0.states[operand.index()].place)
    }

    fn payload(&self, node: NodeId) -> u64 {
        self.0.payload(self.id(node))
    }

    fn block(&self, block: BlockId) -> Option<Range<u32>> {
        let (end, earlier) = self.0.block_ends.get(..=block.index())?.split_last()?;
        Some(earlier.last().copied().unwrap_or(0)..*end)
    }

    fn phi_block(&self, phi: NodeId, index: usize) -> BlockId {
        self.0.host.phi_block(self.id(phi), index)
    }

    fn flags(&self, node: NodeId) -> Flags {
        self.0.flags(self.id(node))
    }

    fn effects(&self, node: NodeId) -> Effects {
        self.0.effects(self.id(node))
    }

    fn use_count(&self, node: NodeId) -> u32 {
        self.0.use_count(self.id(node))
    }

    fn fact(&self, fact: Fact, node: NodeId) -> Option<u64> {
        self.0.fact(fact, self.id(node))
    }
}
