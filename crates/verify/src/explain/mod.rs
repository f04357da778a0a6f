//! Says why a rule matches a node, or why it does not.
//!
//! The table merges rules, so a failed step there belongs to many of them. The explainer instead
//! tries one typed rule at a time, and continues past a failed check to learn how close the rule is
//! to matching.

mod attempt;
mod constants;
mod explainer;
mod fault;
mod operands;
mod wording;

use dagsel_matcher_gen::rules::{Rule, RuleKind};
use dagsel_runtime::description::RuleId;
use rustc_hash::FxHashSet;

pub use attempt::Attempt;
use attempt::Search;
pub use explainer::{Explainer, Subject};
use fault::Binding;

impl<'a> Explainer<'a> {
    /// The first way in which a rule matches, or else the way that comes nearest.
    pub fn attempt(&self, rule: &'a Rule, subject: Subject) -> Attempt<'a> {
        let search = Search {
            explainer: self,
            subject,
        };
        search.nearest(rule, Binding::root(subject.root))
    }

    /// How the `Pat` that the table chose matches.
    pub fn replay(&self, source: RuleId, subject: Subject) -> Option<Attempt<'a>> {
        let rules = self.rivals_at(RuleKind::Pat, subject).iter();
        let instances = rules.filter(|rule| rule.source == source);
        instances
            .map(|rule| self.attempt(rule, subject))
            .find(Attempt::matches)
    }

    /// For each written rule of one kind that starts with the node's operation, its nearest
    /// instance. Those that match come first, in the table's order, and then the nearest misses.
    pub fn attempts(&self, kind: RuleKind, subject: Subject) -> Vec<Attempt<'a>> {
        let rules = self.rivals_at(kind, subject).iter();
        let mut attempts: Vec<_> = rules.map(|rule| self.attempt(rule, subject)).collect();
        attempts.sort_by_key(Attempt::distance);
        let mut seen = FxHashSet::default();
        attempts.retain(|attempt| seen.insert(attempt.rule.source));
        attempts
    }

    fn rivals_at(&self, kind: RuleKind, subject: Subject) -> &[&'a Rule] {
        self.rivals(kind, Some(subject.graph.function[subject.root].op))
    }
}
