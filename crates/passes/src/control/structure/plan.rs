//! The structured control-flow graph, with guards but without code.

use dagsel_runtime::ir::{BlockId, Cfg, Function};

/// The blocks are numbered in this order: those of the function, one common exit block, and the
/// guards.
pub struct Plan {
    /// For each block, where its edges lead.
    pub successors: Vec<Vec<BlockId>>,
    pub exit: BlockId,
    /// For each guard, the original target that it tests for, which its first edge leads to.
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

    /// The edges from `from` to the successors that satisfy `wanted`.
    pub fn edges(
        &self,
        from: BlockId,
        wanted: impl Fn(BlockId) -> bool,
    ) -> impl Iterator<Item = Edge> {
        let successors = self.successors[from.index()].iter().enumerate();
        successors.filter_map(move |(index, to)| wanted(*to).then_some(Edge { from, index }))
    }

    /// Routes `edges` to `block` through a new guard that branches unconditionally.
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

    /// Routes `edges` to a new guard that tests for `block`. Returns the guard's other edge, which
    /// the caller must redirect to an old block or a later guard.
    pub fn guard(&mut self, edges: &[Edge], block: BlockId) -> Edge {
        let guard = self.gather(edges, block);
        self.successors[guard.index()].push(self.exit);
        Edge {
            from: guard,
            index: 1,
        }
    }
}
