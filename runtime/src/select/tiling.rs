//! The tiles of a function, which come from last to first, and the machine code that they make.

use alloc::vec::Vec;

use crate::graph::{Graph, blocks};
use crate::ir::{BlockId, NodeId, Op};
use crate::machine::{MachineFunction, MachineInstruction, Opcode, Operand, VirtualRegister};
use crate::matcher::{Draft, Match, Matcher, Piece};

/// Stands for a value that a damaged table failed to define. The verifier rejects it.
const UNDEFINED: Operand = Operand::Virtual(VirtualRegister(u32::MAX));

#[derive(Debug, Default)]
pub(super) struct Tiling {
    is_needed: Vec<bool>,
    /// For each tiled node, where its results start among the pieces.
    first_results: Vec<u32>,
    /// From the last to the first, as are the next two.
    instructions: Vec<MachineInstruction>,
    /// For each block, how many instructions there are from its start on.
    block_starts: Vec<u32>,
    aliases: Vec<Alias>,
    pieces: Vec<Piece>,
}

/// A piece that is a node's result without being an instruction's.
#[derive(Clone, Copy, Debug)]
struct Alias {
    piece: u32,
    /// If the piece names a node, which of that node's results is meant.
    result: u32,
}

impl Tiling {
    pub fn reset(&mut self, graph: &impl Graph) {
        let count = graph.node_count();
        self.is_needed.clear();
        self.is_needed.resize(count, false);
        self.first_results.clear();
        self.first_results.resize(count, u32::MAX);
        self.instructions.clear();
        self.instructions.reserve(count);
        self.pieces.clear();
        self.pieces.reserve(8 * count);
        self.block_starts.clear();
        self.aliases.clear();
        // The sweep meets the value of a back edge before it meets the phi.
        for input in live_phis(graph).flat_map(|phi| graph.operands(phi)) {
            self.is_needed[input.index()] = true;
        }
    }

    #[inline(always)]
    pub fn is_needed(&self, node: NodeId) -> bool {
        self.is_needed[node.index()]
    }

    pub fn end_block(&mut self) {
        self.block_starts.push(self.instructions.len() as u32);
    }

    #[inline(always)]
    pub fn add_match(&mut self, root: NodeId, matcher: &Matcher, found: Match) {
        let (first, drafts) = (self.pieces.len() as u32, matcher.drafts());
        let is_needed = &mut self.is_needed[..root.index()];
        self.pieces.extend(matcher.pieces().iter().map(|piece| {
            match *piece {
                Piece::Node(node) if node < root => is_needed[node.index()] = true,
                Piece::Temporary(index) => return Piece::Temporary(first.wrapping_add(index)),
                _ => {}
            }
            *piece
        }));
        let instruction = |draft: &Draft| MachineInstruction {
            opcode: Opcode::Target(draft.instruction),
            node: root,
            site: Some(drafts[0].site),
            overridden: draft.overridden,
            result_count: draft.result_count,
            first_operand: first + u32::from(draft.first_piece),
            operand_count: draft.end_piece.wrapping_sub(draft.first_piece).into(),
        };
        for draft in drafts.iter().rev() {
            self.instructions.push(instruction(draft));
        }
        self.first_results[root.index()] = match (found, drafts.last()) {
            (Match::Accept(count), _) => self.alias_last(count.into(), 0),
            (_, last) => last.map_or(u32::MAX, |last| first + u32::from(last.first_piece)),
        };
    }

    /// Keeps a node that no rule matched as it is.
    pub fn pass_through(&mut self, graph: &impl Graph, node: NodeId) {
        let (op, first) = (graph.op(node), self.pieces.len() as u32);
        let has_result = matches!(op, Op::ARG | Op::PHI);
        if has_result {
            self.pieces.push(Piece::Definition(graph.ty(node)));
        }
        if op == Op::ARG {
            self.pieces.push(Piece::number(graph.payload(node)));
        }
        for (index, operand) in graph.operands(node).enumerate() {
            let block = |block| Piece::Fixed(Operand::Block(block));
            if graph.op(operand) == Op::BB {
                (self.pieces).push(block(BlockId(graph.payload(operand) as u32)));
            } else {
                self.is_needed[operand.index()] = true;
                self.pieces.push(Piece::Node(operand));
            }
            if op == Op::PHI {
                self.pieces.push(block(graph.phi_block(node, index)));
            }
        }
        self.first_results[node.index()] = first;
        match op {
            Op::RESULT | Op::FREEZE => _ = self.alias_last(1, graph.payload(node) as u32),
            _ => self.instructions.push(MachineInstruction {
                result_count: has_result.into(),
                first_operand: first,
                operand_count: self.pieces.len() as u32 - first,
                ..MachineInstruction::new(Opcode::Generic(op), node)
            }),
        }
    }

    /// Notes that the last pieces are aliases, and gives the first of them.
    fn alias_last(&mut self, count: u32, result: u32) -> u32 {
        let end = self.pieces.len() as u32;
        let pieces = end.saturating_sub(count)..end;
        (self.aliases).extend(pieces.clone().map(|piece| Alias { piece, result }));
        pieces.start
    }

    /// Numbers registers in the order of their definitions.
    #[inline(never)]
    pub fn number_registers(&mut self) -> MachineFunction {
        let (pieces, first_results) = (&mut self.pieces[..], &self.first_results[..]);
        let mut register_types = Vec::with_capacity(self.instructions.len());
        self.instructions.reverse();
        for instruction in &mut self.instructions {
            let operands = pieces.get_mut(instruction.first_operand as usize..);
            let operands = operands.and_then(|it| it.get_mut(..instruction.operand_count as usize));
            let Some(results) =
                operands.and_then(|it| it.get_mut(..instruction.result_count.into()))
            else {
                *instruction = MachineInstruction::new(instruction.opcode, instruction.node);
                continue;
            };
            for result in results {
                if let Piece::Definition(ty) = *result {
                    let register = VirtualRegister::new(register_types.len());
                    *result = Piece::Fixed(Operand::Virtual(register));
                    register_types.push(ty);
                }
            }
        }
        let operand = |pieces: &[Piece], piece: Piece, result: u32| {
            let source = match piece {
                Piece::Fixed(operand) => return operand,
                Piece::Node(node) => first_results.get(node.index()).copied(),
                Piece::Temporary(index) => Some(index),
                Piece::Definition(_) => None,
            };
            match source.and_then(|index| pieces.get(index as usize + result as usize)) {
                Some(Piece::Fixed(operand)) => *operand,
                _ => UNDEFINED,
            }
        };
        for alias in self.aliases.iter().rev() {
            let index = alias.piece as usize;
            pieces[index] = Piece::Fixed(operand(pieces, pieces[index], alias.result));
        }
        let count = self.instructions.len() as u32;
        MachineFunction {
            instructions: self.instructions.clone(),
            operands: pieces.iter().map(|it| operand(pieces, *it, 0)).collect(),
            block_starts: self
                .block_starts
                .iter()
                .rev()
                .map(|it| count - it)
                .collect(),
            register_types,
            lanes: None,
        }
    }
}

pub(super) fn live_phis(graph: &impl Graph) -> impl Iterator<Item = NodeId> {
    let is_phi = |node: &NodeId| graph.op(*node) == Op::PHI;
    let phis = blocks(graph).flat_map(move |(_, nodes)| nodes.map(NodeId).take_while(is_phi));
    phis.filter(|phi| graph.use_count(*phi) != 0)
}
