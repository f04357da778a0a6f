//! Replaces phis and tied operands by copies, for text that has neither.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use super::classes::ends_block;
use crate::description::Description;
use crate::ir::{Function, Op};
use crate::machine::{MachineFunction, MachineInstruction, Opcode, Operand, phi_edges};

/// Each phi gets a register of its own that its predecessors assign, so that no edge needs
/// splitting and no copy overwrites the source of another.
pub fn leave_ssa<'a>(
    description: &Description,
    function: &Function,
    code: &'a MachineFunction,
) -> Cow<'a, MachineFunction> {
    let needs_copy = |it: &MachineInstruction| match it.opcode {
        Opcode::Target(id) => !description[id].constraints.tied.is_empty(),
        Opcode::Generic(op) => op == Op::PHI,
    };
    if !code.instructions().iter().any(needs_copy) {
        return Cow::Borrowed(code);
    }
    let mut new = code.without_instructions();
    let copy =
        |at: &MachineInstruction| MachineInstruction::new(Opcode::Generic(Op::COPY), at.node);
    let (mut outgoing, mut variables) = (alloc::vec![Vec::new(); code.blocks().len()], Vec::new());
    for phi in code.instructions() {
        if let (Opcode::Generic(Op::PHI), &[Operand::Virtual(result)]) =
            (phi.opcode, code.results(phi))
        {
            let (ty, class) = (code.register_type(result), code.register_class(result));
            let variable = Operand::Virtual(new.new_register_in(ty, class));
            variables.push(variable);
            for (value, from) in phi_edges(code.inputs(phi)) {
                outgoing[from].push((copy(phi), variable, value));
            }
        }
    }
    let mut variables = variables.into_iter();
    for (block, mut outgoing) in code.blocks().zip(outgoing) {
        new.start_block();
        for instruction in code.block(block) {
            if ends_block(description, function[instruction.node].op) {
                for (copy, variable, value) in outgoing.drain(..) {
                    new.push(copy, &[variable], &[value]);
                }
            }
            let results = code.results(instruction);
            let mut inputs = Cow::Borrowed(code.inputs(instruction));
            match instruction.opcode {
                Opcode::Generic(Op::PHI) => {
                    new.push(copy(instruction), results, variables.next().as_slice());
                    continue;
                }
                Opcode::Target(id) => {
                    for (output, input) in description.stored_ties(id, instruction.overridden) {
                        if inputs[input] != results[output] {
                            new.push(copy(instruction), &[results[output]], &[inputs[input]]);
                            inputs.to_mut()[input] = results[output];
                        }
                    }
                }
                Opcode::Generic(_) => {}
            }
            new.push(*instruction, results, &inputs);
        }
    }
    if let Some(lanes) = &mut new.lanes {
        lanes.uniform.resize(new.register_types.len(), false);
    }
    Cow::Owned(new)
}
