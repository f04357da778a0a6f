//! What instructions cost on one processor.

use alloc::vec::Vec;

use super::{Reader, Table};
use crate::description::{InstructionId, ProcessorId};

/// The cost of an instruction that the section does not list.
pub const USUAL_COST: u32 = 1;

#[derive(Debug, Default)]
pub(crate) struct Costs(Vec<(InstructionId, u32)>);

impl Costs {
    /// Each entry of the section has three numbers: the instruction's id, as a delta from the
    /// previous entry; a cost; and a processor condition plus one, or 0 for all processors. The
    /// first entry of an instruction that applies counts.
    pub fn read(&mut self, table: &Table, processor: ProcessorId) {
        let conditions = table.conditions(processor);
        let (mut reader, mut instruction) = (Reader::new(table.costs, 0), 0u32);
        self.0.clear();
        while reader.remaining() > 0 {
            instruction = instruction.saturating_add(reader.number() as u32);
            let (cost, condition) = (reader.number() as u32, reader.number().checked_sub(1));
            if condition.is_none_or(|condition| conditions.has(condition)) {
                self.0.push((InstructionId(instruction), cost));
            }
        }
        self.0.dedup_by_key(|entry| entry.0);
    }

    pub fn of(&self, instruction: InstructionId) -> u64 {
        let found = self.0.binary_search_by_key(&instruction, |entry| entry.0);
        found.map_or(USUAL_COST, |index| self.0[index].1).into()
    }
}
