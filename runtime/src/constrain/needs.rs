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
    /// How many literals and registers the bus can bring, besides those that have no other way.
    pub bus_room: usize,
    /// Whether the class of some operand is pinned.
    pub has_pinned: bool,
    /// Whether it writes a register that it does not name.
    pub clobbers: bool,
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
        let inputs = fields().filter_map(|(position, field)| match field.kind {
            FieldKind::Register(it) | FieldKind::RegisterOrImmediate(it) => Some((position, it)),
            _ => None,
        });
        let inputs = Vec::from_iter(inputs);
        let (mut reads_bus, mut literals, mut bus_room) = (0, Vec::new(), 0);
        if let Some(bus) = description.machine.bus(routes.processor) {
            for (position, field) in fields().take(u64::BITS as usize) {
                reads_bus |= u64::from(description.reads_bus(bus, field.kind)) << position;
                literals.extend((bus.literal.as_ref() == Some(&field.name)).then_some(position));
            }
            let fixed = inputs.iter().filter(|it| description.is_on_bus(bus, it.1));
            bus_room = bus.width.saturating_sub(fixed.count());
        }
        let result = result_class(description, id, 0);
        let mut classes = inputs.iter().map(|it| it.1).chain(result);
        Box::new(Needs {
            has_pinned: classes.any(|it| description[it].pinned().is_some()),
            clobbers: !description[id].constraints.defs.is_empty(),
            overridden,
            inputs,
            reads_bus,
            literals,
            bus_room,
            result,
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

/// Whether a set of positions has this one.
#[inline]
pub(super) fn has(positions: u64, position: usize) -> bool {
    positions.checked_shr(position as u32).unwrap_or(0) & 1 != 0
}
