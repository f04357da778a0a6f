//! The graph that rules rewrite: an overlay on the host's.
//!
//! The host's nodes keep their ids and are read where they are. New nodes go into an arena, and a
//! replaced node forwards to its value. So an id says nothing about program order, which each walk
//! lists anew.

use alloc::vec::Vec;

use crate::analysis::uniformity::{Role, role_of_operation};
use crate::analysis::{Analysis, Known, Source};
use crate::facts::Fact;
use crate::graph::Graph;
use crate::ir::{BlockId, Effects, Flags, Function, Node, NodeId, Op, Operands, Type};

/// What a node or a step of a recipe stands for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Value {
    /// [`NodeId::NONE`] if a rule gave no value, since nothing used it.
    pub node: NodeId,
    /// If a rule replaced a node that has several results, the index of the second in
    /// `later_results`. Otherwise 0.
    pub later: u32,
}

impl Value {
    pub const fn of(node: NodeId) -> Value {
        Value { node, later: 0 }
    }
}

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
    /// The distance to the nearest node below that this walk has changed.
    pub change: u32,
    pub flags: Flags,
    /// An upper bound on how deep the rules looked when they failed on it.
    pub match_depth: u8,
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
            match_depth: u8::MAX,
            is_outdated: false,
        }
    }
}

pub(super) struct Overlay<'g> {
    pub host: &'g dyn Graph,
    /// The host, if it is the bundled DAG. The arena then starts with its nodes, so that their
    /// operands can change without a new id.
    pub bundled: Option<&'g Function>,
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

impl<'g> Overlay<'g> {
    pub fn new(host: &'g impl Graph, bundled: Option<&'g Function>) -> Overlay<'g> {
        let (count, own) = (host.node_count(), bundled.map_or(&[][..], |it| &it.nodes));
        let nodes = (0..count).map(NodeId::new);
        let (mut arena, mut states) = (Vec::new(), Vec::new());
        arena.reserve(own.len() + count + 16);
        arena.extend_from_slice(own);
        states.reserve(2 * count + 16);
        states.extend(nodes.clone().map(|id| State::new(id, host.flags(id), 0)));
        let blocks = (0..).map_while(|number| host.block(BlockId(number)));
        Overlay {
            host,
            bundled,
            first_own: (count - own.len()) as u32,
            arena,
            far_operands: bundled.map_or(Vec::new(), |it| it.far_operands.clone()),
            states,
            facts: Analysis::default(),
            order: nodes.collect(),
            block_ends: blocks.map(|nodes| nodes.end).collect(),
            first_place: 0,
        }
    }

    #[inline(always)]
    pub fn own(&self, id: NodeId) -> Option<&Node> {
        self.arena.get(id.0.wrapping_sub(self.first_own) as usize)
    }

    #[inline(always)]
    pub fn own_mut(&mut self, id: NodeId) -> Option<&mut Node> {
        (self.arena).get_mut(id.0.wrapping_sub(self.first_own) as usize)
    }

    /// A node of the arena, or one of the host's that has at most three operands. Its flags and its
    /// use count are in its [`State`].
    #[inline(always)]
    pub fn stored(&self, id: NodeId) -> Option<Node> {
        let is_small = || id.0 < self.first_own && self.host.operand_count(id) <= 3;
        match self.own(id) {
            Some(node) => Some(*node),
            None => is_small().then(|| read(self.host, id, &mut Vec::new())),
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
    pub fn push(&mut self, node: &Node) -> NodeId {
        let id = self.next_id();
        self.arena.push(*node);
        self.states.push(State::new(id, node.flags, node.uses));
        id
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

    /// A node's operation, type and payload.
    #[inline(always)]
    fn head(&self, id: NodeId) -> (Op, Type, u64) {
        match self.own(id) {
            Some(node) => (node.op, node.ty, node.payload),
            None => read_head(self.host, id),
        }
    }
}

#[cold]
#[inline(never)]
fn read_head(host: &dyn Graph, id: NodeId) -> (Op, Type, u64) {
    (host.op(id), host.ty(id), host.payload(id))
}

/// As in an import, the line of a host's node is one more than its id.
#[cold]
fn read(host: &dyn Graph, id: NodeId, far: &mut Vec<NodeId>) -> Node {
    let ((op, ty, payload), mut operands) = (read_head(host, id), Operands::default());
    (0..host.operand_count(id)).for_each(|index| operands.push(host.operand(id, index), far));
    Node {
        op,
        ty,
        flags: Flags::NONE,
        effects: host.effects(id),
        payload,
        line: id.0 + 1,
        uses: 0,
        operands,
    }
}

/// This is what the matcher reads. It has no blocks, and its ids are not in program order.
impl Graph for Overlay<'_> {
    fn node_count(&self) -> usize {
        self.states.len()
    }

    #[inline(always)]
    fn op(&self, node: NodeId) -> Op {
        self.head(node).0
    }

    #[inline(always)]
    fn ty(&self, node: NodeId) -> Type {
        self.head(node).1
    }

    #[inline(always)]
    fn payload(&self, node: NodeId) -> u64 {
        self.head(node).2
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

/// Only the host's own nodes have facts that do not follow from their operands.
impl Source for Overlay<'_> {
    #[inline]
    fn given(&self, node: NodeId) -> Option<Known> {
        let fact = |it| self.host.fact(it, node).unwrap_or(0);
        match self.bundled {
            Some(function) if node.index() < function.node_count() => function.given(node),
            _ if node.0 >= self.first_own => None,
            _ => Some(Known::nothing(self.ty(node)).with(fact(Fact::KnownZeros), fact(Fact::KnownOnes))
                .with_sign_bits(fact(Fact::SignBits) as u32)),
        }
    }

    fn role(&self, node: NodeId) -> Role {
        match (self.bundled, self.op(node)) {
            (Some(function), Op::ARG | Op::COPY_FROM_REG) => function.role(node),
            (_, Op::ARG | Op::FREEZE | Op::ANYEXT) => Role::Varies,
            _ if self.effects(node) != Effects::Pure => Role::Varies,
            (_, op) => role_of_operation(op),
        }
    }

    fn is_given_uniform(&self, node: NodeId) -> bool {
        node.0 < self.first_own && self.host.fact(Fact::IsUniform, node) == Some(1)
    }

    /// A walk may still replace any input of a phi.
    fn is_settled(&self, _input: NodeId, _phi: NodeId) -> bool {
        false
    }
}
