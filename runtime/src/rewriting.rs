//! The entry points of rewriting.

use alloc::vec::Vec;

use crate::description::RuleId;
use crate::facts::Facts;
use crate::ir::Function;
use crate::rewrite::{Rewrite, RewriteError, Rewriter, Stages};
use crate::select::{Scratch, Selector};

impl Scratch {
    /// The rules that the last [`Selector::rewrite`] applied, in order.
    pub fn rewrites(&self) -> &[Rewrite] {
        &self.rewriting.rewrites
    }

    fn rewriter<'a>(&'a mut self, selector: &'a Selector, facts: &'a dyn Facts) -> Rewriter<'a> {
        Rewriter {
            selector,
            facts,
            matcher: &mut self.matcher,
            scratch: &mut self.rewriting,
        }
    }
}

impl Selector<'_> {
    /// Combines, expands and combines again. [`Scratch::rewrites`] then lists what was applied,
    /// and `facts` serves for the new function.
    pub fn rewrite(
        &self,
        function: Function,
        facts: &dyn Facts,
        scratch: &mut Scratch,
    ) -> Result<Function, RewriteError> {
        self.rewrite_in(Stages::All, function, facts, scratch)
    }

    /// Like [`Selector::rewrite`], for tools that look between the stages.
    #[doc(hidden)]
    pub fn rewrite_in(
        &self,
        stages: Stages,
        function: Function,
        facts: &dyn Facts,
        scratch: &mut Scratch,
    ) -> Result<Function, RewriteError> {
        scratch.rewriter(self, facts).run(stages, function)
    }

    /// The rules that rewrite without end, before expansion or during it. There each
    /// node counts as new, as it would if a rule had made it.
    #[doc(hidden)]
    pub fn find_loop(
        &self,
        function: &Function,
        facts: &dyn Facts,
        scratch: &mut Scratch,
    ) -> Option<Vec<RuleId>> {
        scratch.rewriter(self, facts).find_loop(function)
    }
}
