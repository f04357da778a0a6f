//! The loops of a function, those with several entries too, and an order that keeps each together.

use dagsel_runtime::ir::{BlockId, Cfg, Function};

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
    let blocks = cfg.reverse_postorder();
    let mut ranks = vec![0; function.block_count()];
    for (rank, block) in blocks.iter().enumerate() {
        ranks[block.index()] = rank;
    }
    let (mut entries, mut back_edges) = (Vec::new(), Vec::new());
    for (rank, block) in blocks.iter().enumerate() {
        let sources = cfg.predecessors(*block).iter();
        let sources = sources.filter(|it| cfg.is_reachable(**it));
        let (earlier, later): (Vec<_>, Vec<_>) = sources
            .map(|it| ranks[it.index()])
            .partition(|source| *source < rank);
        entries.push(earlier);
        back_edges.push(later);
    }
    let headers = nest(entries, &back_edges);

    // Both lists are in reverse, ready to be stacked.
    let (mut members, mut pending) = (vec![Vec::new(); blocks.len()], Vec::new());
    for (rank, header) in headers.iter().enumerate().rev() {
        header
            .map_or(&mut pending, |header| &mut members[header])
            .push(Place::Block(blocks[rank]));
    }
    let mut order = Vec::new();
    while let Some(place) = pending.pop() {
        order.push(place);
        let Place::Block(block) = place else { continue };
        let rank = ranks[block.index()];
        let needs_latch = match back_edges[rank][..] {
            [] => false,
            [source] if source == rank => false,
            [source] => headers[source] != Some(rank) || !back_edges[source].is_empty(),
            _ => true,
        };
        pending.extend(needs_latch.then_some(Place::Latch(block)));
        pending.append(&mut members[rank]);
    }
    order
}

/// For each rank, the header of the innermost loop that holds it and that it does not head. This is
/// Havlak's method: inner loops come first, and each then stands for all its blocks.
fn nest(mut entries: Vec<Vec<usize>>, back_edges: &[Vec<usize>]) -> Vec<Option<usize>> {
    let mut headers = vec![None; entries.len()];
    let mut outermost: Vec<usize> = (0..entries.len()).collect();
    for (header, sources) in back_edges.iter().enumerate().rev() {
        let mut pending = sources.clone();
        while let Some(mut member) = pending.pop() {
            if member < header {
                entries[header].push(member);
                continue;
            }
            while outermost[member] != member {
                outermost[member] = outermost[outermost[member]];
                member = outermost[member];
            }
            if member != header {
                (headers[member], outermost[member]) = (Some(header), header);
                pending.append(&mut entries[member]);
            }
        }
    }
    headers
}
