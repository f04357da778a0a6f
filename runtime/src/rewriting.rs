//! The entry points of rewriting.

use alloc::vec::Vec;

use crate::description::RuleId;
use crate::graph::Graph;
use crate::ir::{Function, NodeId};
use crate::rewrite::{Rewrite, RewriteError, Rewriter, Rewritten, Stages};
use crate::select::{Scratch, Selector};
use crate::table::Phase;

impl Scratch {
    /// The rules that the last rewriting applied, in order.
    pub fn rewrites(&self) -> &[Rewrite] {
        &self.rewriting.rewrites
    }
}

impl Selector<'_> {
    /// Applies the `Combine` and `Expand` rules to a host's function, without importing it.
    /// [`Scratch::rewrites`] then lists them, each at a line that is one more than a node's number.
    pub fn rewrite_in_place<'g>(
        &self,
        graph: &'g impl Graph,
        scratch: &mut Scratch,
    ) -> Result<Rewritten<'g>, RewriteError> {
        self.rewriter(scratch).in_place(graph)
    }

    /// Like [`Selector::rewrite_in_place`], for the bundled DAG.
    pub fn rewrite(
        &self,
        function: &Function,
        scratch: &mut Scratch,
    ) -> Result<Function, RewriteError> {
        self.rewrite_in(Stages::All, function, scratch)
    }

    /// Like [`Selector::rewrite`], for tools that look between the stages.
    #[doc(hidden)]
    pub fn rewrite_in(
        &self,
        stages: Stages,
        function: &Function,
        scratch: &mut Scratch,
    ) -> Result<Function, RewriteError> {
        self.rewriter(scratch).bundled(stages, function)
    }

    /// The rules that rewrite without end, before expansion or during it. There each node counts as
    /// new, as it would if a rule had made it.
    #[doc(hidden)]
    pub fn find_loop(&self, function: &Function, scratch: &mut Scratch) -> Option<Vec<RuleId>> {
        self.rewriter(scratch).find_loop(function)
    }

    /// Whether a `Pat` matches a node without folding a side effect.
    #[doc(hidden)]
    pub fn has_pat(&self, graph: &impl Graph, root: NodeId, scratch: &mut Scratch) -> bool {
        let mut search = self.search(Phase::Select, graph, &|_, _| false);
        search.root = root;
        scratch.matcher.find(&search).is_some()
    }

    fn rewriter<'a>(&'a self, scratch: &'a mut Scratch) -> Rewriter<'a> {
        scratch.claim(self);
        Rewriter {
            selector: self,
            matcher: &mut scratch.matcher,
            scratch: &mut scratch.rewriting,
        }
    }
}
