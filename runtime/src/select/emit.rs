//! Turns tiles into machine code as the sweep finds them, from the last to the first.
//!
//! A tile's inputs have no registers yet, so their operands are linked to nodes. At the end the
//! registers are numbered in the order of their definitions, and the links are resolved.

use alloc::vec::Vec;

use super::common::live_phis;
use crate::description::RegisterId;
use crate::graph::Graph;
use crate::ir::{BlockId, Effects, NodeId, Op, Type};
use crate::machine::{MachineFunction, MachineInstruction, Opcode, Operand, VirtualRegister};
use crate::matcher::{Tile, unnumbered};
use crate::table::Site;

/// An operand that is not known yet. It stays so only with a damaged table, and the verifier
/// rejects it.
const UNDEFINED: Operand = Operand::Virtual(VirtualRegister(u32::MAX));

const NO_SITE: Site = Site(u32::MAX);

/// The operand at `position` is a result of `node`, counted from 0.
#[derive(Clone, Copy, Debug)]
struct Link {
    position: u32,
    node: NodeId,
    result: u32,
}

/// Why a node gets a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Need {
    None,
    /// It is ordered. A later tile may fold it instead.
    Effect,
    /// A later tile reads its value, or it has its tile.
    Value,
}

#[derive(Debug, Default)]
pub(super) struct Emitter {
    /// Until the end its instructions are in reverse, and a block's start counts from the last.
    code: MachineFunction,
    needs: Vec<Need>,
    /// For each node with a tile, the position of its first result and where its rule matched. The
    /// other entries are left over from earlier functions.
    tiles: Vec<(u32, Site)>,
    links: Vec<Link>,
    /// A phi may read a later tile.
    phi_links: Vec<Link>,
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
        self.needs.resize(count, Need::None);
        find_effects(graph, &mut self.needs);
        self.tiles.resize(count.max(self.tiles.len()), (0, NO_SITE));
        self.links = Vec::with_capacity(2 * count);
        self.phi_links.clear();
        // The sweep meets the value of a back edge before it meets the phi.
        for input in live_phis(graph).flat_map(|phi| graph.operands(phi)) {
            self.needs[input.index()] = Need::Value;
        }
    }

    #[inline]
    pub fn need(&self, node: NodeId) -> Need {
        self.needs[node.index()]
    }

    /// The root of each tile from the last to the first, with where its rule matched.
    pub fn sites(&self) -> impl Iterator<Item = (NodeId, Site)> {
        let nodes = (0..self.needs.len()).rev().map(NodeId::new);
        let needed = nodes.filter(|it| self.need(*it) == Need::Value);
        needed.map(|it| (it, self.tiles[it.index()].1))
    }

    /// Adds a tile. `node_of` gives the node that one of its reads stands for.
    #[inline(always)]
    pub fn tile(&mut self, root: NodeId, tile: &Tile, node_of: impl Fn(NodeId) -> NodeId) {
        let first = self.code.operands.len() as u32;
        let first_result = u32::from(tile.first_result);
        self.needs[root.index()] = Need::Value;
        self.tiles[root.index()] = (first + first_result, tile.site);
        self.code.operands.extend_from_slice(&tile.operands);
        for read in &*tile.reads {
            let node = node_of(read.node);
            self.needs[node.index()] = Need::Value;
            // A link counts from the first result, and a read of the root from the first operand.
            let origin = if node == root { first_result } else { 0 };
            self.links.push(Link {
                position: first + u32::from(read.position),
                node,
                result: u32::from(read.definition).wrapping_sub(origin),
            });
        }
        for instruction in tile.instructions.iter().rev() {
            self.code.instructions.push(MachineInstruction {
                node: root,
                first_operand: first + instruction.first_operand,
                ..*instruction
            });
        }
    }

    /// Keeps a node that no rule matched as it is.
    #[inline(never)]
    pub fn pass_through(&mut self, graph: &impl Graph, node: NodeId) {
        let (op, payload, operands) =
            (graph.op(node), graph.payload(node), &mut self.code.operands);
        let first_operand = operands.len() as u32;
        self.tiles[node.index()] = (first_operand, NO_SITE);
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
            self.needs[input.index()] = Need::Value;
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
            let value = *operands.get(source as usize).unwrap_or(&UNDEFINED);
            if let Some(operand) = operands.get_mut(link.position as usize) {
                *operand = value;
            }
        });
        code
    }
}

/// As an argument, `needs` is known not to alias the graph.
#[inline(never)]
fn find_effects(graph: &impl Graph, needs: &mut [Need]) {
    for (node, need) in (0..).map(NodeId).zip(needs) {
        *need = match graph.effects(node) {
            Effects::Ordered => Need::Effect,
            _ => Need::None,
        };
    }
}
