//! Finds the vector operations that the pass `scalarize` may leave whole.

use std::collections::{BTreeMap, BTreeSet};

use dagsel_runtime::description::VectorOperation;
use dagsel_runtime::ir::{Op, OpClass, Type};
use dagsel_runtime::term::{Qualifiers, TermId, TermKind};

use super::context::Context;
use crate::rules::{Rule, RuleKind};

impl Context<'_> {
    pub fn vector_operations(&self) -> Vec<VectorOperation> {
        let mut found = BTreeMap::<_, (_, BTreeSet<_>)>::new();
        for rule in &self.set.rules {
            let Some((op, types)) = vector_operation(rule) else {
                continue;
            };
            let is_legal = |processor: &_| {
                let mut vectors = types.iter().filter(|it| it.is_vector());
                vectors.all(|it| self.set.description.is_legal_on(*processor, *it))
            };
            let entry = found.entry((op, types.map(Type::code)));
            let (_, processors) = entry.or_insert((types, BTreeSet::new()));
            processors.extend(rule.processors.iter().copied().filter(is_legal));
        }
        let found = found.into_iter().filter(|(_, it)| !it.1.is_empty());
        Vec::from_iter(
            found.map(|((op, _), ([ty, operand], processors))| VectorOperation {
                op,
                ty,
                operand,
                processors: self.availability_of(Vec::from_iter(processors)),
            }),
        )
    }
}

/// The operation of which a rule takes every node, with its type and that of its first operand.
fn vector_operation(rule: &Rule) -> Option<(Op, [Type; 2])> {
    use OpClass::{Compare, Convert, Lanewise, Reshape};
    let root = &rule.terms[rule.left];
    let TermKind::Operation(op, qualifiers) = root.kind else {
        return None;
    };
    let types = [root.ty, rule.terms[*root.operands.first()?].ty];
    let is_any_value = |(at, id): (usize, &TermId)| {
        matches!(rule.terms[*id].kind, TermKind::Variable(_))
            && rule.required_op(*id).is_none()
            && !root.operands[..at].contains(id)
    };
    (types.iter().any(|it| it.is_vector())
        && matches!(op.class(), Lanewise | Compare | Convert | Reshape)
        && op != Op::BUILD_VECTOR
        && matches!(rule.kind, RuleKind::Pat | RuleKind::Expand)
        && rule.guards.is_empty()
        && qualifiers == Qualifiers::default()
        && root.operands.iter().enumerate().all(is_any_value))
    .then_some((op, types))
}
