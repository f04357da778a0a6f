//! Registers, kinds of operand, forms and instructions.

use std::rc::Rc;

use dagsel_diagnostics::{Diagnostic, Span};
use dagsel_runtime::description::{
    ClassId, Field, FieldKind, Form, FormId, Instruction, InstructionId, Register, RegisterId,
    Semantics,
};
use dagsel_runtime::ir::{Effects, Type};
use dagsel_runtime::machine::Operand;
use dagsel_runtime::term::{TermId, TermKind};
use dagsel_tablegen::{Dag, DagArg, Record, Value};

use super::context::Context;
use super::draft::{Literal, Slot};
use super::expand::{Expander, Side};
use super::failure::{Fallible, error, fail, fail_with_help};
use super::fields::{Fields, is_headed_by, value_type};
use super::limits;
use super::types::TypeSet;
use super::vocabulary::{Meaning, named_operands};
use crate::rules::ProcessorCost;

/// An entry of `(ins ...)` or `(outs ...)`.
struct Declared<'r> {
    field: Field,
    name: &'r str,
    span: Span,
}

pub(super) fn unnamed_field(kind: FieldKind, ty: Type) -> Field {
    Field {
        name: String::new(),
        kind,
        ty,
        default: None,
    }
}

fn operand<'r>(kind: FieldKind, ty: Type) -> Meaning<'r> {
    Meaning::Operand(Rc::new(unnamed_field(kind, ty)))
}

pub(super) fn block<'r>() -> Meaning<'r> {
    operand(FieldKind::Block, Type::VOID)
}

impl<'r> Context<'r> {
    /// The types that a rule may give for a field, and that a semantics may read it as.
    pub fn types_of(&self, field: &Field) -> TypeSet {
        let description = &self.set.description;
        match field.kind {
            FieldKind::Register(class) | FieldKind::RegisterOrImmediate(class) => {
                self.universe.set(&description[class].types)
            }
            FieldKind::Immediate | FieldKind::Block => self.universe.only(field.ty),
            FieldKind::Form(form) => self.universe.sharing_register_with(description[form].ty),
        }
    }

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

    pub fn register(&mut self, record: Record<'r>) -> Fallible<Meaning<'r>> {
        let ty = value_type(record.record("Type")?)?;
        let semantics = self.value_semantics(record, ty, &mut [])?;
        let registers = &mut self.set.description.registers;
        registers.push(Register {
            name: record.name().to_owned(),
            ty,
            semantics,
        });
        Ok(Meaning::Register(RegisterId::new(registers.len() - 1)))
    }

    pub fn immediate(&self, record: Record<'r>) -> Fallible<Meaning<'r>> {
        let ty = value_type(record.record("Type")?)?;
        let mut field = unnamed_field(FieldKind::Immediate, ty);
        if record.is_a("OperandWithDefaultOps") {
            (field.kind, field.default) = self.default_operand(record.dag("DefaultOps")?, ty)?;
        }
        if field.kind == FieldKind::Immediate && (ty.is_vector() || !(1..=64).contains(&ty.width()))
        {
            return fail(record.span(), "an immediate is a scalar of at most 64 bits");
        }
        Ok(Meaning::Operand(Rc::new(field)))
    }

    fn default_operand(&self, list: Dag<'r>, ty: Type) -> Fallible<(FieldKind, Option<Operand>)> {
        let wrong = || {
            fail(
                list.span(),
                "a default is `(ops CONSTANT)` or `(ops REGISTER)`",
            )
        };
        let [default] = list.args().collect::<Vec<_>>()[..] else {
            return wrong();
        };
        let value = match default.value.as_dag() {
            Some(typed) if typed.args().len() == 1 && is_headed_by(typed, &ty.to_string()) => {
                typed.args().next().unwrap_or(default).value
            }
            _ => default.value,
        };
        if let Some(literal) = Literal::of(value) {
            let bits = literal.bits(ty, default.span)?;
            return Ok((FieldKind::Immediate, Some(Operand::Immediate(bits as u64))));
        }
        let meaning = value.as_record().map(|it| self.meaning(it, default.span));
        let Some(&Meaning::Register(register)) = meaning.transpose()? else {
            return wrong();
        };
        let types = [ty, self.set.description[register].ty];
        let mut classes = self.set.description.classes.iter();
        match classes.position(|class| types.iter().all(|ty| class.types.contains(ty))) {
            Some(class) => Ok((
                FieldKind::Register(ClassId::new(class)),
                Some(Operand::Physical(register)),
            )),
            None => fail(
                default.span,
                format!("no register class holds this and `{ty}`"),
            ),
        }
    }

    pub fn register_or_immediate(&self, record: Record<'r>) -> Fallible<Meaning<'r>> {
        match self.meaning(record.record("Registers")?, record.span())? {
            Meaning::Operand(field) if let FieldKind::Register(class) = field.kind => {
                Ok(operand(FieldKind::RegisterOrImmediate(class), field.ty))
            }
            _ => fail(record.span(), "`Registers` must be a register class"),
        }
    }

    fn declared_fields(&self, list: Dag<'r>) -> Fallible<Vec<Declared<'r>>> {
        let declare = |entry: DagArg<'r>| {
            let (name, span) = (entry.name.unwrap_or_default(), entry.span);
            let meaning = entry.value.as_record().map(|it| self.meaning(it, span));
            let Some(Meaning::Operand(field)) = meaning.transpose()? else {
                return fail_with_help(
                    span,
                    format!("`${name}` needs a kind of operand"),
                    "write a register class, an `Operand` such as `i32imm`, `brtarget` or a form before it",
                );
            };
            let mut field = Field::clone(field);
            field.name = name.to_owned();
            Ok(Declared { field, name, span })
        };
        named_operands(list)?.into_iter().map(declare).collect()
    }

    pub fn form(&mut self, record: Record<'r>) -> Fallible<Meaning<'r>> {
        let ty = value_type(record.record("Type")?)?;
        let mut outputs = self.declared_fields(record.dag("Outputs")?)?;
        let is_nested =
            |it: &&Declared| matches!(it.field.kind, FieldKind::Form(_) | FieldKind::Block);
        if let Some(output) = outputs.iter().find(is_nested) {
            return fail(output.span, "a form's outputs are registers and immediates");
        }
        let semantics = self.value_semantics(record, ty, &mut outputs)?;
        let outputs: Vec<_> = outputs.into_iter().map(|it| it.field).collect();
        let listing = self.listing(record, &outputs)?;
        let forms = &mut self.set.description.forms;
        forms.push(Form {
            name: record.name().to_owned(),
            ty,
            outputs,
            semantics,
            listing,
        });
        Ok(operand(FieldKind::Form(FormId::new(forms.len() - 1)), ty))
    }

    /// Declares fields as the variables of a semantics.
    fn inputs(
        &self,
        expander: &mut Expander<'_, 'r>,
        inputs: &[Declared<'r>],
    ) -> Fallible<Vec<Slot>> {
        let mut slots = Vec::new();
        for (number, Declared { field, name, span }) in inputs.iter().enumerate() {
            let input = expander.input(number, name, self.types_of(field), *span)?;
            let ty = expander.draft.type_of(input)?;
            expander.prefer_type_of(field, ty);
            slots.push(Slot { ty, span: *span });
        }
        Ok(slots)
    }

    /// The semantics of a register or a form. It decides the types of `inputs`.
    fn value_semantics(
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

    pub fn instruction(&mut self, record: Record<'r>) -> Fallible<Meaning<'r>> {
        let mut outputs = self.declared_fields(record.dag("OutOperandList")?)?;
        let mut inputs = self.declared_fields(record.dag("InOperandList")?)?;
        check_outputs(&outputs, &inputs)?;
        let semantics = self.instruction_semantics(record, &mut outputs, &mut inputs)?;
        let effects = match &semantics {
            Some(semantics) => self.effects_of(semantics),
            None if outputs.is_empty() => Effects::Ordered,
            None => Effects::Pure,
        };
        let instruction = Instruction {
            name: record.name().to_owned(),
            mnemonic: record.text("Mnemonic").unwrap_or(record.name()).to_owned(),
            format: record.text("Format")?.to_owned(),
            processors: self.processors_of(record)?,
            cost: record.number("Cost")?,
            effects,
            semantics,
            guard: self.instruction_guard(record, outputs.len(), &inputs)?,
            outputs: outputs.into_iter().map(|it| it.field).collect(),
            inputs: inputs.into_iter().map(|it| it.field).collect(),
        };
        let id = InstructionId::new(self.set.instruction_spans.len());
        let cost_on = |cost: Record<'r>| {
            Ok(ProcessorCost {
                instruction: id,
                processors: self.processors_of(cost)?,
                cost: cost.number("Cost")?,
            })
        };
        let costs = record.records("Costs")?.into_iter().map(cost_on);
        let costs = costs.collect::<Fallible<Vec<_>>>()?;
        self.set.processor_costs.extend(costs);
        self.set.description.instructions.push(instruction);
        self.set.instruction_spans.push(record.span());
        match record.list("Pattern", Value::as_dag)?[..] {
            [] => {}
            [pattern] => self.pattern(record, id, pattern)?,
            [_, second, ..] => return fail(second.span(), "a `Pattern` has only one entry"),
        }
        Ok(Meaning::Instruction(id))
    }

    fn instruction_semantics(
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

    fn instruction_guard(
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

fn check_outputs(outputs: &[Declared], inputs: &[Declared]) -> Fallible<()> {
    for (index, output) in outputs.iter().enumerate() {
        if index == limits::RESULTS {
            return fail(
                output.span,
                format!("an instruction has at most {index} outputs"),
            );
        }
        if !matches!(output.field.kind, FieldKind::Register(_)) {
            return Err(error(output.span, "an output needs a register class").into());
        }
        if let Some(input) = inputs.iter().find(|input| input.name == output.name) {
            let error = Diagnostic::error(format!("two operands are named `${}`", input.name));
            return Err(error.label(input.span, "").label(output.span, "").into());
        }
    }
    Ok(())
}
