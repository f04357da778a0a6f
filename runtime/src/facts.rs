//! What guards can ask about a node.

#[doc(inline)]
pub use crate::term::Fact;
