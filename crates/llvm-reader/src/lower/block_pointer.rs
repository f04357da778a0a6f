//! Pointers to the dispatch packet and to the hidden arguments.

use dagsel_diagnostics::Span;
use dagsel_runtime::ir::{Function, NodeId};

use super::meaning::LaunchBlock;
use crate::{Result, error};

/// A pointer to the start of a block.
pub struct BlockPointer {
    pub node: NodeId,
    pub block: LaunchBlock,
    /// The call, if the target cannot give the pointer.
    pub unbound: Option<Span>,
}

/// Refuses a function that needs a pointer which the target cannot give.
pub fn check_pointers(pointers: &[BlockPointer], function: &Function) -> Result<()> {
    let mut unbound = pointers
        .iter()
        .filter_map(|it| Some((it.node, it.unbound?)))
        .peekable();
    let uses = unbound
        .peek()
        .map(|_| function.live_uses())
        .unwrap_or_default();
    match unbound.find(|it| uses[it.0.index()] > 0) {
        Some((_, call)) => Err(error(
            "this target lacks this block, so only its sizes and offsets can be read, each at a constant address",
            call,
        )),
        None => Ok(()),
    }
}
