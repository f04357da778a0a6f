//! Compiles typed rules into a table.
//!
//! Each rule becomes one `path` of steps for each of a few `orders` of its commutative operands.
//! The paths of each root operation are merged into a decision `tree`, which `layout` turns into
//! bytecode.

mod bytes;
mod conditions;
mod disassemble;
mod expression;
mod fold;
mod forms;
mod instructions;
mod layout;
mod left;
mod legality;
mod orders;
mod path;
mod program;
mod recipe;
mod steps;
mod symmetry;
mod tree;

use dagsel_diagnostics::Diagnostic;
use dagsel_runtime::description::{Description, Entries};
use dagsel_runtime::machine::Operand;
use dagsel_runtime::table::code::Reference;
use dagsel_runtime::table::{MAGIC, Phase, USUAL_COST, VERSION};
use serde::Serialize;

use crate::rules::{Rule, RuleSet};
use bytes::Bytes;
use conditions::Conditions;
pub use disassemble::disassemble;
use program::Sections;
pub(crate) use recipe::first_access;

/// Whether a table has the names and semantics that printers and the simulator need.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Details {
    #[default]
    Keep,
    Strip,
}

/// The table for a set of rules. The same rules give the same bytes on every machine.
pub fn encode(set: &RuleSet, details: Details) -> Result<Vec<u8>, Vec<Diagnostic>> {
    let description = &set.description;
    let (mut conditions, mut errors) = (Conditions::default(), Vec::new());
    let mut compile = |is_wanted: fn(&Rule) -> bool, errors: &mut Vec<Diagnostic>| {
        Phase::ALL.map(|it| program::compile(set, (it, is_wanted), &mut conditions, errors))
    };
    let programs = compile(|_| true, &mut errors);
    if !errors.is_empty() {
        errors.dedup_by_key(|error| error.span());
        return Err(errors);
    }
    let unconditional = compile(legality::is_unconditional, &mut errors);
    let counts = [
        description.processors.len(),
        description.instructions.len(),
        description.registers.len(),
        set.hooks.len(),
    ];
    let names = (description.processors.iter()).fold(Bytes::default(), |names, processor| {
        names.section(processor.name.as_bytes())
    });
    let optional = move |section: Bytes| match details {
        Details::Keep => section,
        Details::Strip => Bytes::default(),
    };
    let has_constraints = description.has_constraints();
    let details = match has_constraints {
        true => describe(description),
        false => optional(describe(description)),
    };
    let (costs, defaults) = (costs(set, &mut conditions), defaults(description));
    let file = |programs: [Sections; 3], conditions: &Conditions, legality: Bytes| {
        let programs = programs.map(|it| [it.program, optional(it.sites)]);
        let rows = conditions.rows(description.processors.len());
        let sections = [&names, &rows, &defaults, &costs].into_iter();
        let sections = sections.chain(programs.as_flattened()).chain([&details]);
        let body = counts.into_iter().fold(Bytes::default(), Bytes::index);
        let body = sections.fold(body, |body, section| body.section(&section.0));
        let body = body.index(has_constraints.into()).section(&legality.0).0;
        let checksum = crc32fast::hash(&body).to_le_bytes();
        [&MAGIC[..], &VERSION.to_le_bytes(), &checksum, &body].concat()
    };
    // Legality is found by running rules.
    let trial = file(unconditional, &conditions, Bytes::default());
    let legality = legality::section(set, &trial, &mut conditions);
    Ok(file(programs, &conditions, legality))
}

/// The description without its long lists, then each of those, and then the machine.
fn describe(description: &Description) -> Bytes {
    let storages = Vec::from_iter(description.classes.iter().map(|it| &it.storage));
    let lists = [
        list(&description.processors),
        list(&description.registers),
        list(&description.forms),
        list(&description.instructions),
        list(&description.rules),
        Bytes::of(&serialize(&(storages, &description.machine))),
    ];
    (lists.iter()).fold(Bytes::of(&serialize(description)), |all, list| {
        all.section(&list.0)
    })
}

/// The position of each entry and of the end, and then the entries.
fn list<T: Serialize>(entries: &Entries<T>) -> Bytes {
    let entries: Vec<_> = entries.iter().map(serialize).collect();
    let mut position = 4 * (entries.len() as u64 + 1);
    let mut positions = Bytes::default().fixed(position, 4);
    for entry in &entries {
        position += entry.len() as u64;
        positions = positions.fixed(position, 4);
    }
    positions.append(&entries.concat())
}

fn serialize(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("a description is plain data")
}

/// The costs that are not the usual one; see `dagsel_runtime::table::costs`.
fn costs(set: &RuleSet, conditions: &mut Conditions) -> Bytes {
    let special = set.processor_costs.iter().map(|entry| {
        let condition = conditions.number(&entry.processors);
        (entry.instruction.index(), entry.cost, condition + 1)
    });
    let general = set.description.instructions.iter().enumerate();
    let general = general.map(|(index, instruction)| (index, instruction.cost, 0));
    let mut entries: Vec<_> = special.collect();
    entries.extend(general.filter(|entry| entry.1 != USUAL_COST));
    entries.sort_by_key(|entry| entry.0);
    let (mut section, mut previous) = (Bytes::default(), 0);
    for (instruction, cost, condition) in entries {
        section = (section.index(instruction - previous).number(cost)).index(condition);
        previous = instruction;
    }
    section
}

/// The distinct sets of default operands, and then each instruction's set.
fn defaults(description: &Description) -> Bytes {
    let (mut sets, mut choices) = (Vec::new(), Bytes::default());
    for instruction in description.instructions.iter() {
        let inputs = instruction.inputs.iter().enumerate();
        let entries = inputs.filter_map(|(index, input)| match input.default? {
            Operand::Immediate(bits) => Some((index, Reference::Number, bits)),
            Operand::Physical(register) => Some((index, Reference::Physical, register.0.into())),
            _ => None,
        });
        let count = Bytes::default().index(entries.clone().count());
        let set = entries.fold(count, |set, (index, kind, number)| {
            set.index(index).reference(kind, number)
        });
        let known = sets.iter().position(|known| *known == set);
        choices = choices.index(known.unwrap_or(sets.len()));
        sets.extend(known.is_none().then_some(set));
    }
    if sets.iter().all(|set| set.len() == 1) {
        return Bytes::default();
    }
    let count = Bytes::default().index(sets.len());
    sets.iter()
        .chain([&choices])
        .fold(count, |all, part| all.append(&part.0))
}
