//! Records to typed rules.
//!
//! TableGen finishes a record before another can name it, so one pass in that order sees each
//! definition before its uses. A record with an error is reported once, and its users are skipped.

mod annotations;
mod banks;
mod check;
mod constraints;
mod context;
mod convention;
mod draft;
mod expand;
mod failure;
mod fields;
mod folding;
mod infer;
mod instances;
mod instructions;
mod kinds;
pub mod limits;
mod listing;
mod machine;
mod observable;
mod operands;
mod operations;
mod promise;
mod registers;
mod rule;
mod semantics;
mod signature;
mod spelling;
mod target;
mod templates;
mod types;
mod vocabulary;

use std::cell::RefCell;

use dagsel_diagnostics::{Diagnostic, FileId, Sources, Span};
use dagsel_tablegen::{Record, Records};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::rules::{RuleKind, RuleSet};
pub use annotations::{Annotations, Binding, WrittenRule};
use context::Context;
use failure::{Failure, Fallible};
use fields::Fields;
use types::Universe;
use vocabulary::Meaning;

pub(crate) fn has_prelude(records: &Records) -> bool {
    records.has_class("SDPatternOperator")
}

pub(crate) fn elaborate(
    records: &Records,
    sources: &Sources,
    root: FileId,
) -> Result<RuleSet, Vec<Diagnostic>> {
    let (set, errors) = run(records, sources, root, None);
    if errors.is_empty() {
        Ok(set)
    } else {
        Err(errors)
    }
}

/// The rules that have no error, what was learnt about the text, and the errors.
pub(crate) fn annotate(
    records: &Records,
    sources: &Sources,
    root: FileId,
) -> (RuleSet, Annotations, Vec<Diagnostic>) {
    let annotations = RefCell::default();
    let (set, errors) = run(records, sources, root, Some(&annotations));
    let mut annotations = annotations.into_inner();
    annotations.find_names(sources);
    (set, annotations, errors)
}

fn run(
    records: &Records,
    sources: &Sources,
    root: FileId,
    annotations: Option<&RefCell<Annotations>>,
) -> (RuleSet, Vec<Diagnostic>) {
    stacker::grow(limits::STACK_BYTES, || {
        let mut context = Context {
            sources,
            records,
            annotations,
            universe: Universe::new(&[], &[]),
            meanings: FxHashMap::default(),
            current: None,
            features: Vec::new(),
            declared_operations: FxHashMap::default(),
            widest_signatures: FxHashMap::default(),
            copies: Vec::new(),
            syntaxes: Vec::new(),
            format_fields: templates::fields(records),
            set: RuleSet::default(),
            errors: Vec::new(),
            reported: FxHashSet::default(),
        };
        context.set.warnings.extend_from_slice(records.notes());
        if context.describe_target(records, Span::new(root, 0..0)) {
            records.defs().for_each(|record| context.define(record));
            context.finish();
        }
        observable::mark(&mut context.set.rules);
        folding::mark(&mut context.set.rules);
        (context.set, context.errors)
    })
}

impl<'r> Context<'r> {
    /// Does what needs all records.
    fn finish(&mut self) {
        self.set.description.machine.control = self.control_ops();
        self.set.description.machine.vector_operations = self.vector_operations();
        self.set.description.machine.uniform_operations = self.uniform_operations();
        for record in std::mem::take(&mut self.copies) {
            let outcome = self.copy_rules(record);
            self.report(record, outcome);
        }
        // A record with an error may be the one that seems to be missing.
        if self.errors.is_empty() {
            self.errors.extend(banks::missing_copies(&self.set));
            self.errors
                .extend(templates::check(&self.set, &self.syntaxes));
        }
    }

    fn define(&mut self, record: Record<'r>) {
        self.current = Some(record);
        let meaning = self.definition(record);
        if let Some(meaning) = self
            .report(record, meaning)
            .unwrap_or(Some(Meaning::Broken))
        {
            self.meanings.insert(record.id(), meaning);
        }
    }

    fn definition(&mut self, record: Record<'r>) -> Fallible<Option<Meaning<'r>>> {
        // A subclass comes after its superclasses, and decides.
        let classes: Vec<_> = record.superclasses().collect();
        for &class in classes.iter().rev() {
            let meaning = match class {
                "Pat" => return self.rule(record, RuleKind::Pat).map(|()| None),
                "Combine" => return self.rule(record, RuleKind::Combine).map(|()| None),
                "Expand" => return self.rule(record, RuleKind::Expand).map(|()| None),
                "Alternative" => return self.alternative(record).map(|()| None),
                "Covers" => return self.promise(record).map(|()| None),
                "Pass" => return self.pass(record).map(|()| None),
                "MachineProperty" => return self.machine_property(record).map(|()| None),
                "TypeSet" => self.type_set(record)?,
                "SDNode" => self.operation(record)?,
                "With" => vocabulary::with(record)?,
                "PatFrags" => vocabulary::fragment(record)?,
                "Result" => Meaning::Result(record.number("Index")?),
                "Register" => self.register(record)?,
                "Operand" => self.immediate(record)?,
                "RegisterOrImmediate" => self.register_or_immediate(record)?,
                "ComplexPattern" => self.form(record)?,
                "Instruction" => self.instruction(record)?,
                "DAGOperand" if record.name() == "brtarget" => operands::block(),
                _ => continue,
            };
            return Ok(Some(meaning));
        }
        Ok(vocabulary::keyword(record.name()))
    }

    /// Keeps the error, if any. The uses of a multiclass report a fault of its text only once.
    fn report<T>(&mut self, record: Record, outcome: Fallible<T>) -> Option<T> {
        let mut error = match outcome {
            Ok(value) => return Some(value),
            Err(Failure::Inherited) => return None,
            Err(Failure::Error(error)) => *error,
        };
        if !(self.reported).insert((error.message().to_owned(), error.span())) {
            return None;
        }
        let line = |span: Span| (span.file, self.sources.line_column(span).0);
        if !(error.labels()).any(|(span, _)| line(span) == line(record.span())) {
            error = error.label(record.span(), "in this definition");
        }
        for instantiation in record.instantiations() {
            error = error.label(instantiation, "instantiated here");
        }
        self.errors.push(error);
        None
    }
}
