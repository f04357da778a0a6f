//! Removes the instructions that were repeated elsewhere, and the saved copies that nothing reads.

use alloc::vec::Vec;

use crate::description::{Description, RegisterId};
use crate::graph::Graph;
use crate::ir::{Effects, Op};
use crate::machine::{MachineFunction, Opcode, Operand};

pub(super) fn remove(description: &Description, graph: &impl Graph, code: &mut MachineFunction) {
    let mut is_read = alloc::vec![false; code.register_count()];
    let read =
        |operand: &Operand, physical: &mut Vec<RegisterId>, is_read: &mut [bool]| match *operand {
            Operand::Virtual(it) => is_read
                .get_mut(it.index())
                .into_iter()
                .for_each(|it| *it = true),
            Operand::Physical(it) if !physical.contains(&it) => physical.push(it),
            _ => {}
        };
    let phis = code
        .instructions()
        .iter()
        .filter(|it| it.opcode == Opcode::Generic(Op::PHI));
    for input in phis.flat_map(|phi| code.inputs(phi)) {
        read(input, &mut Vec::new(), &mut is_read);
    }
    let mut is_kept = Vec::with_capacity(code.instructions().len());
    for block in code.blocks().rev() {
        // No pinned value lives past the end of its block.
        let mut physical = Vec::new();
        for instruction in code.block(block).iter().rev() {
            let is_needed = |result: &Operand| match *result {
                Operand::Virtual(it) => is_read[it.index()],
                Operand::Physical(it) => physical.iter().any(|read| description.overlap(*read, it)),
                _ => true,
            };
            let results = code.results(instruction);
            let is_pure = match instruction.opcode {
                Opcode::Target(id) => {
                    description[id].effects == Effects::Pure && !results.is_empty()
                }
                Opcode::Generic(op) => {
                    op == Op::COPY && graph.op(instruction.node) != Op::COPY_TO_REG
                }
            };
            let is_live = !is_pure || results.iter().any(is_needed);
            is_kept.push(is_live);
            if is_live {
                physical.retain(|it| !results.contains(&Operand::Physical(*it)));
                for input in code.inputs(instruction) {
                    read(input, &mut physical, &mut is_read);
                }
            }
        }
    }
    let mut kept = 0;
    let mut starts = code.block_starts.iter_mut().peekable();
    for (index, is_live) in is_kept.into_iter().rev().enumerate() {
        while let Some(start) = starts.next_if(|start| **start as usize == index) {
            *start = kept as u32;
        }
        code.instructions[kept] = code.instructions[index];
        kept += usize::from(is_live);
    }
    starts.for_each(|start| *start = kept as u32);
    code.instructions.truncate(kept);
}
