//! The facts about a statement of inline assembly.

use std::ops::Range;

use dagsel_runtime::layout::{AsmOperand, AsmRegisters, AsmStatement};

use super::fact::{Fact, record};

pub fn statement(statement: &AsmStatement) -> Fact<'_> {
    record! {
        text: statement.text.as_str(),
        is_volatile: statement.is_volatile,
        clobbers_memory: statement.clobbers_memory,
        constraints: Fact::from_iter(statement.operands.iter().map(operand)),
    }
}

/// Each has all the keys.
fn operand(operand: &AsmOperand) -> Fact<'_> {
    let none = || Fact::Absent;
    let blank = record! {
        name: none(), is_fixed: false, values: none(), bits: none(), number: none(), is_early: false, value: none(),
    };
    match operand {
        AsmOperand::Output {
            registers,
            is_early,
        } => (blank.with(place(registers))).with(record! { kind: "output", is_early: *is_early }),
        AsmOperand::Input { registers, tied } => {
            let kind = if tied.is_some() { "tied" } else { "input" };
            (blank.with(place(registers))).with(record! { kind: kind, value: *tied })
        }
        AsmOperand::Immediate(value) => blank.with(record! { kind: "immediate", value: *value }),
        AsmOperand::Clobber { name, numbers } => {
            (blank.with(named(name, Some(numbers)))).with(record! { kind: "clobber" })
        }
    }
}

fn place(it: &AsmRegisters) -> Fact<'_> {
    named(&it.name, it.fixed.as_ref()).with(record! { bits: it.bits, number: it.temporary })
}

fn named<'a>(name: &'a str, fixed: Option<&Range<u32>>) -> Fact<'a> {
    record! { name: name, is_fixed: fixed.is_some(), values: fixed.cloned().map(Fact::from_iter) }
}
