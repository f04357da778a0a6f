//! The counts of one processor.

use dagsel_runtime::description::RuleId;
use dagsel_targets::Compiler;

use crate::rulebook::Rulebook;

/// The counts of one processor.
pub struct Column {
    pub name: String,
    /// For each rule; `None` if it does not apply on the processor.
    counts: Vec<Option<u64>>,
}

impl Column {
    pub fn new(compiler: &Compiler, book: &Rulebook) -> Column {
        let processor = compiler.selector.processor();
        let start = |rule| {
            book.entry(rule)
                .processors
                .contains(&processor)
                .then_some(0)
        };
        Column {
            name: compiler.processor().name.clone(),
            counts: book.ids().map(start).collect(),
        }
    }

    pub fn count(&mut self, rule: RuleId) {
        *self.counts[rule.index()].get_or_insert(0) += 1;
    }

    pub fn of(&self, rule: RuleId) -> Option<u64> {
        self.counts[rule.index()]
    }
}
