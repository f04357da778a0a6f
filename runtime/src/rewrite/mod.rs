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
mod host;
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
use crate::ir::{Function, ValueTable};
use crate::matcher::Matcher;
use crate::selector::Selector;
use crate::table::Phase;
use host::Host;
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
    pub rewrites: Vec<Rewrite>,
    lists: Lists,
}

impl RewriteScratch {
    pub fn forget_recipes(&mut self) {
        self.lists.recipes = Default::default();
    }
}

/// What rewrites one function.
pub(crate) struct Rewriter<'a> {
    pub selector: &'a Selector<'a>,
    pub matcher: &'a mut Matcher,
    pub scratch: &'a mut RewriteScratch,
}

impl Rewriter<'_> {
    pub fn in_place<'g>(mut self, host: &'g dyn Graph) -> Result<Rewritten<'g>, RewriteError> {
        let mut graph = self.walk(host).finish(Stages::All)?;
        let whole = graph.drop_dead_nodes(|_| ()).map(|()| Rewritten(graph));
        whole.ok_or(RewriteError::DamagedTable)
    }

    pub fn bundled(mut self, stages: Stages, old: &Function) -> Result<Function, RewriteError> {
        let graph = self.walk(old).finish(stages)?;
        graph.into_function().ok_or(RewriteError::DamagedTable)
    }

    pub fn find_loop(mut self, function: &Function) -> Option<Vec<RuleId>> {
        for stage in [Stage::Combining, Stage::Expanding] {
            let mut walk = self.walk(function);
            (walk.graph.states.iter_mut()).for_each(|it| it.is_outdated = true);
            if let Err(RewriteError::Loop { rules, .. }) = walk.run(stage) {
                return Some(rules);
            }
        }
        None
    }

    fn walk<'g, H: Host + ?Sized>(&mut self, host: &'g H) -> Walk<'_, 'g, H> {
        let (lists, rewrites) = (&mut self.scratch.lists, &mut self.scratch.rewrites);
        rewrites.clear();
        lists.reads.clear();
        lists.tasks.clear();
        lists.values.clear();
        lists.later_results.clear();
        let mut graph = Overlay::new(host);
        graph.count_uses();
        Walk {
            selector: self.selector,
            numbers: ValueTable::with_capacity(graph.node_count()),
            graph,
            overcounts: false,
            stage: Stage::Combining,
            matcher: self.matcher,
            probe: &mut self.scratch.probe,
            rewrites,
            entry_end: 0,
            block_start: 0,
            after_last_effect: 0,
            lists,
        }
    }
}

impl<'g, H: Host + ?Sized> Walk<'_, 'g, H> {
    fn finish(mut self, stages: Stages) -> Result<Overlay<'g, H>, RewriteError> {
        let has_rules = |phase| self.selector.table.program(phase).has_rules();
        let (combines, expands) = (has_rules(Phase::Combine), has_rules(Phase::Expand));
        let mut is_outdated = false;
        // The first walk also folds and merges a host's nodes.
        if stages != Stages::Late && (combines || !H::IS_BUNDLED) {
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
