//! The sets of processors that a table tests for.

use dagsel_runtime::description::ProcessorId;

use super::bytes::Bytes;

#[derive(Debug, Default)]
pub struct Conditions(Vec<Vec<ProcessorId>>);

impl Conditions {
    pub fn number(&mut self, processors: &[ProcessorId]) -> usize {
        let known = self.0.iter().position(|known| known == processors);
        known.unwrap_or_else(|| {
            self.0.push(processors.to_vec());
            self.0.len() - 1
        })
    }

    /// For each processor, a bit for each set.
    pub fn rows(&self, processor_count: usize) -> Bytes {
        let rows = (0..processor_count)
            .map(ProcessorId::new)
            .flat_map(|processor| {
                self.0.chunks(8).map(move |eight| {
                    let bits = eight.iter().rev().map(|set| set.contains(&processor));
                    bits.fold(0, |byte, bit| byte << 1 | u8::from(bit))
                })
            });
        Bytes(rows.collect())
    }
}
