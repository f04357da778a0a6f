//! What rewriting reports: the rules that it applied, or why it failed.

use alloc::vec::Vec;
use core::fmt;

use crate::description::RuleId;
use crate::ir::{Op, Type};
use crate::selector::Selector;
use crate::table::{Phase, Site};

/// One application of a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Rewrite {
    pub phase: Phase,
    /// See [`Selector::rule_of_rewrite`].
    pub site: Site,
    /// The operation, the type and the input line of the node that it replaced.
    pub op: Op,
    pub ty: Type,
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum RewriteError {
    /// These rules kept applying to each other's results, starting from a node of this line.
    Loop { rules: Vec<RuleId>, line: u32 },
    /// The table passed its checksum, but dagsel did not write it.
    DamagedTable,
}

impl fmt::Display for RewriteError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            RewriteError::Loop { rules, line } => {
                write!(f, "rewriting from line {line} never ends in rule")?;
                rules.iter().try_for_each(|rule| write!(f, " {}", rule.0))
            }
            RewriteError::DamagedTable => f.write_str("the table is damaged"),
        }
    }
}

impl core::error::Error for RewriteError {}

impl Selector<'_> {
    /// The rule of a rewrite, unless the table was stripped.
    pub fn rule_of_rewrite(&self, rewrite: &Rewrite) -> Option<RuleId> {
        self.table.program(rewrite.phase).rule(rewrite.site)
    }
}
