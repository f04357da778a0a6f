//! The result of rewriting, numbered in program order.

use alloc::vec::Vec;
use core::ops::Range;

use super::host::Host;
use super::overlay::Overlay;
use crate::facts::Fact;
use crate::graph::Graph;
use crate::ir::{BlockId, Effects, Flags, Function, Node, NodeId, Op, Type};

/// A host's function after the `Combine` and `Expand` rules, for
/// [`select_function`](crate::select::Selector::select_function). It reads the nodes that the rules
/// have left alone from the host, and has the same blocks.
pub struct Rewritten<'g>(pub(super) Overlay<'g, dyn Graph + 'g>);

impl Rewritten<'_> {
    /// The host's node that this one is, or whose rewriting made it.
    pub fn origin(&self, node: NodeId) -> NodeId {
        self.0.origin(self.id(node))
    }

    fn id(&self, node: NodeId) -> NodeId {
        self.0.order[node.index()]
    }
}

impl<H: Host + ?Sized> Overlay<'_, H> {
    /// Drops the dead nodes, and makes the place of each other one the complement of its position.
    /// `kept` gets each of those, with positions for operands unless it is a phi or has more than
    /// three. `None` if a node that is dropped has a user, which only a damaged table can cause.
    pub fn drop_dead_nodes(&mut self, mut kept: impl FnMut(Node)) -> Option<()> {
        let (mut start, mut count, mut latest) = (0, 0, 0);
        for block in 0..self.block_ends.len() {
            let end = self.block_ends[block] as usize;
            for index in start..end {
                let id = self.order[index];
                let (mut node, states) = (self.load(id), &mut self.states[..]);
                let state = &mut states[id.index()];
                if state.uses == 0 && node.effects != Effects::Ordered {
                    continue;
                }
                (node.flags, node.uses) = (state.flags, state.uses);
                (self.order[count], state.place) = (id, !(count as u32));
                count += 1;
                let mut position = |it: NodeId| {
                    latest = latest.max(!states[it.index()].place);
                    NodeId(!states[it.index()].place)
                };
                if node.op != Op::PHI && !node.operands.replace_near(&mut position) {
                    node.operands
                        .for_each(&self.far_operands, |it| _ = position(it));
                }
                kept(node);
            }
            (start, self.block_ends[block]) = (end, count as u32);
        }
        self.order.truncate(count);
        (latest as usize <= count).then_some(())
    }

    /// That of a node's value, once the dead nodes are dropped.
    fn position(&self, id: NodeId) -> NodeId {
        NodeId(!self.states[self.resolve(id).index()].place)
    }
}

impl Overlay<'_, Function> {
    pub fn into_function(mut self) -> Option<Function> {
        let (mut nodes, mut unfinished) = (Vec::with_capacity(self.order.len()), Vec::new());
        self.drop_dead_nodes(|node| {
            if node.op == Op::PHI || node.operands.near().is_none() {
                unfinished.push(nodes.len());
            }
            nodes.push(node);
        })?;
        let mut far_operands = Vec::new();
        for index in unfinished {
            let operands = &mut nodes[index].operands;
            for operand in core::mem::take(operands).list(&self.far_operands) {
                operands.push(self.position(*operand), &mut far_operands);
            }
        }
        self.block_ends.insert(0, 0);
        self.block_ends.pop();
        Some(Function {
            signature: self.host.signature.clone(),
            slots: self.host.slots.clone(),
            nodes,
            far_operands,
            phi_blocks: self.host.phi_blocks.clone(),
            block_starts: self.block_ends,
        })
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
        self.0.position(self.0.operand(self.id(node), index))
    }

    fn payload(&self, node: NodeId) -> u64 {
        self.0.payload(self.id(node))
    }

    fn block(&self, block: BlockId) -> Option<Range<u32>> {
        let (end, earlier) = self.0.block_ends.get(..=block.index())?.split_last()?;
        Some(earlier.last().copied().unwrap_or(0)..*end)
    }

    fn phi_block(&self, phi: NodeId, index: usize) -> BlockId {
        self.0.phi_block(self.id(phi), index)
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
