//! An order of the blocks that keeps each loop together, those with several entries too.

use dagsel_runtime::ir::{BlockId, Cfg, Function};

use crate::control::loops::enclosing_headers;

/// A place in the order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Block(BlockId),
    /// The end of the loop that this block heads, where several back edges must become one.
    Latch(BlockId),
}

/// The reachable blocks. Only edges to the first block of a loop around them lead backwards.
pub fn order(function: &Function) -> Vec<Place> {
    let cfg = Cfg::new(function);
    let headers = enclosing_headers(&cfg);

    // Both lists are in reverse, ready to be stacked.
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

/// The blocks that branch back to `header`.
fn back_edges(cfg: &Cfg, header: BlockId) -> impl Iterator<Item = BlockId> {
    let sources = cfg.predecessors(header).iter().copied();
    sources.filter(move |it| cfg.is_reachable(*it) && cfg.rank(*it) >= cfg.rank(header))
}
