//! The quick tests that each rule must pass before it goes into a table.

use dagsel_diagnostics::Diagnostic;
use dagsel_prover::refute_quickly;

use crate::rules::RuleSet;

/// An error for each rule that a few tests refute. It needs no solver, and proves nothing.
pub fn refute(set: &RuleSet) -> Vec<Diagnostic> {
    let written = set.provable();
    written
        .filter_map(|instances| refute_quickly(&set.description, instances))
        .collect()
}
