//! Every way to select each node, reduced to what the choice between them depends on.

use alloc::vec::Vec;
use core::ops::Range;

use super::chain::Chain;
use super::common::{cost, live_phis, refill};
use crate::graph::{Graph, blocks};
use crate::ir::{BlockId, Effects, NodeId, Op};
use crate::matcher::Matcher;
use crate::selector::{Selector, is_structural};
use crate::table::{Costs, Phase};

/// Only so many of a node's matches are weighed, the best ranks first.
const MAX_MATCHES: u16 = 1024;
/// What a node costs that no rule selects: more than any way around it.
const UNSELECTABLE: u64 = 1 << 40;

#[derive(Clone, Debug)]
pub(super) struct Candidate {
    /// How many matches the interpreter finds before this one.
    pub skipped: u16,
    pub folds_effect: bool,
    pub cost: u64,
    needs: Range<u32>,
}

#[derive(Debug, Default)]
pub(super) struct Candidates {
    /// For each node, its part of `all`, which starts with greedy's choice. It is empty if no
    /// cover has a tile there.
    of_node: Vec<Range<u32>>,
    all: Vec<Candidate>,
    needs: Vec<NodeId>,
    is_wanted: Vec<bool>,
    costs: Costs,
}

impl Candidates {
    pub fn of(&self, node: NodeId) -> &[Candidate] {
        let range = &self.of_node[node.index()];
        &self.all[range.start as usize..range.end as usize]
    }

    /// The earlier nodes whose registers a tile reads, each once.
    pub fn needs(&self, candidate: &Candidate) -> &[NodeId] {
        &self.needs[candidate.needs.start as usize..candidate.needs.end as usize]
    }

    pub fn offer_a_choice(&self) -> bool {
        self.of_node.iter().any(|range| range.len() > 1)
    }

    pub fn fold_an_effect(&self) -> bool {
        self.all.iter().any(|it| it.folds_effect)
    }

    pub fn gather(&mut self, selector: &Selector, graph: &impl Graph, matcher: &mut Matcher) {
        self.reset(selector, graph);
        let chain = Chain::new(graph);
        let can_sink = |node, root| chain.can_sink(node, root);
        let mut search = selector.search(Phase::Select, graph, &can_sink);
        for block in (0..blocks(graph).count()).rev().map(BlockId::new) {
            let nodes = graph.block(block).unwrap_or_default();
            chain.enter(nodes.start);
            for root in nodes.rev().map(NodeId) {
                if !self.is_wanted[root.index()] && graph.effects(root) != Effects::Ordered {
                    continue;
                }
                let first = self.all.len();
                search.root = root;
                let mut skipped = 0;
                let mut found = matcher.find(&search);
                while found.is_some() && skipped < MAX_MATCHES {
                    self.add_match(root, first, matcher, skipped);
                    (found, skipped) = (matcher.find_next(&search), skipped + 1);
                }
                if skipped == 0 {
                    self.add_pass_through(graph, root, first);
                }
                self.of_node[root.index()] = first as u32..self.all.len() as u32;
            }
        }
    }

    fn reset(&mut self, selector: &Selector, graph: &impl Graph) {
        refill(&mut self.of_node, graph.node_count(), 0..0);
        refill(&mut self.is_wanted, graph.node_count(), false);
        self.all.clear();
        self.needs.clear();
        for input in live_phis(graph).flat_map(|phi| graph.operands(phi)) {
            self.is_wanted[input.index()] = true;
        }
        self.costs.read(&selector.table, selector.processor);
    }

    fn add_match(&mut self, root: NodeId, first: usize, matcher: &Matcher, skipped: u16) {
        let tile = matcher.tile();
        let costs = tile.instructions.iter().map(|it| cost(&self.costs, it));
        let candidate = Candidate {
            skipped,
            folds_effect: matcher.folds_effect(),
            cost: costs.sum(),
            needs: 0..0,
        };
        let needs = tile.reads.iter().map(|it| it.node);
        self.add(root, first, candidate, needs);
    }

    fn add_pass_through(&mut self, graph: &impl Graph, root: NodeId, first: usize) {
        let is_free = is_structural(graph.op(root));
        let candidate = Candidate {
            skipped: 0,
            folds_effect: false,
            cost: if is_free { 0 } else { UNSELECTABLE },
            needs: 0..0,
        };
        let needs = graph.operands(root).filter(|it| graph.op(*it) != Op::BB);
        self.add(root, first, candidate, needs);
    }

    /// Keeps a candidate unless one of the root's, from `first` on, is as good in every way.
    fn add(
        &mut self,
        root: NodeId,
        first: usize,
        mut candidate: Candidate,
        needs: impl Iterator<Item = NodeId>,
    ) {
        let start = self.needs.len();
        self.needs.extend(needs.filter(|need| *need < root));
        self.needs[start..].sort_unstable();
        let mut end = start;
        for index in start..self.needs.len() {
            if end == start || self.needs[index] != self.needs[end - 1] {
                self.needs[end] = self.needs[index];
                end += 1;
            }
        }
        candidate.needs = start as u32..end as u32;
        let needs = &self.needs[start..end];
        let is_as_good = |earlier: &Candidate| {
            earlier.cost <= candidate.cost
                && earlier.folds_effect >= candidate.folds_effect
                && self.needs(earlier).iter().all(|need| needs.contains(need))
        };
        if self.all[first..].iter().any(is_as_good) {
            return self.needs.truncate(start);
        }
        for need in needs {
            self.is_wanted[need.index()] = true;
        }
        self.needs.truncate(end);
        self.all.push(candidate);
    }
}
