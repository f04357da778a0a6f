//! Applies `Combine` and `Expand` rules.
//!
//! A sweep rebuilds the function from front to back. Each node, old or made by a rule, is folded,
//! shared and rewritten before any of its users exists, so no node is visited twice and no use is
//! ever redirected. Only use counts can change behind a sweep, which is what later sweeps are for.

pub mod recipe;
mod sweep;
mod uses;

use alloc::vec::Vec;
use core::fmt;

use crate::description::RuleId;
use crate::facts::Facts;
use crate::ir::Function;
use crate::select::{Scratch, Selector};
use crate::table::{Phase, Site};
use sweep::{Stage, Sweep};

/// After expansion, sweeps go on until one changes nothing, or until there have been so many.
const MAX_LATE_SWEEPS: usize = 4;

/// One application of a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rewrite {
    pub phase: Phase,
    /// See [`Selector::rule_of_rewrite`].
    pub site: Site,
    /// The input line of the node that it replaced.
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RewriteError {
    /// These rules kept applying to each other's results, starting from a node of this line.
    Loop { rules: Vec<RuleId>, line: u32 },
    /// The table passed its checksum, but dagsel did not write it.
    DamagedTable,
}

impl fmt::Display for RewriteError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            RewriteError::Loop { rules, .. } => {
                f.write_str("rewriting never ends in rule")?;
                rules.iter().try_for_each(|rule| write!(f, " {}", rule.0))
            }
            RewriteError::DamagedTable => f.write_str("the table is damaged"),
        }
    }
}

impl core::error::Error for RewriteError {}

impl Selector<'_> {
    /// Combines, expands and combines again. [`Scratch::rewrites`] then lists what was applied.
    pub fn rewrite(
        &self,
        mut function: Function,
        facts: &dyn Facts,
        scratch: &mut Scratch,
    ) -> Result<Function, RewriteError> {
        scratch.rewrites.clear();
        let has_rules = |phase| self.table().program(phase).roots().next().is_some();
        let (combines, expands) = (has_rules(Phase::Combine), has_rules(Phase::Expand));
        if combines {
            function = Sweep::run(self, Stage::Early, &function, facts, scratch)?;
        }
        for _ in 0..if combines || expands {
            MAX_LATE_SWEEPS
        } else {
            0
        } {
            let before = scratch.rewrites.len();
            function = Sweep::run(self, Stage::Late, &function, facts, scratch)?;
            if scratch.rewrites.len() == before {
                break;
            }
        }
        function.count_only_live_uses();
        facts.forget_from(crate::ir::NodeId(0));
        Ok(function)
    }
}

impl Scratch {
    /// The rules that the last [`Selector::rewrite`] applied, in order.
    pub fn rewrites(&self) -> &[Rewrite] {
        &self.rewrites
    }
}
