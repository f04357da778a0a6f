//! Helpers that both covers use.

use alloc::vec::Vec;

use crate::graph::{Graph, blocks};
use crate::ir::{NodeId, Op};
use crate::machine::{MachineInstruction, Opcode};
use crate::table::Costs;

pub(super) fn cost(costs: &Costs, instruction: &MachineInstruction) -> u64 {
    match instruction.opcode {
        Opcode::Target(id) => costs.of(id),
        Opcode::Generic(_) => 0,
    }
}

/// Gives a reused list so many copies of a value, and nothing else.
pub(super) fn refill<T: Clone>(list: &mut Vec<T>, length: usize, value: T) {
    list.clear();
    list.resize(length, value);
}

pub(super) fn live_phis(graph: &impl Graph) -> impl Iterator<Item = NodeId> {
    let is_phi = |node: &NodeId| graph.op(*node) == Op::PHI;
    let phis = blocks(graph).flat_map(move |(_, nodes)| nodes.map(NodeId).take_while(is_phi));
    phis.filter(|phi| graph.use_count(*phi) != 0)
}
