//! Says why a rule matches a node, or why it does not.
//!
//! The table merges rules, so a failed step there belongs to many of them. The explainer instead
//! tries one typed rule at a time, and continues past a failed check to learn how close the rule is
//! to matching.

mod attempt;
mod constants;
mod fault;
mod operands;

use dagsel_matcher_gen::rules::{Rule, RuleKind, RuleSet};
use dagsel_runtime::description::{ProcessorId, RuleId};
use dagsel_runtime::graph::Analysed;
use dagsel_runtime::ir::{NodeId, Op};
use rustc_hash::{FxHashMap, FxHashSet};

pub use attempt::Attempt;
use attempt::{Held, Search};

/// The rules of a pattern file, arranged for trying them one by one.
pub struct Explainer<'a> {
    pub set: &'a RuleSet,
    /// The rules for each kind and root operation, highest rank first. All alternatives of a form
    /// are in one list.
    rivals: FxHashMap<(RuleKind, Option<Op>), Vec<&'a Rule>>,
}

/// A node to try rules on.
#[derive(Clone, Copy)]
pub struct Subject<'g> {
    pub graph: Analysed<'g>,
    pub root: NodeId,
    pub processor: ProcessorId,
}

impl<'a> Explainer<'a> {
    pub fn new(set: &'a RuleSet) -> Explainer<'a> {
        let mut rivals = FxHashMap::<_, Vec<_>>::default();
        for rule in &set.rules {
            let has_root = !matches!(rule.kind, RuleKind::Alternative(_));
            let root = rule.required_op(rule.left).filter(|_| has_root);
            rivals.entry((rule.kind, root)).or_default().push(rule);
        }
        for rules in rivals.values_mut() {
            rules.sort_by_key(|rule| rule.rank.key());
        }
        Explainer { set, rivals }
    }

    /// The rules of one kind whose left side starts with `root`, the winner first.
    pub fn rivals(&self, kind: RuleKind, root: Option<Op>) -> &[&'a Rule] {
        self.rivals.get(&(kind, root)).map_or(&[], Vec::as_slice)
    }

    /// The first match of a rule, or else its nearest miss.
    pub fn attempt(&self, rule: &'a Rule, subject: Subject) -> Attempt<'a> {
        let search = Search {
            explainer: self,
            subject,
        };
        search.nearest(rule, Held::root(subject.root))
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
