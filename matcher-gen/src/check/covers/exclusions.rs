//! Lists the volatile and atomic accesses that a promise of a load or a store excludes, as any left
//! side does.

use dagsel_diagnostics::Span;
use dagsel_runtime::ir::OpClass;
use dagsel_runtime::term::TermKind;

use crate::rules::Rule;

/// Each place once, in the order of the text.
pub fn accesses_left_out(promises: &[Rule]) -> Vec<(Span, &'static str)> {
    let terms = promises
        .iter()
        .flat_map(|rule| rule.terms.iter().map(|it| (rule.span, it.1.kind)));
    let left_out = terms.filter_map(|(span, kind)| match kind {
        TermKind::Operation(op, it) if matches!(op.class(), OpClass::Load | OpClass::Store) => {
            match (it.maybe_volatile, it.not_atomic) {
                (false, _) => Some((span, "volatile and atomic")),
                (true, true) => Some((span, "atomic")),
                (true, false) => None,
            }
        }
        _ => None,
    });
    let mut left_out: Vec<_> = left_out.collect();
    left_out.sort();
    left_out.dedup();
    left_out
}
