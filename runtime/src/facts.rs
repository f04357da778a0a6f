//! The door through which analyses of the bundled DAG answer guards.

use crate::ir::{Function, NodeId};
#[doc(inline)]
pub use crate::term::Fact;

/// Answers [`Fact::KnownZeros`], [`Fact::KnownOnes`], [`Fact::SignBits`] and [`Fact::IsUniform`]
/// about scalars of up to 64 bits.
///
/// While rules rewrite a function, it is still being built: it grows between questions, and its
/// phis have no inputs yet. An answer may not rest on a node's flags, which sharing can take away.
pub trait Facts {
    /// `None` if nothing is known.
    fn fact(&self, function: &Function, fact: Fact, node: NodeId) -> Option<u64>;

    /// Drops what is remembered about `first` and all later nodes, whose ids will be used again.
    fn forget_from(&self, first: NodeId);
}

/// Knows nothing.
#[derive(Clone, Copy, Debug, Default)]
pub struct NoFacts;

impl Facts for NoFacts {
    fn fact(&self, _: &Function, _: Fact, _: NodeId) -> Option<u64> {
        None
    }

    fn forget_from(&self, _: NodeId) {}
}
