//! Which class a value lives in, and how it gets to another.

use crate::description::{ClassId, Description, InstructionId, ProcessorId, RegisterId};
use crate::ir::Type;
use crate::machine::{MachineFunction, MachineInstruction, Operand};

/// How a value moves between two classes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    /// A plain `copy`, which the register allocator may remove.
    Copy,
    /// The instruction of a `Copy` record.
    Through(InstructionId),
}

#[derive(Clone, Copy, Debug)]
pub struct Routes<'a> {
    pub description: &'a Description,
    pub processor: ProcessorId,
}

impl Routes<'_> {
    /// The classes of several registers that hold a type.
    pub fn homes(self, ty: Type) -> impl Iterator<Item = ClassId> + Clone {
        let classes = self.description.classes_of(self.processor);
        let homes = classes.filter(move |(_, it)| it.pinned().is_none() && it.types.contains(&ty));
        homes.map(|(id, _)| id)
    }

    /// The class of a value that no instruction defines, such as a phi.
    pub fn default_class(self, ty: Type, is_uniform: bool) -> Option<ClassId> {
        let of_kind =
            |wanted| (self.homes(ty)).find(|it| self.description.is_uniform(*it) == wanted);
        of_kind(is_uniform).or_else(|| of_kind(false))
    }

    /// The class of a copy of a physical register.
    pub fn class_around(self, register: RegisterId, ty: Type) -> Option<ClassId> {
        let lists_it = |it: &ClassId| self.description[*it].storage.members.contains(&register);
        (self.homes(ty).find(lists_it)).or_else(|| self.default_class(ty, false))
    }

    pub fn between(self, from: ClassId, to: ClassId) -> Option<Route> {
        if self.is_plain(from, to) {
            return Some(Route::Copy);
        }
        let mut movers = self.description.machine.movers.iter().filter(|it| {
            it.processors.has(self.processor)
                && self.is_plain(from, it.from)
                && self.is_plain(it.to, to)
        });
        let size = |class: ClassId| self.description[class].size_in_bits();
        let found = (movers.clone().rfind(|it| size(it.from) == size(from)))
            .or_else(|| movers.rfind(|it| size(it.from) >= size(from).min(size(to))));
        found.map(|it| Route::Through(it.instruction))
    }

    /// The instruction that a plain copy becomes in assembly text.
    pub fn mover(self, code: &MachineFunction, copy: &MachineInstruction) -> Option<InstructionId> {
        let description = self.description;
        let class = |operand: &Operand| match *operand {
            Operand::Virtual(it) => code.register_class(it),
            Operand::Physical(it) => self.class_around(it, description[it].ty),
            _ => None,
        };
        let [to, from] = code.operands(copy) else {
            return None;
        };
        let (from, to) = (class(from)?, class(to)?);
        let found = description.machine.movers.iter().rfind(|it| {
            it.processors.has(self.processor)
                && description.is_within(from, it.from)
                && description.is_within(to, it.to)
        });
        found.map(|it| it.instruction)
    }

    fn is_plain(self, from: ClassId, to: ClassId) -> bool {
        let (a, b) = (&self.description[from], &self.description[to]);
        from == to
            || (a.pinned().is_some() && a.pinned() == b.pinned())
            || (a.storage.bank == b.storage.bank && self.is_movable(from) && self.is_movable(to))
    }

    /// A register that is in no larger class, such as a flag, cannot be copied like the others.
    fn is_movable(self, class: ClassId) -> bool {
        self.description[class].pinned().is_none_or(|register| {
            let mut classes = self.description.classes_of(self.processor);
            classes.any(|(_, it)| it.pinned().is_none() && it.storage.members.contains(&register))
        })
    }
}
