//! Selected code for people: one instruction a line.

use std::fmt::Write;

use dagsel_runtime::description::{Field, FieldKind, Listing};
use dagsel_runtime::ir::Type;
use dagsel_runtime::machine::{MachineFunction, MachineInstruction, Opcode, Operand};
use dagsel_runtime::text::{write_constant, write_name};

use super::Names;
use super::spell::{Spelled, spell, variables};
use crate::Selected;

/// Default operands appear only where a rule set them, and a form without a `Listing` shows only
/// the outputs that are not zero.
pub fn listing(names: Names, functions: &[Selected]) -> String {
    let mut out = String::new();
    for selected @ Selected { function, code, .. } in functions {
        let gap = if out.is_empty() { "" } else { "\n" };
        let _ = writeln!(out, "{gap}{}:", write_name('@', &function.signature.name));
        for block in code.blocks() {
            if code.blocks().len() > 1 {
                let _ = writeln!(out, "b{}:", block.0);
            }
            for instruction in code.block(block) {
                let callee = selected
                    .call_site(instruction)
                    .filter(|_| code.inputs(instruction).is_empty());
                let callee = callee
                    .and_then(|it| Some(format!(" {}", write_name('@', it.callee.as_ref()?))));
                let _ = writeln!(
                    out,
                    "  {}{}",
                    names.line(code, instruction),
                    callee.unwrap_or_default()
                );
            }
        }
    }
    out
}

impl Names<'_> {
    pub(crate) fn line(self, code: &MachineFunction, instruction: &MachineInstruction) -> String {
        let results = code.results(instruction).iter().map(|result| match result {
            Operand::Virtual(register) => {
                let shape = if code.is_uniform(*result) {
                    "uniform "
                } else {
                    ""
                };
                format!("%{}:{shape}{}", register.0, code.register_type(*register))
            }
            other => self.operand(None, *other),
        });
        let results = results.collect::<Vec<_>>().join(", ");
        let equals = if results.is_empty() { "" } else { " = " };
        let (name, inputs) = (
            self.opcode(instruction).escape_debug(),
            self.shown_inputs(code, instruction),
        );
        format!("{results}{equals}{name} {}", inputs.join(", "))
            .trim_end()
            .to_owned()
    }

    fn shown_inputs(self, code: &MachineFunction, instruction: &MachineInstruction) -> Vec<String> {
        let mut operands = self.inputs(code, instruction).into_iter();
        let Opcode::Target(id) = instruction.opcode else {
            return operands.map(|(_, it)| self.operand(None, it)).collect();
        };
        let shown = self.description[id].inputs.iter().filter_map(|input| {
            let fields: Vec<_> = operands
                .by_ref()
                .take(self.description.spread(input).len())
                .collect();
            match (input.kind, &fields[..]) {
                (FieldKind::Form(form), _) => Some(match &self.description[form].listing {
                    Some(listing) => self.spelled(listing, &fields),
                    None => self.form(&fields),
                }),
                (_, [(_, operand)]) if input.default == Some(*operand) => None,
                (_, [(field, operand)]) if input.default.is_some() => {
                    Some(self.named(*field, *operand))
                }
                _ => fields
                    .first()
                    .map(|(field, operand)| self.operand(*field, *operand)),
            }
        });
        shown.collect()
    }

    fn spelled(self, listing: &Listing, outputs: &[(Option<&Field>, Operand)]) -> String {
        let operands: Vec<_> = outputs.iter().map(|(_, operand)| *operand).collect();
        let pieces = spell(listing, &Vec::from_iter(variables(&operands))).into_iter();
        let texts = pieces.map(|piece| match piece {
            Spelled::Text(text) => text.escape_debug().to_string(),
            Spelled::Output(index, ty) => self.typed(ty, operands[index]),
            Spelled::Constant(bits, ty) => write_constant(bits, ty),
        });
        texts.collect()
    }

    /// `%3`, or `%3[neg=1]`: the first output that can be a register, and then the others.
    fn form(self, outputs: &[(Option<&Field>, Operand)]) -> String {
        let can_be_register = |field: &Field| field.kind != FieldKind::Immediate;
        let main = outputs
            .iter()
            .position(|(field, _)| field.is_some_and(can_be_register));
        let others = (outputs.iter().enumerate())
            .filter(|(index, (_, operand))| {
                Some(*index) != main && *operand != Operand::Immediate(0)
            })
            .map(|(_, (field, operand))| self.named(*field, *operand));
        let others = others.collect::<Vec<_>>().join(" ");
        match main.map(|index| self.operand(outputs[index].0, outputs[index].1)) {
            Some(main) if others.is_empty() => main,
            main => format!("{}[{others}]", main.unwrap_or_default()),
        }
    }

    fn named(self, field: Option<&Field>, operand: Operand) -> String {
        let name = field.map_or("", |field| &field.name);
        format!("{}={}", name.escape_debug(), self.operand(field, operand))
    }

    fn operand(self, field: Option<&Field>, operand: Operand) -> String {
        self.typed(field.map_or(Type::I64, |field| field.ty), operand)
    }

    fn typed(self, ty: Type, operand: Operand) -> String {
        match operand {
            Operand::Virtual(register) => format!("%{}", register.0),
            Operand::Physical(register) => write_name('$', &self.description[register].name),
            Operand::Immediate(bits) => write_constant(bits.into(), ty),
            Operand::Block(block) => format!("b{}", block.0),
            Operand::Global(global) => write_name('@', &self.module.globals[global.index()].name),
            Operand::Slot(slot) => format!("slot{}", slot.0),
        }
    }
}
