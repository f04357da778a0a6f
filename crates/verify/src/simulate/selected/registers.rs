//! The physical registers of a running function.

use dagsel_runtime::description::{Description, RegisterId};

use crate::evaluate::Fault;
use crate::value::Value;

/// Those that hold a value, which are few before register allocation. No two overlap.
#[derive(Clone, Debug, Default)]
pub(super) struct Registers(Vec<(RegisterId, Value)>);

impl Registers {
    pub fn get(&self, register: RegisterId) -> Option<Value> {
        let found = self.0.iter().find(|(held, _)| *held == register);
        found.map(|(_, value)| value.clone())
    }

    pub fn read(&self, description: &Description, register: RegisterId) -> Result<Value, Fault> {
        self.get(register).ok_or_else(|| {
            let name = &description[register].name;
            Fault::Undefined(format!("read of the undefined register {name}"))
        })
    }

    pub fn write(&mut self, description: &Description, register: RegisterId, value: Value) {
        self.clobber(description, register);
        self.0.push((register, value));
    }

    /// Makes a register undefined, with all that overlap it.
    pub fn clobber(&mut self, description: &Description, register: RegisterId) {
        self.retain(|held| !description.overlap(held, register));
    }

    pub fn retain(&mut self, keeps: impl Fn(RegisterId) -> bool) {
        self.0.retain(|(held, _)| keeps(*held));
    }

    /// Takes from `other` those of `wanted` that it defines.
    pub fn copy_from(
        &mut self,
        description: &Description,
        other: &Registers,
        wanted: impl Iterator<Item = RegisterId>,
    ) {
        for register in wanted {
            match other.get(register) {
                Some(value) => self.write(description, register, value),
                None => self.clobber(description, register),
            }
        }
    }
}
