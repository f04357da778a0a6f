//! Estimates a thread's peak register pressure, in bytes.
//!
//! Blocks run in layout order, so a live range is taken to reach from a register's first appearance
//! to its last, and to the end of each loop that it is live into.

use dagsel_runtime::description::Description;
use dagsel_runtime::ir::{Function, Op, Type};
use dagsel_runtime::machine::{Operand, VirtualRegister};

use super::code::{Code, Item, phi_inputs, registers};
use crate::settings::WORD;

/// The first and the last position of a live range or a loop.
type Span = (usize, usize);

/// The peak pressure if `code` is scheduled as `items`, which has its instructions block by block,
/// in any order within a block.
pub fn peak(
    items: &[&Item],
    code: &Code,
    function: &Function,
    description: &Description,
    width: u32,
) -> u64 {
    let (mut born, mut dead) = (vec![0; items.len() + 1], vec![0; items.len() + 1]);
    for (register, life) in lives(items, code, function, description).iter().enumerate() {
        if let Some((first, last)) = *life {
            let bytes = bytes(code, register, width);
            born[first] += bytes;
            dead[last] += bytes;
        }
    }
    let (mut live, mut peak) = (0, 0);
    for (born, dead) in born.into_iter().zip(dead) {
        live += born;
        peak = peak.max(live);
        live -= dead;
    }
    peak
}

fn bytes(code: &Code, register: usize, width: u32) -> u64 {
    let ty = code.types[register];
    let has_one_value = code.uniform[register] || ty == Type::I1;
    let lanes = if has_one_value { 1 } else { width };
    (ty.size_in_bytes().max(WORD) * lanes).into()
}

/// The live range of each register. The result of a subregister instruction has none, and extends
/// that of its input.
fn lives(
    items: &[&Item],
    code: &Code,
    function: &Function,
    description: &Description,
) -> Vec<Option<Span>> {
    let mut starts = vec![0];
    for block in &code.blocks {
        starts.push(starts[starts.len() - 1] + block.len());
    }
    let mut loop_ends = vec![None; code.blocks.len()];
    for block in function.blocks() {
        for header in function.successors(block).filter(|it| *it <= block) {
            loop_ends[header.index()] = Some(starts[block.index() + 1]);
        }
    }
    let mut owners = Vec::from_iter((0..code.types.len()).map(VirtualRegister::new));
    for view in items.iter().filter(|it| it.is_view(description)) {
        for (result, input) in registers(&view.results).zip(registers(&view.inputs)) {
            owners[result.index()] = owners[input.index()];
        }
    }

    let mut lives: Vec<Option<Span>> = vec![None; code.types.len()];
    let mut mention = |operands: &[Operand], position: usize, loops: &[Span]| {
        for register in registers(operands) {
            let life = &mut lives[owners[register.index()].index()];
            let (first, last) = life.get_or_insert((position, position));
            *first = position.min(*first);
            let entered = loops.get(loops.partition_point(|it| it.0 <= *first));
            *last = entered.map_or(position, |it| it.1).max(*last);
        }
    };
    // The loops around a block, from the outermost.
    let mut loops: Vec<Span> = Vec::new();
    for (block, loop_end) in loop_ends.into_iter().enumerate() {
        let start = starts[block];
        while loops.pop_if(|it| it.1 <= start).is_some() {}
        loops.extend(loop_end.map(|end| (start, end)));
        for (position, item) in (start..).zip(&items[start..starts[block + 1]]) {
            if item.is(Op::PHI) {
                for (input, from) in phi_inputs(item) {
                    let end = starts[from + 1].saturating_sub(1);
                    mention(&[input, item.results[0]], end, &[]);
                }
            } else {
                mention(&item.inputs, position, &loops);
            }
            mention(&item.results, position, &loops);
        }
    }
    lives
}
