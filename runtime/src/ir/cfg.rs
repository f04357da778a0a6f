//! The control-flow graph of a function, and its dominator tree.
//!
//! Every branch target must be a block of the function.

use alloc::vec;
use alloc::vec::Vec;

use super::{BlockId, Function};

const UNREACHED: u32 = u32::MAX;

/// Predecessors, and the blocks that the entry reaches.
#[derive(Clone, Debug)]
pub struct Cfg {
    /// The predecessors of all blocks, concatenated.
    predecessors: Vec<BlockId>,
    /// For each block, where its predecessors start, and then the total length.
    starts: Vec<u32>,
    order: Vec<BlockId>,
    /// Each block's position in `order`.
    ranks: Vec<u32>,
}

impl Cfg {
    pub fn new(function: &Function) -> Cfg {
        Cfg::with_edges(function.block_count(), |block| function.successors(block))
    }

    /// The graph of `count` blocks with these edges.
    pub fn with_edges<I>(count: usize, successors: impl Fn(BlockId) -> I) -> Cfg
    where
        I: DoubleEndedIterator<Item = BlockId>,
    {
        let (predecessors, starts) = predecessors(count, &successors);
        let mut ranks = vec![UNREACHED; count];
        let mut order = Vec::with_capacity(count);
        let mut path = Vec::new();
        if count > 0 {
            ranks[0] = 0;
            path.push((BlockId(0), successors(BlockId(0))));
        }
        // The last successor is visited first, so that it comes last in the reversed order.
        while let Some((block, rest)) = path.last_mut() {
            match rest.rfind(|next| ranks[next.index()] == UNREACHED) {
                Some(next) => {
                    ranks[next.index()] = 0;
                    path.push((next, successors(next)));
                }
                None => {
                    order.push(*block);
                    path.pop();
                }
            }
        }
        order.reverse();
        for (rank, block) in order.iter().enumerate() {
            ranks[block.index()] = rank as u32;
        }
        Cfg {
            predecessors,
            starts,
            order,
            ranks,
        }
    }

    /// The distinct blocks that branch to `block`, reachable or not, in ascending order.
    pub fn predecessors(&self, block: BlockId) -> &[BlockId] {
        &self.predecessors
            [self.starts[block.index()] as usize..self.starts[block.index() + 1] as usize]
    }

    /// The reachable blocks, each after those that dominate it.
    pub fn reverse_postorder(&self) -> &[BlockId] {
        &self.order
    }

    pub fn block_count(&self) -> usize {
        self.ranks.len()
    }

    /// The position of a reachable block in [`Cfg::reverse_postorder`].
    pub fn rank(&self, block: BlockId) -> usize {
        self.ranks[block.index()] as usize
    }

    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.ranks[block.index()] != UNREACHED
    }

    /// For each rank, the rank of the immediate dominator, by Cooper, Harvey and Kennedy's iteration.
    fn immediate_dominators(&self) -> Vec<u32> {
        let mut parents = vec![UNREACHED; self.order.len()];
        if let Some(entry) = parents.first_mut() {
            *entry = 0;
        }
        let mut changed = true;
        while core::mem::take(&mut changed) {
            for (rank, block) in self.order.iter().enumerate().skip(1) {
                let meet = |mut a: u32, mut b: u32| {
                    while a != b {
                        let deeper = if a > b { &mut a } else { &mut b };
                        *deeper = parents[*deeper as usize];
                    }
                    a
                };
                // Deepest first, so that many exits to one block share one walk up the tree.
                let parent = (self.predecessors(*block).iter().rev())
                    .map(|predecessor| self.ranks[predecessor.index()])
                    .filter(|rank| parents.get(*rank as usize).is_some_and(|p| *p != UNREACHED))
                    .reduce(meet)
                    .unwrap_or(UNREACHED);
                changed |= core::mem::replace(&mut parents[rank], parent) != parent;
            }
        }
        parents
    }
}

/// The sources of the distinct edges, sorted by target, and the index at which each target's
/// sources start.
fn predecessors<I: Iterator<Item = BlockId>>(
    count: usize,
    successors: impl Fn(BlockId) -> I,
) -> (Vec<BlockId>, Vec<u32>) {
    let (mut edges, mut starts) = (Vec::new(), vec![0; count + 1]);
    // Until the edges are known, this has each target's latest source, counted from 1.
    for block in (0..count).map(BlockId::new) {
        for target in successors(block) {
            if core::mem::replace(&mut starts[target.index()], block.0 + 1) != block.0 + 1 {
                edges.push((block, target));
            }
        }
    }
    starts.fill(0);
    edges.iter().for_each(|(_, to)| starts[to.index()] += 1);
    (0..count).for_each(|block| starts[block + 1] += starts[block]);
    let mut sources = vec![BlockId(0); edges.len()];
    for (source, target) in edges.into_iter().rev() {
        starts[target.index()] -= 1;
        sources[starts[target.index()] as usize] = source;
    }
    (sources, starts)
}

/// Answers dominance queries in constant time.
#[derive(Clone, Debug)]
pub struct Dominators {
    /// For each reachable block, its number in a preorder of the tree and its subtree's size.
    subtrees: Vec<Option<(u32, u32)>>,
    parents: Vec<Option<BlockId>>,
}

impl Dominators {
    pub fn new(cfg: &Cfg) -> Dominators {
        let parents = cfg.immediate_dominators();
        let mut sizes = vec![1; parents.len()];
        for rank in (1..parents.len()).rev() {
            sizes[parents[rank] as usize] += sizes[rank];
        }
        let mut next_child = vec![1; parents.len()];
        let mut subtrees = vec![None; cfg.ranks.len()];
        let mut parent_blocks = vec![None; cfg.ranks.len()];
        for (rank, block) in cfg.order.iter().enumerate() {
            let mut first = 0;
            if rank > 0 {
                parent_blocks[block.index()] = Some(cfg.order[parents[rank] as usize]);
                first = next_child[parents[rank] as usize];
                next_child[parents[rank] as usize] += sizes[rank];
            }
            next_child[rank] = first + 1;
            subtrees[block.index()] = Some((first, sizes[rank]));
        }
        Dominators {
            subtrees,
            parents: parent_blocks,
        }
    }

    /// The immediate dominator of a reachable block other than the entry.
    pub fn parent(&self, block: BlockId) -> Option<BlockId> {
        self.parents[block.index()]
    }

    /// Whether every path from the entry to `below` passes through `above`, which may be `below`.
    pub fn dominates(&self, above: BlockId, below: BlockId) -> bool {
        match (self.subtrees[above.index()], self.subtrees[below.index()]) {
            (_, None) => true,
            (None, _) => false,
            (Some((first, size)), Some((number, _))) => (first..first + size).contains(&number),
        }
    }
}
