//! The semantics and guards of instructions, forms and registers, and their effects.

use dagsel_diagnostics::Span;
use dagsel_runtime::description::{Field, FieldKind, Register, Semantics};
use dagsel_runtime::ir::{Effects, Type};
use dagsel_runtime::term::{TermId, TermKind};
use dagsel_tablegen::{DagArg, Record, Value};

use super::context::Context;
use super::draft::Slot;
use super::expand::{Expander, Side};
use super::failure::{Fallible, fail};
use super::fields::Fields;
use super::operands::Declared;
use super::types::TypeSet;
use super::vocabulary::Meaning;

impl<'r> Context<'r> {
    /// The effect of one term, apart from its operands.
    pub fn effects_of_term(&self, kind: TermKind) -> Effects {
        let description = &self.set.description;
        match kind {
            TermKind::Operation(op, qualifiers) => match op.declared_index() {
                Some(index) => description.operations[index].effects,
                None => {
                    let space = qualifiers.spaces.iter().next().unwrap_or_default();
                    op.effects(dagsel_runtime::ir::Access::new(space, 1).to_payload())
                }
            },
            TermKind::Instruction(id) if description[id].outputs.is_empty() => Effects::Ordered,
            TermKind::Instruction(id) => description[id].effects,
            _ => Effects::Pure,
        }
    }

    pub fn effects_of(&self, semantics: &Semantics) -> Effects {
        let effects = (semantics.terms.iter()).map(|(_, term)| self.effects_of_term(term.kind));
        effects.max().unwrap_or_default()
    }

    /// Reads the semantics of a register, which has been declared.
    pub fn register(&mut self, record: Record<'r>) -> Fallible<Meaning<'r>> {
        let id = self.register_id(record, record)?;
        // Its semantics cannot name it.
        self.meanings.remove(&record.id());
        let declared = self.set.description[id].clone();
        let semantics = self.value_semantics(record, declared.ty, &mut [])?;
        (self.set.description.registers).replace(
            id.index(),
            Register {
                semantics,
                ..declared
            },
        );
        Ok(Meaning::Register(id))
    }

    /// Declares fields as the variables of a semantics.
    fn inputs(
        &self,
        expander: &mut Expander<'_, 'r>,
        inputs: &[Declared<'r>],
    ) -> Fallible<Vec<Slot>> {
        let mut slots = Vec::new();
        for (
            number,
            Declared {
                field,
                name,
                span,
                implicit,
            },
        ) in inputs.iter().enumerate()
        {
            let input = expander.input(number, name, self.types_of(field), *span)?;
            expander
                .registers
                .extend(implicit.map(|register| (register, input)));
            let ty = expander.draft.type_of(input)?;
            expander.prefer_type_of(field, ty);
            slots.push(Slot { ty, span: *span });
        }
        Ok(slots)
    }

    /// The semantics of a register or a form. It decides the types of `inputs`.
    pub(super) fn value_semantics(
        &self,
        record: Record<'r>,
        ty: Type,
        inputs: &mut [Declared<'r>],
    ) -> Fallible<Option<Semantics>> {
        let Some(term) = record.optional_term("Semantics") else {
            return Ok(None);
        };
        let mut expander = Expander::new(self, Side::Semantics);
        let slots = self.inputs(&mut expander, inputs)?;
        let value = expander.dag(term)?;
        expander.restrict(value, self.universe.only(ty), record.span())?;
        let (semantics, types) = expander.draft.into_semantics(&[value], &slots)?;
        if self.effects_of(&semantics) != Effects::Pure {
            return fail(
                term.span(),
                "only an instruction or an operation can have an effect",
            );
        }
        for (input, ty) in inputs.iter_mut().zip(types) {
            input.field.ty = ty;
        }
        Ok(Some(semantics))
    }

    pub(super) fn instruction_semantics(
        &self,
        record: Record<'r>,
        outputs: &mut [Declared<'r>],
        inputs: &mut [Declared<'r>],
    ) -> Fallible<Option<Semantics>> {
        let (entries, side) = match record.list("Semantics", Value::as_dag)? {
            entries if entries.is_empty() => {
                (record.list("Pattern", Value::as_dag)?, Side::Pattern)
            }
            entries => (entries, Side::Semantics),
        };
        if entries.is_empty() {
            return Ok(None);
        }
        let mut expander = Expander::new(self, side);
        let mut slots = self.inputs(&mut expander, inputs)?;
        let fields: Vec<_> = outputs.iter().map(|it| it.field.clone()).collect();
        let mut values: Vec<Option<TermId>> = vec![None; outputs.len()];
        for (index, &entry) in entries.iter().enumerate() {
            let (term, assigned) = expander.entry(entry, &fields)?;
            if assigned.is_empty() || index + 1 < entries.len() {
                expander.perform(term)?;
            }
            for (output, value) in assigned {
                if values[output].replace(value).is_some() {
                    return fail(
                        entry.span(),
                        format!("`${}` is set twice", outputs[output].name),
                    );
                }
            }
        }
        let mut results = Vec::new();
        for (output, value) in outputs.iter().zip(values) {
            let Some(value) = value else {
                return fail(output.span, format!("nothing sets `${}`", output.name));
            };
            let (ty, span) = (expander.draft.type_of(value)?, output.span);
            slots.push(Slot { ty, span });
            results.push(value);
        }
        let (semantics, types) = expander.draft.into_semantics(&results, &slots)?;
        for (declared, ty) in inputs.iter_mut().chain(outputs).zip(types) {
            declared.field.ty = ty;
        }
        Ok(Some(semantics))
    }

    pub(super) fn instruction_guard(
        &self,
        record: Record<'r>,
        first_number: usize,
        inputs: &[Declared<'r>],
    ) -> Fallible<Option<Semantics>> {
        let Some(guard) = record.optional_term("Guard") else {
            return Ok(None);
        };
        let fields = inputs.iter().flat_map(|input| {
            let is_form = matches!(input.field.kind, FieldKind::Form(_));
            (self.set.description.spread(&input.field).iter()).map(move |field| match is_form {
                true => (format!("{}_{}", input.name, field.name), field, input.span),
                false => (field.name.clone(), field, input.span),
            })
        });
        let fields: Vec<_> = fields.collect();
        let term = DagArg {
            value: record.get("Guard", Some)?,
            name: None,
            span: guard.span(),
        };
        let only_i1 = self.universe.only(Type::I1);
        (self.arithmetic(term, only_i1, &fields, first_number)).map(Some)
    }

    /// A term over the immediates among `fields`, which are numbered from `first_number`.
    pub(super) fn arithmetic(
        &self,
        term: DagArg<'r>,
        types: TypeSet,
        fields: &[(String, &Field, Span)],
        first_number: usize,
    ) -> Fallible<Semantics> {
        let mut expander = Expander::new(self, Side::Semantics);
        for (number, (name, field, span)) in (first_number..).zip(fields) {
            if let FieldKind::Immediate | FieldKind::RegisterOrImmediate(_) = field.kind {
                let integers = self.universe.integers & self.universe.scalars;
                let types = integers | self.universe.only(field.ty);
                let input = expander.input(number, name, types, *span)?;
                let ty = expander.draft.type_of(input)?;
                expander.draft.solver.prefer(ty, field.ty);
                expander.draft.solver.prefer(ty, field.ty.to_int());
            }
        }
        let value = expander.argument(term)?;
        expander.restrict(value, types, term.span)?;
        let (semantics, _) = expander.draft.into_semantics(&[value], &[])?;
        let is_computable = semantics.terms.iter().all(|(_, term)| match term.kind {
            TermKind::Operation(op, _) => op.is_scalar_function() && !term.ty.is_vector(),
            kind => matches!(kind, TermKind::Variable(_) | TermKind::Constant(_)),
        });
        if !is_computable {
            return fail(term.span, "this must be arithmetic on immediates");
        }
        Ok(semantics)
    }
}
