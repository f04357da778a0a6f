//! Selected code for programs.

use dagsel_runtime::machine::{MachineInstruction, Operand};
use dagsel_runtime::select::Selector;
use serde_json::{Value, json};

use super::Names;
use crate::Selected;

/// Has every operand, defaults included. `docs/command-line.md` gives the shape.
pub fn json(names: Names, selector: &Selector, functions: &[Selected]) -> Value {
    let functions = functions.iter().map(|selected| {
        let blocks = selected.code.blocks().map(|block| {
            let instructions = selected.code.block(block).iter();
            Value::from_iter(instructions.map(|it| instruction(names, selector, selected, it)))
        });
        let name = &selected.function.signature.name;
        let mut function = json!({ "name": name, "blocks": Value::from_iter(blocks) });
        if let Some(lanes) = &selected.code.lanes {
            let uniform = (0..).zip(&lanes.uniform).filter(|(_, it)| **it);
            function["simd"] = lanes.width.into();
            function["uniform"] = uniform.map(|(register, _)| register).collect::<Value>();
        }
        function
    });
    json!({
        "target": names.description.target,
        "cpu": names.description[selector.processor()].name,
        "functions": Value::from_iter(functions),
    })
}

fn instruction(
    names: Names,
    selector: &Selector,
    selected: &Selected,
    instruction: &MachineInstruction,
) -> Value {
    let Selected { function, code, .. } = selected;
    let operand = |operand: Operand| match operand {
        Operand::Virtual(it) => {
            json!({ "register": it.0, "type": code.register_type(it).to_string() })
        }
        Operand::Physical(it) => json!({ "physical": names.description[it].name }),
        Operand::Immediate(bits) => json!({ "immediate": bits }),
        Operand::Block(it) => json!({ "block": it.0 }),
        Operand::Global(it) => json!({ "global": names.module.globals[it.index()].name }),
        Operand::Slot(it) => json!({ "slot": it.0 }),
    };
    let inputs = names
        .inputs(code, instruction)
        .into_iter()
        .map(|(field, input)| {
            let mut input = operand(input);
            if let Some(field) = field {
                input["field"] = field.name.as_str().into();
            }
            input
        });
    let rule = selector
        .rule_of(instruction)
        .map(|rule| &names.description[rule]);
    json!({
        "opcode": names.opcode(instruction),
        "results": Value::from_iter(code.results(instruction).iter().copied().map(operand)),
        "operands": Value::from_iter(inputs),
        "line": function[instruction.node].line,
        "rule": rule.map(|rule| json!({ "name": rule.name, "file": rule.file, "line": rule.line })),
    })
}
