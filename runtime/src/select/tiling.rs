//! The tiles of a function, which come from last to first, and the machine code that they make.

use alloc::vec::Vec;

use super::refill;
use crate::graph::{Graph, blocks};
use crate::ir::{BlockId, NodeId, Op};
use crate::machine::{MachineFunction, MachineInstruction, Opcode, Operand, VirtualRegister};
use crate::matcher::{Draft, Match, Matcher, Pending};
use crate::table::Site;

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
    /// The tiles whose rule emits no instruction.
    empty_tiles: Vec<(NodeId, Site)>,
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
        refill(&mut self.is_needed, count, false);
        refill(&mut self.first_results, count, u32::MAX);
        self.instructions.clear();
        self.instructions.reserve(count);
        self.operands.clear();
        self.operands.reserve(5 * count);
        self.block_starts.clear();
        self.aliases.clear();
        self.empty_tiles.clear();
        // The sweep meets the value of a back edge before it meets the phi.
        for input in live_phis(graph).flat_map(|phi| graph.operands(phi)) {
            self.is_needed[input.index()] = true;
        }
    }

    #[inline(always)]
    pub fn is_needed(&self, node: NodeId) -> bool {
        self.is_needed[node.index()]
    }

    /// The root of each tile with where its rule matched, once for each of its instructions.
    pub fn sites(&self) -> impl Iterator<Item = (NodeId, Site)> {
        let instructions = self.instructions.iter();
        let emitting = instructions.filter_map(|it| Some((it.node, it.site?)));
        emitting.chain(self.empty_tiles.iter().copied())
    }

    pub fn end_block(&mut self) {
        self.block_starts.push(self.instructions.len() as u32);
    }

    #[inline(always)]
    pub fn add_match(&mut self, root: NodeId, matcher: &Matcher, found: Match) {
        let (first, drafts) = (self.operands.len() as u32, matcher.drafts());
        let is_needed = &mut self.is_needed[..root.index()];
        self.operands
            .extend(matcher.operands().iter().map(|operand| {
                if let Some(Pending::Node(node)) = Pending::unpack(operand)
                    && let Some(is_needed) = is_needed.get_mut(node.index())
                {
                    *is_needed = true;
                }
                *operand
            }));
        self.first_results[root.index()] = match (found, drafts) {
            (Match::Finish, [only]) => {
                let end = matcher.operands().len() as u16;
                (self.instructions).push(instruction(root, only, only.site, first, end));
                first
            }
            _ => self.add_sequence(root, drafts, found, first),
        };
    }

    /// Gives the first of the tile's results.
    #[inline(never)]
    fn add_sequence(&mut self, root: NodeId, drafts: &[Draft], found: Match, first: u32) -> u32 {
        let all = (self.operands.len() as u32 - first) as u16;
        let mut end = matches!(found, Match::Finish).then_some(all);
        for draft in drafts.iter().rev() {
            let end = end.take().unwrap_or(draft.end_operand);
            (self.instructions).push(instruction(root, draft, drafts[0].site, first, end));
        }
        match (found, drafts.last()) {
            (Match::Accept(count, site), last) => {
                self.empty_tiles
                    .extend(last.is_none().then_some((root, site)));
                self.alias_last(count.into(), 0)
            }
            (_, last) => last.map_or(u32::MAX, |it| first + u32::from(it.first_operand)),
        }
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
        let mut instructions: Vec<_> = self.instructions.iter().rev().copied().collect();
        let mut register_types = Vec::with_capacity(instructions.len());
        for instruction in &mut instructions {
            let first = instruction.first_operand as usize;
            let own = operands.get_mut(first..first + instruction.operand_count as usize);
            let Some(results) = own.and_then(|it| it.get_mut(..instruction.result_count.into()))
            else {
                *instruction = MachineInstruction::new(instruction.opcode, instruction.node);
                continue;
            };
            for result in results {
                if let Some(Pending::Definition(ty)) = Pending::unpack(result) {
                    *result = Operand::Virtual(VirtualRegister::new(register_types.len()));
                    register_types.push(ty);
                }
            }
        }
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

/// The operands of a draft's tile start at `first`, and its own end so many after that.
#[inline(always)]
fn instruction(
    root: NodeId,
    draft: &Draft,
    site: Site,
    first: u32,
    end: u16,
) -> MachineInstruction {
    MachineInstruction {
        opcode: Opcode::Target(draft.instruction),
        node: root,
        site: Some(site),
        overridden: draft.overridden,
        result_count: draft.result_count,
        first_operand: first + u32::from(draft.first_operand),
        operand_count: end.wrapping_sub(draft.first_operand).into(),
    }
}

pub(super) fn live_phis(graph: &impl Graph) -> impl Iterator<Item = NodeId> {
    let is_phi = |node: &NodeId| graph.op(*node) == Op::PHI;
    let phis = blocks(graph).flat_map(move |(_, nodes)| nodes.map(NodeId).take_while(is_phi));
    phis.filter(|phi| graph.use_count(*phi) != 0)
}
