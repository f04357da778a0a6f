//! Keeps values in their pinned registers.
//!
//! A value of a pinned class lives in its physical register until another instruction writes that
//! register or the block ends. A later user gets it from a saved copy, or by repeating the
//! instruction that defined it.

use alloc::format;
use alloc::vec::Vec;

use super::{Fallible, Walk};
use crate::constrain::classes::Value;
use crate::constrain::routes::Route;
use crate::description::{ClassId, RegisterId};
use crate::graph::Graph;
use crate::ir::{Effects, NodeId, Type};
use crate::machine::{Opcode, Operand, VirtualRegister, registers};

impl<G: Graph> Walk<'_, G> {
    pub(super) fn after_definition(
        &mut self,
        node: NodeId,
        result: Operand,
        is_repeatable: bool,
    ) -> Fallible<()> {
        let (Operand::Virtual(register), Some(class)) = (result, self.class_of(result)) else {
            return Ok(());
        };
        let Some(value) = self.values.get(register.index()).copied() else {
            return Ok(());
        };
        if self.description[class].pinned().is_none() {
            if self.description[class].types == [Type::I1] {
                self.note_condition(register, value);
            }
            return Ok(());
        }
        // Repeating a comparison is cheaper than saving and restoring its flag.
        let is_worthwhile = |home: &ClassId| match self.routes.between(class, *home) {
            Some(Route::Through(_)) => !is_repeatable,
            route => route.is_some(),
        };
        let home = (self.routes.homes(self.new.register_type(register))).find(is_worthwhile);
        if let Some(home) = home
            && self.home(register).is_none()
            && let Operand::Virtual(saved) = self.copy(node, result, home)?
        {
            self.set_home(register, Some(saved));
            self.may_have_dead = true;
        }
        Ok(())
    }

    /// A class of conditions that lists no registers may have very few. So a condition with one
    /// use is computed again there, if an unused one would be written in between.
    fn note_condition(&mut self, register: VirtualRegister, value: Value) {
        const WINDOW: usize = 16;
        match value.uses {
            0 => {
                for (other, is_overwritten) in &mut self.conditions {
                    *is_overwritten |= self.values[other.index()].class == value.class;
                }
            }
            1 if self.old.instructions[value.definition as usize].result_count == 1 => {
                if self.conditions.len() == WINDOW {
                    self.conditions.remove(0);
                }
                self.conditions.push((register, false));
            }
            _ => {}
        }
    }

    /// Brings values into their pinned registers. Getting one there may overwrite another.
    pub(super) fn load_all(
        &mut self,
        node: NodeId,
        wanted: &[(Operand, ClassId, RegisterId)],
    ) -> Fallible<()> {
        for _ in 0..=2 * wanted.len() {
            let is_there = |(value, _, register): &&(Operand, ClassId, RegisterId)| {
                *value == Operand::Physical(*register)
                    || self.holders.contains(&(*register, *value))
            };
            let Some(&(value, class, register)) = wanted.iter().find(|it| !is_there(it)) else {
                return Ok(());
            };
            match self.resolve(value) {
                Operand::Virtual(own)
                    if self.pinned_register(Operand::Virtual(own)) == Some(register) =>
                {
                    self.repeat(own).map(drop)?
                }
                _ => self.copy(node, value, class).map(drop)?,
            }
            self.holders.push((register, value));
        }
        Err("its operands need the same register, or computing one overwrites another".into())
    }

    /// Emits the instruction that defines a value again, and gives the new result.
    pub(super) fn repeat(&mut self, register: VirtualRegister) -> Fallible<Operand> {
        let old = self.old;
        let head = &old.instructions[self.values[register.index()].definition as usize];
        let id = match head.opcode {
            Opcode::Target(id)
                if self.description[id].effects == Effects::Pure && self.repeats_left > 0 =>
            {
                id
            }
            _ => {
                let class = self.class_name(Operand::Virtual(register));
                return Err(format!(
                    "a value in {class} is overwritten before its use, and cannot be computed again; \
                     add a `Copy` from {class} to a class of several registers, and one back"
                ));
            }
        };
        self.repeats_left -= 1;
        self.may_have_dead = true;
        let mut repeated = Operand::Virtual(register);
        let mut results = old.results(head).to_vec();
        for result in &mut results {
            if let Operand::Virtual(own) = *result
                && self.pinned_register(*result).is_none()
            {
                let fresh = self.new_register(self.new.register_type(own), self.class_of(*result));
                *result = Operand::Virtual(fresh);
                repeated = if own == register { *result } else { repeated };
            }
        }
        // A copy that is saved here would not reach the users in other blocks.
        let homes = Vec::from_iter(registers(old.results(head)).map(|it| (it, self.home(it))));
        self.target(*head, id, &results, old.inputs(head))?;
        for (own, home) in homes {
            self.set_home(own, home);
        }
        Ok(repeated)
    }
}
