//! Turns tiles into machine code as the sweep finds them, from the last to the first.
//!
//! A tile's inputs have no registers yet, so their operands are linked to nodes. At the end the
//! registers are numbered in the order of their definitions, and the links are resolved.

use alloc::vec::Vec;

use super::lists::{live_phis, refill};
use crate::description::RegisterId;
use crate::graph::Graph;
use crate::ir::{BlockId, NodeId, Op, Type};
use crate::machine::{MachineFunction, MachineInstruction, Opcode, Operand, VirtualRegister};
use crate::matcher::Piece;
use crate::table::Site;

/// An operand that is not known yet. It stays so only with a damaged table, and the verifier
/// rejects it.
const UNDEFINED: Operand = Operand::Virtual(VirtualRegister(u32::MAX));

/// The operand at `position` is a result of `node`, counted from 0.
#[derive(Clone, Copy, Debug)]
struct Link {
    position: u32,
    node: NodeId,
    result: u32,
}

#[derive(Debug, Default)]
pub(super) struct Emitter {
    /// Until the end its instructions are in reverse, and a block's start counts from the last.
    code: MachineFunction,
    is_needed: Vec<bool>,
    /// For each node that has a tile, the position of its first result, and where its rule matched.
    tiles: Vec<(u32, Site)>,
    links: Vec<Link>,
    /// A phi may read a later tile.
    phi_links: Vec<Link>,
}

/// A result holds its type until it gets its number.
#[inline(always)]
fn unnumbered(ty: Type) -> Operand {
    Operand::Virtual(VirtualRegister(ty.code().into()))
}

impl Emitter {
    pub fn reset(&mut self, graph: &impl Graph) {
        let count = graph.node_count();
        self.code = MachineFunction {
            instructions: Vec::with_capacity(count + count / 4),
            operands: Vec::with_capacity(8 * count),
            register_types: Vec::with_capacity(count + count / 4),
            ..MachineFunction::default()
        };
        refill(&mut self.is_needed, count, false);
        refill(&mut self.tiles, count, (u32::MAX, Site(u32::MAX)));
        self.links.clear();
        self.links.reserve(2 * count);
        self.phi_links.clear();
        // The sweep meets the value of a back edge before it meets the phi.
        for input in live_phis(graph).flat_map(|phi| graph.operands(phi)) {
            self.is_needed[input.index()] = true;
        }
    }

    #[inline]
    pub fn is_needed(&self, node: NodeId) -> bool {
        self.is_needed[node.index()]
    }

    /// Each node from the last to the first, with a site that names a rule only if it has a tile.
    pub fn sites(&self) -> impl Iterator<Item = (NodeId, Site)> {
        let tiles = self.tiles.iter().enumerate().rev();
        tiles.map(|(index, (_, site))| (NodeId::new(index), *site))
    }

    /// Adds a tile. `node_of` gives the node that an input among the pieces stands for.
    ///
    /// Each piece becomes an operand, so that no push checks the capacity. That of an instruction
    /// is never read.
    #[inline(always)]
    pub fn tile(
        &mut self,
        root: NodeId,
        (site, first_result): (Site, u16),
        pieces: &[Piece],
        node_of: impl Fn(NodeId) -> NodeId,
    ) {
        let (code, links) = (&mut self.code, &mut self.links);
        let (first, later) = (code.operands.len() as u32, code.instructions.len());
        self.tiles[root.index()] = (first + u32::from(first_result), site);
        let (mut first_operand, mut result_count) = (first, 0u8);
        let operand = |(index, piece): (usize, &Piece)| {
            let position = first + index as u32;
            let mut link = |node, result| {
                links.push(Link {
                    position,
                    node,
                    result,
                })
            };
            match *piece {
                Piece::Operand(operand) => return operand,
                Piece::Result(ty) => {
                    result_count = result_count.wrapping_add(1);
                    return unnumbered(ty);
                }
                Piece::Input(input) => {
                    self.is_needed[node_of(input).index()] = true;
                    link(node_of(input), 0);
                }
                Piece::Temporary(own) => {
                    link(root, u32::from(own).wrapping_sub(first_result.into()))
                }
                Piece::Instruction { id, overridden } => {
                    code.instructions.push(MachineInstruction {
                        opcode: Opcode::Target(id),
                        node: root,
                        site: Some(site),
                        overridden,
                        result_count,
                        first_operand,
                        operand_count: position - first_operand,
                    });
                    (first_operand, result_count) = (position + 1, 0);
                }
            }
            UNDEFINED
        };
        code.operands.extend(pieces.iter().enumerate().map(operand));
        if code.instructions.len() > later + 1 {
            code.instructions[later..].reverse();
        }
    }

    /// Keeps a node that no rule matched as it is.
    #[inline(never)]
    pub fn pass_through(&mut self, graph: &impl Graph, node: NodeId) {
        let (op, payload, operands) =
            (graph.op(node), graph.payload(node), &mut self.code.operands);
        let first_operand = operands.len() as u32;
        self.tiles[node.index()].0 = first_operand;
        let is_copy = matches!(op, Op::COPY_FROM_REG | Op::COPY_TO_REG);
        let defines = matches!(op, Op::ARG | Op::PHI | Op::COPY_FROM_REG);
        operands.extend(defines.then(|| unnumbered(graph.ty(node))));
        operands.extend((op == Op::ARG).then_some(Operand::Immediate(payload)));
        operands.extend(is_copy.then_some(Operand::Physical(RegisterId(payload as u32))));
        for (index, input) in graph.operands(node).enumerate() {
            if graph.op(input) == Op::BB {
                operands.push(Operand::Block(BlockId(graph.payload(input) as u32)));
                continue;
            }
            self.is_needed[input.index()] = true;
            let link = Link {
                position: operands.len() as u32,
                node: input,
                result: if op == Op::RESULT { payload as u32 } else { 0 },
            };
            operands.push(UNDEFINED);
            if op == Op::PHI {
                operands.push(Operand::Block(graph.phi_block(node, index)));
                self.phi_links.push(link);
            } else {
                self.links.push(link);
            }
        }
        // These two only give another name to a value.
        if !matches!(op, Op::RESULT | Op::FREEZE) {
            let opcode = Opcode::Generic(if is_copy { Op::COPY } else { op });
            self.code.instructions.push(MachineInstruction {
                result_count: (is_copy || defines).into(),
                first_operand,
                operand_count: operands.len() as u32 - first_operand,
                ..MachineInstruction::new(opcode, node)
            });
        }
    }

    /// Says that a block has all its tiles.
    pub fn leave_block(&mut self) {
        self.code.start_block();
    }

    #[inline(never)]
    pub fn finish(&mut self) -> MachineFunction {
        let mut code = core::mem::take(&mut self.code);
        code.instructions.reverse();
        code.block_starts.reverse();
        for start in &mut code.block_starts {
            *start = code.instructions.len() as u32 - *start;
        }
        let (operands, types) = (&mut code.operands[..], &mut code.register_types);
        for instruction in &code.instructions {
            for index in 0..u32::from(instruction.result_count) {
                let position = (instruction.first_operand + index) as usize;
                if let Operand::Virtual(register) = &mut operands[position] {
                    types.push(Type::from_table(register.0.into()));
                    *register = VirtualRegister::new(types.len() - 1);
                }
            }
        }
        // A tile may give one of its inputs as its result, so earlier tiles go first.
        (self.links.iter().rev().chain(&self.phi_links)).for_each(|link| {
            let source = self.tiles[link.node.index()].0.wrapping_add(link.result);
            operands[link.position as usize] = *operands.get(source as usize).unwrap_or(&UNDEFINED);
        });
        code
    }
}
