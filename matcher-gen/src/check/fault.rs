//! The findings of the checks as data, for a tool that mends them.

use dagsel_diagnostics::Span;
use dagsel_runtime::description::{ProcessorId, RuleId};
use dagsel_runtime::ir::{Op, OpClass, Type};

#[derive(Clone)]
pub enum Fault {
    Dead {
        rule: RuleId,
        hidden_by: Vec<RuleId>,
    },
    /// The winner, and the loser.
    Tie([RuleId; 2]),
    Loop(Vec<RuleId>),
    Gap(BrokenPromise),
}

#[derive(Clone)]
pub struct BrokenPromise {
    /// The `Covers` record, where its error points.
    pub span: Span,
    pub processors: Vec<ProcessorId>,
    pub promised: Subject,
    /// The rules that lead from the promise to the culprit, each with the node that it matches.
    pub path: Vec<(RuleId, Subject)>,
    pub culprit: Subject,
}

/// The operation and the types that identify a node in a message.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Subject {
    pub op: Op,
    pub from: Option<Type>,
    pub ty: Type,
}

impl Subject {
    pub fn new(op: Op, ty: Type, first_operand: Option<Type>) -> Subject {
        let (from, ty) = match (op.class(), ty) {
            (OpClass::Compare, _) | (_, Type::VOID) => (None, first_operand.unwrap_or(Type::VOID)),
            (OpClass::Convert | OpClass::Reshape, _) => (first_operand, ty),
            _ => (None, ty),
        };
        Subject { op, from, ty }
    }
}
