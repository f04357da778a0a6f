//! Turns tiles into machine code, numbering registers in the order of their definitions.

use alloc::vec::Vec;

use super::{Scratch, Tile};
use crate::graph::{Graph, blocks};
use crate::ir::{NodeId, Op};
use crate::machine::{MachineFunction, MachineInstruction, Operand, VirtualRegister};
use crate::matcher::Piece;
use crate::table::code::MAX_SLOTS;

/// Stands for a value that a damaged table failed to define. The verifier rejects it.
const UNDEFINED: Operand = Operand::Virtual(VirtualRegister(u32::MAX));

struct Emitter<'s> {
    code: MachineFunction,
    temporaries: [VirtualRegister; MAX_SLOTS],
    first_results: &'s mut Vec<u32>,
    results: &'s mut Vec<Operand>,
}

pub(super) fn function(graph: &impl Graph, scratch: &mut Scratch) -> MachineFunction {
    let (pieces, drafts) = (&scratch.matcher.pieces, &scratch.matcher.drafts);
    scratch.results.clear();
    scratch.first_results.clear();
    scratch.first_results.resize(graph.node_count(), u32::MAX);
    let mut emitter = Emitter {
        code: MachineFunction {
            instructions: Vec::with_capacity(drafts.len()),
            operands: Vec::with_capacity(pieces.len()),
            block_starts: Vec::new(),
            register_types: Vec::with_capacity(drafts.len()),
            lanes: None,
        },
        temporaries: [VirtualRegister(u32::MAX); MAX_SLOTS],
        first_results: &mut scratch.first_results,
        results: &mut scratch.results,
    };
    let mut phis = Vec::new();
    let mut tiles = scratch.tiles.as_slice();
    for (_, nodes) in blocks(graph) {
        emitter.code.start_block();
        while let Some((tile, earlier)) = tiles.split_last()
            && tile.root.0 < nodes.end
        {
            tiles = earlier;
            let first_draft = earlier.last().map_or(0, |other| other.end_draft);
            let own_drafts = drafts
                .get(first_draft as usize..tile.end_draft as usize)
                .unwrap_or_default();
            for draft in own_drafts {
                let range = draft.first_piece as usize..draft.end_piece as usize;
                let operands = pieces.get(range).unwrap_or_default();
                let first_operand = emitter.code.operands.len();
                emitter.append(operands);
                emitter.code.instructions.push(MachineInstruction {
                    opcode: draft.opcode,
                    node: tile.root,
                    site: tile.has_rule.then_some(own_drafts[0].site),
                    overridden: draft.overridden,
                    result_count: operands.len().min(draft.result_count.into()) as u8,
                    first_operand: first_operand as u32,
                    operand_count: operands.len() as u32,
                });
                if !tile.has_rule && graph.op(tile.root) == Op::PHI {
                    phis.push((first_operand, operands));
                }
            }
            emitter.record_results(graph, tile, pieces);
        }
    }
    // A back edge brings a value that had no register yet.
    for (first_operand, operands) in phis {
        for (index, piece) in operands.iter().enumerate() {
            if let Piece::Node(node) = piece {
                emitter.code.operands[first_operand + index] = emitter.result(*node, 0);
            }
        }
    }
    emitter.code
}

impl Emitter<'_> {
    #[inline(always)]
    fn append(&mut self, pieces: &[Piece]) {
        let mut operands = core::mem::take(&mut self.code.operands);
        operands.extend(pieces.iter().map(|piece| self.operand(*piece)));
        self.code.operands = operands;
    }

    #[inline(always)]
    fn operand(&mut self, piece: Piece) -> Operand {
        match piece {
            Piece::Fixed(operand) => operand,
            Piece::Node(node) => self.result(node, 0),
            Piece::Temporary(slot) => Operand::Virtual(self.temporaries[usize::from(slot)]),
            Piece::Definition(slot, ty) => {
                let register = self.code.new_register(ty);
                self.temporaries[usize::from(slot)] = register;
                Operand::Virtual(register)
            }
        }
    }

    #[inline(always)]
    fn result(&self, node: NodeId, index: usize) -> Operand {
        let position = (self.first_results[node.index()] as usize).saturating_add(index);
        self.results.get(position).copied().unwrap_or(UNDEFINED)
    }

    #[inline(always)]
    fn record_results(&mut self, graph: &impl Graph, tile: &Tile, pieces: &[Piece]) {
        let root = tile.root;
        let first_result = self.results.len() as u32;
        if !tile.has_rule && graph.op(root) == Op::RESULT {
            let result = self.result(graph.operand(root, 0), graph.payload(root) as usize);
            self.results.push(result);
        } else {
            let end = tile.end_piece as usize;
            let range = end.saturating_sub(tile.result_count.into())..end;
            for piece in pieces.get(range).unwrap_or_default() {
                let result = self.operand(*piece);
                self.results.push(result);
            }
        }
        self.first_results[root.index()] = first_result;
    }
}
