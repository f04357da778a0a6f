//! The tiles of a function, which come from last to first.

use alloc::vec::Vec;

use super::emit::Emitter;
use super::lists::{USUAL_NODES, refill};
use super::memo::Memo;
use super::shapes::{ShapeId, Shapes};
use crate::graph::{Graph, blocks};
use crate::ir::{NodeId, Op};
use crate::machine::MachineFunction;
use crate::matcher::{Matcher, Piece};
use crate::selector::SelectorId;
use crate::table::Site;

/// So many shapes can be kept from function to function.
const MOST_KEPT: usize = 2048;
/// A full memo starts afresh after so many tiles that it did not know. Filling it again costs
/// little beside those.
const MOST_MISSES: usize = 1 << 15;
/// A full memo that knows under one tile in eight costs more than it saves. After so many misses
/// it is cleared, and pauses for [`PAUSE`] nodes.
const TRIAL_MISSES: usize = 1 << 12;
const PAUSE: usize = 1 << 19;

#[derive(Debug)]
pub(super) struct Tiling {
    is_needed: Vec<bool>,
    /// Each root with its shape, unless no rule matched.
    tiles: Vec<(NodeId, Option<ShapeId>)>,
    /// For each block, how many tiles come after it.
    block_ends: Vec<u32>,
    /// The nodes whose registers the shapes read, from the last to the first.
    inputs: Vec<NodeId>,
    first_results: Vec<u32>,
    shapes: Shapes,
    memo: Memo,
    /// Whose tiles the memo has.
    owner: Option<SelectorId>,
    /// The memo has only shapes among so many first ones.
    kept: usize,
    /// These two count from when the memo became full.
    misses: usize,
    hits: usize,
    /// For how many more nodes the memo is not used.
    pause: usize,
}

impl Default for Tiling {
    fn default() -> Tiling {
        Tiling {
            is_needed: Vec::with_capacity(USUAL_NODES),
            tiles: Vec::with_capacity(USUAL_NODES),
            block_ends: Vec::new(),
            inputs: Vec::with_capacity(USUAL_NODES),
            first_results: Vec::with_capacity(USUAL_NODES),
            shapes: Shapes::default(),
            memo: Memo::default(),
            owner: None,
            kept: 0,
            misses: 0,
            hits: 0,
            pause: 0,
        }
    }
}

impl Tiling {
    pub fn reset(&mut self, graph: &impl Graph, owner: SelectorId) {
        let is_same = self.owner.replace(owner) == Some(owner);
        self.pause = self.pause.saturating_sub(graph.node_count());
        let is_futile = is_same && self.misses > TRIAL_MISSES.max(7 * self.hits);
        if !is_same || is_futile || self.misses > MOST_MISSES {
            self.pause = if is_futile { PAUSE } else { 0 };
            self.memo.clear();
            (self.kept, self.misses) = (0, 0);
        }
        if self.misses == 0 {
            self.hits = 0;
        }
        self.shapes.truncate(self.kept);
        refill(&mut self.is_needed, graph.node_count(), false);
        self.tiles.clear();
        self.block_ends.clear();
        self.inputs.clear();
        // The sweep meets the value of a back edge before it meets the phi.
        for input in live_phis(graph).flat_map(|phi| graph.operands(phi)) {
            self.is_needed[input.index()] = true;
        }
    }

    #[inline]
    pub fn is_needed(&self, node: NodeId) -> bool {
        self.is_needed[node.index()]
    }

    /// The root of each tile with where its rule matched.
    pub fn sites(&self) -> impl Iterator<Item = (NodeId, Site)> {
        (self.tiles.iter())
            .filter_map(|(root, shape)| Some((*root, self.shapes.get((*shape)?).0.site)))
    }

    pub fn enter_block(&mut self) {
        self.block_ends.push(self.tiles.len() as u32);
    }

    /// Adds the best tile at a root, if the memo knows it.
    #[inline(always)]
    pub fn add_remembered(&mut self, graph: &impl Graph, root: NodeId) -> bool {
        if self.pause > 0 {
            return false;
        }
        let Some((shape, inputs)) = self.memo.recall(graph, root) else {
            return false;
        };
        for input in inputs {
            self.is_needed[input.index()] = true;
            self.inputs.push(input);
        }
        self.tiles.push((root, Some(shape)));
        self.hits += 1;
        true
    }

    #[inline]
    pub fn add_match(
        &mut self,
        graph: &impl Graph,
        root: NodeId,
        matcher: &Matcher,
        (site, first_result): (Site, u16),
    ) {
        let (shape, first) = (
            self.shapes.add(site, first_result, matcher.pieces()),
            self.inputs.len(),
        );
        self.tiles.push((root, Some(shape)));
        for input in matcher.pieces().iter().rev().filter_map(Piece::input) {
            self.is_needed[input.index()] = true;
            self.inputs.push(input);
        }
        if self.pause > 0 {
            return;
        }
        let tile = (shape, &self.inputs[first..]);
        if self.memo.is_full() || shape.index() >= MOST_KEPT {
            self.misses += 1;
        } else if self.memo.remember(graph, root, &matcher.queries, tile) {
            self.kept = shape.index() + 1;
        }
    }

    /// Keeps a node that no rule matched as it is.
    pub fn pass_through(&mut self, graph: &impl Graph, node: NodeId) {
        for operand in graph.operands(node).filter(|it| graph.op(*it) != Op::BB) {
            self.is_needed[operand.index()] = true;
        }
        self.tiles.push((node, None));
    }

    #[inline(never)]
    pub fn emit(&mut self, graph: &impl Graph) -> MachineFunction {
        refill(&mut self.first_results, graph.node_count(), u32::MAX);
        let mut emitter = Emitter::new(self.tiles.len(), &mut self.first_results, &self.inputs);
        let mut rest = &self.tiles[..];
        for end in self.block_ends.iter().rev() {
            let tiles;
            (rest, tiles) = rest.split_at(*end as usize);
            emitter.code.start_block();
            for (root, shape) in tiles.iter().rev() {
                match shape {
                    Some(shape) => emitter.tile(*root, self.shapes.get(*shape)),
                    None => emitter.as_it_is(graph, *root),
                }
            }
        }
        emitter.finish()
    }
}

pub(super) fn live_phis(graph: &impl Graph) -> impl Iterator<Item = NodeId> {
    let is_phi = |node: &NodeId| graph.op(*node) == Op::PHI;
    let phis = blocks(graph).flat_map(move |(_, nodes)| nodes.map(NodeId).take_while(is_phi));
    phis.filter(|phi| graph.use_count(*phi) != 0)
}
