//! A `Pat` that reads a value twice may see other bits each time, if the value is poison and an
//! operand form computes it again.

use std::borrow::Cow;

use dagsel_model::rules::Rule;
use dagsel_runtime::description::{Description, FieldKind};
use dagsel_runtime::ir::Op;
use dagsel_runtime::term::{Qualifiers, Term, TermId, TermKind, Terms};

/// Inserts a `freeze` at each such read. A `Pat` has no other `freeze` on its right side.
pub(crate) fn with_rereads<'a>(rule: &'a Rule, description: &Description) -> Cow<'a, Rule> {
    if rule.folding_forms.is_empty() {
        return Cow::Borrowed(rule);
    }
    let (is_left, is_constant) = (rule.left_terms(), rule.constant_terms());
    let emitted =
        (rule.terms.iter()).filter(|it| !is_left[it.0.index()] && !is_constant[it.0.index()]);
    let reads = Vec::from_iter(emitted.flat_map(|it| &it.1.operands).chain(&rule.results));
    let is_read_twice = |id: TermId| {
        is_left[id.index()]
            && !is_constant[id.index()]
            && reads.iter().filter(|&&&it| it == id).count() > 1
    };
    let (mut terms, mut copies) = (Terms::default(), Vec::<TermId>::new());
    for (_, term) in rule.terms.iter() {
        let mut copy = term.clone();
        for (at, operand) in copy.operands.iter_mut().enumerate() {
            let may_fold = matches!(term.kind, TermKind::Instruction(id)
                if matches!(description[id].inputs[at].kind, FieldKind::Form(form)
                    if rule.folding_forms.contains(&form)));
            let (ty, read) = (rule.terms[*operand].ty, copies[operand.index()]);
            *operand = match may_fold && is_read_twice(*operand) {
                true => terms.push(Term {
                    kind: TermKind::Operation(Op::FREEZE, Qualifiers::default()),
                    ty,
                    operands: vec![read],
                }),
                false => read,
            };
        }
        copies.push(terms.push(copy));
    }
    let renumbered = |ids: &[TermId]| Vec::from_iter(ids.iter().map(|it| copies[it.index()]));
    Cow::Owned(Rule {
        terms,
        left: copies[rule.left.index()],
        guards: renumbered(&rule.guards),
        effects: renumbered(&rule.effects),
        results: renumbered(&rule.results),
        observable: renumbered(&rule.observable),
        ..rule.clone()
    })
}

/// Whether a term is a read that [`with_rereads`] has added.
pub(crate) fn is_reread(rule: &Rule, id: TermId) -> bool {
    !rule.folding_forms.is_empty()
        && matches!(rule.terms[id].kind, TermKind::Operation(Op::FREEZE, _))
        && !rule.left_terms()[id.index()]
}
