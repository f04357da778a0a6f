//! Decides where guards go.

use std::collections::BTreeSet;
use std::mem::{swap, take};

use dagsel_runtime::ir::{BlockId, Cfg, Dominators, Function};

use super::plan::{Edge, Plan};
use crate::control::loops::enclosing_headers;

/// A plan that gives the first irreducible loop a single entry, if there is such a loop.
pub fn through_one_entry(function: &Function) -> Option<Plan> {
    let mut plan = Plan::new(function);
    let cfg = plan.cfg();
    let members = loop_with_several_entries(&cfg)?;
    let sources = |block| (cfg.predecessors(block).iter()).filter(|it| cfg.is_reachable(**it));
    let is_entry = |block: &BlockId| sources(*block).any(|it| !members.contains(it));
    let entries: Vec<_> = members.iter().copied().filter(is_entry).collect();

    let is_entry = |block| entries.binary_search(&block).is_ok();
    let mut edges = Vec::from_iter(
        function
            .blocks()
            .flat_map(|from| plan.edges(from, is_entry)),
    );
    let (last, others) = entries.split_last()?;
    for entry in others {
        edges = vec![plan.guard(&edges, *entry)];
    }
    plan.redirect(&edges, *last);
    Some(plan)
}

/// The blocks of the first irreducible loop. Its first block is the target of a retreating edge
/// from a block that it does not dominate. Cycles through earlier blocks belong to outer loops.
fn loop_with_several_entries(cfg: &Cfg) -> Option<BTreeSet<BlockId>> {
    let dominators = Dominators::new(cfg);
    let is_later = |block: BlockId, first: BlockId| {
        cfg.is_reachable(block) && cfg.rank(block) >= cfg.rank(first)
    };
    let &first = cfg.reverse_postorder().iter().find(|block| {
        let mut sources = cfg.predecessors(**block).iter();
        sources.any(|it| is_later(*it, **block) && !dominators.dominates(**block, *it))
    })?;
    // As in Kosaraju's method, a later block that leads to `first` is also reached from it.
    let (mut members, mut pending) = (BTreeSet::from([first]), vec![first]);
    while let Some(block) = pending.pop() {
        let sources = cfg.predecessors(block).iter().copied();
        pending.extend(sources.filter(|it| is_later(*it, first) && members.insert(*it)));
    }
    Some(members)
}

/// The edges that leave a region, which must all be routed to one block.
#[derive(Default)]
struct Exits {
    edges: Vec<Edge>,
    /// The original targets of those edges.
    targets: BTreeSet<BlockId>,
}

impl Exits {
    fn add(&mut self, mut other: Exits) {
        if self.targets.len() < other.targets.len() || self.edges.len() < other.edges.len() {
            swap(self, &mut other);
        }
        self.edges.extend(other.edges);
        self.targets.extend(other.targets);
    }

    /// Routes the edges whose target is `block` to it, through a guard if there are other targets.
    /// The edge for those other targets remains in `self`.
    fn reach(&mut self, block: BlockId, plan: &mut Plan) {
        self.targets.remove(&block);
        let edges = take(&mut self.edges);
        match self.targets.is_empty() {
            true => plan.redirect(&edges, block),
            false => self.edges.push(plan.guard(&edges, block)),
        }
    }

    /// Routes these edges to each of `blocks` in turn. `exits` has the edges that leave those
    /// blocks.
    fn through(self, blocks: &[BlockId], exits: &mut [Exits], plan: &mut Plan) -> Exits {
        // The arms of a chain of `else if`. Only the last ones can meet before the others.
        let mut arms = vec![self];
        for block in blocks {
            let first = arms.iter().position(|it| it.targets.contains(block));
            let mut met = Exits::of_all(arms.drain(first.unwrap_or(0)..));
            met.reach(*block, plan);
            arms.extend([take(&mut exits[block.index()]), met]);
        }
        Exits::of_all(arms)
    }

    fn of_all(parts: impl IntoIterator<Item = Exits>) -> Exits {
        let mut all = Exits::default();
        parts.into_iter().for_each(|part| all.add(part));
        all
    }
}

/// The blocks after a block that it dominates, in reverse postorder.
#[derive(Clone, Default)]
struct Followers {
    /// Where its arms meet.
    joins: Vec<BlockId>,
    /// What comes after the loop that it heads.
    after_loop: Vec<BlockId>,
}

/// A structured plan for `function`, or `None` if it is already structured. Its loops must be
/// reducible.
pub fn nested(function: &Function, has_no_break: bool) -> Option<Plan> {
    let mut plan = Plan::new(function);
    let (cfg, count) = (plan.cfg(), plan.successors.len());
    let (dominators, enclosing) = (Dominators::new(&cfg), enclosing_headers(&cfg));
    let sources = |block| (cfg.predecessors(block).iter()).filter(|it| cfg.is_reachable(**it));
    let is_header = |block| sources(block).any(|it| dominators.dominates(block, *it));
    let loop_of = |block: BlockId| {
        is_header(block)
            .then_some(block)
            .or(enclosing[block.index()])
    };
    let loops: Vec<_> = (0..count).map(|it| loop_of(BlockId::new(it))).collect();

    // A loop without a single conditional latch gets a guard as its latch, and its exits go through
    // that guard.
    let has_tested_latch = |header: BlockId| {
        let latches = sources(header).filter(|it| dominators.dominates(header, **it));
        let is_tested = |latch: &BlockId| plan.successors[latch.index()].len() == 2;
        matches!(Vec::from_iter(latches)[..], [it] if is_tested(it) && loops[it.index()] == Some(header))
    };
    let mut may_break: Vec<_> = (0..count).map(BlockId::new).map(has_tested_latch).collect();
    // Without `break`, the same holds for a loop that any other block leaves.
    for &from in cfg.reverse_postorder().iter().filter(|_| has_no_break) {
        let successors = &plan.successors[from.index()];
        for &to in successors {
            let around = std::iter::successors(loops[from.index()], |it| enclosing[it.index()]);
            let left = around.take_while(|it| *it != to && Some(*it) != enclosing[to.index()]);
            left.for_each(|it| may_break[it.index()] &= successors.contains(&it));
        }
    }

    let mut followers = vec![Followers::default(); count];
    let mut is_arm = vec![false; count];
    for &block in cfg.reverse_postorder() {
        let Some(parent) = dominators.parent(block) else {
            continue;
        };
        let around = std::iter::successors(loops[parent.index()], |it| enclosing[it.index()]);
        let left = around
            .take_while(|it| Some(*it) != enclosing[block.index()])
            .last();
        let entries = sources(block).filter(|it| !dominators.dominates(block, **it));
        match left {
            Some(header) => followers[header.index()].after_loop.push(block),
            None if entries.count() == 1 => is_arm[block.index()] = true,
            None => followers[parent.index()].joins.push(block),
        }
    }

    // For each block, the exits of all that it dominates; for each loop, its breaks.
    let [mut exits, mut breaks] =
        [(); 2].map(|()| Vec::from_iter((0..count).map(|_| Exits::default())));
    for &from in cfg.reverse_postorder().iter().rev() {
        let (mut own, header) = (Exits::default(), loops[from.index()]);
        for (index, &to) in plan.successors[from.index()].iter().enumerate() {
            let edge = Exits {
                edges: vec![Edge { from, index }],
                targets: BTreeSet::from([to]),
            };
            match header {
                Some(header) if enclosing[to.index()] != Some(header) => {
                    match to != header && may_break[header.index()] {
                        true => breaks[header.index()].add(edge),
                        false => own.add(edge),
                    }
                }
                _ if is_arm[to.index()] => own.add(take(&mut exits[to.index()])),
                _ => own.add(edge),
            }
        }
        let Followers { joins, after_loop } = &followers[from.index()];
        own = own.through(joins, &mut exits, &mut plan);
        if header == Some(from) {
            own.reach(from, &mut plan);
            own.add(take(&mut breaks[from.index()]));
            own = own.through(after_loop, &mut exits, &mut plan);
        }
        exits[from.index()] = own;
    }
    add_preheaders(&mut plan);
    plan.guards().next().map(|_| plan)
}

/// Gives each loop a single entry edge. Otherwise, a back end that splits the entry edges to place
/// phi copies may give an earlier loop several exit blocks.
fn add_preheaders(plan: &mut Plan) {
    let cfg = plan.cfg();
    for &block in cfg.reverse_postorder() {
        let sources = cfg
            .predecessors(block)
            .iter()
            .copied()
            .filter(|it| cfg.is_reachable(*it));
        let (entries, latches): (Vec<_>, Vec<_>) =
            sources.partition(|it| cfg.rank(*it) < cfg.rank(block));
        if entries.len() > 1 && !latches.is_empty() {
            let edges = entries
                .into_iter()
                .flat_map(|from| plan.edges(from, |to| to == block));
            plan.gather(&Vec::from_iter(edges), block);
        }
    }
}
