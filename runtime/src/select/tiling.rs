//! The tiles of a function, which come from last to first, and the machine code that they make.

use alloc::vec::Vec;

use crate::graph::{Graph, blocks};
use crate::ir::{BlockId, NodeId, Op};
use crate::machine::{MachineFunction, MachineInstruction, Opcode, Operand, VirtualRegister};
use crate::matcher::{Draft, Match, Matcher, Pending};

/// Stands for a value that a damaged table failed to define. The verifier rejects it.
const UNDEFINED: Operand = Operand::Virtual(VirtualRegister(u32::MAX));

#[derive(Debug, Default)]
pub(super) struct Tiling {
    is_needed: Vec<bool>,
    /// For each tiled node, where its results start among the operands.
    first_results: Vec<u32>,
    /// From the last to the first, as are the next two.
    instructions: Vec<MachineInstruction>,
    /// For each block, how many instructions there are from its start on.
    block_starts: Vec<u32>,
    aliases: Vec<Alias>,
    operands: Vec<Operand>,
}

/// An operand that is a node's result without being an instruction's.
#[derive(Clone, Copy, Debug)]
struct Alias {
    operand: u32,
    /// If the operand names a node, which of that node's results is meant.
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
        self.operands.clear();
        self.operands.reserve(5 * count);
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
        let (first, drafts) = (self.operands.len() as u32, matcher.drafts());
        let is_needed = &mut self.is_needed[..root.index()];
        self.operands.extend_from_slice(matcher.operands());
        for operand in matcher.operands() {
            if let Some(Pending::Node(node)) = Pending::unpack(operand)
                && let Some(is_needed) = is_needed.get_mut(node.index())
            {
                *is_needed = true;
            }
        }
        let instruction = |draft: &Draft| MachineInstruction {
            opcode: Opcode::Target(draft.instruction),
            node: root,
            site: Some(drafts[0].site),
            overridden: draft.overridden,
            result_count: draft.result_count,
            first_operand: first + u32::from(draft.first_operand),
            operand_count: draft.end_operand.wrapping_sub(draft.first_operand).into(),
        };
        let first_result = match (found, drafts) {
            (Match::Finish, [only]) => {
                self.instructions.push(instruction(only));
                first
            }
            _ => {
                self.instructions
                    .extend(drafts.iter().rev().map(instruction));
                match (found, drafts.last()) {
                    (Match::Accept(count), _) => self.alias_last(count.into(), 0),
                    (_, last) => last.map_or(u32::MAX, |it| first + u32::from(it.first_operand)),
                }
            }
        };
        self.first_results[root.index()] = first_result;
    }

    /// Keeps a node that no rule matched as it is.
    pub fn pass_through(&mut self, graph: &impl Graph, node: NodeId) {
        let (op, first) = (graph.op(node), self.operands.len() as u32);
        let has_result = matches!(op, Op::ARG | Op::PHI);
        if has_result {
            self.operands
                .push(Pending::Definition(graph.ty(node)).pack());
        }
        if op == Op::ARG {
            self.operands.push(Operand::Immediate(graph.payload(node)));
        }
        for (index, operand) in graph.operands(node).enumerate() {
            if graph.op(operand) == Op::BB {
                (self.operands).push(Operand::Block(BlockId(graph.payload(operand) as u32)));
            } else {
                self.is_needed[operand.index()] = true;
                self.operands.push(Pending::Node(operand).pack());
            }
            if op == Op::PHI {
                self.operands
                    .push(Operand::Block(graph.phi_block(node, index)));
            }
        }
        self.first_results[node.index()] = first;
        match op {
            Op::RESULT | Op::FREEZE => _ = self.alias_last(1, graph.payload(node) as u32),
            _ => self.instructions.push(MachineInstruction {
                result_count: has_result.into(),
                first_operand: first,
                operand_count: self.operands.len() as u32 - first,
                ..MachineInstruction::new(Opcode::Generic(op), node)
            }),
        }
    }

    /// Notes that the last operands are aliases, and gives the first of them.
    fn alias_last(&mut self, count: u32, result: u32) -> u32 {
        let end = self.operands.len() as u32;
        let operands = end.saturating_sub(count)..end;
        (self.aliases).extend(operands.clone().map(|operand| Alias { operand, result }));
        operands.start
    }

    /// Numbers registers in the order of their definitions.
    #[inline(never)]
    pub fn number_registers(&mut self) -> MachineFunction {
        let mut operands = core::mem::take(&mut self.operands);
        let mut register_types = Vec::with_capacity(self.instructions.len());
        let instructions = self.instructions.iter().rev().map(|instruction| {
            let own = operands.get_mut(instruction.first_operand as usize..);
            let own = own.and_then(|it| it.get_mut(..instruction.operand_count as usize));
            let Some(results) = own.and_then(|it| it.get_mut(..instruction.result_count.into()))
            else {
                return MachineInstruction::new(instruction.opcode, instruction.node);
            };
            for result in results {
                if let Some(Pending::Definition(ty)) = Pending::unpack(result) {
                    *result = Operand::Virtual(VirtualRegister::new(register_types.len()));
                    register_types.push(ty);
                }
            }
            *instruction
        });
        let instructions: Vec<_> = instructions.collect();
        for alias in self.aliases.iter().rev() {
            self.resolve(&mut operands, alias.operand as usize, alias.result);
        }
        for index in 0..operands.len() {
            self.resolve(&mut operands, index, 0);
        }
        let starts = self.block_starts.iter().rev();
        MachineFunction {
            block_starts: starts.map(|it| instructions.len() as u32 - it).collect(),
            instructions,
            operands,
            register_types,
            lanes: None,
        }
    }

    /// If an operand is pending, copies the one that it stands for.
    #[inline(always)]
    fn resolve(&self, operands: &mut [Operand], index: usize, result: u32) {
        let source = match Pending::unpack(&operands[index]) {
            None => return,
            Some(Pending::Node(node)) => {
                let first = self.first_results.get(node.index());
                first.map(|first| *first as usize + result as usize)
            }
            Some(Pending::Temporary(distance)) => index.checked_sub(distance.into()),
            Some(Pending::Definition(_)) => None,
        };
        operands[index] = *source.and_then(|it| operands.get(it)).unwrap_or(&UNDEFINED);
    }
}

pub(super) fn live_phis(graph: &impl Graph) -> impl Iterator<Item = NodeId> {
    let is_phi = |node: &NodeId| graph.op(*node) == Op::PHI;
    let phis = blocks(graph).flat_map(move |(_, nodes)| nodes.map(NodeId).take_while(is_phi));
    phis.filter(|phi| graph.use_count(*phi) != 0)
}
