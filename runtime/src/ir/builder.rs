//! Builds a function from front to back, with constant folding and value numbering of pure nodes.
//!
//! The caller starts blocks in an order in which every value is defined before it is used, such as
//! reverse postorder. A node is reused only within its block or from the entry block, since that
//! needs no dominator tree. The builder checks no types: that is the verifier's job.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::function::NewNode;
use super::value_table::ValueTable;
use super::{
    BlockId, Effects, Function, Node, NodeId, Op, OpClass, Operands, Signature, SlotId, StackSlot,
    Type, eval,
};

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
    shared: ValueTable,
    /// For each label from `new_block`, its position among the started blocks.
    positions: Vec<u32>,
    current: BlockId,
    line: u32,
}

impl Builder {
    pub fn new(signature: impl Into<Arc<Signature>>) -> Builder {
        Builder::with_capacity(signature, 0)
    }

    /// A builder that reserves memory for a function of about `nodes` nodes.
    pub fn with_capacity(signature: impl Into<Arc<Signature>>, nodes: usize) -> Builder {
        let signature = signature.into();
        let line = signature.line;
        let function = Function {
            signature,
            nodes: Vec::with_capacity(2 * nodes),
            slots: Vec::new(),
            far_operands: Vec::new(),
            phi_blocks: Vec::new(),
            block_starts: Vec::new(),
        };
        Builder {
            function,
            shared: ValueTable::with_capacity(nodes),
            positions: Vec::new(),
            current: BlockId(0),
            line,
        }
    }

    /// A builder for a new version of `old`. It has the same signature and slots, and the ids of
    /// `old`'s blocks are its first labels.
    #[doc(hidden)]
    pub fn replacing(old: &Function) -> Builder {
        let mut builder = Builder::with_capacity(old.signature.clone(), old.nodes.len());
        builder.function.slots.clone_from(&old.slots);
        (builder.function.far_operands).reserve(2 * old.far_operands.len());
        builder.positions = alloc::vec![NOT_STARTED; old.block_count()];
        builder.function.block_starts = Vec::with_capacity(old.block_count());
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
    #[doc(hidden)]
    pub fn is_in_current_block(&self, node: NodeId) -> bool {
        (self.function.block_starts.last()).is_none_or(|start| node.0 >= *start)
    }

    /// The low bits of `bits` as a value of `ty`, in every lane of a vector.
    #[inline]
    pub fn constant(&mut self, ty: Type, bits: u128) -> NodeId {
        if ty.is_vector() || ty.width() > 64 {
            return self.compound_constant(ty, bits);
        }
        self.scalar_constant(ty, bits as u64)
    }

    /// `ty` has at most 64 bits, or `bits` is its whole value.
    #[inline(never)]
    fn scalar_constant(&mut self, ty: Type, bits: u64) -> NodeId {
        let payload = bits & !u64::MAX.unbounded_shl(ty.width());
        let node = NewNode::new(Op::CONSTANT, ty).payload(payload);
        let node = self.unused(node, Operands::default());
        let bucket = self.shared.find(&self.function.nodes, &[], &node);
        if let Some(equal) = bucket.equal.filter(|it| self.is_in_current_block(*it)) {
            return equal;
        }
        let id = self.append(node);
        self.shared.fill(bucket, id, &self.function);
        id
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
        if let Ok(payload) = bits.try_into() {
            return self.scalar_constant(ty, payload);
        }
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
        if self.may_fold(node.op, operands)
            && let Some(folded) = self.fold_if_well_typed(node, operands)
        {
            return folded;
        }
        self.intern(node, operands)
    }

    /// An ill-typed node stays, so that the verifier reports it.
    #[inline(never)]
    fn fold_if_well_typed(&mut self, node: NewNode, operands: &[NodeId]) -> Option<NodeId> {
        let folded = self.fold(node, operands);
        folded.filter(|_| super::check_node(&self.function, node, operands).is_ok())
    }

    /// A phi without inputs. A block's phis come before its other nodes.
    pub fn phi(&mut self, ty: Type) -> NodeId {
        self.push(NewNode::new(Op::PHI, ty), Operands::default())
    }

    /// Gives a phi its inputs, once: for each distinct predecessor, its label and a value.
    pub fn set_phi_inputs(
        &mut self,
        phi: NodeId,
        inputs: impl IntoIterator<Item = (BlockId, NodeId)>,
    ) {
        let Function {
            nodes,
            far_operands,
            phi_blocks,
            ..
        } = &mut self.function;
        let (mut operands, first_block) = (Operands::default(), phi_blocks.len());
        for (label, value) in inputs {
            phi_blocks.push(label);
            operands.push(value, far_operands);
            nodes[value.index()].uses += 1;
        }
        let phi = &mut nodes[phi.index()];
        (phi.operands, phi.payload) = (operands, first_block as u64);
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
    #[inline]
    pub(crate) fn withdraw_last(&mut self) {
        self.function.nodes.pop();
        self.shared.withdraw(NodeId::new(self.function.nodes.len()));
    }

    /// Undoes each [`Builder::push`] from `first` on.
    pub(crate) fn drop_unshared_from(&mut self, first: NodeId) {
        let function = &mut self.function;
        while function.nodes.len() > first.index()
            && let Some(Node { operands, .. }) = function.nodes.pop()
        {
            for operand in operands.list(&function.far_operands) {
                let uses = &mut function.nodes[operand.index()].uses;
                *uses = uses.wrapping_sub(1);
            }
            operands.discard(&mut function.far_operands);
        }
    }

    /// A quick filter that rejects most of the nodes that [`Builder::fold`] cannot fold.
    #[inline(always)]
    pub(crate) fn may_fold(&self, op: Op, operands: &[NodeId]) -> bool {
        operands.first().is_some_and(|first| {
            let first = self.function[*first].op;
            (first == Op::CONSTANT && op.is_scalar_function())
                || op == Op::BITCONVERT
                || (first == Op::BUILD_VECTOR && op == Op::EXTRACTELT)
        })
    }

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

    #[inline(always)]
    fn intern(&mut self, node: NewNode, operands: &[NodeId]) -> NodeId {
        let operands = Operands::new(operands, &mut self.function.far_operands);
        self.append(self.unused(node.with_generic_effects(), operands));
        self.intern_last()
    }

    /// Like [`Builder::add`], for a node of another function and new values of its operands.
    #[doc(hidden)]
    #[inline(always)]
    pub fn add_copy(&mut self, node: &Node, operands: &[NodeId]) -> NodeId {
        if self.may_fold(node.op, operands)
            && let Some(folded) = self.fold_if_well_typed(node.template(), operands)
        {
            return folded;
        }
        let operands = Operands::new(operands, &mut self.function.far_operands);
        self.append(Node {
            line: self.line,
            uses: 0,
            operands,
            ..*node
        });
        self.share_last().unwrap_or_else(|| self.count_uses())
    }

    #[inline(never)]
    fn intern_last(&mut self) -> NodeId {
        self.share_last().unwrap_or_else(|| self.count_uses())
    }

    /// A node with no uses, at the current input line.
    #[inline(always)]
    pub(crate) fn unused(&self, node: NewNode, operands: Operands) -> Node {
        Node {
            op: node.op,
            ty: node.ty,
            flags: node.flags,
            effects: node.effects,
            payload: node.payload,
            line: self.line,
            uses: 0,
            operands,
        }
    }

    /// Adds a node as it is, and leaves the use counts of its operands alone.
    #[inline(always)]
    pub(crate) fn append(&mut self, node: Node) -> NodeId {
        let id = NodeId::new(self.function.nodes.len());
        self.function.nodes.push(node);
        id
    }

    /// If an earlier node can replace the last one, removes the last and returns the earlier.
    #[inline(always)]
    fn share_last(&mut self) -> Option<NodeId> {
        let equal = self.equal_to_last()?;
        let last = self.function.nodes.pop()?;
        last.operands.discard(&mut self.function.far_operands);
        Some(equal)
    }

    /// Looks up the last node in the value table. If no earlier node can replace it, it is
    /// inserted.
    #[inline(always)]
    pub(crate) fn equal_to_last(&mut self) -> Option<NodeId> {
        let (node, earlier) = self.function.nodes.split_last()?;
        if node.effects != Effects::Pure {
            return None;
        }
        let bucket = self.shared.find(earlier, &self.function.far_operands, node);
        if let Some(existing) = bucket.equal {
            // A constant is rematerialized in each block that uses it, so that it occupies no
            // register in between.
            if self.is_in_current_block(existing)
                || (existing.0 < self.function.block_starts[1] && node.op != Op::CONSTANT)
            {
                let flags = earlier[existing.index()].flags & node.flags;
                self.function.nodes[existing.index()].flags = flags;
                return Some(existing);
            }
        }
        self.shared
            .fill(bucket, NodeId::new(earlier.len()), &self.function);
        None
    }

    /// Adds a node without folding or value numbering.
    pub(crate) fn push(&mut self, node: NewNode, operands: Operands) -> NodeId {
        self.append(self.unused(node, operands));
        self.count_uses()
    }

    /// Increments the use counts of the last node's operands, and returns the node.
    #[inline(always)]
    fn count_uses(&mut self) -> NodeId {
        let Function {
            nodes,
            far_operands,
            ..
        } = &mut self.function;
        let (last, earlier) = nodes.split_last_mut().expect("a node was just added");
        last.operands.for_each(far_operands, |operand| {
            let uses = &mut earlier[operand.index()].uses;
            *uses = uses.wrapping_add(1);
        });
        NodeId::new(earlier.len())
    }
}
