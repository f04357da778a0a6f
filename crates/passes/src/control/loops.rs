//! The loop nesting forest of a control-flow graph, including irreducible loops.

use dagsel_runtime::ir::{BlockId, Cfg};

/// For each block, the header of the innermost loop that contains it, other than a loop that the
/// block itself heads. This is Havlak's algorithm: it finds inner loops first, and collapses each
/// into its header.
pub fn enclosing_headers(cfg: &Cfg) -> Vec<Option<BlockId>> {
    let count = cfg.block_count();
    let (mut headers, mut entries) = (vec![None; count], vec![Vec::new(); count]);
    let mut outermost: Vec<_> = (0..count).map(BlockId::new).collect();
    for &header in cfg.reverse_postorder().iter().rev() {
        let mut pending = cfg.predecessors(header).to_vec();
        pending.retain(|it| cfg.is_reachable(*it));
        while let Some(mut member) = pending.pop() {
            if cfg.rank(member) < cfg.rank(header) {
                entries[header.index()].push(member);
                continue;
            }
            while outermost[member.index()] != member {
                outermost[member.index()] = outermost[outermost[member.index()].index()];
                member = outermost[member.index()];
            }
            if member != header {
                (headers[member.index()], outermost[member.index()]) = (Some(header), header);
                pending.append(&mut entries[member.index()]);
            }
        }
    }
    headers
}
