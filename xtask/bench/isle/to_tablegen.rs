//! The rules as a pattern file.

use std::fmt::Write;

use crate::rules::{OPERATIONS, Pattern, Rule, SHORT_LIMIT, WIDTHS};

pub const PROCESSOR: &str = "peer";

/// Instruction `n` is named `In`.
pub fn source(rules: &[Rule]) -> String {
    let mut out = format!(
        "include \"dagsel.td\"\ndef : Target<\"generated\">;\ndef : Processor<\"{PROCESSOR}\", []>;\n"
    );
    for width in WIDTHS {
        _ = writeln!(out, "def R{width} : RegisterClass<[i{width}]>;");
        _ = writeln!(
            out,
            "def short{width} : ImmLeaf<i{width}, (setult $imm, {SHORT_LIMIT})>;"
        );
    }
    for (
        number,
        Rule {
            width,
            left,
            variables,
        },
    ) in rules.iter().enumerate()
    {
        let mut inputs = Vec::new();
        let (left, inputs) = (spell(left, *width, &mut inputs), inputs.join(", "));
        let given = Vec::from_iter((0..*variables).map(|it| format!("$v{it}"))).join(", ");
        _ = writeln!(
            out,
            "let OutOperandList = (outs R{width}:$dst), InOperandList = (ins {inputs}) in\n  \
             def I{number} : Instruction;\ndef : Pat<(i{width} {left}), (I{number} {given})>;"
        );
    }
    out
}

fn spell(pattern: &Pattern, width: u8, inputs: &mut Vec<String>) -> String {
    let mut variable = |number: &usize, class: String, leaf: String| {
        inputs.push(format!("{class}:$v{number}"));
        format!("{leaf}:$v{number}")
    };
    match pattern {
        Pattern::Value(number) => variable(number, format!("R{width}"), format!("i{width}")),
        Pattern::Immediate(number) => variable(number, format!("i{width}imm"), "imm".into()),
        Pattern::Short(number) => variable(number, format!("i{width}imm"), format!("short{width}")),
        Pattern::Literal(bits) => bits.to_string(),
        Pattern::Node(opcode, operands) => {
            let [a, b] = operands.each_ref().map(|it| spell(it, width, inputs));
            format!("({} {a}, {b})", OPERATIONS[usize::from(*opcode)])
        }
    }
}
