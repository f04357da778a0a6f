//! Gives each divergent `if`, `else` and loop the blocks in which its mask changes.

use dagsel_runtime::ir::{BlockId, Cfg, Dominators, Function};

use crate::control::loops::enclosing_headers;
use crate::control::structure::plan::{Edge, Plan};

/// What a block does to the execution mask.
#[derive(Clone, Copy)]
pub enum Mark {
    /// Its branch keeps the lanes that take this successor.
    If { inside: usize },
    /// Its branch swaps the lanes of the `if` in that block for the others.
    Else { after: BlockId },
    /// It saves the mask before the loop with that latch.
    Preheader { latch: BlockId },
    /// Its branch drops the lanes that take this successor.
    Latch { header: BlockId, exit: usize },
    /// It restores the mask that the block has saved or narrowed.
    Join { of: BlockId },
}

struct Regions {
    plan: Plan,
    cfg: Cfg,
    dominators: Dominators,
    marks: Vec<(BlockId, Mark)>,
    /// For each block that was visited, the edges that leave all that it dominates.
    exits: Vec<Vec<Edge>>,
}

/// `function` is structured, and only its latches leave its loops. The marks are indexed by the
/// blocks of the function that the plan describes.
pub fn plan(function: &Function, is_divergent: &[bool]) -> (Plan, Vec<Option<Mark>>) {
    let plan = Plan::new(function);
    let cfg = plan.cfg();
    let (order, enclosing) = (cfg.reverse_postorder().to_vec(), enclosing_headers(&cfg));
    let mut regions = Regions {
        exits: vec![Vec::new(); plan.successors.len()],
        dominators: Dominators::new(&cfg),
        marks: Vec::new(),
        plan,
        cfg,
    };
    let mut children = vec![Vec::new(); regions.exits.len()];
    let mut loops = Vec::new();
    for &block in order.iter().rev() {
        let successors = regions.plan.successors[block.index()].clone();
        let mut exits = Vec::from_iter(regions.plan.edges(block, |_| true));
        if is_divergent.get(block.index()) == Some(&true) {
            let is_latch = |exit: &usize| {
                let header = successors[1 - exit];
                regions.dominators.dominates(header, block)
                    && enclosing[successors[*exit].index()] != Some(header)
            };
            exits = match (0..2).find(is_latch) {
                Some(exit) => {
                    let (header, leaving) = (successors[1 - exit], exits[exit]);
                    loops.push((header, block));
                    regions.marks.push((block, Mark::Latch { header, exit }));
                    vec![exits[1 - exit], regions.join(&[leaving], block)]
                }
                None => regions.branch(block),
            };
        }
        for child in std::mem::take(&mut children[block.index()]) {
            let child: BlockId = child;
            exits.append(&mut regions.exits[child.index()]);
        }
        // A back edge to the block itself stays inside too.
        exits.retain(|it| {
            !regions
                .dominators
                .dominates(block, regions.destination(*it))
        });
        regions.exits[block.index()] = exits;
        (regions.dominators.parent(block).into_iter())
            .for_each(|it| children[it.index()].push(block));
    }
    regions.add_preheaders(&loops);
    regions.finish()
}

impl Regions {
    /// The old block that an edge leads to. Until its region is visited, it has no guard.
    fn destination(&self, edge: Edge) -> BlockId {
        let mut to = self.plan.successors[edge.from.index()][edge.index];
        while to > self.plan.exit {
            to = self.plan.guarded_by(to);
        }
        to
    }

    /// Gathers edges that lead to one block in a join for the mask of `of`, and gives its edge.
    fn join(&mut self, edges: &[Edge], of: BlockId) -> Edge {
        let join = self.plan.gather(edges, self.destination(edges[0]));
        self.marks.push((join, Mark::Join { of }));
        Edge {
            from: join,
            index: 0,
        }
    }

    /// Masks the arms of a forward branch, and gives the edges that leave them.
    fn branch(&mut self, block: BlockId) -> Vec<Edge> {
        let edges = [0, 1].map(|index| Edge { from: block, index });
        let targets = edges.map(|it| self.destination(it));
        let is_arm = targets.map(|to| {
            let mut sources = self.cfg.predecessors(to).iter();
            to != self.plan.exit
                && !self.dominators.dominates(to, block)
                && sources.all(|it| *it == block || self.dominators.dominates(to, *it))
        });
        // An arm that no lane ever leaves needs no `else` after it.
        let never_ends =
            |index: &usize| is_arm[*index] && self.exits[targets[*index].index()].is_empty();
        let endless = (0..2).find(never_ends);
        let first = match is_arm {
            [true, true] => usize::from(self.cfg.rank(targets[1]) < self.cfg.rank(targets[0])),
            [is_arm, _] => usize::from(!is_arm),
        };
        let (inside, other) = endless.map_or((first, 1 - first), |it| (it, 1 - it));
        self.marks.push((block, Mark::If { inside }));
        let mut met = vec![edges[other]];
        met.append(&mut self.exits[targets[inside].index()]);
        if endless.is_some() || !is_arm[other] {
            return vec![self.join(&met, block)];
        }
        let end = self.destination(met[1]);
        let skip = self.plan.guard(&met, targets[other]);
        self.plan.redirect(&[skip], end);
        self.marks.push((skip.from, Mark::Else { after: block }));
        met = vec![skip];
        met.append(&mut self.exits[targets[other].index()]);
        vec![self.join(&met, skip.from)]
    }

    /// They come last, since a guard may only lead to later guards.
    fn add_preheaders(&mut self, loops: &[(BlockId, BlockId)]) {
        let cfg = self.plan.cfg();
        for &(header, latch) in loops {
            let sources = cfg.predecessors(header).iter().filter(|it| **it != latch);
            let entries =
                Vec::from_iter(sources.flat_map(|it| self.plan.edges(*it, |to| to == header)));
            let preheader = self.plan.gather(&entries, header);
            self.marks.push((preheader, Mark::Preheader { latch }));
        }
    }

    fn finish(self) -> (Plan, Vec<Option<Mark>>) {
        let cfg = self.plan.cfg();
        let built = |block| BlockId::new(cfg.rank(block));
        let mut marks = vec![None; cfg.reverse_postorder().len()];
        for (block, mark) in self.marks.into_iter().filter(|it| cfg.is_reachable(it.0)) {
            marks[cfg.rank(block)] = Some(match mark {
                Mark::If { .. } => mark,
                Mark::Else { after } => Mark::Else {
                    after: built(after),
                },
                Mark::Preheader { latch } => Mark::Preheader {
                    latch: built(latch),
                },
                Mark::Latch { header, exit } => Mark::Latch {
                    header: built(header),
                    exit,
                },
                Mark::Join { of } => Mark::Join { of: built(of) },
            });
        }
        (self.plan, marks)
    }
}
