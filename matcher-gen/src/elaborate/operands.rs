//! Kinds of operand, and the operand lists of instructions and forms.

use std::rc::Rc;

use dagsel_diagnostics::Span;
use dagsel_runtime::description::{ClassId, Field, FieldKind, Form, FormId, RegisterId};
use dagsel_runtime::ir::Type;
use dagsel_runtime::machine::Operand;
use dagsel_tablegen::{Dag, DagArg, Record};

use super::context::Context;
use super::draft::Literal;
use super::failure::{Fallible, fail, fail_with_help};
use super::fields::{Fields, is_headed_by, value_type};
use super::types::TypeSet;
use super::vocabulary::{Meaning, named_operands, unnamed_field};

/// An entry of `(ins ...)` or `(outs ...)`.
pub(super) struct Declared<'r> {
    pub field: Field,
    pub name: &'r str,
    pub span: Span,
    /// The register of `Uses` or `Defs` that it stands for.
    pub implicit: Option<RegisterId>,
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

    pub(super) fn declared_fields(&self, list: Dag<'r>) -> Fallible<Vec<Declared<'r>>> {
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
}
