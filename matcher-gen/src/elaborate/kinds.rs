//! Tells the passes which kinds of node the rules can take.

use std::collections::{BTreeMap, BTreeSet};

use dagsel_runtime::description::{Description, NodeKind, ProcessorId};
use dagsel_runtime::ir::{Effects, Op, OpClass, Type};
use dagsel_runtime::term::{Qualifiers, TermId, TermKind};

use super::banks::defined_class;
use super::context::Context;
use crate::rules::{Rule, RuleKind};

/// An operation, its type and that of its first operand.
type Kind = (Op, [Type; 2]);

impl Context<'_> {
    /// The vector operations that the pass `scalarize` may leave whole.
    pub fn vector_operations(&self) -> Vec<NodeKind> {
        self.kinds(vector_operation, |(_, types), processor| {
            let mut vectors = types.iter().filter(|it| it.is_vector());
            vectors.all(|it| self.set.description.is_legal_on(processor, *it))
        })
    }

    /// The kinds that some rule can leave in a uniform bank. A declared operation with an effect
    /// counts only if all its rules do, since its operands do not tell whether it is uniform.
    pub fn uniform_operations(&self) -> Vec<NodeKind> {
        let description = &self.set.description;
        if !description.machine.banks.iter().any(|it| it.is_uniform) {
            return Vec::new();
        }
        let is_pat = |rule: &&Rule| rule.kind == RuleKind::Pat;
        let others = self.set.rules.iter().filter(is_pat);
        let others = others.filter(|it| !can_be_uniform(it, description));
        let others = BTreeSet::from_iter(others.filter_map(|it| it.required_op(it.left)));
        let has_effect = |op: Op| {
            (op.declared_index())
                .is_some_and(|it| description.operations[it].effects != Effects::Pure)
        };
        let kind = |rule: &Rule| {
            let (root, op) = (&rule.terms[rule.left], rule.required_op(rule.left)?);
            let operand = root.operands.first().map(|it| rule.terms[*it].ty);
            (is_pat(&rule) && can_be_uniform(rule, description))
                .then_some((op, [root.ty, operand.unwrap_or(Type::VOID)]))
        };
        self.kinds(kind, |(op, _), _| !has_effect(op) || !others.contains(&op))
    }

    /// The kinds that `kind_of` gives, each on those processors of its rules where it `counts`.
    fn kinds(
        &self,
        kind_of: impl Fn(&Rule) -> Option<Kind>,
        counts: impl Fn(Kind, ProcessorId) -> bool,
    ) -> Vec<NodeKind> {
        let mut found = BTreeMap::<_, (_, BTreeSet<_>)>::new();
        for rule in &self.set.rules {
            let Some(kind @ (op, types)) = kind_of(rule) else {
                continue;
            };
            let entry = found.entry((op, types.map(Type::code)));
            let (_, processors) = entry.or_insert((types, BTreeSet::new()));
            processors.extend(rule.processors.iter().filter(|it| counts(kind, **it)));
        }
        let found = found.into_iter().filter(|(_, it)| !it.1.is_empty());
        Vec::from_iter(
            found.map(|((op, _), ([ty, operand], processors))| NodeKind {
                op,
                ty,
                operand,
                processors: self.availability_of(Vec::from_iter(processors)),
            }),
        )
    }
}

/// Whether a rule's result is in a uniform bank, or is a matched value, which may be in one.
fn can_be_uniform(rule: &Rule, description: &Description) -> bool {
    rule.results.first().is_some_and(|result| {
        defined_class(rule, description, *result).is_none_or(|it| description.is_uniform(it))
            && rule.terms[*result].ty != Type::VOID
    })
}

/// The operation of which a rule takes every node, with its type and that of its first operand.
fn vector_operation(rule: &Rule) -> Option<Kind> {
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
