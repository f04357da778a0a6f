//! Builds a function front to back, folding constants and sharing equal pure nodes.
//!
//! Blocks are started in an order in which every value is made before it is used, such as reverse
//! postorder. A node is shared only within its block or from the entry block, where dominance
//! needs no proof. The builder checks no types: that is the verifier's job.

use alloc::vec::Vec;

use super::sharing::Sharing;
use super::{
    Access, BlockId, Effects, Flags, Function, Node, NodeId, Op, OpClass, Signature, SlotId,
    StackSlot, Type,
};
use crate::eval;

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

    #[inline]
    pub(crate) fn with_generic_effects(mut self) -> NewNode {
        if self.op.class() != OpClass::Declared {
            self.effects = self.op.effects(self.payload);
        }
        self
    }
}

const NOT_STARTED: u32 = u32::MAX;

/// Makes a [`Function`].
///
/// ```
/// use dagsel_runtime::ir::{Builder, Op, Signature, Type};
///
/// let mut builder = Builder::new(Signature { results: vec![Type::I32], ..Signature::default() });
/// let entry = builder.new_block();
/// builder.start_block(entry);
/// let two = builder.constant(Type::I32, 2);
/// let four = builder.node(Op::ADD, Type::I32, &[two, two]);
/// builder.node(Op::RET, Type::VOID, &[four]);
/// assert_eq!(builder.finish().constant(four), Some(4));
/// ```
#[derive(Debug)]
pub struct Builder {
    pub(crate) function: Function,
    shared: Sharing,
    /// For each label from `new_block`, its position among the started blocks.
    positions: Vec<u32>,
    current: BlockId,
    line: u32,
}

impl Builder {
    pub fn new(signature: Signature) -> Builder {
        let line = signature.line;
        let function = Function {
            signature,
            ..Function::default()
        };
        Builder {
            function,
            shared: Sharing::with_capacity(0),
            positions: Vec::new(),
            current: BlockId(0),
            line,
        }
    }

    /// A builder for a new version of `old`. It has the same signature and slots, and the ids of
    /// `old`'s blocks are its first labels.
    pub fn replacing(old: &Function) -> Builder {
        let mut builder = Builder::new(old.signature.clone());
        builder.function.slots.clone_from(&old.slots);
        builder.function.nodes.reserve(2 * old.nodes.len());
        builder.function.operands.reserve(2 * old.operands.len());
        builder.shared = Sharing::with_capacity(old.nodes.len());
        builder.positions.resize(old.block_count(), NOT_STARTED);
        builder
    }

    /// What is built so far. Until `finish`, `bb` nodes and phis hold labels, not positions.
    #[inline]
    pub fn function(&self) -> &Function {
        &self.function
    }

    /// Sets the input line of the nodes that follow.
    #[inline]
    pub fn set_line(&mut self, line: u32) {
        self.line = line;
    }

    pub fn new_slot(&mut self, slot: StackSlot) -> SlotId {
        self.function.slots.push(slot);
        SlotId::new(self.function.slots.len() - 1)
    }

    /// A label for a block, which may be started later, or never if nothing names it.
    pub fn new_block(&mut self) -> BlockId {
        self.positions.push(NOT_STARTED);
        BlockId::new(self.positions.len() - 1)
    }

    /// Ends the current block and starts `label`. The first block started is the entry.
    pub fn start_block(&mut self, label: BlockId) {
        self.positions[label.index()] = self.function.block_starts.len() as u32;
        self.function
            .block_starts
            .push(self.function.nodes.len() as u32);
        self.current = label;
    }

    /// The label of the block that nodes go into.
    #[inline]
    pub fn current_block(&self) -> BlockId {
        self.current
    }

    #[inline]
    pub fn is_in_current_block(&self, node: NodeId) -> bool {
        (self.function.block_starts.last()).is_none_or(|start| node.0 >= *start)
    }

    /// The low bits of `bits` as a value of `ty`, in every lane of a vector.
    pub fn constant(&mut self, ty: Type, bits: u128) -> NodeId {
        match u64::try_from(bits & ty.mask()) {
            Ok(payload) if !ty.is_vector() => {
                let node = NewNode::new(Op::CONSTANT, ty).payload(payload);
                (self.share_or_append(node, &[])).unwrap_or_else(|| self.count_uses(&[]))
            }
            _ => self.compound_constant(ty, bits),
        }
    }

    #[cold]
    fn compound_constant(&mut self, ty: Type, bits: u128) -> NodeId {
        if ty.is_vector() {
            let lane = self.constant(ty.element(), bits);
            return self.node(
                Op::BUILD_VECTOR,
                ty,
                &alloc::vec![lane; ty.lanes() as usize],
            );
        }
        let bits = bits & ty.mask();
        // A payload has 64 bits, so a wider value is a pair.
        let halves = [bits, bits >> 64].map(|half| self.constant(Type::I64, half));
        let pair = self.intern(NewNode::new(Op::BUILD_PAIR, Type::I128), &halves);
        if ty == Type::I128 {
            pair
        } else {
            self.intern(NewNode::new(Op::TRUNC, ty), &[pair])
        }
    }

    /// The operand that names `label` in a terminator.
    pub fn target(&mut self, label: BlockId) -> NodeId {
        self.intern(
            NewNode::new(Op::BB, Type::VOID).payload(label.0.into()),
            &[],
        )
    }

    /// A node with no flags and no payload.
    #[inline]
    pub fn node(&mut self, op: Op, ty: Type, operands: &[NodeId]) -> NodeId {
        self.add(NewNode::new(op, ty), operands)
    }

    /// Adds a node, or gives an existing one that has its value. Phis come from [`Builder::phi`].
    #[inline]
    pub fn add(&mut self, node: NewNode, operands: &[NodeId]) -> NodeId {
        // An ill-typed node stays, so that the verifier reports it.
        let folded = self.fold(node, operands);
        let folded = folded.filter(|_| super::check_node(&self.function, node, operands).is_ok());
        folded.unwrap_or_else(|| self.intern(node, operands))
    }

    /// A phi without inputs. A block's phis come before its other nodes.
    pub fn phi(&mut self, ty: Type) -> NodeId {
        self.push(NewNode::new(Op::PHI, ty), &[])
    }

    /// Gives a phi its inputs, once: for each distinct predecessor, its label and a value.
    pub fn set_phi_inputs(
        &mut self,
        phi: NodeId,
        inputs: impl IntoIterator<Item = (BlockId, NodeId)>,
    ) {
        let Function {
            nodes,
            operands,
            phi_blocks,
            ..
        } = &mut self.function;
        let (first_operand, first_block) = (operands.len(), phi_blocks.len());
        for (label, value) in inputs {
            phi_blocks.push(label);
            operands.push(value);
            nodes[value.index()].uses += 1;
        }
        let phi = &mut nodes[phi.index()];
        phi.first_operand = first_operand as u32;
        phi.operand_count = (operands.len() - first_operand) as u32;
        phi.payload = first_block as u64;
    }

    /// The function, with its blocks numbered in the order in which they were started.
    pub fn finish(mut self) -> Function {
        let position = |label: usize| self.positions.get(label).copied().unwrap_or(NOT_STARTED);
        if (0..self.positions.len()).any(|label| position(label) != label as u32) {
            for block in &mut self.function.phi_blocks {
                *block = BlockId(position(block.index()));
            }
            for node in self
                .function
                .nodes
                .iter_mut()
                .filter(|node| node.op == Op::BB)
            {
                node.payload = position(node.payload as usize).into();
            }
        }
        self.function
    }

    /// Removes the last node, and leaves the use counts of its operands as they are.
    pub(crate) fn withdraw_last(&mut self) {
        let function = &mut self.function;
        let last = NodeId::new(function.nodes.len() - 1);
        self.shared.withdraw(last);
        function
            .operands
            .truncate(function[last].first_operand as usize);
        function.nodes.pop();
    }

    /// Undoes each [`Builder::push`] from `first` on.
    pub(crate) fn drop_unshared_from(&mut self, first: NodeId) {
        let Function {
            nodes, operands, ..
        } = &mut self.function;
        let Some(first_operand) = nodes.get(first.index()).map(|node| node.first_operand) else {
            return;
        };
        for operand in operands.drain(first_operand as usize..) {
            nodes[operand.index()].uses -= 1;
        }
        nodes.truncate(first.index());
    }

    #[inline]
    pub(crate) fn fold(&mut self, node: NewNode, operands: &[NodeId]) -> Option<NodeId> {
        let function = &self.function;
        let last = *operands.last()?;
        if node.op == Op::BITCONVERT && function[last].ty == node.ty {
            return Some(last);
        }
        let last = function.constant(last)?;
        let first = &function[operands[0]];
        if node.op == Op::EXTRACTELT && first.op == Op::BUILD_VECTOR {
            return function.operand(operands[0], usize::try_from(last).ok()?);
        }
        let mut values = [0; 3];
        for (value, operand) in values.get_mut(..operands.len())?.iter_mut().zip(operands) {
            *value = function.constant(*operand)?.into();
        }
        // An overflow node stays whole, because its second result may be wanted.
        if node.ty.is_vector() || node.op.class() == OpClass::Overflow {
            return None;
        }
        let value = eval::scalar(node.op, node.ty, first.ty, values).ok()?;
        Some(self.constant(node.ty, value))
    }

    fn intern(&mut self, node: NewNode, operands: &[NodeId]) -> NodeId {
        (self.share_or_append(node, operands)).unwrap_or_else(|| self.count_uses(operands))
    }

    /// Gives an equal node that can be used here. Otherwise it appends this one, which does not
    /// count as a user yet.
    #[inline(always)]
    pub(crate) fn share_or_append(&mut self, node: NewNode, operands: &[NodeId]) -> Option<NodeId> {
        let node = node.with_generic_effects();
        if node.effects != Effects::Pure {
            self.append(node, operands);
            return None;
        }
        let bucket = self.shared.find(&self.function, node, operands);
        if let Some(existing) = bucket.equal {
            // A constant is made where it is used, so that it holds no register in between.
            if self.is_in_current_block(existing)
                || (existing.0 < self.function.block_starts[1] && node.op != Op::CONSTANT)
            {
                let flags = &mut self.function.nodes[existing.index()].flags;
                *flags = *flags & node.flags;
                return Some(existing);
            }
        }
        let id = self.append(node, operands);
        self.shared.fill(bucket, id, &self.function);
        None
    }

    /// Adds a node without folding or sharing it.
    pub(crate) fn push(&mut self, node: NewNode, operands: &[NodeId]) -> NodeId {
        self.append(node, operands);
        self.count_uses(operands)
    }

    #[inline(always)]
    fn append(&mut self, node: NewNode, operands: &[NodeId]) -> NodeId {
        let function = &mut self.function;
        function.nodes.push(Node {
            op: node.op,
            ty: node.ty,
            flags: node.flags,
            effects: node.effects,
            payload: node.payload,
            line: self.line,
            uses: 0,
            first_operand: function.operands.len() as u32,
            operand_count: operands.len() as u32,
        });
        // A few pushes cost less than a call that copies.
        for operand in operands {
            function.operands.push(*operand);
        }
        NodeId::new(function.nodes.len() - 1)
    }

    /// Makes the last node a user of its operands, and gives it.
    #[inline(always)]
    fn count_uses(&mut self, operands: &[NodeId]) -> NodeId {
        for operand in operands {
            let uses = &mut self.function.nodes[operand.index()].uses;
            *uses = uses.saturating_add(1);
        }
        NodeId::new(self.function.nodes.len() - 1)
    }
}
