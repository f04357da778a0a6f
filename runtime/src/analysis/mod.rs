//! Known bits, sign bits and uniformity of the bundled DAG.
//!
//! Nodes are analysed in order, up to the last one asked about, so each costs one step and nothing
//! recurses. No answer rests on a node's flags, which sharing may still take away.

mod known;
mod transfer;
pub mod uniformity;

use alloc::vec::Vec;
use core::cell::RefCell;

pub use known::Known;
pub use transfer::{MAX_GROUP_SIZE, transfer};

use self::uniformity::Role;
use crate::facts::Facts;
use crate::ir::{Function, NodeId, Op};
use crate::term::Fact;

/// The facts of one function, which may still be growing.
#[derive(Debug, Default)]
pub struct Analysis {
    known: RefCell<Vec<Known>>,
    uniform: RefCell<Vec<bool>>,
}

impl Analysis {
    /// For a finished function whose work-items run as [`Lanes`](crate::machine::Lanes). Unlike the
    /// default, it finds uniform phis.
    pub fn in_lock_step(function: &Function) -> Analysis {
        Analysis {
            known: RefCell::default(),
            uniform: RefCell::new(uniformity::analyse(function)),
        }
    }

    pub fn known(&self, function: &Function, node: NodeId) -> Known {
        up_to(&self.known, node, |earlier, next| {
            known(function, earlier, next)
        })
    }

    pub fn is_uniform(&self, function: &Function, node: NodeId) -> bool {
        up_to(&self.uniform, node, |earlier, next| {
            is_uniform(function, earlier, next)
        })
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

fn up_to<T: Copy>(answers: &RefCell<Vec<T>>, node: NodeId, step: impl Fn(&[T], NodeId) -> T) -> T {
    let mut answers = answers.borrow_mut();
    while answers.len() <= node.index() {
        let answer = step(&answers, NodeId::new(answers.len()));
        answers.push(answer);
    }
    answers[node.index()]
}

fn known(function: &Function, earlier: &[Known], id: NodeId) -> Known {
    let (node, operands) = (&function[id], function.operands(id));
    let unknown = Known::nothing(node.ty);
    let of = |operand: &NodeId| earlier.get(operand.index()).copied().unwrap_or(unknown);
    match (node.op, operands) {
        (Op::CONSTANT, _) => Known::constant(node.ty, node.payload),
        (Op::FRAME_ADDRESS, _) => {
            let slot = function.slots.get(node.payload as usize);
            slot.map_or(unknown, |slot| {
                unknown.with_trailing_zeros(slot.align.trailing_zeros())
            })
        }
        (Op::PHI, _) => operands
            .iter()
            .map(of)
            .reduce(Known::either)
            .unwrap_or(unknown),
        (op, []) => transfer(op, node.ty, &[]),
        (op, [a]) => transfer(op, node.ty, &[of(a)]),
        (op, [a, b]) => transfer(op, node.ty, &[of(a), of(b)]),
        (op, [a, b, c]) => transfer(op, node.ty, &[of(a), of(b), of(c)]),
        _ => unknown,
    }
}

/// Without the whole of the control flow, nothing that depends on the path taken is uniform.
fn is_uniform(function: &Function, earlier: &[bool], id: NodeId) -> bool {
    let mut operands = function.operands(id).iter();
    uniformity::role_of_node(function, id) == Role::Follows
        && operands.all(|operand| earlier[operand.index()])
}
