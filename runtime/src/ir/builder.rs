//! Builds a function from front to back, with constant folding and value numbering of pure nodes.
//!
//! The caller starts blocks in an order in which every value is defined before it is used, such as
//! reverse postorder. A node is reused only within its block or from the entry block, since that
//! needs no dominator tree. The builder checks no types: that is the verifier's job.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::fold::{Folded, fold, may_fold};
use super::function::NewNode;
use super::value_table::ValueTable;
use super::{
    BlockId, Effects, Function, Node, NodeId, Op, Operands, Signature, SlotId, StackSlot, Type,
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
    /// The first node of the current block.
    block_start: u32,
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
            block_start: 0,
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

    /// Makes room for so many more nodes.
    pub fn reserve(&mut self, nodes: usize) {
        self.function.nodes.reserve(nodes);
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
        self.block_start = self.function.nodes.len() as u32;
        self.function.block_starts.push(self.block_start);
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
        node.0 >= self.block_start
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
        self.intern(node.at(self.line, Operands::default()))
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
        let mut add = |op, ty, operands: &[NodeId]| {
            let operands = Operands::new(operands, &mut Vec::new());
            self.intern(NewNode::new(op, ty).at(self.line, operands))
        };
        match add(Op::BUILD_PAIR, Type::I128, &halves) {
            pair if ty == Type::I128 => pair,
            pair => add(Op::TRUNC, ty, &[pair]),
        }
    }

    /// The operand that names `label` in a terminator.
    pub fn target(&mut self, label: BlockId) -> NodeId {
        self.add(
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
    pub fn add(&mut self, node: NewNode, operands: &[NodeId]) -> NodeId {
        self.add_as_it_is(node.with_generic_effects(), operands)
    }

    /// A phi without inputs. A block's phis come before its other nodes.
    pub fn phi(&mut self, ty: Type) -> NodeId {
        let phi = NewNode::new(Op::PHI, ty).at(self.line, Operands::default());
        self.function.nodes.push(phi);
        NodeId::new(self.function.nodes.len() - 1)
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

    /// Like [`Builder::add`], for a node of another function and new values of its operands.
    #[doc(hidden)]
    #[inline(always)]
    pub fn add_copy(&mut self, node: &Node, operands: &[NodeId]) -> NodeId {
        self.add_as_it_is(node.template(), operands)
    }

    /// `node` has its effects.
    #[inline(always)]
    fn add_as_it_is(&mut self, node: NewNode, operands: &[NodeId]) -> NodeId {
        let list = Operands::new(operands, &mut self.function.far_operands);
        if let Some([a, b, _]) = list.near()
            && may_fold(&self.function, (node.op, node.ty), [a, b], list.count())
            && let Some(folded) = self.fold(node, operands)
        {
            return folded;
        }
        self.intern(node.at(self.line, list))
    }

    /// An ill-typed node stays, so that the verifier reports it.
    #[inline(never)]
    fn fold(&mut self, node: NewNode, operands: &[NodeId]) -> Option<NodeId> {
        let folded = fold(&self.function, node, operands)?;
        super::check_node(&self.function, node, operands).ok()?;
        Some(match folded {
            Folded::Node(value) => value,
            Folded::Constant(bits) => self.constant(node.ty, bits),
        })
    }

    /// Adds a node, unless an earlier one can replace it.
    #[inline(always)]
    fn intern(&mut self, node: Node) -> NodeId {
        let Function {
            nodes,
            far_operands,
            block_starts,
            ..
        } = &mut self.function;
        let id = NodeId::new(nodes.len());
        if node.effects == Effects::Pure {
            let stored = |it: NodeId| nodes.get(it.index()).copied();
            let entry = self.shared.entry(node, far_operands, stored);
            // A constant is rematerialized in each block that uses it, so that it occupies no
            // register in between.
            if let Some(equal) = nodes.get_mut(entry.index())
                && (entry.0 >= self.block_start
                    || (entry.0 < block_starts[1] && node.op != Op::CONSTANT))
            {
                equal.flags = equal.flags & node.flags;
                node.operands.discard(far_operands);
                return *entry;
            }
            *entry = id;
        }
        node.operands.for_each(far_operands, |operand| {
            let uses = &mut nodes[operand.index()].uses;
            *uses = uses.wrapping_add(1);
        });
        nodes.push(node);
        id
    }
}
