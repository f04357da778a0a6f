//! The checks that a rule can fail.

use dagsel_runtime::description::FormId;
use dagsel_runtime::ir::{Flags, Function, NodeId, Space, Type};
use dagsel_runtime::term::TermId;

/// What a term stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Binding {
    Node {
        id: NodeId,
        /// Whether only the root leads to it, and in one way.
        is_owned: bool,
    },
    /// A constant that the rule computes.
    Constant(Type, u128),
    /// A register that a right side names or defines.
    Register,
}

impl Binding {
    pub fn root(id: NodeId) -> Binding {
        Binding::Node { id, is_owned: true }
    }

    pub fn node(self) -> Option<NodeId> {
        match self {
            Binding::Node { id, .. } => Some(id),
            _ => None,
        }
    }

    pub fn constant(self, function: &Function) -> Option<(Type, u128)> {
        match self {
            Binding::Node { id, .. } => Some((function[id].ty, function.constant(id)?.into())),
            Binding::Constant(ty, bits) => Some((ty, bits)),
            Binding::Register => None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Fault {
    pub term: TermId,
    pub problem: Problem,
}

/// A failed check. Each variant holds what the graph has, since the rule's term says what was
/// expected.
#[derive(Clone, Copy, Debug)]
pub(super) enum Problem {
    Processor,
    /// Another operation or constant.
    Other(Binding),
    Type(Type),
    /// A term that the left side names twice.
    Twice(Binding, Binding),
    /// Those that are lacking.
    Flags(Flags),
    Uses(u32),
    Space(Space),
    Alignment(u64),
    Volatile,
    Atomic,
    TooStrong,
    SharedEffect,
    /// The rule matches, but a tile needs this ordered node to be selected on its own.
    RepeatedEffect(NodeId),
    OrderedInRewrite,
    /// A side effect lies between a folded access and the root.
    Obstacle(NodeId),
    Guard,
    Poison,
    NoAlternative(FormId, Binding),
    NoRegister,
    /// An instruction's guard.
    Encoding,
}

impl Problem {
    /// Whether the graph has the left side's shape despite this problem, so that each term is still
    /// bound to a value of its type.
    pub fn leaves_the_shape(self) -> bool {
        !matches!(
            self,
            Problem::Other(_) | Problem::Type(_) | Problem::NoAlternative(..)
        )
    }
}
