//! The state of elaboration, and the lookup of what a record means.

use std::cell::RefCell;
use std::rc::Rc;

use dagsel_diagnostics::{Diagnostic, Sources, Span};
use dagsel_runtime::description::{Availability, ProcessorId};
use dagsel_runtime::ir::{Op, Type};
use dagsel_tablegen::{Record, RecordId, Records};
use rustc_hash::{FxHashMap, FxHashSet};

use super::annotations::Annotations;
use super::failure::{Failure, Fallible, fail, fail_with_help};
use super::fields::Fields;
use super::signature::Signature;
use super::spelling::record_spelling;
use super::types::{TypeSet, Universe};
use super::vocabulary::Meaning;
use crate::rules::RuleSet;

/// What is known so far.
pub(super) struct Context<'r> {
    pub sources: &'r Sources,
    pub records: &'r Records,
    pub annotations: Option<&'r RefCell<Annotations>>,
    pub universe: Universe,
    pub meanings: FxHashMap<RecordId, Meaning<'r>>,
    /// The record that is being defined.
    pub current: Option<Record<'r>>,
    /// The features of each processor.
    pub features: Vec<FxHashSet<RecordId>>,
    pub declared_operations: FxHashMap<&'r str, Op>,
    /// For each operation, the signature that later records narrow: the first, or the last overload.
    pub widest_signatures: FxHashMap<Op, Rc<Signature>>,
    /// The `Copy` and the `Syntax` records, which are finished after all others.
    pub copies: Vec<Record<'r>>,
    pub syntaxes: Vec<Record<'r>>,
    /// The fields of an instruction that have templates, apart from `Format`.
    pub format_fields: Vec<&'r str>,
    pub set: RuleSet,
    pub errors: Vec<Diagnostic>,
    pub reported: FxHashSet<(String, Option<Span>)>,
}

impl<'r> Context<'r> {
    pub fn annotate(&self, note: impl FnOnce(&mut Annotations)) {
        if let Some(annotations) = self.annotations {
            note(&mut annotations.borrow_mut());
        }
    }

    /// The meaning of a record that the text at `span` uses.
    pub fn meaning(&self, record: Record<'r>, span: Span) -> Fallible<&Meaning<'r>> {
        let name = || record_spelling(record);
        self.annotate(|it| _ = it.used.insert(record.id()));
        match self.meanings.get(&record.id()) {
            Some(Meaning::Broken) => Err(Failure::Inherited),
            Some(meaning) => Ok(meaning),
            None if record.name() == "set" => fail_with_help(
                span,
                "`set` is not a term",
                "it heads an entry of an instruction's `Semantics` or `Pattern`",
            ),
            None if Some(record) == self.current => {
                fail(span, format!("`{}` is defined in terms of itself", name()))
            }
            None => fail(span, format!("`{}` cannot be used here", name())),
        }
    }

    /// The processors that meet the conditions of a `Conditional` record.
    pub fn processors_of(&self, record: Record<'r>) -> Fallible<Vec<ProcessorId>> {
        let (required, excluded) = (record.records("Requires")?, record.records("Unless")?);
        let (legal, illegal) = (
            record.value_types("IfLegal")?,
            record.value_types("IfIllegal")?,
        );
        let processors = (0..)
            .map(ProcessorId)
            .zip(&self.features)
            .filter(|(id, features)| {
                let has = |feature: &Record| features.contains(&feature.id());
                let holds = |ty: &Type| self.set.description.is_legal_on(*id, *ty);
                required.iter().all(has)
                    && !excluded.iter().any(has)
                    && legal.iter().all(holds)
                    && !illegal.iter().any(holds)
            });
        Ok(processors.map(|it| it.0).collect())
    }

    pub fn availability(&self, record: Record<'r>) -> Fallible<Availability> {
        Ok(self.availability_of(self.processors_of(record)?))
    }

    pub fn availability_of(&self, processors: Vec<ProcessorId>) -> Availability {
        match processors.len() == self.features.len() {
            true => Availability::default(),
            false => Availability::only(processors),
        }
    }

    /// The members of a `ValueType` or a `TypeSet`.
    pub fn types(&self, record: Record<'r>, span: Span) -> Fallible<TypeSet> {
        match self.meaning(record, span)? {
            Meaning::Types(types) => Ok(*types),
            _ => fail(span, format!("`{}` is not a type", record.name())),
        }
    }

    pub fn type_set(&self, record: Record<'r>) -> Fallible<Meaning<'r>> {
        let members = record.records("Members")?.into_iter();
        let types: TypeSet = members
            .map(|member| self.types(member, record.span()))
            .collect::<Fallible<_>>()?;
        if types.is_empty() {
            return fail(record.span(), "a `TypeSet` needs at least one type");
        }
        Ok(Meaning::Types(types))
    }
}
