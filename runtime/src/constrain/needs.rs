//! The classes that each opcode needs its operands in, worked out once.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::routes::Routes;
use crate::description::{ClassId, Description, FieldKind, InstructionId};

/// What an instruction needs of its stored operands.
#[derive(Clone, Debug)]
pub(super) struct Needs {
    /// The default operands that it stores.
    overridden: u64,
    /// The position and the class of each input that may be a register.
    pub inputs: Vec<(usize, ClassId)>,
    /// A bit for the position of each input that can read a register over the bus.
    pub reads_bus: u64,
    /// The positions of the fields that hold a literal on the bus.
    pub literals: Vec<usize>,
    /// The class of the first result.
    pub result: Option<ClassId>,
    /// Whether it writes no pinned register.
    pub is_plain: bool,
}

/// The needs of the opcodes that were met so far. They belong to one processor.
#[derive(Debug, Default)]
pub(crate) struct KnownNeeds(Vec<Option<Box<Needs>>>);

impl KnownNeeds {
    #[inline(always)]
    pub(super) fn of(&mut self, routes: Routes, id: InstructionId, overridden: u64) -> &Needs {
        if self.0.is_empty() {
            self.0 = alloc::vec![None; routes.description.instructions.len()];
        }
        let known = &mut self.0[id.index()];
        known.take_if(|it| it.overridden != overridden);
        known.get_or_insert_with(|| Needs::new(routes, id, overridden))
    }
}

impl Needs {
    #[cold]
    fn new(routes: Routes, id: InstructionId, overridden: u64) -> Box<Needs> {
        let description = routes.description;
        let fields = || description.stored_inputs(id, overridden).enumerate();
        let (mut reads_bus, mut literals) = (0, Vec::new());
        if let Some(bus) = description.machine.bus(routes.processor) {
            for (position, field) in fields().take(u64::BITS as usize) {
                reads_bus |= u64::from(description.reads_bus(bus, field.kind)) << position;
                literals.extend((bus.literal.as_ref() == Some(&field.name)).then_some(position));
            }
        }
        let inputs = fields().filter_map(|(position, field)| match field.kind {
            FieldKind::Register(it) | FieldKind::RegisterOrImmediate(it) => Some((position, it)),
            _ => None,
        });
        let result = result_class(description, id, 0);
        Box::new(Needs {
            overridden,
            inputs: inputs.collect(),
            reads_bus,
            literals,
            result,
            is_plain: description[id].constraints.defs.is_empty()
                && result.is_none_or(|class| description[class].pinned().is_none()),
        })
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
