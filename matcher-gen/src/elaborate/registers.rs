//! Registers, register banks and register classes. They are read before all other records,
//! because the classes decide which types are legal.

use std::rc::Rc;

use dagsel_runtime::description::{
    Availability, Bank, BankId, ClassId, FieldKind, Register, RegisterClass, RegisterId, Storage,
};
use dagsel_tablegen::{Record, Value};

use super::context::Context;
use super::failure::{Fallible, fail};
use super::fields::{Fields, is_headed_by, value_type};
use super::vocabulary::{Meaning, unnamed_field};

impl<'r> Context<'r> {
    /// Gives a register its id. Its semantics is read later.
    pub fn declare_register(&mut self, record: Record<'r>) -> Fallible<()> {
        let direct = self.registers(record, "SubRegs")?;
        let registers = &mut self.set.description.registers;
        let mut parts = direct.clone();
        parts.extend(direct.iter().flat_map(|it| &registers[it.index()].parts));
        parts.sort_unstable();
        parts.dedup();
        registers.push(Register {
            name: record.name().to_owned(),
            ty: value_type(record.record("Type")?)?,
            semantics: None,
            asm_name: record.text("AsmName").ok().map(str::to_owned),
            parts,
            is_live_in: record.flag("LiveIn")?,
        });
        let id = RegisterId::new(registers.len() - 1);
        self.meanings.insert(record.id(), Meaning::Register(id));
        Ok(())
    }

    pub fn register_id(&self, record: Record<'r>, user: Record<'r>) -> Fallible<RegisterId> {
        match self.meaning(record, user.span())? {
            Meaning::Register(id) => Ok(*id),
            _ => fail(
                user.span(),
                format!("`{}` is not a register", record.name()),
            ),
        }
    }

    pub fn registers(&self, record: Record<'r>, field: &str) -> Fallible<Vec<RegisterId>> {
        let listed = record.records(field)?.into_iter();
        listed.map(|it| self.register_id(it, record)).collect()
    }

    pub fn class_id(&self, record: Record<'r>, user: Record<'r>) -> Fallible<ClassId> {
        match self.meaning(record, user.span())? {
            Meaning::Operand(field) if let FieldKind::Register(class) = field.kind => Ok(class),
            _ => fail(
                user.span(),
                format!("`{}` is not a register class", record.name()),
            ),
        }
    }

    pub fn register_class(&mut self, record: Record<'r>) -> Fallible<()> {
        let types = record.value_types("RegTypes")?;
        let Some(&first) = types.first() else {
            return fail(record.span(), "a register class needs at least one type");
        };
        let super_class = record.record("SuperClass").ok();
        let super_class = super_class
            .map(|it| self.class_id(it, record))
            .transpose()?;
        let bank = match record.record("Bank") {
            Ok(bank) => Some(self.bank(bank)?),
            Err(_) => super_class.and_then(|it| self.set.description[it].storage.bank),
        };
        if super_class.is_some_and(|it| self.set.description[it].storage.bank != bank) {
            return fail(record.span(), "a class is in the bank of its `SuperClass`");
        }
        let storage = Storage {
            processors: self.availability(record)?,
            bank,
            members: self.registers(record, "MemberList")?,
            super_class,
            asm_name: record.text("AsmName").ok().map(str::to_owned),
        };
        let classes = &mut self.set.description.classes;
        let field = unnamed_field(FieldKind::Register(ClassId::new(classes.len())), first);
        let name = record.name().to_owned();
        classes.push(RegisterClass {
            name,
            types,
            storage,
        });
        (self.meanings).insert(record.id(), Meaning::Operand(Rc::new(field)));
        Ok(())
    }

    pub fn bank(&mut self, record: Record<'r>) -> Fallible<BankId> {
        let banks = &mut self.set.description.machine.banks;
        let known = banks.iter().position(|it| it.name == record.name());
        if known.is_none() {
            banks.push(Bank {
                name: record.name().to_owned(),
                is_uniform: record.flag("Uniform")?,
            });
        }
        Ok(BankId::new(known.unwrap_or(banks.len() - 1)))
    }

    /// Gives each register that an instruction sets a class of its own, unless it has one. Rules
    /// then pass its value like any other.
    pub fn pin_set_registers(&mut self, instruction: Record<'r>) -> Fallible<()> {
        for record in set_registers(instruction) {
            let id = self.register_id(record, instruction)?;
            if self.pinned_class(id).is_some() {
                continue;
            }
            let description = &mut self.set.description;
            let around = description
                .classes
                .iter()
                .find(|it| it.storage.members.contains(&id));
            let storage = Storage {
                processors: around
                    .map_or_else(Availability::default, |it| it.storage.processors.clone()),
                bank: around.and_then(|it| it.storage.bank),
                members: vec![id],
                ..Storage::default()
            };
            let (name, types) = (record.name().to_owned(), vec![description[id].ty]);
            description.classes.push(RegisterClass {
                name,
                types,
                storage,
            });
        }
        Ok(())
    }

    /// The class that has only this register.
    pub fn pinned_class(&self, register: RegisterId) -> Option<ClassId> {
        let mut classes = self.set.description.classes.iter();
        classes
            .position(|it| it.pinned() == Some(register))
            .map(ClassId::new)
    }
}

/// The registers that the entries of an instruction's `Semantics` or `Pattern` set.
pub(super) fn set_registers(instruction: Record<'_>) -> Vec<Record<'_>> {
    let entries =
        ["Semantics", "Pattern"].map(|it| instruction.list(it, Value::as_dag).unwrap_or_default());
    let sets = entries
        .iter()
        .flatten()
        .filter(|it| is_headed_by(**it, "set"));
    let targets = sets.flat_map(|it| it.args().take(it.args().len().saturating_sub(1)));
    let records = targets.filter_map(|it| it.value.as_record());
    records.filter(|it| it.is_a("Register")).collect()
}
