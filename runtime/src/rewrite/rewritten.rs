//! The result of rewriting, numbered in program order.

use alloc::vec::Vec;
use core::ops::Range;

use super::overlay::Overlay;
use crate::facts::Fact;
use crate::graph::Graph;
use crate::ir::{BlockId, Effects, Flags, Function, Node, NodeId, Op, Operands, Type};

/// A host's function after the `Combine` and `Expand` rules, for
/// [`select_function`](crate::select::Selector::select_function). It reads the nodes that the rules
/// have left alone from the host, and has the same blocks.
pub struct Rewritten<'g>(Overlay<'g>);

impl<'g> Rewritten<'g> {
    /// Drops the dead nodes, and makes each place a position. The use counts must be exact.
    pub(super) fn new(mut graph: Overlay<'g>) -> Rewritten<'g> {
        let (mut start, mut count) = (0, 0);
        for block in 0..graph.block_ends.len() {
            let end = graph.block_ends[block] as usize;
            for index in start..end {
                let id = graph.order[index];
                if graph.is_live(id) {
                    (graph.order[count], graph.states[id.index()].place) = (id, count as u32);
                    count += 1;
                }
            }
            (start, graph.block_ends[block]) = (end, count as u32);
        }
        graph.order.truncate(count);
        Rewritten(graph)
    }

    /// The host's node that this one is, or whose rewriting made it.
    pub fn origin(&self, node: NodeId) -> NodeId {
        let id = self.id(node);
        self.0.own(id).map_or(id, |it| NodeId(it.line - 1))
    }

    fn id(&self, node: NodeId) -> NodeId {
        self.0.order[node.index()]
    }

    /// `old` is the host.
    pub(super) fn into_function(mut self, old: &Function) -> Function {
        let graph = &mut self.0;
        let (mut nodes, mut far_operands) = (Vec::with_capacity(graph.order.len()), Vec::new());
        for index in 0..graph.order.len() {
            let id = graph.order[index];
            let (mut node, state) = (graph.load(id), graph.states[id.index()]);
            let position = |id: NodeId| NodeId(graph.states[id.index()].place);
            if node.op == Op::PHI || !node.operands.replace_near(position) {
                let list = core::mem::take(&mut node.operands);
                for operand in list.list(&graph.far_operands) {
                    Operands::push(&mut node.operands, position(graph.resolve(*operand)), &mut far_operands);
                }
            }
            nodes.push(Node {
                flags: state.flags,
                uses: state.uses,
                ..node
            });
        }
        let mut block_starts = core::mem::take(&mut graph.block_ends);
        block_starts.insert(0, 0);
        block_starts.pop();
        Function {
            signature: old.signature.clone(),
            slots: old.slots.clone(),
            nodes,
            far_operands,
            phi_blocks: old.phi_blocks.clone(),
            block_starts,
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
