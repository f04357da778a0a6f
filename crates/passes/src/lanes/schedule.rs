//! Schedules selected code to reduce register pressure.
//!
//! Scalarized vector code applies one operation to all components before the next operation, which
//! keeps the partial results of all components live. This pass schedules depth-first instead. It
//! computes each operand just before its first user, starting with the operand that needs the most
//! registers, as Sethi and Ullman do for trees.
//!
//! An instruction moves only within its *run*: the region between two instructions that cannot
//! move.

use std::cmp::Reverse;

use dagsel_runtime::ir::{Effects, Op};
use dagsel_runtime::machine::{MachineInstruction, Opcode, registers};
use smallvec::SmallVec;

use super::code::{Code, is};

/// A node of the dependence graph: an instruction, by its position among those of all blocks.
struct SchedulingUnit {
    /// The position at which its run starts.
    run: usize,
    /// Its operands in that run, the most demanding last.
    operands: SmallVec<[usize; 3]>,
    /// The registers that it would need if no operand were shared.
    demand: usize,
}

/// The blocks of `code`, which is in SSA form, with their instructions in the new order.
pub fn blocks(code: &Code) -> Vec<Vec<MachineInstruction>> {
    let mut definitions: Vec<Option<usize>> = vec![None; code.pool.register_count()];
    let mut units: Vec<SchedulingUnit> = Vec::new();
    // The values that are live out of their run, in the order in which later runs use them.
    let mut wanted = Vec::new();
    for block in &code.blocks {
        let mut next_run = units.len();
        for instruction in block {
            let (position, mut run) = (units.len(), next_run);
            if !is_movable(code, instruction) {
                (run, next_run) = (position, position + 1);
            }
            let mut operands = SmallVec::<[usize; 3]>::new();
            let inputs = registers(code.pool.inputs(instruction));
            for operand in inputs.filter_map(|it| definitions[it.index()]) {
                match units[operand].run == run {
                    true => operands.push(operand),
                    false => wanted.push(operand),
                }
            }
            operands.sort_by_key(|it| (units[*it].demand, Reverse(*it)));
            let demands = operands.iter().rev().enumerate();
            let demand = demands.map(|(held, it)| held + units[*it].demand).max();
            units.push(SchedulingUnit {
                run,
                operands,
                demand: demand.unwrap_or(1),
            });
            for result in registers(code.pool.results(instruction)) {
                definitions[result.index()] = Some(position);
            }
        }
    }
    // A phi comes before the values that a loop gives it.
    let phis = code.blocks.iter().flatten().filter(|it| is(it, Op::PHI));
    let carried = phis.flat_map(|it| registers(code.pool.inputs(it)));
    wanted.extend(carried.filter_map(|it| definitions[it.index()]));
    wanted.extend(0..units.len());
    let (given, order) = (code.blocks.concat(), place_depth_first(units, wanted));
    let mut scheduled = order.into_iter().map(|position| given[position]);
    let refill = |block: &Vec<_>| scheduled.by_ref().take(block.len()).collect();
    code.blocks.iter().map(refill).collect()
}

/// The old position of each instruction, in their new order.
fn place_depth_first(mut units: Vec<SchedulingUnit>, roots: Vec<usize>) -> Vec<usize> {
    let mut order = vec![0; units.len()];
    // For the start of each run, its first free position.
    let mut free = Vec::from_iter(0..units.len());
    let (mut is_seen, mut path) = (vec![false; units.len()], Vec::new());
    for root in roots {
        let mut next = Some(root);
        loop {
            path.extend(next.filter(|it| !std::mem::replace(&mut is_seen[*it], true)));
            let Some(&position) = path.last() else { break };
            next = units[position].operands.pop();
            if next.is_none() {
                let free = &mut free[units[position].run];
                order[*free] = position;
                *free += 1;
                path.pop();
            }
        }
    }
    order
}

/// Whether an instruction may be rescheduled. Only its DAG node says whether a load is volatile, so
/// an instruction that has folded a load into another node does not move.
fn is_movable(code: &Code, instruction: &MachineInstruction) -> bool {
    let Opcode::Target(id) = instruction.opcode else {
        return false;
    };
    let results = code.pool.results(instruction);
    let effects = code.function[instruction.node].effects;
    effects != Effects::Ordered
        && code.description[id].effects <= effects
        && registers(results).count() == results.len()
}
