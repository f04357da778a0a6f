//! Copies a value into the class that an operand needs.

use alloc::format;

use super::{Fallible, Walk};
use crate::constrain::classes::is_uniform;
use crate::constrain::routes::Route;
use crate::description::{ClassId, FieldKind};
use crate::graph::Graph;
use crate::ir::{Effects, NodeId, Op};
use crate::machine::{MachineInstruction, Opcode, Operand};

impl<G: Graph> Walk<'_, G> {
    /// The operand for a field of an unpinned class.
    #[inline]
    pub(super) fn read(
        &mut self,
        node: NodeId,
        value: Operand,
        class: ClassId,
    ) -> Fallible<Operand> {
        let mut found = self.resolve(value);
        if let Some(index) = (self.conditions.iter()).position(|it| Operand::Virtual(it.0) == found)
            && let (register, true) = self.conditions.remove(index)
            && matches!(self.definition(register).opcode, Opcode::Target(id) if self.description[id].effects == Effects::Pure)
        {
            found = self.repeat(register)?;
        }
        let is_there = match (found, self.class_of(found)) {
            (Operand::Physical(register), _) => self.description.is_member(register, class),
            (_, Some(own)) => {
                own == class
                    || (self.description[own].pinned().is_none()
                        && self.description.is_within(own, class))
            }
            (_, None) => true,
        };
        let bank = |it: ClassId| self.description[it].storage.bank;
        match (found, self.class_of(found)) {
            _ if is_there => Ok(found),
            (Operand::Virtual(register), Some(own)) if bank(own) != bank(class) => {
                if let Some(known) = self.crossed.get(&(register, class)) {
                    return Ok(*known);
                }
                let copy = self.copy(node, found, class)?;
                self.crossed.insert((register, class), copy);
                Ok(copy)
            }
            _ => self.copy(node, found, class),
        }
    }

    /// The operand for a structural instruction, which takes any register.
    pub(super) fn anywhere(&mut self, node: NodeId, value: Operand) -> Fallible<Operand> {
        let found = self.resolve(value);
        let (Some(register), Some(class)) = (self.pinned_register(found), self.class_of(found))
        else {
            return Ok(found);
        };
        let mut homes = self.routes.homes(self.type_of(found));
        match homes.find(|home| self.routes.between(class, *home).is_some()) {
            Some(home) => self.copy(node, found, home),
            None => (self.load_all(node, &[(found, class, register)]))
                .map(|()| Operand::Physical(register)),
        }
    }

    /// Copies a value into a new register of `class`, or into the one that it is pinned to.
    pub(super) fn copy(
        &mut self,
        node: NodeId,
        value: Operand,
        class: ClassId,
    ) -> Fallible<Operand> {
        let (description, mut source) = (self.description, self.resolve(value));
        let own_type = self.type_of(source);
        let from = match source {
            Operand::Physical(register) => self.routes.class_around(register, own_type),
            _ => self.class_of(source),
        };
        let to_name = &description[class].name;
        let Some(route) = from.map_or(Some(Route::Copy), |it| self.routes.between(it, class))
        else {
            let from_name = self.class_name(source);
            return Err(format!(
                "a value in {from_name} is needed in {to_name}, and no `Copy` leads there"
            ));
        };
        if description.is_uniform(class)
            && from.is_some_and(|it| !description.is_uniform(it))
            && let Operand::Virtual(register) = source
            && register.index() < self.values.len()
            && !is_uniform(self.graph, self.definition(register).node)
        {
            return Err(format!(
                "a value that differs between lanes is needed in {to_name}, which is uniform"
            ));
        }
        let fit = |class: ClassId| match &description[class].types[..] {
            types if types.contains(&own_type) => own_type,
            types => types.first().copied().unwrap_or(own_type),
        };
        if let Route::Through(id) = route
            && let Some(FieldKind::Register(made)) =
                description[id].outputs.first().map(|it| it.kind)
        {
            let result = Operand::Virtual(self.new_register(fit(made), Some(made)));
            self.target(
                MachineInstruction::new(Opcode::Target(id), node),
                id,
                &[result],
                &[source],
            )?;
            let pinned = description[made].pinned().map(Operand::Physical);
            let is_there = description[made].pinned() == description[class].pinned()
                && (pinned.is_some() || description.is_within(made, class));
            source = pinned.unwrap_or(result);
            if is_there {
                return Ok(source);
            }
        } else if let (Some(register), Some(from)) = (self.pinned_register(source), from) {
            self.load_all(node, &[(source, from, register)])?;
            source = Operand::Physical(register);
        }
        let result = match description[class].pinned() {
            Some(register) => Operand::Physical(register),
            None => Operand::Virtual(self.new_register(fit(class), Some(class))),
        };
        self.plain_copy(node, result, source);
        Ok(result)
    }

    pub(super) fn plain_copy(&mut self, node: NodeId, to: Operand, from: Operand) {
        if let Operand::Physical(register) = to {
            self.clobber(register);
        }
        let copy = MachineInstruction::new(Opcode::Generic(Op::COPY), node);
        self.push(copy, &[to], &[from]);
    }
}
