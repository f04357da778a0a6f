//! Turns tiles into machine code, from the first to the last. Registers are numbered in the order
//! of their definitions.

use alloc::vec::Vec;
use core::slice;

use super::shapes::Shape;
use crate::description::RegisterId;
use crate::graph::Graph;
use crate::ir::{BlockId, NodeId, Op, Type};
use crate::machine::{MachineFunction, MachineInstruction, Opcode, Operand, VirtualRegister};
use crate::matcher::Piece;

/// Stands for a value that a damaged table failed to define. The verifier rejects it.
const UNDEFINED: Operand = Operand::Virtual(VirtualRegister(u32::MAX));

pub(super) struct Emitter<'a> {
    pub code: MachineFunction,
    /// For each node that has its tile, where its results start among the operands.
    first_results: &'a mut [u32],
    /// The nodes whose registers the remaining tiles read, from the last to the first.
    inputs: slice::Iter<'a, NodeId>,
    /// The operands of phis, whose registers may be defined later.
    phi_inputs: Vec<(usize, NodeId)>,
}

impl<'a> Emitter<'a> {
    pub fn new(tile_count: usize, first_results: &'a mut [u32], inputs: &'a [NodeId]) -> Self {
        let count = tile_count + tile_count / 4;
        Emitter {
            code: MachineFunction {
                instructions: Vec::with_capacity(count),
                operands: Vec::with_capacity(8 * count),
                register_types: Vec::with_capacity(count),
                ..MachineFunction::default()
            },
            first_results,
            inputs: inputs.iter(),
            phi_inputs: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn tile(&mut self, root: NodeId, (shape, pieces): (Shape, &[Piece])) {
        let first = self.code.operands.len();
        let mut first_operand = first as u32;
        for piece in pieces {
            match *piece {
                Piece::Immediate(bits) => self.add(Operand::Immediate(bits)),
                Piece::Input(_) => {
                    let input = self.inputs.next_back();
                    self.add(input.map_or(UNDEFINED, |it| self.register_of(*it)));
                }
                Piece::Result(ty) => self.define(ty),
                Piece::Temporary(position) => self.add(self.operand(first + usize::from(position))),
                Piece::Physical(id) => self.add(Operand::Physical(id)),
                Piece::Block(id) => self.add(Operand::Block(id)),
                Piece::Global(id) => self.add(Operand::Global(id)),
                Piece::Slot(id) => self.add(Operand::Slot(id)),
                Piece::Instruction {
                    id,
                    result_count,
                    overridden,
                } => {
                    let operand_count = self.code.operands.len() as u32 - first_operand;
                    self.code.instructions.push(MachineInstruction {
                        opcode: Opcode::Target(id),
                        node: root,
                        site: Some(shape.site),
                        overridden,
                        // Only a damaged table has too few operands.
                        result_count: operand_count.min(result_count.into()) as u8,
                        first_operand,
                        operand_count,
                    });
                    first_operand += operand_count;
                }
            }
        }
        self.first_results[root.index()] = first as u32 + u32::from(shape.first_result);
    }

    /// A structural node that no rule matched.
    #[inline(never)]
    pub fn as_it_is(&mut self, graph: &impl Graph, node: NodeId) {
        let (op, first) = (graph.op(node), self.code.operands.len() as u32);
        if matches!(op, Op::RESULT | Op::FREEZE) {
            let first = self.first_results[graph.operand(node, 0).index()];
            self.first_results[node.index()] = first.saturating_add(graph.payload(node) as u32);
            return;
        }
        let is_copy = matches!(op, Op::COPY_FROM_REG | Op::COPY_TO_REG);
        if matches!(op, Op::ARG | Op::PHI | Op::COPY_FROM_REG) {
            self.define(graph.ty(node));
        }
        if op == Op::ARG {
            self.add(Operand::Immediate(graph.payload(node)));
        } else if is_copy {
            self.add(Operand::Physical(RegisterId(graph.payload(node) as u32)));
        }
        for (index, input) in graph.operands(node).enumerate() {
            let operand = match graph.op(input) {
                Op::BB => Operand::Block(BlockId(graph.payload(input) as u32)),
                _ => self.register_of(input),
            };
            self.add(operand);
            if op == Op::PHI {
                self.phi_inputs.push((self.code.operands.len() - 1, input));
                self.add(Operand::Block(graph.phi_block(node, index)));
            }
        }
        self.first_results[node.index()] = first;
        self.code.instructions.push(MachineInstruction {
            result_count: (is_copy || matches!(op, Op::ARG | Op::PHI)).into(),
            first_operand: first,
            operand_count: self.code.operands.len() as u32 - first,
            ..MachineInstruction::new(Opcode::Generic(if is_copy { Op::COPY } else { op }), node)
        });
    }

    pub fn finish(mut self) -> MachineFunction {
        for (position, input) in &self.phi_inputs {
            self.code.operands[*position] = self.register_of(*input);
        }
        self.code
    }

    #[inline]
    fn add(&mut self, operand: Operand) {
        self.code.operands.push(operand);
    }

    #[inline]
    fn define(&mut self, ty: Type) {
        let register = self.code.new_register(ty);
        self.add(Operand::Virtual(register));
    }

    #[inline]
    fn register_of(&self, node: NodeId) -> Operand {
        self.operand(self.first_results[node.index()] as usize)
    }

    #[inline]
    fn operand(&self, position: usize) -> Operand {
        *self.code.operands.get(position).unwrap_or(&UNDEFINED)
    }
}
