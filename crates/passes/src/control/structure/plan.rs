//! A control-flow graph with guards, before it has any code.

use dagsel_runtime::ir::{BlockId, Cfg, Function};

/// Its blocks are those of a function, then one that returns in place of all others, then guards.
pub struct Plan {
    /// For each block, where its edges lead.
    pub successors: Vec<Vec<BlockId>>,
    pub exit: BlockId,
    /// For each guard, the old block that its first edge is for.
    guarded: Vec<BlockId>,
}

/// One of a block's successors.
#[derive(Clone, Copy)]
pub struct Edge {
    pub from: BlockId,
    pub index: usize,
}

impl Plan {
    /// The edges that `function` has.
    pub fn new(function: &Function) -> Plan {
        let exit = BlockId::new(function.block_count());
        let of_block = |block| {
            let mut successors = Vec::from_iter(function.successors(block));
            successors.dedup();
            if successors.is_empty() {
                successors.push(exit);
            }
            successors
        };
        let successors = function
            .blocks()
            .map(of_block)
            .chain([Vec::new()])
            .collect();
        Plan {
            successors,
            exit,
            guarded: Vec::new(),
        }
    }

    pub fn cfg(&self) -> Cfg {
        Cfg::with_edges(self.successors.len(), |block| {
            self.successors[block.index()].iter().copied()
        })
    }

    pub fn guards(&self) -> impl DoubleEndedIterator<Item = BlockId> + use<> {
        (self.exit.index() + 1..self.successors.len()).map(BlockId::new)
    }

    pub fn guarded_by(&self, guard: BlockId) -> BlockId {
        self.guarded[guard.index() - self.exit.index() - 1]
    }

    /// The edges from a block to those that are `wanted`.
    pub fn edges(
        &self,
        from: BlockId,
        wanted: impl Fn(BlockId) -> bool,
    ) -> impl Iterator<Item = Edge> {
        let successors = self.successors[from.index()].iter().enumerate();
        successors.filter_map(move |(index, to)| wanted(*to).then_some(Edge { from, index }))
    }

    /// Leads `edges` to `block` by way of a guard that has nothing to test.
    pub fn gather(&mut self, edges: &[Edge], block: BlockId) -> BlockId {
        let guard = BlockId::new(self.successors.len());
        self.successors.push(vec![block]);
        self.guarded.push(block);
        self.redirect(edges, guard);
        guard
    }

    pub fn redirect(&mut self, edges: &[Edge], to: BlockId) {
        for edge in edges {
            self.successors[edge.from.index()][edge.index] = to;
        }
    }

    /// Leads `edges` to a new guard of `block`. Gives the edge of those that are bound elsewhere,
    /// which must be redirected to an old block or a later guard.
    pub fn guard(&mut self, edges: &[Edge], block: BlockId) -> Edge {
        let guard = self.gather(edges, block);
        self.successors[guard.index()].push(self.exit);
        Edge {
            from: guard,
            index: 1,
        }
    }
}
