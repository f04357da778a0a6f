//! Finds the declared operations that may stand for a volatile or an atomic access.
//!
//! Such a node no longer records that it was volatile, so each rule that matches it must preserve
//! its accesses as if they were.

use dagsel_runtime::ir::{Op, OpClass};
use dagsel_runtime::term::{TermId, TermKind};
use rustc_hash::FxHashSet;

use crate::rules::Rule;

pub(super) fn mark(rules: &mut [Rule]) {
    let mut found = FxHashSet::default();
    let mut makers = Vec::from_iter(
        rules
            .iter()
            .filter(|it| declared(it, false).next().is_some()),
    );
    loop {
        let count = makers.len();
        makers.retain(|rule| {
            let mut terms = rule.terms.iter().zip(rule.left_terms());
            let is_observable = terms.any(|((_, term), is_left)| match term.kind {
                TermKind::Operation(op, it) if is_left => {
                    it.maybe_volatile || op.class() == OpClass::Atomic || found.contains(&op)
                }
                _ => false,
            });
            if is_observable {
                found.extend(declared(rule, false).map(|it| it.1));
            }
            !is_observable
        });
        if makers.len() == count {
            break;
        }
    }
    for rule in rules.iter_mut().filter(|_| !found.is_empty()) {
        let matched = declared(rule, true).filter(|it| found.contains(&it.1));
        rule.observable = matched.map(|it| it.0).collect();
    }
}

/// The declared operations of one side.
fn declared(rule: &Rule, is_left: bool) -> impl Iterator<Item = (TermId, Op)> {
    let terms = rule.terms.iter().zip(rule.left_terms());
    terms.filter_map(move |((id, term), side)| match term.kind {
        TermKind::Operation(op, _) if side == is_left => op.declared_index().map(|_| (id, op)),
        _ => None,
    })
}
