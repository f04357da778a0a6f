//! The graph that rules rewrite: an overlay on the host's.
//!
//! The host's nodes keep their ids and are read where they are. New nodes go into an arena, and a
//! replaced node forwards to its value. So an id says nothing about program order, which each walk
//! lists anew.

use alloc::vec::Vec;

use super::host::Host;
use crate::analysis::uniformity::{Role, role_of_node};
use crate::analysis::{Analysis, Known, Source};
use crate::facts::Fact;
use crate::graph::{Graph, blocks};
use crate::ir::fold::Nodes;
use crate::ir::{BlockId, Effects, Flags, Node, NodeId, Op, Operands, Type};

/// What a node or a step of a recipe stands for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Value {
    /// [`NodeId::NONE`] if a rule gave no value, since nothing used it.
    pub node: NodeId,
    /// If a rule replaced a node that has several results, 1 more than the index of the second
    /// in `later_results`. Otherwise 0.
    pub later: u32,
}

impl Value {
    pub const fn of(node: NodeId) -> Value {
        Value { node, later: 0 }
    }
}

pub(super) const FAR: u8 = u8::MAX - 1;
pub(super) const UNCHANGED: u8 = u8::MAX;

/// Each fact, with the least answer that says anything.
const TELLING_ANSWERS: [(Fact, u64); 4] = [
    (Fact::KnownZeros, 1),
    (Fact::KnownOnes, 1),
    (Fact::SignBits, 2),
    (Fact::IsUniform, 1),
];

/// All that rewriting can change about a node.
#[derive(Clone, Copy, Debug)]
pub(super) struct State {
    /// The node itself, until something replaces it.
    pub value: Value,
    /// This includes the users that are still to come, so `one_use` means the same as in a finished
    /// function. A node whose count is 0, and that is not ordered, does not count as a user.
    pub uses: u32,
    /// When it was last put in program order. Places go on rising from one walk to the next.
    pub place: u32,
    /// The distance to the nearest node below that this walk has changed, up to [`FAR`], or else
    /// [`UNCHANGED`].
    pub change: u8,
    pub flags: Flags,
    /// Whether an `Expand` may apply to it on this processor.
    pub may_expand: bool,
    /// An upper bound on how deep the rules looked when they failed on it.
    pub match_depth: u8,
    /// Whether it is a node that [`Graph::fact`] says something about, or a copy of one. The facts
    /// need not hold for an equal node, so value numbering leaves it out.
    pub has_host_facts: bool,
    /// Whether the next walk must treat it as changed.
    pub is_outdated: bool,
}

impl State {
    #[inline]
    fn new(id: NodeId, flags: Flags, uses: u32) -> State {
        State {
            value: Value::of(id),
            uses,
            place: 0,
            change: 0,
            flags,
            may_expand: true,
            match_depth: FAR,
            has_host_facts: false,
            is_outdated: false,
        }
    }
}

pub(super) struct Overlay<'g, H: Host + ?Sized> {
    pub host: &'g H,
    /// The id of the arena's first node.
    first_own: u32,
    arena: Vec<Node>,
    pub far_operands: Vec<NodeId>,
    pub states: Vec<State>,
    pub facts: Analysis,
    /// The nodes in program order, and where each block ends among them.
    pub order: Vec<NodeId>,
    pub block_ends: Vec<u32>,
    /// The place of the first node in `order`.
    pub first_place: u32,
}

impl<'g, H: Host + ?Sized> Overlay<'g, H> {
    pub fn new(host: &'g H) -> Self {
        let (count, (own, far_operands)) = (host.node_count(), host.arena());
        let nodes = (0..count).map(NodeId::new);
        let (mut arena, mut states) = (Vec::new(), Vec::new());
        arena.reserve(own.len() + count + 16);
        arena.extend_from_slice(own);
        states.reserve(2 * count + 16);
        states.extend(nodes.clone().map(|id| State::new(id, host.flags(id), 0)));
        if !H::IS_BUNDLED {
            for (id, state) in nodes.clone().zip(&mut states) {
                let says = |(fact, least)| host.fact(fact, id).is_some_and(|it| it >= least);
                state.has_host_facts =
                    host.op(id) != Op::CONSTANT && TELLING_ANSWERS.into_iter().any(says);
            }
        }
        Overlay {
            host,
            first_own: (count - own.len()) as u32,
            arena,
            far_operands: far_operands.to_vec(),
            states,
            facts: Analysis::default(),
            order: nodes.collect(),
            block_ends: blocks(host).map(|(_, nodes)| nodes.end).collect(),
            first_place: 0,
        }
    }

    #[inline(always)]
    pub fn own(&self, id: NodeId) -> Option<&Node> {
        match H::IS_BUNDLED {
            true => Some(&self.arena[id.index()]),
            false => self.arena.get(id.0.wrapping_sub(self.first_own) as usize),
        }
    }

    /// `id` is in the arena.
    pub fn set_operands(&mut self, id: NodeId, operands: Operands) {
        self.arena[(id.0 - self.first_own) as usize].operands = operands;
    }

    /// A node of the arena, or one of the host's that has at most three operands. Its flags and its
    /// use count are in its [`State`].
    #[inline(always)]
    pub fn stored(&self, id: NodeId) -> Option<Node> {
        match id
            .0
            .checked_sub(if H::IS_BUNDLED { 0 } else { self.first_own })
        {
            Some(index) => self.arena.get(index as usize).copied(),
            None => {
                (self.host.operand_count(id) <= 3).then(|| read(self.host, id, &mut Vec::new()))
            }
        }
    }

    /// Like [`Overlay::stored`], for any node.
    #[inline(always)]
    pub fn load(&mut self, id: NodeId) -> Node {
        match self.own(id) {
            Some(node) => *node,
            None => read(self.host, id, &mut self.far_operands),
        }
    }

    #[inline(always)]
    pub fn next_id(&self) -> NodeId {
        NodeId::new(self.states.len())
    }

    /// Adds a node with its flags and its use count. Its operands gain no use.
    #[inline(always)]
    pub fn push(&mut self, node: Node) -> NodeId {
        let id = self.next_id();
        self.states.push(State::new(id, node.flags, node.uses));
        self.arena.push(node);
        id
    }

    /// A node with its current flags and uses.
    #[inline(always)]
    pub fn with_state(&mut self, id: NodeId) -> Node {
        let (node, State { flags, uses, .. }) = (self.load(id), self.states[id.index()]);
        Node {
            flags,
            uses,
            ..node
        }
    }

    /// Adds `node` as a copy of the node `id`.
    #[inline(always)]
    pub fn push_copy(&mut self, id: NodeId, node: Node) -> NodeId {
        let copy = self.push(node);
        if !H::IS_BUNDLED {
            self.states[copy.index()].has_host_facts = self.states[id.index()].has_host_facts;
        }
        copy
    }

    /// The host's node that this one is, or whose rewriting made it. The host is not bundled.
    pub fn origin(&self, id: NodeId) -> NodeId {
        self.own(id).map_or(id, |it| NodeId(it.line - 1))
    }

    fn is_uniform_to_host(&self, id: NodeId) -> bool {
        self.host.fact(Fact::IsUniform, self.origin(id)) == Some(1)
    }

    /// Undoes the last [`Overlay::push`].
    #[inline(always)]
    pub fn pop(&mut self) {
        self.arena.pop();
        self.states.pop();
        self.facts.forget(self.next_id());
    }

    #[inline(always)]
    pub fn next_place(&self) -> u32 {
        self.first_place + self.order.len() as u32
    }

    /// Whether this walk has put the node in program order.
    #[inline(always)]
    pub fn is_placed(&self, id: NodeId) -> bool {
        self.states[id.index()].place >= self.first_place
    }

    /// The final value of a phi's operand. Walks update only the operands of other nodes.
    pub fn resolve(&self, mut id: NodeId) -> NodeId {
        while let Some(state) = self.states.get(id.index())
            && state.value.node != id
        {
            id = state.value.node;
        }
        id
    }
}

/// As in an import, the line of a host's node is one more than its id.
fn read(host: &(impl Graph + ?Sized), id: NodeId, far: &mut Vec<NodeId>) -> Node {
    let mut operands = Operands::default();
    (0..host.operand_count(id)).for_each(|index| operands.push(host.operand(id, index), far));
    Node {
        op: host.op(id),
        ty: host.ty(id),
        flags: Flags::NONE,
        effects: host.effects(id),
        payload: host.payload(id),
        line: id.0 + 1,
        uses: 0,
        operands,
    }
}

/// This is what the matcher reads. It has no blocks, and its ids are not in program order.
impl<H: Host + ?Sized> Graph for Overlay<'_, H> {
    fn node_count(&self) -> usize {
        self.states.len()
    }

    #[inline(always)]
    fn op(&self, node: NodeId) -> Op {
        self.own(node)
            .map_or_else(|| self.host.op(node), |it| it.op)
    }

    #[inline(always)]
    fn ty(&self, node: NodeId) -> Type {
        self.own(node)
            .map_or_else(|| self.host.ty(node), |it| it.ty)
    }

    #[inline(always)]
    fn payload(&self, node: NodeId) -> u64 {
        self.own(node)
            .map_or_else(|| self.host.payload(node), |it| it.payload)
    }

    #[inline(always)]
    fn operand_count(&self, node: NodeId) -> usize {
        (self.own(node)).map_or_else(|| self.host.operand_count(node), |it| it.operands.count())
    }

    #[inline(always)]
    fn operand(&self, node: NodeId, index: usize) -> NodeId {
        match self.own(node) {
            Some(node) => node.operands.list(&self.far_operands)[index],
            None => self.host.operand(node, index),
        }
    }

    #[inline(always)]
    fn operands(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        let own = self
            .own(node)
            .map(|it| it.operands.list(&self.far_operands));
        let count = own.map_or_else(|| self.host.operand_count(node), <[_]>::len);
        (0..count)
            .map(move |index| own.map_or_else(|| self.host.operand(node, index), |it| it[index]))
    }

    fn block(&self, _: BlockId) -> Option<core::ops::Range<u32>> {
        None
    }

    fn phi_block(&self, phi: NodeId, index: usize) -> BlockId {
        self.host.phi_block(phi, index)
    }

    #[inline]
    fn flags(&self, node: NodeId) -> Flags {
        self.states[node.index()].flags
    }

    #[inline]
    fn effects(&self, node: NodeId) -> Effects {
        (self.own(node)).map_or_else(|| self.host.effects(node), |it| it.effects)
    }

    #[inline]
    fn use_count(&self, node: NodeId) -> u32 {
        self.states[node.index()].uses
    }

    #[inline]
    fn fact(&self, fact: Fact, node: NodeId) -> Option<u64> {
        self.facts.answer(self, fact, node)
    }
}

impl<H: Host + ?Sized> Nodes for Overlay<'_, H> {
    #[inline(always)]
    fn head(&self, node: NodeId) -> (Op, Type, u64) {
        (self.op(node), self.ty(node), self.payload(node))
    }

    fn lane(&self, vector: NodeId, index: usize) -> Option<NodeId> {
        self.operands(vector).nth(index)
    }
}

impl<H: Host + ?Sized> Source for Overlay<'_, H> {
    #[inline]
    fn given(&self, node: NodeId) -> Option<Known> {
        self.host.known(match H::IS_BUNDLED {
            true => (node.index() < self.host.node_count()).then_some(node)?,
            false => (self.states[node.index()].has_host_facts).then(|| self.origin(node))?,
        })
    }

    fn role(&self, node: NodeId) -> Role {
        // Only the host knows whether lanes have left a loop between an operand and its user.
        match H::IS_BUNDLED || self.op(node) == Op::CONSTANT || self.is_uniform_to_host(node) {
            true => role_of_node(self, node, self.host.may_be_kernel()),
            false => Role::Varies,
        }
    }

    fn is_given_uniform(&self, node: NodeId) -> bool {
        self.states[node.index()].has_host_facts && self.is_uniform_to_host(node)
    }

    /// A walk may still replace any input of a phi.
    fn is_settled(&self, _input: NodeId, _phi: NodeId) -> bool {
        false
    }
}
