//! What a target needs beyond its table: a calling convention, a verifier and a printer.
//!
//! Nothing here chooses an instruction. That is the business of the pattern files.

mod compiler;
mod immediates;
pub mod intel;
mod placement;
pub mod print;
pub mod r600;
mod verify;

use dagsel_runtime::description::Description;
use dagsel_runtime::ir::{Function, FunctionKind, Module};
use dagsel_runtime::layout::Layout;
use dagsel_runtime::machine::MachineFunction;

pub use compiler::{Compiled, Compiler, shipped_table, shipped_tables};
pub use verify::verify;

/// The conventions that go with the name of a pattern file's `Target`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// Arguments, globals and stack slots stay as the input has them.
    Default,
    R600,
    Intel,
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
            "intel" => Target::Intel,
            _ => Target::Default,
        }
    }

    /// For each function of a module, whether it is selected on its own. The GPUs have no calls,
    /// so beside a kernel or a shader a plain function exists only to be inlined.
    pub fn entry_points(self, module: &Module) -> impl Iterator<Item = bool> {
        let is_launched = |function: &Function| function.signature.kind != FunctionKind::Plain;
        let takes_all = self == Target::Default || !module.functions.iter().any(is_launched);
        (module.functions.iter()).map(move |function| takes_all || is_launched(function))
    }
}
