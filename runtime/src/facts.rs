//! The interface through which guards query analyses of the bundled DAG.

use crate::ir::{Function, NodeId};
#[doc(inline)]
pub use crate::term::Fact;

/// Answers [`Fact::KnownZeros`], [`Fact::KnownOnes`], [`Fact::SignBits`] and [`Fact::IsUniform`]
/// about scalars of up to 64 bits.
///
/// While rules rewrite a function, it is still being built: it grows between queries, and its phis
/// have no inputs yet. An answer must not depend on a node's flags, because value numbering can
/// remove them.
pub trait Facts {
    /// `None` if nothing is known.
    fn fact(&self, function: &Function, fact: Fact, node: NodeId) -> Option<u64>;

    /// Drops what is remembered about `first` and all later nodes, whose ids will be used again.
    fn forget_from(&self, first: NodeId);
}

/// A fact provider that always answers "unknown".
#[derive(Clone, Copy, Debug, Default)]
pub struct NoFacts;

impl Facts for NoFacts {
    fn fact(&self, _: &Function, _: Fact, _: NodeId) -> Option<u64> {
        None
    }

    fn forget_from(&self, _: NodeId) {}
}
