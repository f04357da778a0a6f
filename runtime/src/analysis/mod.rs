//! Known bits, sign bits and uniformity of the bundled DAG.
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

pub use known::Known;
#[doc(hidden)]
pub use transfer::{MAX_GROUP_SIZE, transfer};

use self::uniformity::Role;
use crate::facts::Facts;
use crate::ir::{Extension, Function, NodeId, Op, OpClass, RegisterRead};
use crate::term::Fact;

/// The facts of one function, which may still be growing.
#[derive(Debug, Default)]
pub struct Analysis {
    known: RefCell<Vec<Option<Known>>>,
    /// Nodes that wait for an operand to be analysed.
    waiting: RefCell<Vec<NodeId>>,
    uniform: RefCell<Vec<bool>>,
}

impl Analysis {
    /// For a finished function whose work-items run as [`Lanes`](crate::machine::Lanes). Unlike the
    /// default, it finds uniform phis.
    pub fn in_lock_step(function: &Function) -> Analysis {
        Analysis {
            uniform: RefCell::new(uniformity::analyse(function)),
            ..Analysis::default()
        }
    }

    #[inline]
    pub fn known(&self, function: &Function, node: NodeId) -> Known {
        if let Some(Some(answer)) = self.known.borrow().get(node.index()) {
            return *answer;
        }
        self.analyse(function, node)
    }

    #[inline(never)]
    fn analyse(&self, function: &Function, mut node: NodeId) -> Known {
        let (mut answers, mut waiting) = (self.known.borrow_mut(), self.waiting.borrow_mut());
        if answers.len() <= node.index() {
            let missing = function.nodes.capacity() - answers.len();
            answers.reserve(missing);
            answers.resize(node.index() + 1, None);
        }
        loop {
            let so_far = answers[node.index()].map(Ok);
            match so_far.unwrap_or_else(|| known(function, &answers[..node.index()], node)) {
                Ok(answer) => {
                    answers[node.index()] = Some(answer);
                    let Some(user) = waiting.pop() else {
                        return answer;
                    };
                    node = user;
                }
                Err(operand) => {
                    waiting.push(node);
                    // Pushes all inputs of a phi at once, so that a long phi is not scanned once
                    // for each.
                    if function[node].op == Op::PHI {
                        waiting.extend(function.operands(node).iter().filter(|it| **it < node));
                    }
                    node = operand;
                }
            }
        }
    }

    #[inline(never)]
    pub fn is_uniform(&self, function: &Function, node: NodeId) -> bool {
        let mut answers = self.uniform.borrow_mut();
        while answers.len() <= node.index() {
            let answer = is_uniform(function, &answers, NodeId::new(answers.len()));
            answers.push(answer);
        }
        answers[node.index()]
    }
}

impl Facts for Analysis {
    fn fact(&self, function: &Function, fact: Fact, node: NodeId) -> Option<u64> {
        match fact {
            Fact::KnownZeros => Some(self.known(function, node).zeros()),
            Fact::KnownOnes => Some(self.known(function, node).ones()),
            Fact::SignBits => Some(self.known(function, node).sign_bits().into()),
            Fact::IsUniform => Some(self.is_uniform(function, node).into()),
            Fact::UseCount | Fact::Alignment => None,
        }
    }

    fn forget_from(&self, first: NodeId) {
        self.known.borrow_mut().truncate(first.index());
        self.uniform.borrow_mut().truncate(first.index());
    }
}

/// What is known of a node, or else the operand that must be analysed first.
#[inline(always)]
fn known(function: &Function, earlier: &[Option<Known>], id: NodeId) -> Result<Known, NodeId> {
    let (node, operands) = (&function[id], function.operands(id));
    let unknown = Known::nothing(node.ty);
    let of = |operand: &NodeId| match &function[*operand] {
        it if it.op == Op::CONSTANT => Ok(Known::constant(it.ty, it.payload)),
        _ => (earlier.get(operand.index())).map_or(Ok(unknown), |it| it.ok_or(*operand)),
    };
    Ok(match (node.op, operands) {
        (Op::CONSTANT, _) => Known::constant(node.ty, node.payload),
        (Op::FRAME_ADDRESS, _) => {
            let slot = function.slots.get(node.payload as usize);
            slot.map_or(unknown, |slot| {
                unknown.with_trailing_zeros(slot.align.trailing_zeros())
            })
        }
        (Op::ARG | Op::COPY_FROM_REG, _) => {
            let extension = match node.op {
                Op::ARG => function.signature.extension_of_part(node.payload as usize),
                _ => RegisterRead::from_payload(node.payload).extension,
            };
            match extension {
                Some(Extension { op, from }) if from.width() < node.ty.width() => {
                    transfer(op, node.ty, &[Known::nothing(from)])
                }
                _ => unknown,
            }
        }
        (Op::PHI, [first, others @ ..]) => {
            let either = |so_far: Known, input| Ok(so_far.either(of(input)?));
            others.iter().try_fold(of(first)?, either)?
        }
        (op, _) if transfer::is_opaque(op) => unknown,
        (op, [address]) if op.class() == OpClass::Load => {
            transfer(op, node.ty, &[Known::nothing(function[*address].ty)])
        }
        (op, []) => transfer(op, node.ty, &[]),
        (op, [a]) => transfer(op, node.ty, &[of(a)?]),
        (op, [a, b]) => transfer(op, node.ty, &[of(a)?, of(b)?]),
        (op, [a, b, c]) => transfer(op, node.ty, &[of(a)?, of(b)?, of(c)?]),
        _ => unknown,
    })
}

/// Without the whole control-flow graph, a value that depends on the path taken counts as
/// divergent.
fn is_uniform(function: &Function, earlier: &[bool], id: NodeId) -> bool {
    let mut operands = function.operands(id).iter();
    uniformity::role_of_node(function, id) == Role::Follows
        && operands.all(|operand| earlier[operand.index()])
}
