//! Chooses the operands that an instruction reads over the operand bus, in place of a copy.

use super::Walk;
use crate::constrain::needs::has;
use crate::description::InstructionId;
use crate::graph::Graph;
use crate::machine::Operand;

impl<G: Graph> Walk<'_, G> {
    /// A bit for the position of each input that stays in its bank. Literals and the operands that
    /// have no other way go first, and then the others in order.
    pub(super) fn board_bus(
        &mut self,
        id: InstructionId,
        overridden: u64,
        inputs: &[Operand],
    ) -> u64 {
        let description = self.description;
        let Some(bus) = description.machine.bus(self.routes.processor) else {
            return 0;
        };
        let needs = self.known.of(self.routes, id, overridden);
        if needs.reads_bus == 0 {
            return 0;
        }
        let (reads_bus, mut riders) = (needs.reads_bus, core::mem::take(&mut self.riders));
        riders.clear();
        let literals = needs.literals.iter().filter_map(|it| inputs.get(*it));
        let fixed = (needs.inputs.iter()).filter(|it| description.is_on_bus(bus, it.1));
        let fixed = fixed.filter_map(|it| inputs.get(it.0));
        for rider in literals.chain(fixed) {
            if *rider != Operand::Immediate(0) && !riders.contains(rider) {
                riders.push(*rider);
            }
        }
        let mut boarded = 0;
        for (position, input) in inputs.iter().enumerate().filter(|it| has(reads_bus, it.0)) {
            let class = self.class_of(self.resolve(*input));
            if !class.is_some_and(|it| description.can_ride(bus, it)) {
                continue;
            }
            if !riders.contains(input) && riders.len() < bus.width {
                riders.push(*input);
            }
            boarded |= u64::from(riders.contains(input)) << position;
        }
        self.riders = riders;
        boarded
    }
}
