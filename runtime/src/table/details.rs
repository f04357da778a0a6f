//! The sections that the interpreter does not read: default operands, names and semantics.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use serde::de::DeserializeOwned;

use super::code::Reference;
use super::{Program, Reader, Table, TableError};
use crate::description::{
    Description, Entries, Field, FieldKind, Instruction, Processor, RegisterId, Semantics, Storage,
};
use crate::operand::Operand;
use crate::term::TermKind;

/// An instruction's default operands, each after the index of its input.
type Defaults = Vec<(usize, Operand)>;

impl Table<'_> {
    /// The target's names, operands and semantics. They are decoded and checked here, unless the
    /// table is [embedded](Table::embedded).
    pub fn description(&self) -> Result<Description, TableError> {
        if self.description.is_empty() {
            return Err(TableError::Stripped);
        }
        let description = match self.embedded_description {
            Some(section) => self.deferred(section, Cow::Borrowed),
            None => (self.deferred(self.description, |list| list.to_vec().into()))
                .filter(|description| self.agrees_with(description)),
        };
        description.ok_or(TableError::Damaged)
    }

    /// The bytes of the description, which ends the table.
    pub fn description_size(&self) -> usize {
        self.description.len()
    }

    fn deferred<'s>(
        &self,
        section: &'s [u8],
        keep: impl Fn(&'s [u8]) -> Cow<'static, [u8]>,
    ) -> Option<Description> {
        let (rest, lists) = postcard::take_from_bytes(section).ok()?;
        let mut reader = Reader::new(lists, 0);
        let mut list = || reader.section().map(&keep);
        let (sets, choices) = self.defaults()?;
        let with_defaults = move |index: usize, mut instruction: Instruction| {
            let choice = choices.get(index).copied().unwrap_or(0);
            for (input, default) in sets.get(choice)? {
                instruction.inputs.get_mut(*input)?.default = Some(*default);
            }
            Some(instruction)
        };
        let mut description = Description {
            processors: entries(list()?, |_, it| Some(it))?,
            registers: entries(list()?, |_, it| Some(it))?,
            forms: entries(list()?, |_, it| Some(it))?,
            instructions: entries(list()?, with_defaults)?,
            rules: entries(list()?, |_, it| Some(it))?,
            ..rest
        };
        match reader.section() {
            Some(section) => {
                let storages: Vec<Storage>;
                (storages, description.machine) = postcard::from_bytes(section).ok()?;
                for (class, storage) in description.classes.iter_mut().zip(storages) {
                    class.storage = storage;
                }
            }
            None => {
                let old = &description.processors;
                let processors = (0..old.len()).map(|index| old.get(index).map(with_simd_widths));
                description.processors = processors.collect::<Option<_>>()?;
            }
        }
        Some(description)
    }

    /// The section lists the distinct sets of defaults, and then each instruction's set. A set is
    /// a number of entries, each an input's index and a reference.
    fn defaults(&self) -> Option<(Vec<Defaults>, Vec<usize>)> {
        let mut reader = Reader::new(self.defaults, 0);
        let mut sets = Vec::new();
        for _ in 0..reader.number().min(self.defaults.len() as u64) {
            let count = reader.number().min(self.defaults.len() as u64);
            let entries = (0..count).map(|_| {
                let input = reader.number() as usize;
                Some((input, self.default_operand(reader.wide_number())?))
            });
            sets.push(entries.collect::<Option<_>>()?);
            if reader.remaining() == 0 {
                return None;
            }
        }
        if sets.is_empty() {
            sets.push(Defaults::new());
        }
        let choice = || (reader.remaining() > 0).then(|| reader.number() as usize);
        Some((sets, core::iter::from_fn(choice).collect()))
    }

    fn default_operand(&self, reference: u128) -> Option<Operand> {
        let number = (reference >> 2) as u64;
        match Reference::from_low_bits(reference as u8) {
            Reference::Number => Some(Operand::Immediate(number)),
            Reference::Physical if number < self.counts.registers.into() => {
                Some(Operand::Physical(RegisterId(number as u32)))
            }
            _ => None,
        }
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
        processors.decode_all()
            && registers.decode_all()
            && forms.decode_all()
            && instructions.decode_all()
            && rules.decode_all()
            && [processors.len(), instructions.len(), registers.len()]
                == [counts.processors, counts.instructions, counts.registers]
                    .map(|count| count as usize)
            && description.ids_are_valid(&meaning)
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

/// Before version 3, a feature such as `simd16` gave a processor that width by its name.
fn with_simd_widths(processor: &Processor) -> Processor {
    let has = |width: &u32| processor.has(&alloc::format!("simd{width}"));
    Processor {
        simd_widths: [1, 2, 4, 8, 16, 32].into_iter().filter(has).collect(),
        flushes_denormals: processor.has("flush-denormals"),
        ..processor.clone()
    }
}

/// A list starts with the position of each entry and of its own end, in four bytes each.
fn entries<T: DeserializeOwned>(
    list: Cow<'static, [u8]>,
    complete: impl Fn(usize, T) -> Option<T> + Send + Sync + 'static,
) -> Option<Entries<T>> {
    let position = |list: &[u8], index: usize| {
        Some(u32::from_le_bytes(*list.as_chunks().0.get(index)?) as usize)
    };
    let count = (position(&list, 0)?.min(list.len()) / 4).checked_sub(1)?;
    Some(Entries::deferred(count, move |index| {
        let bytes = list.get(position(&list, index)?..position(&list, index + 1)?)?;
        complete(index, postcard::from_bytes(bytes).ok()?)
    }))
}
