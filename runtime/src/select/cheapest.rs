//! Chooses among the candidates so that a function costs little, in linear time.
//!
//! Dynamic programming gives each node its cheapest tile, with the cost of a shared node divided
//! among its users. That is exact on a tree. On a DAG it weighs repeating a node against reusing
//! it only by estimate, so each cover is then improved tile by tile at its true cost. Greedy's
//! cover is improved in the same way, and wins a tie.

use alloc::vec::Vec;

use super::candidates::{Candidate, Candidates};
use super::common::{live_phis, refill};
use crate::graph::Graph;
use crate::ir::{Effects, NodeId};

/// Shares of costs have so many bits after the point.
const FRACTION_BITS: u32 = 12;
/// A change of tile is weighed only if it changes so few counts of readers.
const MAX_TRIAL_STEPS: usize = 64;

#[derive(Debug, Default)]
pub(super) struct Planner {
    pub candidates: Candidates,
    best: Plan,
    trial: Plan,
    /// For each node, among how many users its cost is divided.
    sharers: Vec<u32>,
    /// For each node, what one of them pays for it.
    shares: Vec<u64>,
    journal: Journal,
}

/// A cover.
#[derive(Debug, Default)]
struct Plan {
    /// For each node, which candidate it takes if it gets a tile.
    choices: Vec<u16>,
    /// For each node, how many reasons it has to get one.
    readers: Vec<u32>,
}

/// The counts of readers that a trial has changed, with what they were.
#[derive(Debug, Default)]
struct Journal {
    earlier: Vec<(NodeId, u32)>,
    open: Vec<NodeId>,
}

fn nodes(graph: &impl Graph) -> impl DoubleEndedIterator<Item = NodeId> {
    (0..graph.node_count()).map(NodeId::new)
}

impl Planner {
    /// How many matches to pass over at a root.
    pub fn skipped(&self, root: NodeId) -> u16 {
        let choice = usize::from(self.best.choices[root.index()]);
        let candidate = self.candidates.of(root).get(choice);
        candidate.map_or(0, |it| it.skipped)
    }

    pub fn plan(&mut self, graph: &impl Graph) {
        refill(&mut self.best.choices, graph.node_count(), 0);
        if !self.candidates.offer_a_choice() {
            return;
        }
        let mut least = self.best.count_readers(graph, &self.candidates);
        self.trial.choices.clone_from(&self.best.choices);
        self.improve_and_keep(graph, &mut least);

        refill(&mut self.sharers, graph.node_count(), 0);
        for operand in nodes(graph).flat_map(|node| graph.operands(node)) {
            self.sharers[operand.index()] += 1;
        }
        self.choose_by_shares(graph);
        self.improve_and_keep(graph, &mut least);

        // Users that fold a node do not share its cost.
        self.sharers.clone_from(&self.best.readers);
        self.choose_by_shares(graph);
        self.improve_and_keep(graph, &mut least);
    }

    fn choose_by_shares(&mut self, graph: &impl Graph) {
        refill(&mut self.shares, graph.node_count(), 0);
        refill(&mut self.trial.choices, graph.node_count(), 0);
        for node in nodes(graph) {
            let total = |candidate: &Candidate| {
                let needs = self.candidates.needs(candidate).iter();
                let own = candidate.cost << FRACTION_BITS;
                needs.fold(own, |sum, it| sum.saturating_add(self.shares[it.index()]))
            };
            let totals = self.candidates.of(node).iter().map(total).zip(0..);
            if let Some((total, choice)) = totals.min() {
                self.trial.choices[node.index()] = choice;
                self.shares[node.index()] = total / u64::from(self.sharers[node.index()].max(1));
            }
        }
    }

    fn improve_and_keep(&mut self, graph: &impl Graph, least: &mut u64) {
        let (trial, candidates) = (&mut self.trial, &self.candidates);
        trial.count_readers(graph, candidates);
        for node in nodes(graph) {
            if trial.readers[node.index()] > 0 {
                for choice in 0..candidates.of(node).len() as u16 {
                    trial.take_if_cheaper(node, choice, candidates, &mut self.journal);
                }
            }
        }
        let cost = trial.count_readers(graph, candidates);
        if cost < *least {
            *least = cost;
            core::mem::swap(&mut self.best, trial);
        }
    }
}

impl Plan {
    fn chosen<'c>(&self, node: NodeId, candidates: &'c Candidates) -> &'c Candidate {
        &candidates.of(node)[usize::from(self.choices[node.index()])]
    }

    /// Finds the nodes that get tiles, as selection will, and gives the cost of those.
    fn count_readers(&mut self, graph: &impl Graph, candidates: &Candidates) -> u64 {
        refill(&mut self.readers, graph.node_count(), 0);
        for input in live_phis(graph).flat_map(|phi| graph.operands(phi)) {
            self.readers[input.index()] += 1;
        }
        let (mut cost, mut effect_is_folded) = (0u64, false);
        for node in nodes(graph).rev() {
            let must_happen =
                graph.effects(node) == Effects::Ordered && !core::mem::take(&mut effect_is_folded);
            self.readers[node.index()] += u32::from(must_happen);
            if self.readers[node.index()] > 0 && !candidates.of(node).is_empty() {
                let tile = self.chosen(node, candidates);
                cost = cost.saturating_add(tile.cost);
                effect_is_folded |= tile.folds_effect;
                for need in candidates.needs(tile) {
                    self.readers[need.index()] += 1;
                }
            }
        }
        cost
    }

    /// Changes a node's tile if that saves more, with the tiles that it frees, than it adds.
    fn take_if_cheaper(
        &mut self,
        node: NodeId,
        choice: u16,
        candidates: &Candidates,
        journal: &mut Journal,
    ) {
        if choice == self.choices[node.index()] {
            return;
        }
        let old = self.chosen(node, candidates);
        let new = &candidates.of(node)[usize::from(choice)];
        journal.earlier.clear();
        let added = self.change_readers(new, 1, candidates, journal);
        let freed = added.and_then(|_| self.change_readers(old, -1, candidates, journal));
        if added.zip(freed).is_some_and(|(added, freed)| added < freed) {
            self.choices[node.index()] = choice;
        } else {
            for (node, readers) in journal.earlier.drain(..).rev() {
                self.readers[node.index()] = readers;
            }
        }
    }

    /// Adds or removes a tile, and gives its cost with that of the tiles that only it needs.
    fn change_readers(
        &mut self,
        tile: &Candidate,
        change: i32,
        candidates: &Candidates,
        journal: &mut Journal,
    ) -> Option<u64> {
        let mut cost = tile.cost;
        journal.open.clear();
        journal.open.extend(candidates.needs(tile));
        while let Some(node) = journal.open.pop() {
            if journal.earlier.len() == MAX_TRIAL_STEPS {
                return None;
            }
            let before = self.readers[node.index()];
            let after = before.saturating_add_signed(change);
            journal.earlier.push((node, before));
            self.readers[node.index()] = after;
            if before == 0 || after == 0 {
                let tile = self.chosen(node, candidates);
                cost += tile.cost;
                journal.open.extend(candidates.needs(tile));
            }
        }
        Some(cost)
    }
}
