//! Estimates a thread's peak register pressure, in bytes.
//!
//! Blocks run in layout order, so a live range is taken to reach from a register's first appearance
//! to its last, and to the end of each loop that it is live into.

use dagsel_runtime::description::Description;
use dagsel_runtime::ir::{Function, Op, Type};
use dagsel_runtime::machine::{MachineInstruction, Operand, VirtualRegister};

use super::code::{Code, is, is_view, phi_edges, registers};
use super::loops::latches;
use crate::settings::WORD;

/// The first and the last position of a live range or a loop.
type Span = (usize, usize);

const NEVER: Span = (usize::MAX, 0);

pub struct Lives {
    /// For each register. The result of a subregister instruction is never live itself, and extends
    /// the live range of its input.
    spans: Vec<Span>,
    instructions: usize,
}

impl Lives {
    /// The live ranges if the instructions of `code` are scheduled as in `blocks`.
    pub fn new(
        code: &Code,
        blocks: &[Vec<MachineInstruction>],
        function: &Function,
        description: &Description,
    ) -> Lives {
        let (pool, mut starts) = (&code.pool, vec![0]);
        let mut owners = Vec::from_iter((0..pool.register_count()).map(VirtualRegister::new));
        for block in blocks {
            starts.push(starts[starts.len() - 1] + block.len());
            for view in block.iter().filter(|it| is_view(description, it)) {
                for (result, input) in
                    registers(pool.results(view)).zip(registers(pool.inputs(view)))
                {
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
        for ((block, start), latch) in blocks.iter().zip(&starts).zip(latches(function)) {
            while loops.pop_if(|it| it.1 <= *start).is_some() {}
            loops.extend(latch.map(|latch| (*start, starts[latch + 1])));
            for (position, instruction) in (*start..).zip(block) {
                let mut operands = pool.operands(instruction);
                if is(instruction, Op::PHI) {
                    operands = pool.results(instruction);
                    for (input, from) in phi_edges(pool.inputs(instruction)) {
                        mention(
                            &[input, operands[0]],
                            starts[from + 1].saturating_sub(1),
                            &[],
                        );
                    }
                }
                mention(operands, position, &loops);
            }
        }
        let instructions = starts[blocks.len()];
        Lives {
            spans,
            instructions,
        }
    }

    pub fn peak(&self, code: &Code, width: u32) -> u64 {
        // For each position, the bytes that become live there, and those that die after it.
        let mut changes = vec![(0, 0); self.instructions + 1];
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
