//! `Covers` records, as left sides.

use dagsel_runtime::description::ProcessorId;
use dagsel_runtime::ir::{Op, OpClass, Type};
use dagsel_runtime::term::{TermId, TermKind};
use dagsel_tablegen::{DagArg, Record, Value};

use super::context::Context;
use super::draft::Kind;
use super::expand::Expander;
use super::failure::{Failure, Fallible, fail, fail_with_help};
use super::fields::Fields;
use super::spelling::record_spelling;
use super::types::TypeSet;
use super::vocabulary::Meaning;
use crate::rules::{Rule, RuleKind};

impl<'r> Context<'r> {
    pub fn promise(&mut self, record: Record<'r>) -> Fallible<()> {
        let types = self.listed_types(record, "CoveredTypes")?;
        let mut promises = Vec::new();
        for operator in record.records("Operations")? {
            promises.extend(self.on_each_processor(record, operator, types)?);
        }
        for term in record.list("Terms", Value::as_dag)? {
            let mut instances = self.left_sides(record, |expander| expander.dag(term))?;
            for instance in &mut instances {
                if term.span().file != record.span().file {
                    instance.instantiations.insert(0, record.span());
                }
                instance.span = term.span();
            }
            promises.extend(instances);
        }
        self.set.promises.extend(promises);
        Ok(())
    }

    fn listed_types(&self, record: Record<'r>, field: &str) -> Fallible<TypeSet> {
        let listed = record.records(field)?.into_iter();
        listed.map(|it| self.types(it, record.span())).collect()
    }

    /// The processors of a promise, grouped by the types that its addresses have on them.
    fn address_types(&self, record: Record<'r>) -> Fallible<Vec<(TypeSet, Vec<ProcessorId>)>> {
        let listed = self.listed_types(record, "AddressTypes")?;
        let mut groups = Vec::<(TypeSet, Vec<_>)>::new();
        for processor in self.processors_of(record)? {
            let is_legal = |ty| self.set.description.is_legal_on(processor, ty);
            let types = match listed.is_empty() {
                true => self.universe.filter(is_legal),
                false => listed,
            };
            match groups.iter_mut().find(|it| it.0 == types) {
                Some(group) => group.1.push(processor),
                None => groups.push((types, vec![processor])),
            }
        }
        Ok(groups)
    }

    /// It is an error if the operation can have none of the types on any of its processors.
    fn on_each_processor(
        &self,
        record: Record<'r>,
        head: Record<'r>,
        types: TypeSet,
    ) -> Fallible<Vec<Rule>> {
        let (groups, mut promises) = (self.address_types(record)?, Vec::<Rule>::new());
        for (addresses, processors) in &groups {
            for mut new in self.at_each_type(record, head, (types, *addresses))? {
                new.processors.clone_from(processors);
                match promises.iter_mut().find(|old| old.terms == new.terms) {
                    Some(old) => {
                        old.processors.extend(processors);
                        old.processors.sort();
                    }
                    None => promises.push(new),
                }
            }
        }
        if promises.is_empty() && !groups.is_empty() {
            return fail_with_help(
                record.span(),
                format!(
                    "`{}` cannot be typed with the listed types",
                    record_spelling(head)
                ),
                "list the types of its result and of its operands, or promise a term: `Covers<terms = [...]>`",
            );
        }
        Ok(promises)
    }

    /// Passes over the types that the operation cannot have.
    fn at_each_type(
        &self,
        record: Record<'r>,
        head: Record<'r>,
        (types, addresses): (TypeSet, TypeSet),
    ) -> Fallible<Vec<Rule>> {
        let (span, mut promises) = (record.span(), Vec::<Rule>::new());
        let elements: Vec<_> = self.universe.members(types).map(Type::element).collect();
        let operand_types = types | self.universe.set(&elements) | self.universe.only(Type::VOID);
        for ty in self.universe.members(types) {
            let operand = DagArg {
                value: self.records.unset(),
                name: None,
                span,
            };
            let operands = vec![operand; self.operand_count(record, head, ty.lanes())?];
            let instances = self.left_sides(record, |expander| {
                let root = expander.apply(head, &operands, span)?;
                if let Some(subject) = subject(expander, root) {
                    expander.restrict(subject, self.universe.only(ty), span)?;
                }
                let draft = &mut expander.draft;
                let variables = draft
                    .nodes
                    .iter()
                    .filter(|it| matches!(it.kind, Kind::Variable(..)));
                for variable in variables.flat_map(|node| &node.types) {
                    draft
                        .solver
                        .choose_among(*variable, operand_types, addresses, span)?;
                }
                Ok(root)
            });
            match instances {
                Err(Failure::Inherited) => return Err(Failure::Inherited),
                Err(Failure::Error(_)) => {}
                Ok(mut instances) => {
                    instances.retain(|new| promises.iter().all(|old| old.terms != new.terms));
                    promises.extend(instances.into_iter().filter(|it| !converts_nothing(it)));
                }
            }
        }
        Ok(promises)
    }

    fn operand_count(&self, record: Record, head: Record<'r>, lanes: u32) -> Fallible<usize> {
        match self.meaning(head, record.span())? {
            Meaning::Operation(it) if it.op == Op::BUILD_VECTOR => Ok(lanes as usize),
            Meaning::Operation(it) => Ok(it.operands.unwrap_or(1)),
            Meaning::With(inner, _) => self.operand_count(record, *inner, lanes),
            Meaning::Fragment(it) => Ok(it.operands.len()),
            _ => {
                let name = record_spelling(head);
                fail(
                    record.span(),
                    format!("`Covers` takes operations, and `{name}` is none"),
                )
            }
        }
    }

    fn left_sides(
        &self,
        record: Record<'r>,
        expand: impl Fn(&mut Expander<'_, 'r>) -> Fallible<TermId>,
    ) -> Fallible<Vec<Rule>> {
        let expand = |expander: &mut Expander<'_, 'r>| {
            let left = expand(expander)?;
            expander.expect_matched(left, record.span())?;
            Ok((left, Vec::new()))
        };
        self.instances(record, RuleKind::Pat, expand, |_, _| {})
    }
}

/// The term that has the listed type: the root if it has a result, or what it compares or indexes.
fn subject(expander: &Expander, root: TermId) -> Option<TermId> {
    let node = expander.draft.node(root);
    match node.kind {
        Kind::Term(TermKind::Operation(op, _))
            if op.class() == OpClass::Compare || op == Op::EXTRACTELT =>
        {
            node.operands.first().copied()
        }
        _ => node.types.first().map(|_| root),
    }
}

/// No graph has a `bitconvert` from a type to itself.
fn converts_nothing(promise: &Rule) -> bool {
    let root = &promise.terms[promise.left];
    matches!(root.kind, TermKind::Operation(Op::BITCONVERT, _))
        && promise.terms[root.operands[0]].ty == root.ty
}
