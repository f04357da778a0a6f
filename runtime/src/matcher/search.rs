//! The input and the result of one search for a rule.

use crate::ir::NodeId;
use crate::table::{Conditions, Cursor, Program, Site, Table};

/// The inputs of one search.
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
    pub(super) fn site(&self, step: &Cursor) -> Site {
        self.program.site(step.position())
    }
}
