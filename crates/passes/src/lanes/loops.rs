//! A block order in which each loop is contiguous, including irreducible loops.

use dagsel_runtime::ir::{BlockId, Cfg, Function};

use crate::control::loops::enclosing_headers;

/// An entry in the block order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Block(BlockId),
    /// A new latch at the end of the loop with this header, which carries the loop's only back
    /// edge.
    Latch(BlockId),
}

/// The reachable blocks, ordered so that the only backward edges go to the header of an enclosing
/// loop.
pub fn order(function: &Function) -> Vec<Place> {
    let cfg = Cfg::new(function);
    let headers = enclosing_headers(&cfg);

    // Both lists are in reverse, since they are popped from a stack.
    let (mut members, mut pending) = (vec![Vec::new(); cfg.block_count()], Vec::new());
    for &block in cfg.reverse_postorder().iter().rev() {
        headers[block.index()]
            .map_or(&mut pending, |header| &mut members[header.index()])
            .push(Place::Block(block));
    }
    let mut order = Vec::new();
    while let Some(place) = pending.pop() {
        order.push(place);
        let Place::Block(block) = place else { continue };
        let mut sources = back_edges(&cfg, block);
        let needs_latch = match (sources.next(), sources.next()) {
            (None, _) => false,
            (Some(source), None) if source == block => false,
            (Some(source), None) => {
                headers[source.index()] != Some(block) || back_edges(&cfg, source).next().is_some()
            }
            (Some(_), Some(_)) => true,
        };
        pending.extend(needs_latch.then_some(Place::Latch(block)));
        pending.append(&mut members[block.index()]);
    }
    order
}

/// For each block of a function that is in this order, the last block of the loop that it starts.
pub fn latches(function: &Function) -> Vec<Option<usize>> {
    let mut latches = vec![None; function.block_count()];
    for block in function.blocks() {
        for header in function.successors(block).filter(|it| *it <= block) {
            latches[header.index()] = Some(block.index());
        }
    }
    latches
}

/// The blocks that branch back to `header`.
fn back_edges(cfg: &Cfg, header: BlockId) -> impl Iterator<Item = BlockId> {
    let sources = cfg.predecessors(header).iter().copied();
    sources.filter(move |it| cfg.is_reachable(*it) && cfg.rank(*it) >= cfg.rank(header))
}
