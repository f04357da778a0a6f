//! Chooses a printer.

use dagsel_runtime::ir::Module;
use dagsel_runtime::machine::{MachineFunction, MachineInstruction};

use crate::print::{self, Names};
use crate::{Compiled, Compiler, Error, Target, intel, r600};

/// A way to write selected code.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Instructions by name, one a line.
    Listing,
    /// Instructions with all their operands and rules.
    Json,
    /// The graph for Graphviz, with a cluster for each tile.
    Dot,
    /// For each function, the sum of its instructions' costs and then its name.
    Cost,
    /// LLVM's machine IR, which `llc` finishes. Only the R600 family has it.
    Mir,
    /// The input of Intel's finalizer, from Gen8 on.
    Visa,
}

impl Compiler<'_> {
    /// Fails if this processor's code cannot be written in `format`.
    pub fn supports(&self, format: Format) -> Result<(), Error> {
        let lacks = |what| format!("the target `{}` has no {what}", self.description.target);
        let reason = match (format, self.target) {
            (Format::Listing | Format::Json | Format::Dot | Format::Cost, _)
            | (Format::Mir, Target::R600) => None,
            (Format::Visa, Target::Intel) => intel::lacks_visa(self.processor()),
            (Format::Mir, _) => Some(lacks("MIR")),
            (Format::Visa, _) => Some(lacks("vISA")),
        };
        reason.map_or(Ok(()), |reason| Err(Error::in_patterns(reason)))
    }

    /// One instruction of `code`, as a listing has it.
    #[doc(hidden)]
    pub fn spell(
        &self,
        module: &Module,
        code: &MachineFunction,
        instruction: &MachineInstruction,
    ) -> String {
        let description = &self.description;
        Names {
            description,
            module,
        }
        .line(code, instruction)
    }

    /// Writes functions of `module` that this compiler has compiled.
    pub fn emit(
        &self,
        format: Format,
        module: &Module,
        functions: &[Compiled],
    ) -> Result<String, Error> {
        self.supports(format)?;
        let functions = &Vec::from_iter(functions.iter().map(|it| self.selected(it)));
        let description = &self.description;
        let names = Names {
            description,
            module,
        };
        Ok(match format {
            Format::Listing => print::listing(names, functions),
            Format::Json => format!("{}\n", print::json(names, &self.selector, functions)),
            Format::Dot => print::dot(names, functions),
            Format::Cost => print::costs(&self.selector, functions),
            Format::Mir => r600::mir(description, module, functions)?,
            Format::Visa => intel::visa(description, self.processor(), module, functions)?,
        })
    }
}
