//! The constraints on an instruction's operands: implicit uses and definitions, and ties.

use dagsel_runtime::description::{Field, FieldKind, RegisterId, Semantics};
use dagsel_runtime::term::TermKind;
use dagsel_tablegen::Record;

use super::context::Context;
use super::failure::{Fallible, fail, fail_with_help};
use super::fields::Fields;
use super::operands::Declared;
use super::registers::set_registers;
use super::vocabulary::unnamed_field;

impl<'r> Context<'r> {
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
    pub(super) fn implicit_outputs(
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
    pub(super) fn implicit_inputs(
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
    pub(super) fn ties(
        &self,
        record: Record<'r>,
        outputs: &[Declared],
        inputs: &[Declared],
    ) -> Fallible<Vec<(usize, usize)>> {
        let (text, span) = (
            record.text("Constraints").unwrap_or_default(),
            record.place_of("Constraints"),
        );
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
}
