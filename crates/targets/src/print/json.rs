//! Selected code for programs.

use dagsel_runtime::description::RegisterId;
use dagsel_runtime::ir::FunctionKind;
use dagsel_runtime::layout::{Location, Passing, Place};
use dagsel_runtime::machine::{MachineInstruction, Opcode, Operand};
use dagsel_runtime::select::Selector;
use serde_json::{Value, json};

use super::Names;
use super::facts::Facts;
use crate::Selected;

/// Has every operand, defaults included. `docs/command-line.md` gives the shape.
pub fn json(facts: Facts, selector: &Selector, functions: &[Selected]) -> Value {
    let Facts {
        description,
        module,
        ..
    } = facts;
    let names = Names {
        description,
        module,
    };
    let mut file = Value::from(facts.file(functions));
    let functions = functions.iter().enumerate().map(|(number, selected)| {
        let Selected { code, layout, .. } = selected;
        let blocks = code.blocks().map(|block| {
            let instructions = code.block(block).iter();
            Value::from_iter(instructions.map(|it| instruction(names, selector, selected, it)))
        });
        let mut function = Value::from(facts.function(number, selected));
        function["blocks"] = blocks.collect();
        for (key, passing) in [
            ("arguments", &layout.arguments),
            ("results", &layout.results),
        ] {
            function[key] = passing.as_ref().map(|it| locations(names, it)).into();
        }
        if let Some(lanes) = &code.lanes {
            let uniform = (0..).zip(&lanes.uniform).filter(|(_, it)| **it);
            function["simd"] = lanes.width.into();
            function["uniform"] = uniform.map(|(register, _)| register).collect::<Value>();
        }
        function
    });
    file["functions"] = functions.collect();
    let convention = description
        .machine
        .convention(facts.processor, FunctionKind::Plain);
    if let Some(stack) = convention.and_then(|it| it.stack.as_ref()) {
        let (pointer, saved) = (
            &description[stack.pointer].name,
            register_names(names, &stack.callee_saved),
        );
        file["stack"] =
            json!({ "pointer": pointer, "align": stack.alignment, "callee_saved": saved });
    }
    file
}

fn register_names(names: Names, registers: &[RegisterId]) -> Value {
    registers
        .iter()
        .map(|it| names.description[*it].name.as_str())
        .collect()
}

fn locations(names: Names, passing: &Passing) -> Value {
    let location = |it: &Location| {
        let mut location =
            json!({ "value": it.value, "first_bit": it.first_bit, "type": it.ty.to_string() });
        match it.place {
            Place::Register(register) => {
                location["physical"] = names.description[register].name.as_str().into()
            }
            Place::Stack(offset) => location["stack"] = offset.into(),
        }
        location
    };
    passing.locations.iter().map(location).collect()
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
            let class = code
                .register_class(it)
                .map(|it| &names.description[it].name);
            json!({ "register": it.0, "type": code.register_type(it).to_string(), "class": class })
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
    let mut written = json!({
        "opcode": names.opcode(instruction),
        "results": Value::from_iter(code.results(instruction).iter().copied().map(operand)),
        "operands": Value::from_iter(inputs),
        "line": function[instruction.node].line,
        "rule": rule.map(|rule| json!({ "name": rule.name, "file": rule.file, "line": rule.line })),
    });
    let (uses, defs) = selected.implicit_operands(instruction);
    for (key, registers) in [("uses", uses), ("defs", defs)] {
        if !registers.is_empty() {
            written[key] = register_names(names, &registers);
        }
    }
    if let Opcode::Target(id) = instruction.opcode {
        let described = &names.description[id];
        let tied = described.constraints.tied.iter();
        let tied =
            Vec::from_iter(tied.map(|(output, input)| [*output, input - described.outputs.len()]));
        if !tied.is_empty() {
            written["tied"] = json!(tied);
        }
    }
    if let Some(call) = selected.call(instruction) {
        let arguments = locations(names, &call.arguments);
        written["call"] = json!({ "callee": call.callee, "arguments": arguments, "results": locations(names, &call.results) });
    }
    written
}
