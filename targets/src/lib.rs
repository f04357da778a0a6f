//! What a target needs beyond its table: a calling convention, a verifier and a printer.
//!
//! Nothing here chooses an instruction. That is the business of the pattern files.

pub mod r600;
mod verify;

use std::cell::Cell;

use dagsel_passes::{Error, pipeline};
use dagsel_runtime::description::Description;
use dagsel_runtime::ir::{Function, Module};
use dagsel_runtime::layout::Layout;
use dagsel_runtime::machine::MachineFunction;

pub use verify::verify;

/// The conventions that go with the name of a pattern file's `Target`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// Arguments, globals and stack slots stay as the input has them.
    Default,
    R600,
}

/// A function that is ready for the rules.
#[derive(Clone, Debug)]
pub struct Prepared {
    pub function: Function,
    pub layout: Layout,
}

/// A selected function, as a printer takes it.
#[derive(Clone, Copy, Debug)]
pub struct Selected<'a> {
    /// What `code` was selected from.
    pub function: &'a Function,
    pub code: &'a MachineFunction,
    pub layout: &'a Layout,
}

impl Target {
    pub fn of(description: &Description) -> Target {
        match description.target.as_str() {
            "r600" => Target::R600,
            _ => Target::Default,
        }
    }

    /// The bits of an address, where the target fixes them.
    pub fn pointer_width(self) -> Option<u32> {
        match self {
            Target::Default => None,
            Target::R600 => Some(32),
        }
    }

    /// Runs the passes that `description` turns on, and the calling convention.
    pub fn prepare(
        self,
        description: &Description,
        module: &Module,
        function: &Function,
    ) -> Result<Prepared, Error> {
        let layout = Cell::default();
        let r600 = |module: &Module, function: Function| {
            let lowered = r600::lower(module, &function)?;
            layout.set(lowered.layout);
            Ok(lowered.function)
        };
        let abi = (self == Target::R600).then_some(&r600 as pipeline::Abi);
        Ok(Prepared {
            function: pipeline::prepare(module, function, description, abi)?,
            layout: layout.take(),
        })
    }
}
