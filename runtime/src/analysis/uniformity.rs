//! Which values are the same in all lanes that run together, under divergent control flow.
//!
//! A thread runs the earliest block that one of its [`Lanes`](crate::machine::Lanes) waits at. So
//! one sweep over the blocks finds where lanes that have parted may meet again. A phi there is not
//! uniform, and nor is anything that changes in a loop that lanes leave at different times.
//!
//! That needs loops that are runs of blocks, entered at the first and repeated from the last. In
//! any other function, nothing that depends on the path taken is uniform.

use alloc::collections::BTreeSet;
use alloc::vec;
use alloc::vec::Vec;
use core::ops::Range;

use super::exits::Exits;
use crate::graph::Graph;
use crate::ir::{BlockId, Effects, Function, NodeId, Op, OpClass, RegisterRead};

/// Each sweep propagates across one more back edge. The bound keeps the analysis linear.
const MAX_SWEEPS: usize = 16;

/// What decides whether a step is uniform.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It never is uniform.
    Varies,
    /// It is uniform if its inputs are.
    Follows,
    /// It is uniform if its inputs are, and if all lanes arrive by the same edge.
    Phi,
    /// It is uniform if its inputs are, but may give something else each time that it runs.
    Agrees,
}

/// Blocks of numbered steps: the nodes of a graph, or selected instructions.
pub trait Flow {
    fn blocks(&self) -> impl Iterator<Item = Range<usize>>;

    fn successors(&self, block: usize) -> impl Iterator<Item = usize>;

    fn role(&self, step: usize) -> Role;

    /// Whether this step is a branch, at which lanes diverge unless it is uniform.
    fn is_branch(&self, step: usize) -> bool;

    /// The steps that decide whether this one is uniform.
    fn inputs(&self, step: usize) -> impl Iterator<Item = usize>;
}

/// For each step, whether it is uniform.
pub fn analyse(flow: &impl Flow) -> Vec<bool> {
    let blocks: Vec<_> = flow.blocks().collect();
    let mut uniform = vec![true; blocks.last().map_or(0, |steps| steps.end)];
    if let Some(loops) = Loops::find(flow, blocks.len()) {
        let mut parting = vec![false; blocks.len()];
        for _ in 0..MAX_SWEEPS {
            let divergence = loops.divergence(flow, &parting);
            if !sweep(flow, &blocks, &divergence, &mut uniform, &mut parting) {
                return uniform;
            }
        }
    }
    let everywhere = Divergence {
        meets: vec![true; blocks.len()],
        is_left_unevenly: vec![true; blocks.len()],
    };
    let mut parting = vec![true; blocks.len()];
    sweep(flow, &blocks, &everywhere, &mut uniform, &mut parting);
    uniform
}

/// Returns whether another sweep is needed: it marked a step as divergent, and left one uniform
/// that depends on later steps or on the path taken.
fn sweep(
    flow: &impl Flow,
    blocks: &[Range<usize>],
    divergence: &Divergence,
    uniform: &mut [bool],
    parting: &mut [bool],
) -> bool {
    let (mut changed, mut may_change) = (false, false);
    for (block, steps) in blocks.iter().enumerate() {
        for step in steps.clone() {
            if !uniform[step] {
                continue;
            }
            let role = flow.role(step);
            let may_be_uniform = match role {
                Role::Varies => false,
                Role::Follows => true,
                Role::Phi => !divergence.meets[block] && !divergence.is_left_unevenly[block],
                Role::Agrees => !divergence.is_left_unevenly[block],
            };
            if may_be_uniform && flow.inputs(step).all(|it| uniform[it]) {
                may_change |= role != Role::Follows;
            } else {
                (uniform[step], changed) = (false, true);
                parting[block] |= flow.is_branch(step);
            }
        }
    }
    changed && may_change
}

/// The divergence of control flow, with an entry for each block.
struct Divergence {
    /// Lanes may reach the block by different edges, or after different numbers of iterations.
    meets: Vec<bool>,
    /// The block is in a loop that lanes may leave in different iterations.
    is_left_unevenly: Vec<bool>,
}

/// For each block, the loops that contain it. A loop is identified by its first block.
struct Loops {
    last_blocks: Vec<Option<usize>>,
    /// The innermost loop around a block, other than the one that it starts.
    outer: Vec<Option<usize>>,
}

impl Loops {
    /// `None` unless the loops are as this module needs them.
    fn find(flow: &impl Flow, count: usize) -> Option<Loops> {
        let edges = || (0..count).flat_map(|from| flow.successors(from).map(move |to| (from, to)));
        let mut last_blocks = vec![None; count];
        for (last, first) in edges().filter(|(from, to)| to <= from) {
            (*last_blocks[first].get_or_insert(last) == last).then_some(())?;
        }
        let mut outer = vec![None; count];
        let mut open: Vec<(usize, usize)> = Vec::new();
        for block in 0..count {
            open.pop_if(|(_, last)| *last < block);
            outer[block] = open.last().map(|around| around.0);
            if let Some(last) = last_blocks[block] {
                let is_nested = open.last().is_none_or(|around| last < around.1);
                is_nested.then_some(())?;
                open.push((block, last));
            }
        }
        let enters_midway = edges().any(|(from, to)| outer[to].is_some_and(|first| from < first));
        (!enters_midway).then_some(Loops { last_blocks, outer })
    }

    /// The first and the last block of the innermost loop around `block`.
    fn around(&self, block: usize) -> Option<(usize, usize)> {
        let first = self.last_blocks[block].map_or(self.outer[block], |_| Some(block))?;
        Some((first, self.last_blocks[first]?))
    }

    /// `parting` says which blocks end in a branch that is not uniform.
    fn divergence(&self, flow: &impl Flow, parting: &[bool]) -> Divergence {
        let count = parting.len();
        let (mut meets, mut is_uneven) = (vec![false; count], vec![false; count]);
        let mut exits = Exits::new(count);
        // The later blocks at which some lanes may wait while others run this one.
        let mut waiting = BTreeSet::new();
        for block in 0..count {
            meets[block] = waiting.remove(&block);
            let overtaken = waiting.first().copied().unwrap_or(count);
            for target in flow.successors(block).filter(|target| *target > block) {
                if parting[block] || overtaken <= target {
                    waiting.insert(target);
                }
                if let Some((first, _)) = self.around(block).filter(|(_, last)| *last < target) {
                    exits.add_edge(first, block, target);
                    exits.add_parting(block, if parting[block] { 0 } else { overtaken }..target);
                }
            }
            let Some((first, last)) = self.around(block).filter(|(_, last)| *last == block) else {
                continue;
            };
            let targets = exits.close(first, last, self.outer[first]);
            if exits.are_uneven(first, last) {
                (is_uneven[first], meets[first]) = (true, true);
                waiting.extend(exits.take_targets(first, last));
                // While lanes wait at these targets, an exit in a later iteration may leave an
                // outer loop without them.
                exits.add_parting(block, targets);
            }
        }
        // A loop's first block comes before its others, and after that of the next loop out.
        for block in 0..count {
            is_uneven[block] |= self.outer[block].is_some_and(|first| is_uneven[first]);
        }
        Divergence {
            meets,
            is_left_unevenly: is_uneven,
        }
    }
}

/// The role of a generic operation whose operands are those of a node.
#[inline]
pub fn role_of_operation(op: Op) -> Role {
    match op {
        Op::PHI => Role::Phi,
        Op::LOCAL_ID | Op::LANE_ID | Op::FRAME_ADDRESS => Role::Varies,
        _ => match op.class() {
            OpClass::SubGroup => Role::Agrees,
            OpClass::Declared => Role::Varies,
            _ => Role::Follows,
        },
    }
}

#[inline]
pub(crate) fn role_of_node(graph: &impl Graph, id: NodeId, is_kernel: bool) -> Role {
    let is_uniform_register = || RegisterRead::from_payload(graph.payload(id)).is_uniform;
    match (graph.op(id), role_of_operation(graph.op(id))) {
        (Op::ARG, _) if !is_kernel => Role::Varies,
        (Op::COPY_FROM_REG, role) if is_uniform_register() => role,
        // Each lane may get its own unspecified bits.
        (Op::FREEZE | Op::ANYEXT, _) => Role::Varies,
        (op, role) if op.class() == OpClass::Terminator => role,
        (_, Role::Follows) if graph.effects(id) != Effects::Pure => Role::Varies,
        (_, role) => role,
    }
}

impl Flow for Function {
    fn blocks(&self) -> impl Iterator<Item = Range<usize>> {
        let nodes = Function::blocks(self).map(|block| self.block_range(block));
        nodes.map(|nodes| nodes.start as usize..nodes.end as usize)
    }

    fn successors(&self, block: usize) -> impl Iterator<Item = usize> {
        Function::successors(self, BlockId::new(block)).map(BlockId::index)
    }

    fn role(&self, step: usize) -> Role {
        role_of_node(self, NodeId::new(step), self.signature.is_kernel())
    }

    fn is_branch(&self, step: usize) -> bool {
        self[NodeId::new(step)].op.class() == OpClass::Terminator
    }

    fn inputs(&self, step: usize) -> impl Iterator<Item = usize> {
        let node = NodeId::new(step);
        // What lanes offer each other may differ.
        let offered = usize::from(self[node].op.class() == OpClass::SubGroup);
        self.operands(node)[offered..].iter().map(|it| it.index())
    }
}
