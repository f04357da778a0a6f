//! The rules to try, and the node to try them on.

use dagsel_matcher_gen::rules::{Rule, RuleKind, RuleSet};
use dagsel_runtime::analysis::Analysed;
use dagsel_runtime::description::ProcessorId;
use dagsel_runtime::ir::{NodeId, Op};
use rustc_hash::FxHashMap;

/// The rules of a pattern file, arranged for trying them one by one.
pub struct Explainer<'a> {
    pub set: &'a RuleSet,
    /// By kind and root operation, the winner first. All alternatives of a form compete.
    rivals: FxHashMap<(RuleKind, Option<Op>), Vec<&'a Rule>>,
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
}

/// A node to try rules on.
#[derive(Clone, Copy)]
pub struct Subject<'g> {
    pub graph: Analysed<'g>,
    pub root: NodeId,
    pub processor: ProcessorId,
}
