//! Gives each virtual register its class.

use alloc::vec::Vec;

use super::routes::Routes;
use crate::description::{ClassId, FieldKind};
use crate::facts::Fact;
use crate::graph::Graph;
use crate::ir::{NodeId, Op};
use crate::machine::{MachineFunction, MachineInstruction, Opcode, Operand};

/// What is known about a virtual register of the selected code.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Value {
    /// Absent if no class of several registers holds its type.
    pub class: Option<ClassId>,
    /// The index of the instruction that defines it.
    pub definition: u32,
    pub uses: u32,
}

pub(super) fn is_uniform(graph: &impl Graph, node: NodeId) -> bool {
    graph.fact(Fact::IsUniform, node) == Some(1)
}

pub(super) fn assign(routes: Routes, graph: &impl Graph, code: &MachineFunction) -> Vec<Value> {
    let description = routes.description;
    let has_uniform_bank = description.machine.banks.iter().any(|it| it.is_uniform);
    let mut values = alloc::vec![Value::default(); code.register_count()];
    for (definition, instruction) in (0..).zip(code.instructions()) {
        for (index, result) in code.results(instruction).iter().enumerate() {
            let Operand::Virtual(register) = *result else {
                continue;
            };
            let ty = code.register_type(register);
            let value = &mut values[register.index()];
            value.definition = definition;
            value.class = match (instruction.opcode, code.inputs(instruction)) {
                (Opcode::Target(id), _) => match description[id].outputs.get(index) {
                    Some(field) if let FieldKind::Register(class) = field.kind => Some(class),
                    _ => None,
                },
                (Opcode::Generic(Op::COPY), [Operand::Physical(from)]) => {
                    routes.class_around(*from, ty)
                }
                _ => routes
                    .default_class(ty, has_uniform_bank && is_uniform(graph, instruction.node)),
            };
        }
        for input in code.inputs(instruction) {
            if let Operand::Virtual(register) = input
                && let Some(value) = values.get_mut(register.index())
            {
                value.uses += 1;
            }
        }
    }
    if has_uniform_bank {
        demote_phis(routes, code, &mut values);
    }
    values
}

/// A uniform phi stays in a uniform bank only if all its inputs are there.
fn demote_phis(routes: Routes, code: &MachineFunction, values: &mut [Value]) {
    let is_phi = |it: &&MachineInstruction| it.opcode == Opcode::Generic(Op::PHI);
    let mut users = alloc::vec![Vec::new(); values.len()];
    for phi in code.instructions().iter().filter(is_phi) {
        for input in code.inputs(phi) {
            if let (Operand::Virtual(input), [Operand::Virtual(phi)]) = (input, code.results(phi))
                && let Some(users) = users.get_mut(input.index())
            {
                users.push(*phi);
            }
        }
    }
    let is_shared = |it: &Value| it.class.is_some_and(|it| routes.description.is_uniform(it));
    let mut pending = Vec::from_iter((0..values.len()).filter(|it| !is_shared(&values[*it])));
    while let Some(input) = pending.pop() {
        for phi in &users[input] {
            if is_shared(&values[phi.index()])
                && let Some(class) = routes.default_class(code.register_type(*phi), false)
            {
                values[phi.index()].class = Some(class);
                pending.push(phi.index());
            }
        }
    }
}
