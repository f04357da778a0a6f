//! Applies `Combine` and `Expand` rules, in place on any [`Graph`].
//!
//! The function stays where it is, under an overlay whose value numbers and facts last to the end.
//! One walk combines it. A second expands the nodes that cannot be selected, and looks at the others
//! only near a change. A node is rewritten when it is made, before any of its users exists.
//!
//! Only use counts and flags can change after a walk has passed a node. If a rule had read a flag
//! that changed, or a count that went between 0, 1 and more, another walk retries the rules there.

mod apply;
mod choose;
mod overlay;
#[doc(hidden)]
pub mod recipe;
mod recipes;
mod report;
mod rewritten;
mod uses;
mod walk;

use alloc::boxed::Box;
use alloc::vec::Vec;

use crate::description::RuleId;
use crate::graph::Graph;
use crate::ir::{Function, NodeId, ValueTable};
use crate::matcher::Matcher;
use crate::select::{Scratch, Selector};
use crate::table::Phase;
use overlay::Overlay;
pub use report::{Rewrite, RewriteError};
pub use rewritten::Rewritten;
use walk::{Lists, Stage, Walk};

/// How many walks may follow the one that expands.
const MAX_REVISITS: usize = 3;

/// A part of rewriting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Stages {
    All,
    /// The walk that only combines.
    Early,
    /// The walks after it.
    Late,
}

/// The memory that rewriting reuses from function to function.
#[derive(Debug, Default)]
pub(crate) struct RewriteScratch {
    probe: Box<Matcher>,
    rewrites: Vec<Rewrite>,
    lists: Lists,
}

impl Scratch {
    /// The rules that the last rewriting applied, in order.
    pub fn rewrites(&self) -> &[Rewrite] {
        &self.rewriting.rewrites
    }
}

impl Selector<'_> {
    /// Applies the `Combine` and `Expand` rules to a host's function, without copying it.
    /// [`Scratch::rewrites`] then lists them, each at a line that is one more than a node's number.
    pub fn rewrite_in_place<'g>(
        &self,
        graph: &'g impl Graph,
        scratch: &mut Scratch,
    ) -> Result<Rewritten<'g>, RewriteError> {
        let walk = self.walk(Overlay::new(graph, None), scratch);
        let mut graph = walk.finish(Stages::All)?;
        graph
            .drop_dead_nodes(|_| ())
            .ok_or(RewriteError::DamagedTable)?;
        Ok(Rewritten(graph))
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
        let walk = self.walk::<true>(Overlay::new(function, Some(function)), scratch);
        (walk.finish(stages)?.into_function(function)).ok_or(RewriteError::DamagedTable)
    }

    /// The rules that rewrite without end, before expansion or during it. There each node counts as
    /// new, as it would if a rule had made it.
    #[doc(hidden)]
    pub fn find_loop(&self, function: &Function, scratch: &mut Scratch) -> Option<Vec<RuleId>> {
        [Stage::Combining, Stage::Expanding]
            .into_iter()
            .find_map(|stage| {
                let mut walk = self.walk::<true>(Overlay::new(function, Some(function)), scratch);
                (walk.graph.states.iter_mut()).for_each(|it| it.is_outdated = true);
                match walk.run(stage) {
                    Err(RewriteError::Loop { rules, .. }) => Some(rules),
                    _ => None,
                }
            })
    }

    /// Whether a `Pat` matches a node without folding a side effect.
    #[doc(hidden)]
    pub fn has_pat(&self, graph: &impl Graph, root: NodeId, scratch: &mut Scratch) -> bool {
        let mut search = self.search(Phase::Select, graph, &|_, _| false);
        search.root = root;
        scratch.matcher.find(&search).is_some()
    }

    fn walk<'a, 'g, const IS_BUNDLED: bool>(
        &'a self,
        mut graph: Overlay<'g, IS_BUNDLED>,
        scratch: &'a mut Scratch,
    ) -> Walk<'a, 'g, IS_BUNDLED> {
        let RewriteScratch {
            probe,
            rewrites,
            lists,
        } = &mut scratch.rewriting;
        rewrites.clear();
        lists.recipes.claim(self);
        lists.reads.clear();
        lists.tasks.clear();
        lists.later_results.clear();
        graph.count_uses();
        Walk {
            selector: self,
            numbers: ValueTable::with_capacity(graph.node_count()),
            graph,
            overcounts: false,
            stage: Stage::Combining,
            matcher: &mut scratch.matcher,
            probe,
            rewrites,
            entry_end: 0,
            block_start: 0,
            after_last_effect: 0,
            lists,
        }
    }
}

impl<'g, const IS_BUNDLED: bool> Walk<'_, 'g, IS_BUNDLED> {
    fn finish(mut self, stages: Stages) -> Result<Overlay<'g, IS_BUNDLED>, RewriteError> {
        let has_rules = |phase| self.selector.table.program(phase).has_rules();
        let (combines, expands) = (has_rules(Phase::Combine), has_rules(Phase::Expand));
        let mut is_outdated = false;
        // The first walk also folds and merges a host's nodes.
        if stages != Stages::Late && (combines || !IS_BUNDLED) {
            is_outdated = self.run_and_recount(Stage::Combining)?;
        }
        if stages != Stages::Early {
            if expands {
                is_outdated = self.run_and_recount(Stage::Expanding)?;
            }
            for _ in 0..MAX_REVISITS {
                is_outdated = is_outdated && self.run_and_recount(Stage::Revisiting)?;
            }
        }
        Ok(self.graph)
    }

    /// Says whether a use count or a flag is no longer what a rule has read.
    fn run_and_recount(&mut self, stage: Stage) -> Result<bool, RewriteError> {
        self.run(stage)?;
        // Phis can keep each other alive.
        if core::mem::take(&mut self.overcounts) || self.graph.block_ends.len() > 1 {
            self.graph.count_uses().ok_or(RewriteError::DamagedTable)?;
        }
        let (mut reads, mut is_outdated) = (core::mem::take(&mut self.lists.reads), false);
        reads.retain(|&(node, seen)| {
            let matters = self.graph.is_placed(node) && self.graph.is_live(node);
            let has_changed = matters && self.uses_and_flags(node) != seen;
            self.graph.states[node.index()].is_outdated |= has_changed;
            is_outdated |= has_changed;
            matters && !has_changed
        });
        self.lists.reads = reads;
        Ok(is_outdated)
    }
}
