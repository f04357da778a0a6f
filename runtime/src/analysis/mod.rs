//! Known bits, sign bits and uniformity.
//!
//! Each node is analysed at most once, on demand and without recursion. No answer depends on a
//! node's flags, because value numbering may still remove them.

mod exits;
mod known;
mod transfer;
#[doc(hidden)]
pub mod uniformity;

use alloc::vec::Vec;
use core::cell::RefCell;
use core::ops::Range;

pub use known::Known;
#[doc(hidden)]
pub use transfer::{MAX_GROUP_SIZE, transfer};

use self::uniformity::Role;
use crate::graph::{Graph, bundled_graph};
use crate::ir::{
    BlockId, Effects, Extension, Flags, Function, NodeId, Op, OpClass, RegisterRead, Type,
};
use crate::term::Fact;

/// The facts of one function, which may still be growing.
#[derive(Debug, Default)]
pub struct Analysis {
    known: RefCell<Answers<Known>>,
    uniform: RefCell<Answers<bool>>,
}

/// A graph, with the facts that do not follow from a node's operands.
pub(crate) trait Source: Graph + Sized {
    fn given(&self, node: NodeId) -> Option<Known>;

    fn role(&self, node: NodeId) -> Role;

    fn is_given_uniform(&self, _node: NodeId) -> bool {
        false
    }

    /// Whether an input of a phi can be analysed before the phi.
    fn is_settled(&self, input: NodeId, phi: NodeId) -> bool;
}

impl Analysis {
    /// For a finished function whose work-items run as [`Lanes`](crate::machine::Lanes). Unlike the
    /// default, it finds uniform phis.
    pub fn in_lock_step(function: &Function) -> Analysis {
        Analysis::with_uniform(uniformity::analyse(function))
    }

    /// For a finished function, with the answer to `is_uniform` for each of its nodes.
    #[doc(hidden)]
    pub fn with_uniform(answers: Vec<bool>) -> Analysis {
        let mut analysis = Analysis::default();
        analysis.uniform.get_mut().list = answers.into_iter().map(Some).collect();
        analysis
    }

    pub fn known(&self, function: &Function, node: NodeId) -> Known {
        self.known_in(function, node)
    }

    pub fn is_uniform(&self, function: &Function, node: NodeId) -> bool {
        self.is_uniform_in(function, node)
    }

    /// Drops what is remembered about a node, which must also be dropped about its users.
    #[inline]
    pub(crate) fn forget(&mut self, node: NodeId) {
        self.known.get_mut().forget(node);
        self.uniform.get_mut().forget(node);
    }

    #[inline]
    pub(crate) fn answer(&self, graph: &impl Source, fact: Fact, node: NodeId) -> Option<u64> {
        match fact {
            Fact::KnownZeros => Some(self.known_in(graph, node).zeros()),
            Fact::KnownOnes => Some(self.known_in(graph, node).ones()),
            Fact::SignBits => Some(self.known_in(graph, node).sign_bits().into()),
            Fact::IsUniform => Some(self.is_uniform_in(graph, node).into()),
            Fact::UseCount | Fact::Alignment => None,
        }
    }

    #[inline]
    fn known_in(&self, graph: &impl Source, node: NodeId) -> Known {
        (self.known.borrow_mut()).get(graph, node, |answers, node| known(graph, answers, node))
    }

    /// Without the whole control-flow graph, a value that depends on the path taken counts as
    /// divergent.
    fn is_uniform_in(&self, graph: &impl Source, node: NodeId) -> bool {
        self.uniform.borrow_mut().get(graph, node, |answers, node| {
            let known = |it: NodeId| answers.list[it.index()];
            let may_be = graph.role(node) == Role::Follows
                && graph.operands(node).all(|it| known(it) != Some(false));
            // One operand at a time, since the first that varies spares the others.
            let mut operands = graph.operands(node).take_while(|_| may_be);
            operands.try_for_each(|it| answers.need(it).map(drop))?;
            Some(may_be || graph.is_given_uniform(node))
        })
    }
}

/// One fact of each node.
#[derive(Debug)]
struct Answers<T> {
    list: Vec<Option<T>>,
    /// Nodes to analyse, each before those that lie below it here.
    waiting: Vec<NodeId>,
}

impl<T> Default for Answers<T> {
    fn default() -> Self {
        Answers {
            list: Vec::new(),
            waiting: Vec::new(),
        }
    }
}

impl<T: Copy> Answers<T> {
    /// `step` gives nothing if it [needs](Answers::need) an answer that is missing.
    #[inline]
    fn get(
        &mut self,
        graph: &impl Graph,
        node: NodeId,
        step: impl Fn(&mut Self, NodeId) -> Option<T>,
    ) -> T {
        match self.list.get(node.index()) {
            Some(Some(answer)) => *answer,
            _ => self.solve(graph.node_count(), node, step),
        }
    }

    #[inline(never)]
    fn solve(
        &mut self,
        count: usize,
        wanted: NodeId,
        step: impl Fn(&mut Self, NodeId) -> Option<T>,
    ) -> T {
        if self.list.len() < count {
            self.list.resize(count + count / 4, None);
        }
        loop {
            let node = self.waiting.last().copied().unwrap_or(wanted);
            if let Some(answer) = self.list[node.index()].or_else(|| step(self, node)) {
                self.list[node.index()] = Some(answer);
                if self.waiting.pop().is_none() {
                    return answer;
                }
            }
        }
    }

    #[inline(always)]
    fn need(&mut self, operand: NodeId) -> Option<T> {
        let answer = self.list[operand.index()];
        if answer.is_none() {
            self.waiting.push(operand);
        }
        answer
    }

    #[inline]
    fn forget(&mut self, node: NodeId) {
        if let Some(answer) = self.list.get_mut(node.index()) {
            *answer = None;
        }
    }
}

#[inline(always)]
fn known(graph: &impl Source, answers: &mut Answers<Known>, id: NodeId) -> Option<Known> {
    let (op, ty) = (graph.op(id), graph.ty(id));
    let unknown = Known::nothing(ty);
    let count = graph.operand_count(id);
    let derived = match op {
        Op::CONSTANT => Known::constant(ty, graph.payload(id)),
        _ if transfer::is_opaque(op) || unknown.width() == 0 => unknown,
        Op::PHI => {
            // It asks for all inputs at once, so that a long phi is not scanned once for each.
            let of = |it| {
                if graph.is_settled(it, id) {
                    answers.need(it)
                } else {
                    Some(unknown)
                }
            };
            let inputs = graph.operands(id).map(of);
            inputs
                .reduce(|a, b| Some(a?.either(b?)))
                .unwrap_or(Some(unknown))?
        }
        _ if count > 3 => unknown,
        _ => {
            let (mut operands, mut is_ready) = ([unknown; 3], true);
            for (known, it) in operands.iter_mut().zip(graph.operands(id)) {
                match graph.op(it) {
                    Op::CONSTANT => *known = Known::constant(graph.ty(it), graph.payload(it)),
                    _ if op.class() == OpClass::Load => *known = Known::nothing(graph.ty(it)),
                    _ if let Some(answer) = answers.need(it) => *known = answer,
                    _ => is_ready = false,
                }
            }
            is_ready.then(|| transfer(op, ty, &operands[..count]))?
        }
    };
    Some(graph.given(id).map_or(derived, |given| {
        (derived.with(given.zeros(), given.ones())).with_sign_bits(given.sign_bits())
    }))
}

impl Source for Function {
    #[inline]
    fn given(&self, id: NodeId) -> Option<Known> {
        let node = &self[id];
        let Extension { op, from } = match node.op {
            Op::FRAME_ADDRESS => {
                let zeros = self
                    .slots
                    .get(node.payload as usize)?
                    .align
                    .trailing_zeros();
                return Some(Known::nothing(node.ty).with_trailing_zeros(zeros));
            }
            Op::LANE_ID => {
                let width = u64::from(self.signature.simd?);
                return Some(Known::nothing(node.ty).with(!(width - 1) & u64::from(u32::MAX), 0));
            }
            Op::ARG => self.signature.extension_of_part(node.payload as usize)?,
            Op::COPY_FROM_REG => RegisterRead::from_payload(node.payload).extension?,
            _ => return None,
        };
        (from.width() < node.ty.width()).then(|| transfer(op, node.ty, &[Known::nothing(from)]))
    }

    fn role(&self, node: NodeId) -> Role {
        uniformity::role_of_node(self, node, self.signature.is_kernel())
    }

    fn is_settled(&self, input: NodeId, phi: NodeId) -> bool {
        input < phi
    }
}

/// A function of the bundled DAG, with the analyses that guards read.
#[derive(Clone, Copy)]
pub struct Analysed<'a> {
    pub function: &'a Function,
    pub facts: &'a Analysis,
}

impl Graph for Analysed<'_> {
    bundled_graph!(self => self.function);

    fn fact(&self, fact: Fact, node: NodeId) -> Option<u64> {
        self.facts.answer(self.function, fact, node)
    }
}
