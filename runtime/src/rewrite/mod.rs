//! Applies `Combine` and `Expand` rules.
//!
//! A sweep rebuilds the function from front to back. It constant-folds, value-numbers and rewrites
//! each node before any of the node's users exists, so it visits no node twice and never redirects
//! a use. Only use counts and flags can change after the sweep has passed a node. If a rule had
//! read one that changed, another sweep follows, which tries rules only near the changes.

mod cache;
mod choose;
mod history;
#[doc(hidden)]
pub mod recipe;
mod report;
mod selectable;
mod sweep;
mod task;
mod uses;

use alloc::vec::Vec;

use crate::description::RuleId;
use crate::facts::Facts;
use crate::ir::{Function, NodeId};
use crate::matcher::Matcher;
use crate::selector::Selector;
use crate::table::Phase;
use history::History;
pub use report::{Rewrite, RewriteError};
pub(crate) use sweep::RewriteScratch;
use sweep::{Stage, Sweep, SweepResult};

/// How many sweeps may follow the one that expands.
const MAX_REVISITING_SWEEPS: usize = 3;

/// A part of rewriting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub enum Stages {
    All,
    /// The sweep that only combines.
    Early,
    /// The sweeps after it.
    Late,
}

/// Runs the sweeps for [`Selector::rewrite`].
pub(crate) struct Rewriter<'a> {
    pub selector: &'a Selector<'a>,
    pub facts: &'a dyn Facts,
    pub matcher: &'a mut Matcher,
    pub scratch: &'a mut RewriteScratch,
}

impl Rewriter<'_> {
    pub fn run(mut self, stages: Stages, function: Function) -> Result<Function, RewriteError> {
        let mut swept = self.begin(function);
        let table = self.selector.table();
        let has_rules = |phase| table.program(phase).has_rules();
        if stages != Stages::Late && has_rules(Phase::Combine) {
            swept = self.sweep(Stage::Combining, swept)?;
        }
        if stages == Stages::Early {
            return Ok(swept.function);
        }
        if has_rules(Phase::Expand) {
            swept = self.sweep(Stage::Expanding, swept)?;
        }
        for _ in 0..MAX_REVISITING_SWEEPS {
            if !swept.outdated.is_empty() {
                swept = self.sweep(Stage::Revisiting, swept)?;
            }
        }
        Ok(swept.function)
    }

    pub fn find_loop(mut self, function: &Function) -> Option<Vec<RuleId>> {
        [Stage::Combining, Stage::Expanding]
            .into_iter()
            .find_map(|stage| {
                let mut swept = self.begin(function.clone());
                swept.outdated.extend(function.nodes());
                match self.sweep(stage, swept) {
                    Err(RewriteError::Loop { rules, .. }) => Some(rules),
                    _ => None,
                }
            })
    }

    fn begin(&mut self, mut function: Function) -> SweepResult {
        self.scratch.rewrites.clear();
        self.scratch.cache.bind_to(self.selector);
        self.facts.forget_from(NodeId(0));
        function.count_only_live_uses(&mut self.scratch.lists.zeros);
        SweepResult {
            function,
            history: History::default(),
            outdated: Vec::new(),
        }
    }

    fn sweep(&mut self, stage: Stage, old: SweepResult) -> Result<SweepResult, RewriteError> {
        Sweep::run(
            self.selector,
            stage,
            old,
            self.facts,
            self.matcher,
            self.scratch,
        )
    }
}
