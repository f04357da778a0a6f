//! The interpreter: a backtracking machine that finds the best rule for one root.
//!
//! Rules lie in the code in order of rank, so the first to match wins. A `Pat` drafts its
//! instructions as it goes, and going back to a choice drops them. Jumps lead forward, forms do
//! not nest and backtracking is bounded, so it stops on any bytes.

mod choices;
mod dispatch;
mod draft;
mod effects;
mod expression;
mod forms;
mod piece;
mod questions;
mod state;
mod steps;

pub(crate) use piece::Piece;
pub(crate) use questions::Question;
pub(crate) use state::{Matcher, Slot};

use crate::graph::Graph;
use crate::ir::NodeId;
use crate::table::{Conditions, Cursor, Program, Site, Table};
use state::Frame;

/// What one search reads.
pub(crate) struct Search<'a, G> {
    pub table: &'a Table<'a>,
    pub program: &'a Program<'a>,
    pub conditions: Conditions<'a>,
    pub graph: &'a G,
    pub root: NodeId,
    /// Whether a node that is not pure may move down to the root.
    pub can_sink: &'a dyn Fn(NodeId, NodeId) -> bool,
}

impl<G> Search<'_, G> {
    #[inline(always)]
    fn site(&self, step: &Cursor) -> Site {
        self.program.site(step.position())
    }
}

/// How a rule has matched.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Match {
    /// A `Combine` or an `Expand`, whose operands are at this site.
    Rewrite(Site),
    /// A `Pat`, with the position of its first result among its operands.
    Pat(Site, u16),
}

impl Matcher {
    /// The best rule for the root.
    #[inline(always)]
    pub fn find<G: Graph>(&mut self, search: &Search<G>) -> Option<Match> {
        let root = Slot::of(search.graph, search.root);
        let start = search.program.root(root.op)?;
        self.slots[0] = root;
        self.forget_choices();
        self.questions.clear();
        self.frame = Frame {
            top: 1,
            ..Frame::default()
        };
        self.open(search.graph, search.root);
        self.run(search, search.program.position(start))
    }

    /// The next best after the last one found.
    #[inline(never)]
    pub fn find_next<G: Graph>(&mut self, search: &Search<G>) -> Option<Match> {
        self.questions.note_other();
        let position = self.go_back();
        self.run(search, position)
    }

    #[inline(always)]
    pub fn forget_questions(&mut self) {
        self.depth = 0;
        self.asked.clear();
    }

    #[inline(always)]
    fn ask(&mut self, question: Question, node: NodeId) -> NodeId {
        self.questions.note(question, node);
        self.asked.push(node);
        node
    }

    #[inline(always)]
    fn open_below(&mut self, graph: &impl Graph, node: NodeId) {
        self.questions.note(Question::Operands, node);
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

    /// The slot that the code calls by this number.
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
