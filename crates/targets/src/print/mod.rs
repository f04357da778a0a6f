//! The printers that serve every target.

mod assembly;
mod cost;
mod defaults;
mod dot;
mod fact;
mod facts;
mod json;
mod listing;
mod spell;
mod styles;
mod text;

use dagsel_runtime::description::{Description, Field};
use dagsel_runtime::ir::Module;
use dagsel_runtime::machine::{MachineFunction, MachineInstruction, Opcode, Operand};

pub use cost::costs;
pub use defaults::is_ssa;
pub use dot::dot;
pub use facts::Facts;
pub use json::json;
pub use listing::listing;
pub use styles::decimal;
pub use text::write as text;

/// What ids in selected code refer to. The code must have passed [`crate::verify`].
#[derive(Clone, Copy, Debug)]
pub struct Names<'a> {
    pub description: &'a Description,
    pub module: &'a Module,
}

impl<'a> Names<'a> {
    fn opcode(self, instruction: &MachineInstruction) -> &'a str {
        self.description.opcode_name(instruction.opcode)
    }

    /// The operands after the results, defaults included. Structural instructions have no fields.
    fn inputs(
        self,
        code: &MachineFunction,
        instruction: &MachineInstruction,
    ) -> Vec<(Option<&'a Field>, Operand)> {
        let fields: Vec<_> = match instruction.opcode {
            Opcode::Target(id) => self.description.fields(id).collect(),
            Opcode::Generic(_) => Vec::new(),
        };
        let operands = self
            .description
            .operands(code, instruction)
            .into_iter()
            .enumerate();
        let inputs = operands.skip(code.results(instruction).len());
        inputs
            .map(|(index, operand)| (fields.get(index).copied(), operand))
            .collect()
    }
}
