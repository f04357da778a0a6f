//! Registers, kinds of operand, forms and instructions.

use std::rc::Rc;

use dagsel_diagnostics::{Diagnostic, Span};
use dagsel_runtime::description::{
    ClassId, Constraints, Field, FieldKind, Form, FormId, Instruction, InstructionId, Register,
    RegisterId, Semantics,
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
use super::registers::set_registers;
use super::types::TypeSet;
use super::vocabulary::{Meaning, named_operands, unnamed_field};
use crate::rules::ProcessorCost;

/// An entry of `(ins ...)` or `(outs ...)`.
struct Declared<'r> {
    field: Field,
    name: &'r str,
    span: Span,
    /// The register of `Uses` or `Defs` that it stands for.
    implicit: Option<RegisterId>,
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
            Ok(Declared {
                field,
                name,
                span,
                implicit: None,
            })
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
        let listing = self.listing(record, "Listing", &outputs)?;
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
        let mut constraints = Constraints {
            uses: self.registers(record, "Uses")?,
            defs: self.registers(record, "Defs")?,
            ..Constraints::default()
        };
        let set = self.implicit_outputs(record, &constraints.defs)?;
        constraints.implicit_outputs = set.len();
        outputs.extend(set);
        let mut semantics = self.instruction_semantics(record, &mut outputs, &mut inputs)?;
        let read = self.implicit_inputs(record, semantics.as_ref())?;
        if !read.is_empty() {
            constraints.implicit_inputs = read.len();
            inputs.extend(read);
            semantics = self.instruction_semantics(record, &mut outputs, &mut inputs)?;
        }
        constraints.tied = self.ties(record, &outputs, &inputs)?;
        let effects = match &semantics {
            Some(semantics) => self.effects_of(semantics),
            None if outputs.is_empty() => Effects::Ordered,
            None => Effects::Pure,
        };
        let name = record.text("Name").ok().filter(|_| record.is_anonymous());
        let name = name.unwrap_or(record.name());
        let mut processors = self.processors_of(record)?;
        for field in outputs
            .iter()
            .chain(&inputs)
            .flat_map(|it| self.set.description.spread(&it.field))
        {
            if let FieldKind::Register(class) | FieldKind::RegisterOrImmediate(class) = field.kind {
                processors.retain(|it| self.set.description[class].storage.processors.has(*it));
            }
        }
        let instruction = Instruction {
            name: name.to_owned(),
            mnemonic: record.text("Mnemonic").unwrap_or(name).to_owned(),
            constraints,
            expands_to_branch: record.flag("ExpandsToBranch")?,
            formats: self.other_formats(record),
            format: record.text("Format")?.to_owned(),
            processors,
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

    /// The templates that some `Syntax` reads, apart from `Format`.
    fn other_formats(&self, record: Record<'r>) -> Vec<(String, String)> {
        let fields = self.format_fields.iter();
        let found = fields.filter_map(|&field| {
            Some((field.to_owned(), record.field(field)?.as_str()?.to_owned()))
        });
        found.collect()
    }

    /// The operand that stands for a register which has a class of its own.
    fn implicit_operand(
        &self,
        register: Record<'r>,
        user: Record<'r>,
    ) -> Fallible<Option<Declared<'r>>> {
        let id = self.register_id(register, user)?;
        Ok(self.pinned_class(id).map(|class| Declared {
            field: Field {
                name: register.name().to_owned(),
                ..unnamed_field(FieldKind::Register(class), self.set.description[id].ty)
            },
            name: register.name(),
            span: user.span(),
            implicit: Some(id),
        }))
    }

    /// The registers that the semantics sets, in the order of `Defs`.
    fn implicit_outputs(
        &self,
        record: Record<'r>,
        defs: &[RegisterId],
    ) -> Fallible<Vec<Declared<'r>>> {
        let mut outputs = Vec::new();
        for register in set_registers(record) {
            let name = register.name();
            let id = self.register_id(register, record)?;
            if self.set.description[id].semantics.is_some() {
                return fail(
                    record.span(),
                    format!("`{name}` has one value throughout a function, so nothing can set it"),
                );
            }
            if !defs.contains(&id) {
                return fail(
                    record.span(),
                    format!("the semantics sets `{name}`, which `Defs` does not list"),
                );
            }
            outputs.extend(self.implicit_operand(register, record)?);
        }
        outputs.sort_by_key(|it| defs.iter().position(|def| Some(*def) == it.implicit));
        outputs.dedup_by_key(|it| it.implicit);
        Ok(outputs)
    }

    /// The registers that the semantics reads and that instructions set, in the order of `Uses`.
    fn implicit_inputs(
        &self,
        record: Record<'r>,
        semantics: Option<&Semantics>,
    ) -> Fallible<Vec<Declared<'r>>> {
        let terms = semantics.into_iter().flat_map(|it| it.terms.iter());
        let mut read = Vec::from_iter(terms.filter_map(|(_, term)| match term.kind {
            TermKind::Register(id) if self.set.description[id].semantics.is_none() => {
                self.pinned_class(id).map(|_| id)
            }
            _ => None,
        }));
        let mut inputs = Vec::new();
        for register in record.records("Uses")? {
            let id = self.register_id(register, record)?;
            if read.contains(&id) {
                read.retain(|it| *it != id);
                inputs.extend(self.implicit_operand(register, record)?);
            }
        }
        match read.first().map(|it| &self.set.description[*it].name) {
            Some(name) => fail(
                record.span(),
                format!("the semantics reads `{name}`, which `Uses` does not list"),
            ),
            None => Ok(inputs),
        }
    }

    /// The pairs of fields that `Constraints` ties.
    fn ties(
        &self,
        record: Record<'r>,
        outputs: &[Declared],
        inputs: &[Declared],
    ) -> Fallible<Vec<(usize, usize)>> {
        let (text, span) = (record.text("Constraints")?, record.place_of("Constraints"));
        let mut tied: Vec<(usize, usize)> = Vec::new();
        for constraint in text.split(',').map(str::trim).filter(|it| !it.is_empty()) {
            let names = Vec::from_iter(constraint.split('=').map(|it| it.trim().strip_prefix('$')));
            let find =
                |list: &[Declared]| list.iter().position(|it| names.contains(&Some(it.name)));
            let (2, Some(output), Some(input)) = (names.len(), find(outputs), find(inputs)) else {
                let message = format!("`{constraint}` does not tie an output to an input");
                return fail_with_help(
                    span,
                    message,
                    "write `\"$d = $c\"`, with the names of two operands",
                );
            };
            let spread = inputs[..input]
                .iter()
                .map(|it| self.set.description.spread(&it.field).len());
            let field = outputs.len() + spread.sum::<usize>();
            let (own, other) = (&outputs[output].field, &inputs[input].field);
            if own.kind != other.kind || other.default.is_some() {
                return fail(
                    span,
                    format!(
                        "`${}` and `${}` are tied, so they need the same register class",
                        own.name, other.name
                    ),
                );
            }
            if tied.iter().any(|it| it.0 == output || it.1 == field) {
                return fail(span, "an operand is tied twice");
            }
            tied.push((output, field));
        }
        Ok(tied)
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
