//! A matched node that the right side reads is selected on its own, with the nodes below it. Their
//! effects then happen before the right side's.

use dagsel_model::rules::{Rule, RuleKind};
use dagsel_runtime::description::Description;
use dagsel_runtime::ir::Effects;
use dagsel_runtime::term::{TermId, TermKind};

/// The terms of the left side that may be ordered, and that the right side needs the value of.
pub(crate) fn effects_of_inputs(rule: &Rule, description: &Description) -> Vec<TermId> {
    // No rewrite matches an ordered node below its root.
    if !matches!(rule.kind, RuleKind::Pat | RuleKind::Alternative(_)) {
        return Vec::new();
    }
    let (is_left, is_constant) = (rule.left_terms(), rule.constant_terms());
    let mut is_needed = vec![false; rule.terms.len()];
    for id in rule.effects.iter().chain(&rule.results) {
        is_needed[id.index()] = true;
    }
    for (id, term) in rule.terms.iter().rev() {
        if is_needed[id.index()] && !is_constant[id.index()] {
            (term.operands.iter()).for_each(|it| is_needed[it.index()] = true);
        }
    }
    let may_be_ordered = |kind| match kind {
        TermKind::Operation(op, qualifiers) => match op.declared_index() {
            Some(index) => description.operations[index].effects == Effects::Ordered,
            None => qualifiers.maybe_volatile || op.effects(0) == Effects::Ordered,
        },
        _ => false,
    };
    let terms = rule.terms.iter();
    let inputs = terms.filter(|(id, _)| is_left[id.index()] && is_needed[id.index()]);
    Vec::from_iter(inputs.filter(|it| may_be_ordered(it.1.kind)).map(|it| it.0))
}
