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

pub struct Lives {
    /// For each register. The result of a subregister instruction is never live itself, and extends
    /// the live range of its input.
    spans: Vec<Span>,
    /// The position after the last instruction.
    end: usize,
}

impl Lives {
    /// The live ranges if the instructions of `code` are scheduled as in `blocks`.
    pub fn new(code: &Code, blocks: &[Vec<MachineInstruction>]) -> Lives {
        let (pool, mut starts) = (&code.pool, vec![0]);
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
        let mut loops: Vec<Span> = Vec::new();
        for ((block, start), latch) in blocks.iter().zip(&starts).zip(latches(code.function)) {
            while loops.pop_if(|it| it.1 <= *start).is_some() {}
            loops.extend(latch.map(|latch| (*start, starts[latch + 1])));
            for (position, instruction) in (*start..).zip(block) {
                let mut operands = pool.operands(instruction);
                if is(instruction, Op::PHI) {
                    operands = pool.results(instruction);
                    for (input, from) in phi_edges(pool.inputs(instruction)) {
                        let end = starts[from + 1].saturating_sub(1);
                        mention(&[input, operands[0]], end, &[]);
                    }
                }
                mention(operands, position, &loops);
            }
        }
        let end = starts[blocks.len()];
        Lives { spans, end }
    }

    pub fn peak(&self, code: &Code, width: u32) -> u64 {
        // For each position, the bytes that become live there, and those that die after it.
        let mut changes = vec![(0, 0); self.end + 1];
        for (register, span) in self.spans.iter().enumerate().filter(|it| *it.1 != NEVER) {
            let ty = code.pool.register_type(VirtualRegister::new(register));
            let has_one_value = code.uniform[register] || ty == Type::I1;
            let lanes = if has_one_value { 1 } else { width };
            let bytes = u64::from(ty.size_in_bytes().max(WORD) * lanes);
            changes[span.0].0 += bytes;
            changes[span.1].1 += bytes;
        }
        let (mut live, mut peak) = (0, 0);
        for (born, dead) in changes {
            peak = peak.max(live + born);
            live = live + born - dead;
        }
        peak
    }
}
