//! The sections that the interpreter does not read: default operands, names and semantics.

use alloc::vec::Vec;

use super::code::Reference;
use super::{Program, Reader, Table, TableError};
use crate::description::{Description, Field, FieldKind, RegisterId, Semantics};
use crate::machine::Operand;
use crate::term::TermKind;

impl Table<'_> {
    /// Decodes the target's names, operands and semantics.
    pub fn description(&self) -> Result<Description, TableError> {
        if self.description.is_empty() {
            return Err(TableError::Stripped);
        }
        let mut description: Description =
            postcard::from_bytes(self.description).map_err(|_| TableError::Damaged)?;
        self.fill_defaults(&mut description)
            .filter(|()| self.agrees_with(&description))
            .ok_or(TableError::Damaged)?;
        Ok(description)
    }

    /// The section lists the distinct sets of defaults, and then each instruction's set. A set is
    /// a number of entries, each an input's index and a reference.
    fn fill_defaults(&self, description: &mut Description) -> Option<()> {
        let mut reader = Reader::new(self.defaults, 0);
        let mut sets = Vec::new();
        for _ in 0..reader.number().min(self.defaults.len() as u64) {
            let count = reader.number().min(self.defaults.len() as u64);
            let entries = (0..count).map(|_| (reader.number() as usize, reader.wide_number()));
            sets.push(entries.collect::<Vec<_>>());
            if reader.remaining() == 0 {
                return None;
            }
        }
        if sets.is_empty() {
            return Some(());
        }
        for instruction in &mut description.instructions {
            for (input, reference) in sets.get(reader.number() as usize)? {
                let number = (reference >> 2) as u64;
                let default = match Reference::from_low_bits(*reference as u8) {
                    Reference::Number => Operand::Immediate(number),
                    Reference::Physical if number < self.counts.registers.into() => {
                        Operand::Physical(RegisterId(number as u32))
                    }
                    _ => return None,
                };
                instruction.inputs.get_mut(*input)?.default = Some(default);
            }
        }
        Some(())
    }

    /// Whether every id in the description and in the code has something to name.
    fn agrees_with(&self, description: &Description) -> bool {
        let Description {
            processors,
            classes,
            registers,
            operations,
            forms,
            instructions,
            rules,
            ..
        } = description;
        let counts = self.counts;
        let field = |field: &Field| match field.kind {
            FieldKind::Register(class) | FieldKind::RegisterOrImmediate(class) => {
                class.index() < classes.len()
            }
            FieldKind::Form(form) => form.index() < forms.len(),
            FieldKind::Immediate | FieldKind::Block => true,
        };
        let meaning = |semantics: &Semantics| {
            let mut roots = semantics.effects.iter().chain(&semantics.results);
            roots.all(|root| root.index() < semantics.terms.len())
                && semantics.terms.iter().all(|(id, term)| {
                    term.operands.iter().all(|operand| *operand < id)
                        && match term.kind {
                            TermKind::Instruction(it) => it.index() < instructions.len(),
                            TermKind::Form(it) => it.index() < forms.len(),
                            TermKind::Register(it) => it.index() < registers.len(),
                            _ => true,
                        }
                })
        };
        let mut sites = self.programs.iter().flat_map(|program| program.sites);
        [processors.len(), instructions.len(), registers.len()]
            == [counts.processors, counts.instructions, counts.registers]
                .map(|count| count as usize)
            && sites.all(|entry| Program::site_entry(entry).1.index() < rules.len())
            && registers.iter().flat_map(|it| &it.semantics).all(meaning)
            && operations.iter().flat_map(|it| &it.semantics).all(meaning)
            && forms.iter().all(|it| {
                let numbers = it.listing.iter().flat_map(|listing| &listing.numbers);
                it.outputs.iter().all(field) && it.semantics.iter().chain(numbers).all(meaning)
            })
            && instructions.iter().all(|it| {
                it.outputs.iter().chain(&it.inputs).all(field)
                    && it.semantics.iter().chain(&it.guard).all(meaning)
                    && it.processors.iter().all(|id| id.index() < processors.len())
            })
    }
}
