//! The classes that each opcode needs its operands in, worked out once.

use alloc::vec::Vec;

use crate::description::{ClassId, Description, FieldKind, InstructionId};

/// What an instruction needs of its stored operands.
#[derive(Debug)]
pub(super) struct Needs {
    /// The default operands that it stores.
    overridden: u64,
    /// The position and the class of each input that may be a register.
    pub inputs: Vec<(usize, ClassId)>,
    /// The class of the first result.
    pub result: Option<ClassId>,
    /// Whether it writes no pinned register.
    pub is_plain: bool,
}

/// The needs of the opcodes that were met so far. They belong to one description.
#[derive(Debug, Default)]
pub(crate) struct KnownNeeds {
    /// For each opcode, 1 more than its index in `needs`, or 0.
    numbers: Vec<u32>,
    needs: Vec<Needs>,
}

impl KnownNeeds {
    #[inline(always)]
    pub(super) fn of(
        &mut self,
        description: &Description,
        id: InstructionId,
        overridden: u64,
    ) -> &Needs {
        let number = self.numbers.get(id.index()).map_or(0, |it| *it as usize);
        let index = number.wrapping_sub(1);
        match self.needs.get(index) {
            Some(needs) if needs.overridden == overridden => &self.needs[index],
            _ => self.learn(description, id, overridden),
        }
    }

    /// Replaces what is known about an opcode.
    #[cold]
    fn learn(&mut self, description: &Description, id: InstructionId, overridden: u64) -> &Needs {
        let fields = description.stored_inputs(id, overridden).enumerate();
        let inputs = fields.filter_map(|(position, field)| match field.kind {
            FieldKind::Register(it) | FieldKind::RegisterOrImmediate(it) => Some((position, it)),
            _ => None,
        });
        let result = result_class(description, id, 0);
        let needs = Needs {
            overridden,
            inputs: inputs.collect(),
            result,
            is_plain: description[id].constraints.defs.is_empty()
                && result.is_none_or(|class| description[class].pinned().is_none()),
        };
        if self.numbers.is_empty() {
            self.numbers = alloc::vec![0; description.instructions.len()];
            self.needs.reserve(64);
        }
        match &mut self.numbers[id.index()] {
            number @ 0 => {
                self.needs.push(needs);
                *number = self.needs.len() as u32;
            }
            number => self.needs[*number as usize - 1] = needs,
        }
        &self.needs[self.numbers[id.index()] as usize - 1]
    }
}

pub(super) fn result_class(
    description: &Description,
    id: InstructionId,
    index: usize,
) -> Option<ClassId> {
    match description[id].outputs.get(index)?.kind {
        FieldKind::Register(class) => Some(class),
        _ => None,
    }
}
