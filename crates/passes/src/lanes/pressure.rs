//! Estimates a thread's peak register pressure, in bytes.
//!
//! Blocks run in layout order, so a live range is taken to reach from a register's first appearance
//! to its last, and to the end of each loop that it is live into.

use dagsel_runtime::ir::{Op, Type};
use dagsel_runtime::machine::{MachineInstruction, Operand, VirtualRegister, phi_edges, registers};

use super::code::{Code, is};
use super::loops::latches;
use crate::settings::WORD;

/// The first and the last position of a live range or a loop.
type Span = (usize, usize);

const NEVER: Span = (usize::MAX, 0);

pub struct Lives<'a> {
    /// For each position, the bytes that are live: those of uniform values, and those of each lane.
    live: Vec<[u32; 2]>,
    /// The position and the callee of each call of a subroutine.
    calls: Vec<(usize, &'a str)>,
}

impl<'a> Lives<'a> {
    /// The live ranges if the instructions of `code` are scheduled as in `blocks`.
    pub fn new(code: &Code<'a>, blocks: &[Vec<MachineInstruction>]) -> Lives<'a> {
        let (pool, mut starts) = (&code.pool, vec![0]);
        // The result of a subregister instruction is never live itself, and extends the life of its input.
        let mut owners = Vec::from_iter((0..pool.register_count()).map(VirtualRegister::new));
        for block in blocks {
            starts.push(starts[starts.len() - 1] + block.len());
            for view in block.iter().filter(|it| code.is_view(it)) {
                let (results, inputs) = (pool.results(view), pool.inputs(view));
                for (result, input) in registers(results).zip(registers(inputs)) {
                    owners[result.index()] = owners[input.index()];
                }
            }
        }
        let mut spans = vec![NEVER; owners.len()];
        let mut mention = |operands: &[Operand], position: usize, loops: &[Span]| {
            for register in registers(operands) {
                let (first, last) = &mut spans[owners[register.index()].index()];
                *first = position.min(*first);
                let entered = loops.get(loops.partition_point(|it| it.0 <= *first));
                *last = entered.map_or(position, |it| it.1).max(*last);
            }
        };
        // The loops around a block, from the outermost.
        let (mut loops, mut calls) = (Vec::<Span>::new(), Vec::new());
        for ((block, start), latch) in blocks.iter().zip(&starts).zip(latches(code.function)) {
            while loops.pop_if(|it| it.1 <= *start).is_some() {}
            loops.extend(latch.map(|latch| (*start, starts[latch + 1])));
            for (position, instruction) in (*start..).zip(block) {
                let mut operands = pool.operands(instruction);
                if is(instruction, Op::PHI) {
                    operands = pool.results(instruction);
                    for (input, from) in phi_edges(pool.inputs(instruction)) {
                        let end = starts[from + 1].saturating_sub(1);
                        // A loop's variable is dead from its last use to its next definition.
                        mention(
                            &[input, if latch.is_none() { operands[0] } else { input }],
                            end,
                            &[],
                        );
                    }
                }
                mention(operands, position, &loops);
                calls.extend(code.callee(instruction).map(|it| (position, it)));
            }
        }
        // For each position, what it adds to the one before.
        let mut live = vec![[0u32; 2]; starts[blocks.len()] + 1];
        for (register, span) in spans.iter().enumerate().filter(|it| *it.1 != NEVER) {
            let ty = code.pool.register_type(VirtualRegister::new(register));
            let kind = usize::from(!code.uniform[register] && ty != Type::I1);
            let bytes = ty.size_in_bytes().max(WORD);
            live[span.0][kind] = live[span.0][kind].wrapping_add(bytes);
            live[span.1 + 1][kind] = live[span.1 + 1][kind].wrapping_sub(bytes);
        }
        for position in 1..live.len() {
            live[position] =
                [0, 1].map(|it| live[position][it].wrapping_add(live[position - 1][it]));
        }
        Lives { live, calls }
    }

    /// `of_callee` gives the peak of a subroutine.
    pub fn peak(&self, width: u32, of_callee: impl Fn(&str) -> u64) -> u64 {
        let bytes =
            |[uniform, lane]: [u32; 2]| u64::from(uniform) + u64::from(lane) * u64::from(width);
        let in_calls =
            (self.calls.iter()).map(|(at, callee)| bytes(self.live[*at]) + of_callee(callee));
        self.live
            .iter()
            .copied()
            .map(bytes)
            .chain(in_calls)
            .max()
            .unwrap_or(0)
    }
}
