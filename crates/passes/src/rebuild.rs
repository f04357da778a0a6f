//! The walk that every pass shares: it reads one function and builds its replacement.
//!
//! A pass asks for the next node, and either copies it or defines its value anew. The walk does
//! the rest, and tidies as it goes:
//!
//! - It visits only live nodes, and only blocks that an emitted branch reaches. So a block's
//!   dominators are always visited before it.
//! - It folds branches on constants, joins a block to its only predecessor, and drops a phi whose
//!   inputs agree.
//! - It makes each constant in the block that uses it.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::convert::Infallible;
use std::ops::Range;

use dagsel_runtime::ir::{BlockId, Builder, Cfg, Effects, Function, NodeId, Op, OpClass, Type};
use smallvec::SmallVec;

use crate::bits::{Bits, Values, part_count};

/// Gives the type of the phis that replace a phi of some type: a lane, a part or a wider type.
type PhiPart<'a> = Box<dyn Fn(Type) -> Type + 'a>;

/// A list that is nearly always short.
pub type Few<T> = SmallVec<[T; 4]>;

/// Stands for a value that is not made yet.
const UNDEFINED: NodeId = NodeId(u32::MAX);

pub struct Rebuild<'a> {
    pub old: &'a Function,
    pub new: Builder,
    cfg: OnceCell<Cfg>,
    uses: Vec<u32>,
    values: Vec<NodeId>,
    phi_part: PhiPart<'a>,
    /// For each old block, the values that it gives to the phis that are kept, by phi.
    outgoing: Vec<Few<(NodeId, NodeId)>>,
    blocks: Vec<Block>,
    /// Blocks that are reached but not yet visited.
    waiting: BinaryHeap<Reverse<BlockId>>,
    current: BlockId,
    remaining: Range<u32>,
}

/// What becomes of an old block.
#[derive(Default)]
struct Block {
    label: Option<BlockId>,
    /// The old phis that are kept.
    kept: Few<NodeId>,
    /// The new phis, each with its position among an edge's values.
    phis: Few<(NodeId, usize)>,
    /// The label of each new predecessor, with the parts of the kept phis.
    edges: Vec<(BlockId, Few<NodeId>)>,
    /// How many old predecessors those edges come from. One may have become several blocks.
    source_count: usize,
    last_source: Option<BlockId>,
}

/// `function`, with only the tidying that every pass does.
pub fn tidy(function: &Function) -> Function {
    Rebuild::new(function).map(|_, _| None)
}

/// Tidies `function` if some phi has only one value.
pub fn drop_needless_phis(function: &Function) -> Option<Function> {
    has_needless_phi(function).then(|| tidy(function))
}

fn has_needless_phi(function: &Function) -> bool {
    let mut all = function.blocks().flat_map(|block| phis(function, block));
    all.any(|phi| only_input(function, phi).is_some())
}

/// Whether [`tidy`] could join, drop or move a block of `function`, or drop a phi.
pub fn has_needless_blocks(function: &Function) -> bool {
    let mut entries = vec![0u32; function.block_count()];
    for block in function.blocks() {
        if block.index() > 0 && entries[block.index()] == 0 {
            return true;
        }
        (function.successors(block)).for_each(|it| entries[it.index()] += 1);
    }
    let is_needless = |block: BlockId| {
        let (end, mut successors) = (function.terminator(block), function.successors(block));
        let is_decided = match (function[end].op, successors.next()) {
            (_, None) => false,
            (Op::BR, Some(only)) => entries[only.index()] == 1,
            (_, Some(first)) => {
                function.constant(function.operands(end)[0]).is_some()
                    || successors.all(|it| it == first)
            }
        };
        is_decided || is_dead_end(function, block)
    };
    function.blocks().any(is_needless) || has_needless_phi(function)
}

/// Whether any node, live or not, is `wanted`. A pass asks this to skip needless work.
pub fn any_node(function: &Function, wanted: impl Fn(Op, Type) -> bool) -> bool {
    (function.node_list().iter()).any(|node| wanted(node.op, node.ty))
}

impl<'a> Rebuild<'a> {
    pub fn new(old: &'a Function) -> Rebuild<'a> {
        let mut new = Builder::replacing(old);
        new.start_block(BlockId(0));
        Rebuild::within(old, new)
    }

    /// A walk whose entry block continues the current block of `new`.
    pub fn within(old: &'a Function, new: Builder) -> Rebuild<'a> {
        let uses = old.live_uses();
        let mut blocks = Vec::from_iter(old.blocks().map(|_| Block::default()));
        let mut outgoing = Vec::from_iter(old.blocks().map(|_| Few::new()));
        for block in old.blocks() {
            for phi in phis(old, block) {
                if uses[phi.index()] > 0 && only_input(old, phi).is_none() {
                    blocks[block.index()].kept.push(phi);
                    for (source, value) in old.phi_inputs(phi) {
                        outgoing[source.index()].push((phi, value));
                    }
                }
            }
        }
        Rebuild {
            old,
            new,
            cfg: OnceCell::new(),
            uses,
            values: vec![UNDEFINED; old.node_count()],
            phi_part: Box::new(|ty| ty),
            outgoing,
            blocks,
            waiting: BinaryHeap::new(),
            current: BlockId(0),
            remaining: old.block_range(BlockId(0)),
        }
    }

    /// That of the old function.
    pub fn cfg(&self) -> &Cfg {
        self.cfg.get_or_init(|| Cfg::new(self.old))
    }

    #[must_use]
    pub fn splitting_phis(self, phi_part: impl Fn(Type) -> Type + 'a) -> Rebuild<'a> {
        let phi_part = Box::new(phi_part);
        Rebuild { phi_part, ..self }
    }

    /// Gives each node the value that `replace` makes for it, or else copies it.
    pub fn map(self, mut replace: impl FnMut(&mut Self, NodeId) -> Option<NodeId>) -> Function {
        let Ok(new) = self.try_map::<Infallible>(|walk, node| Ok(replace(walk, node)));
        new
    }

    /// Like [`Rebuild::map`], up to the first error.
    pub fn try_map<E>(
        mut self,
        mut replace: impl FnMut(&mut Self, NodeId) -> Result<Option<NodeId>, E>,
    ) -> Result<Function, E> {
        while let Some(node) = self.next_node() {
            match replace(&mut self, node)? {
                Some(value) => self.define(node, value),
                None => self.copy(node),
            }
        }
        Ok(self.finish())
    }

    /// The next old node that needs a replacement. It is neither a phi, a constant nor a label.
    #[inline(always)]
    pub fn next_node(&mut self) -> Option<NodeId> {
        loop {
            match self.remaining.next().map(NodeId) {
                Some(node) if self.needs_replacement(node) => {
                    self.new.set_line(self.old[node].line);
                    return Some(node);
                }
                Some(_) => {}
                None => {
                    let Reverse(block) = self.waiting.pop()?;
                    self.start(block);
                }
            }
        }
    }

    /// Whether a block other than the current one remains to be visited.
    pub fn has_waiting_blocks(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Leaves the current block, which has no successors, for a pass that has ended it.
    pub fn skip_rest_of_block(&mut self) {
        self.remaining = 0..0;
    }

    /// Whether a live node has `node` as an operand.
    #[inline]
    pub fn is_used(&self, node: NodeId) -> bool {
        self.uses[node.index()] > 0
    }

    #[inline]
    pub fn is_live(&self, node: NodeId) -> bool {
        self.is_used(node) || self.old[node].effects == Effects::Ordered
    }

    /// The old nodes that are live.
    pub fn live_nodes(&self) -> impl Iterator<Item = NodeId> {
        self.old.nodes().filter(|node| self.is_live(*node))
    }

    #[inline]
    pub fn needs_replacement(&self, node: NodeId) -> bool {
        self.is_live(node) && !matches!(self.old[node].op, Op::PHI | Op::CONSTANT | Op::BB)
    }

    /// The old block that is being visited.
    pub fn block(&self) -> BlockId {
        self.current
    }

    #[inline]
    pub fn define(&mut self, old: NodeId, new: NodeId) {
        self.values[old.index()] = new;
    }

    /// The new value of an old node.
    #[inline(always)]
    pub fn value(&mut self, old: NodeId) -> NodeId {
        match self.values[old.index()] {
            new if new != UNDEFINED && self.new.is_in_current_block(new) => new,
            _ => self.distant_value(old),
        }
    }

    #[inline(never)]
    fn distant_value(&mut self, old: NodeId) -> NodeId {
        let node = match self.values[old.index()] {
            UNDEFINED => &self.old[old],
            new if self.new.function()[new].op == Op::CONSTANT => &self.new.function()[new],
            new => return new,
        };
        assert_eq!(node.op, Op::CONSTANT, "a value is used before it is made");
        let constant = self.new.constant(node.ty, node.payload.into());
        if self.old[old].op == Op::CONSTANT {
            self.define(old, constant);
        }
        constant
    }

    pub fn operand(&mut self, node: NodeId, index: usize) -> NodeId {
        self.value(self.old.operands(node)[index])
    }

    pub fn operands(&mut self, node: NodeId) -> Values {
        let mut values = Values::from_slice(self.old.operands(node));
        values.iter_mut().for_each(|it| *it = self.value(*it));
        values
    }

    pub fn copy(&mut self, node: NodeId) {
        let old = &self.old[node];
        let copy = match *self.old.operands(node) {
            _ if old.op.class() == OpClass::Terminator => return self.copy_terminator(node),
            [a] => {
                let operands = [self.value(a)];
                self.new.add_copy(old, &operands)
            }
            [a, b] => {
                let operands = [self.value(a), self.value(b)];
                self.new.add_copy(old, &operands)
            }
            [a, b, c] => {
                let operands = [self.value(a), self.value(b), self.value(c)];
                self.new.add_copy(old, &operands)
            }
            _ => self.copy_with_any_operands(node),
        };
        self.define(node, copy);
    }

    #[inline(never)]
    fn copy_with_any_operands(&mut self, node: NodeId) -> NodeId {
        let operands = self.operands(node);
        self.new.add_copy(&self.old[node], &operands)
    }

    #[inline(never)]
    fn copy_terminator(&mut self, node: NodeId) {
        if let Some(target) = self.only_successor(node) {
            return self.jump(target);
        }
        let old = self.old;
        let operands = old
            .operands(node)
            .iter()
            .map(|operand| match old[*operand].op {
                Op::BB => self.edge(named_block(old, *operand)),
                _ => self.value(*operand),
            });
        let operands: Few<_> = operands.collect();
        self.new.add(old.template(node), &operands);
    }

    /// Where the current block's terminator goes, if only one block is possible.
    pub fn only_successor(&mut self, terminator: NodeId) -> Option<BlockId> {
        let (old, operands) = (self.old, self.old.operands(terminator));
        if matches!(old[terminator].op, Op::BRCOND | Op::SWITCH) {
            let tested = self.value(operands[0]);
            if let Some(bits) = self.new.function().constant(tested) {
                let taken = match old[terminator].op {
                    Op::BRCOND => operands[2 - bits as usize],
                    _ => (operands[2..].chunks(2))
                        .find(|case| old[case[0]].payload == bits)
                        .map_or(operands[1], |case| case[1]),
                };
                return Some(named_block(old, taken));
            }
        }
        let mut possible = old
            .successors(self.current)
            .filter(|to| !is_dead_end(old, *to));
        let first = possible
            .next()
            .or_else(|| old.successors(self.current).next())?;
        possible.all(|other| other == first).then_some(first)
    }

    /// The old values that `source` gives to the phis of `target` that are kept.
    pub fn phi_inputs(&self, source: BlockId, target: BlockId) -> Few<NodeId> {
        let outgoing = &self.outgoing[source.index()];
        let start = self.old.block_range(target).start;
        let first = outgoing.partition_point(|(phi, _)| phi.0 < start);
        let inputs = &outgoing[first..][..self.blocks[target.index()].kept.len()];
        inputs.iter().map(|(_, value)| *value).collect()
    }

    fn new_phi_inputs(&mut self, target: BlockId) -> Few<NodeId> {
        if self.blocks[target.index()].kept.is_empty() {
            return Few::new();
        }
        let mut inputs = self.phi_inputs(self.current, target);
        inputs.iter_mut().for_each(|it| *it = self.value(*it));
        inputs
    }

    /// The operand that names the old block `target`, for a terminator that is made next.
    pub fn edge(&mut self, target: BlockId) -> NodeId {
        let inputs = self.new_phi_inputs(target);
        self.edge_with(target, inputs)
    }

    fn edge_with(&mut self, target: BlockId, inputs: Few<NodeId>) -> NodeId {
        let (block, source) = (&mut self.blocks[target.index()], self.new.current_block());
        if block.edges.last().is_none_or(|edge| edge.0 != source) {
            let mut parts = Few::new();
            for &input in &inputs {
                let ty = self.new.type_of(input);
                match (self.phi_part)(ty) {
                    part if part == ty => parts.push(input),
                    part => parts.extend(self.new.take_apart(input, part)),
                }
            }
            block.edges.push((source, parts));
            let previous = block.last_source.replace(self.current);
            block.source_count += usize::from(previous != Some(self.current));
        }
        let label = *block.label.get_or_insert_with(|| {
            self.waiting.push(Reverse(target));
            self.new.new_block()
        });
        self.new.target(label)
    }

    /// Ends the current old block by going to its successor `target`.
    pub fn jump(&mut self, target: BlockId) {
        let inputs = self.new_phi_inputs(target);
        self.jump_with(target, inputs, 1);
    }

    /// Like `jump`, in place of so many of `target`'s predecessors, with new values for its phis.
    pub fn jump_with(&mut self, target: BlockId, inputs: Few<NodeId>, predecessors: usize) {
        let is_reached = self.blocks[target.index()].label.is_some();
        if self.cfg().predecessors(target).len() == predecessors && !is_reached {
            return self.enter(target, &inputs);
        }
        let operand = self.edge_with(target, inputs);
        self.new.node(Op::BR, Type::VOID, &[operand]);
    }

    #[inline(never)]
    fn start(&mut self, old_block: BlockId) {
        let predecessors = self.cfg().predecessors(old_block).len();
        let block = &mut self.blocks[old_block.index()];
        (self.new).start_block(block.label.expect("a block waits only once it has a label"));
        self.new
            .set_line(self.old[NodeId(self.old.block_range(old_block).start)].line);
        let (first, others) = block
            .edges
            .split_first()
            .expect("an edge has reached the block");
        let is_complete = block.source_count == predecessors;
        let mut parts = Few::from_slice(&first.1);
        for (index, part) in parts.iter_mut().enumerate() {
            if !is_complete || others.iter().any(|edge| edge.1[index] != *part) {
                *part = self.new.phi(self.new.type_of(*part));
                block.phis.push((*part, index));
            }
        }

        let mut parts = parts.as_slice();
        let whole = |phi: &NodeId| {
            let (ty, own) = (self.old[*phi].ty, parts);
            let count = part_count(ty, (self.phi_part)(ty)) as usize;
            parts = &parts[count..];
            self.new.put_together(ty, &own[..count])
        };
        let values: Few<_> = block.kept.iter().map(whole).collect();
        self.enter(old_block, &values);
    }

    /// Goes on with `block`, whose kept phis have these values.
    fn enter(&mut self, block: BlockId, values: &[NodeId]) {
        for (phi, value) in self.blocks[block.index()].kept.iter().zip(values) {
            self.values[phi.index()] = *value;
        }
        for phi in phis(self.old, block).filter(|phi| self.uses[phi.index()] > 0) {
            match only_input(self.old, phi) {
                Some(input) if self.old[input].op != Op::CONSTANT => {
                    self.values[phi.index()] = self.values[input.index()];
                }
                Some(constant) => {
                    let value = self.new.add(self.old.template(constant), &[]);
                    self.values[phi.index()] = value;
                }
                None => {}
            }
        }
        (self.current, self.remaining) = (block, self.old.block_range(block));
    }

    /// Gives the new phis their inputs, once the walk has ended.
    pub fn into_builder(mut self) -> Builder {
        for block in &self.blocks {
            for &(phi, index) in &block.phis {
                let inputs = block
                    .edges
                    .iter()
                    .map(|(source, values)| (*source, values[index]));
                self.new.set_phi_inputs(phi, inputs);
            }
        }
        self.new
    }

    pub fn finish(self) -> Function {
        self.into_builder().finish()
    }
}

pub fn phis(function: &Function, block: BlockId) -> impl Iterator<Item = NodeId> {
    function
        .block_nodes(block)
        .take_while(|node| function[*node].op == Op::PHI)
}

/// The block that a `bb` node names.
pub fn named_block(function: &Function, label: NodeId) -> BlockId {
    BlockId(function[label].payload as u32)
}

/// Whether a block holds nothing but `unreachable`, so that no branch to it is ever taken.
pub fn is_dead_end(function: &Function, block: BlockId) -> bool {
    function[NodeId(function.block_range(block).start)].op == Op::UNREACHABLE
}

/// The one value that a phi can have, if there is one.
pub fn only_input(function: &Function, phi: NodeId) -> Option<NodeId> {
    let mut inputs = function
        .operands(phi)
        .iter()
        .copied()
        .filter(|input| *input != phi);
    let first = inputs.next()?;
    let constant = function.constant(first);
    let is_same =
        |other| other == first || (constant.is_some() && function.constant(other) == constant);
    inputs.all(is_same).then_some(first)
}
