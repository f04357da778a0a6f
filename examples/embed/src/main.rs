//! Rewrites and selects a filter for two generations of a signal processor, without copying the host's IR.

mod ir;

/// What `build.rs` makes of `dsp.td`.
mod dsp {
    include!(concat!(env!("OUT_DIR"), "/dsp.rs"));
}

use std::error::Error;

use dagsel_runtime::machine::{Opcode, Operand};
use dagsel_runtime::select::{Scratch, Selector};

use dsp::Instruction;
use ir::Filter;

fn main() -> Result<(), Box<dyn Error>> {
    let filter = Filter::moving_sum(-3, &[4, -1]);
    for processor in ["dsp1", "dsp2"] {
        println!("{processor}:");
        for line in assemble(&filter, processor)? {
            println!("  {line}");
        }
    }
    Ok(())
}

fn assemble(filter: &Filter, processor: &str) -> Result<Vec<String>, Box<dyn Error>> {
    let selector = Selector::new(dsp::table(), processor)?;
    let scratch = &mut Scratch::default();
    let rewritten = selector.rewrite_in_place(filter, scratch)?;
    let code = selector.select_function(&rewritten, scratch)?;
    let lines = code.instructions().iter().map(|instruction| {
        let operands: Vec<_> = code.operands(instruction).iter().map(operand).collect();
        format!("{} {}", mnemonic(instruction.opcode), operands.join(", "))
    });
    Ok(lines.collect())
}

fn mnemonic(opcode: Opcode) -> &'static str {
    match Instruction::of(opcode) {
        Some(Instruction::LI) => "li",
        Some(Instruction::IN) => "in",
        Some(Instruction::ADD) => "add",
        Some(Instruction::MUL) => "mul",
        Some(Instruction::SHL) => "shl",
        Some(Instruction::MAC) => "mac",
        // No rule matches `ret`, so it passes through.
        None => "out",
    }
}

fn operand(operand: &Operand) -> String {
    match operand {
        Operand::Virtual(register) => format!("r{}", register.0),
        Operand::Immediate(bits) => (*bits as i32).to_string(),
        other => unreachable!("dsp.td has no {other:?}"),
    }
}

#[test]
fn each_generation_gets_its_own_instructions() {
    let lines = |processor| assemble(&Filter::moving_sum(-3, &[4]), processor).unwrap();
    let start = ["in r0, 0", "li r1, -3"];
    let first = [
        "mul r2, r0, r1",
        "in r3, 1",
        "shl r4, r3, 2",
        "add r5, r2, r4",
        "out r5",
    ];
    let second = ["in r2, 1", "shl r3, r2, 2", "mac r4, r0, r1, r3", "out r4"];
    assert_eq!(lines("dsp1"), [&start[..], &first].concat());
    assert_eq!(lines("dsp2"), [&start[..], &second].concat());
}

#[test]
fn a_product_is_combined_and_a_difference_expanded() {
    let lines = assemble(&Filter::moving_sum(1, &[-1]), "dsp2").unwrap();
    let expected = [
        "in r0, 0",
        "in r1, 1",
        "li r2, -1",
        "mac r3, r1, r2, r0",
        "out r3",
    ];
    assert_eq!(lines, expected);
}

#[test]
fn the_view_of_the_ir_is_well_formed() {
    use dagsel_runtime::ir::{Signature, Type};

    let signature = Signature {
        results: vec![Type::I32],
        ..Signature::default()
    };
    dagsel_runtime::graph::import(&Filter::moving_sum(-3, &[4]), signature, &[]).unwrap();
}
