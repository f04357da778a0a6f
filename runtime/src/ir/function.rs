//! A function: one arena of nodes, cut into blocks.
//!
//! A block is a run of nodes that starts with its phis and ends with its terminator. Block 0 is
//! the entry. An operand comes before its user and dominates it, except that a phi's operand need
//! only dominate the end of its predecessor. So one pass in either direction visits a function in
//! dependency order, and nothing here recurses.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::{Index, Range};

use super::{Access, BlockId, Effects, Flags, NodeId, Op, Operands, Signature, Type};

/// Consecutive nodes.
pub type NodeRange = core::iter::Map<Range<u32>, fn(u32) -> NodeId>;

/// A node without its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NewNode {
    pub op: Op,
    pub ty: Type,
    pub flags: Flags,
    /// Read only for a declared operation. A generic one's effects follow from its payload.
    pub effects: Effects,
    pub payload: u64,
}

impl NewNode {
    pub const fn new(op: Op, ty: Type) -> NewNode {
        NewNode {
            op,
            ty,
            flags: Flags::NONE,
            effects: Effects::Pure,
            payload: 0,
        }
    }

    #[must_use]
    pub const fn flags(self, flags: Flags) -> NewNode {
        NewNode { flags, ..self }
    }

    #[must_use]
    pub const fn effects(self, effects: Effects) -> NewNode {
        NewNode { effects, ..self }
    }

    #[must_use]
    pub const fn payload(self, payload: u64) -> NewNode {
        NewNode { payload, ..self }
    }

    #[must_use]
    pub const fn access(self, access: Access) -> NewNode {
        self.payload(access.to_payload())
    }

    /// A node without uses.
    #[inline(always)]
    pub(crate) fn at(self, line: u32, operands: Operands) -> Node {
        Node {
            op: self.op,
            ty: self.ty,
            flags: self.flags,
            effects: self.effects,
            payload: self.payload,
            line,
            uses: 0,
            operands,
        }
    }

    #[inline]
    pub(crate) fn with_generic_effects(mut self) -> NewNode {
        if self.op.declared_index().is_none() {
            self.effects = self.op.effects(self.payload);
        }
        self
    }
}

/// One operation in a graph.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Node {
    pub op: Op,
    /// The type of the first result.
    pub ty: Type,
    pub flags: Flags,
    pub effects: Effects,
    /// A constant's bits, an [`Access`] or an id; see the operation.
    pub payload: u64,
    /// The line of the input that it comes from, 0 if there is none.
    pub line: u32,
    /// How many operands refer to it.
    pub uses: u32,
    pub(crate) operands: Operands,
}

impl Node {
    /// Everything but its operands, to build one like it.
    #[inline]
    pub fn template(&self) -> NewNode {
        NewNode {
            op: self.op,
            ty: self.ty,
            flags: self.flags,
            effects: self.effects,
            payload: self.payload,
        }
    }

    /// The memory operand of a node whose operation accesses memory.
    #[inline]
    pub fn access(&self) -> Access {
        Access::from_payload(self.payload)
    }
}

/// Private memory that a function owns. Sizes are in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StackSlot {
    pub size: u64,
    pub align: u64,
}

/// A function, as a [`Builder`](super::Builder) makes it. Passes build a new one rather than edit it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Function {
    /// Each version of a function shares it; see [`Function::signature_mut`].
    pub signature: Arc<Signature>,
    pub slots: Vec<StackSlot>,
    pub(crate) nodes: Vec<Node>,
    /// The operands of the nodes that have more than three.
    pub(crate) far_operands: Vec<NodeId>,
    /// A phi's payload is where its predecessors start in this list.
    pub(crate) phi_blocks: Vec<BlockId>,
    pub(crate) block_starts: Vec<u32>,
}

impl Function {
    pub fn signature_mut(&mut self) -> &mut Signature {
        Arc::make_mut(&mut self.signature)
    }

    /// A copy in which some nodes have another operation or payload, and the same operands. It costs
    /// far less than building one, but may have equal nodes that are not shared.
    #[doc(hidden)]
    pub fn relabelled(&self, changes: impl IntoIterator<Item = (NodeId, NewNode)>) -> Function {
        let mut copy = self.clone();
        for (id, new) in changes {
            let node = &mut copy.nodes[id.index()];
            *node = Node {
                uses: node.uses,
                ..new.with_generic_effects().at(node.line, node.operands)
            };
        }
        copy
    }

    #[inline]
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// The nodes themselves, for a search that needs no ids.
    #[inline]
    pub fn node_list(&self) -> &[Node] {
        &self.nodes
    }

    /// All nodes, block after block.
    #[inline]
    pub fn nodes(&self) -> NodeRange {
        (0..self.nodes.len() as u32).map(NodeId)
    }

    #[inline]
    pub fn block_count(&self) -> usize {
        self.block_starts.len()
    }

    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = BlockId> + ExactSizeIterator + use<> {
        (0..self.block_starts.len() as u32).map(BlockId)
    }

    /// The numbers of a block's nodes.
    #[inline]
    pub fn block_range(&self, block: BlockId) -> Range<u32> {
        let end = self.block_starts.get(block.index() + 1);
        self.block_starts[block.index()]..end.copied().unwrap_or(self.nodes.len() as u32)
    }

    #[inline]
    pub fn block_nodes(&self, block: BlockId) -> NodeRange {
        self.block_range(block).map(NodeId)
    }

    pub fn block_of(&self, node: NodeId) -> BlockId {
        BlockId::new(self.block_starts.partition_point(|start| *start <= node.0) - 1)
    }

    #[inline]
    pub fn operands(&self, node: NodeId) -> &[NodeId] {
        self.operands_of(&self[node])
    }

    #[inline]
    pub(crate) fn operands_of<'a>(&'a self, node: &'a Node) -> &'a [NodeId] {
        node.operands.list(&self.far_operands)
    }

    /// The operand at `index`, if the node has one.
    #[inline]
    pub fn operand(&self, node: NodeId, index: usize) -> Option<NodeId> {
        self.operands(node).get(index).copied()
    }

    /// The predecessor that each operand of a phi comes from.
    pub fn phi_blocks(&self, phi: NodeId) -> &[BlockId] {
        let phi = &self[phi];
        &self.phi_blocks[phi.payload as usize..][..phi.operands.count()]
    }

    /// Each operand of a phi, after the predecessor that it comes from.
    pub fn phi_inputs(&self, phi: NodeId) -> impl Iterator<Item = (BlockId, NodeId)> + Clone {
        let values = self.operands(phi).iter().copied();
        self.phi_blocks(phi).iter().copied().zip(values)
    }

    /// The phis of all blocks.
    pub fn phis(&self) -> impl Iterator<Item = NodeId> {
        let is_phi = |node: &NodeId| self[*node].op == Op::PHI;
        (self.blocks()).flat_map(move |block| self.block_nodes(block).take_while(is_phi))
    }

    /// The last node of a block, which must not be empty.
    #[inline]
    pub fn terminator(&self, block: BlockId) -> NodeId {
        NodeId(self.block_range(block).end - 1)
    }

    /// The blocks that a block's terminator names, in order and with repeats.
    pub fn successors(&self, block: BlockId) -> impl DoubleEndedIterator<Item = BlockId> + Clone {
        let operands = self
            .block_nodes(block)
            .next_back()
            .map_or(&[][..], |last| self.operands(last));
        let targets = operands
            .iter()
            .filter(|operand| self[**operand].op == Op::BB);
        targets.map(|target| BlockId(self[*target].payload as u32))
    }

    /// The bits of a node that is a constant.
    #[inline]
    pub fn constant(&self, node: NodeId) -> Option<u64> {
        let node = &self[node];
        (node.op == Op::CONSTANT).then_some(node.payload)
    }

    /// Everything about a node but its operands, to build one like it.
    #[inline]
    pub fn template(&self, node: NodeId) -> NewNode {
        self[node].template()
    }

    /// For each node, how many operands of live nodes refer to it. A node is live if it is
    /// ordered, or if its count here is not zero.
    pub fn live_uses(&self) -> Vec<u32> {
        let mut uses = alloc::vec![0; self.nodes.len()];
        // One pass from the end finds all but the nodes that only phis keep alive.
        let mut behind: Vec<NodeId> = Vec::new();
        for index in (0..self.nodes.len()).rev() {
            let node = &self.nodes[index];
            if uses[index] == 0 && node.effects != Effects::Ordered {
                continue;
            }
            if node.op == Op::PHI {
                behind.extend(self.operands_of(node));
                continue;
            }
            (node.operands).for_each(&self.far_operands, |it| uses[it.index()] += 1);
        }
        while let Some(node) = behind.pop() {
            uses[node.index()] += 1;
            if uses[node.index()] == 1 && self[node].effects != Effects::Ordered {
                behind.extend(self.operands(node));
            }
        }
        uses
    }
}

impl Index<NodeId> for Function {
    type Output = Node;

    #[inline]
    fn index(&self, node: NodeId) -> &Node {
        &self.nodes[node.index()]
    }
}
