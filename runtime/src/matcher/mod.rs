//! The interpreter: a backtracking machine that finds the best rule for one root.
//!
//! The bytecode has the rules in order of rank, so the first match wins. A `Pat` builds its
//! instructions while it matches, and backtracking discards them. The interpreter terminates on any
//! bytes, because jumps only lead forward, forms do not nest and backtracking is bounded.

mod by_byte;
mod choices;
mod dispatch;
mod draft;
mod effects;
mod expression;
mod forms;
mod queries;
mod search;
mod slot;
mod state;
mod steps;
mod tile;

use crate::graph::Graph;
use crate::ir::NodeId;
use crate::table::Site;
pub(crate) use queries::Query;
pub(crate) use search::Search;
pub(crate) use slot::Slot;
use state::Frame;
pub(crate) use state::{EffectFold, Matcher};
pub(crate) use tile::{Tile, unnumbered};

impl Matcher {
    /// Finds the matching rule of the highest rank.
    #[inline(always)]
    pub fn find<G: Graph>(&mut self, search: &Search<G>) -> Option<Site> {
        let root = Slot::of(search.graph, search.root);
        let start = search.program.root(root.op)?;
        self.slots[0] = root;
        self.forget_choices();
        self.queries.clear();
        self.frame = Frame {
            top: 1,
            ..Frame::default()
        };
        self.open(search.graph, search.root);
        self.run(search, search.program.position(start))
    }

    /// Resumes the last search, and finds the next match.
    #[inline(never)]
    pub fn find_next<G: Graph>(&mut self, search: &Search<G>) -> Option<Site> {
        self.queries.mark_incomplete();
        let position = self.backtrack();
        self.run(search, position)
    }

    #[inline(always)]
    pub fn clear_use_reads(&mut self) {
        self.depth = 0;
        self.use_reads.clear();
    }

    #[inline(always)]
    fn record_use_read(&mut self, query: Query, node: NodeId) -> NodeId {
        self.queries.record(query, node);
        self.use_reads.push(node);
        node
    }

    #[inline(always)]
    fn open_below(&mut self, graph: &impl Graph, node: NodeId) {
        self.queries.record(Query::Operands, node);
        self.open(graph, node);
    }

    /// Puts a node's operands in new slots.
    #[inline(always)]
    fn open(&mut self, graph: &impl Graph, node: NodeId) {
        let mut top = self.frame.top;
        for operand in graph.operands(node) {
            self.slots[top] = Slot::of(graph, operand);
            top = top.wrapping_add(1);
        }
        (self.frame.top, self.depth) = (top, self.depth.wrapping_add(1));
    }

    /// The slot with this number, relative to the current frame.
    #[inline(always)]
    fn slot(&self, number: u64) -> &Slot {
        &self.slots[self.frame.base.wrapping_add(number as u8)]
    }

    #[inline(always)]
    fn add_slot(&mut self, slot: Slot) {
        self.slots[self.frame.top] = slot;
        self.frame.top = self.frame.top.wrapping_add(1);
    }
}
