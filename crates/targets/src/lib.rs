//! What a target needs beyond its table: a calling convention, a verifier and a printer.
//!
//! Nothing here chooses an instruction. That is the business of the pattern files.
//!
//! ```
//! use dagsel_runtime::{select::Scratch, text};
//! use dagsel_targets::{Compiler, Format};
//!
//! let source = "function @f(%x: f32, %y: f32) -> f32 {
//!   %product = fmul f32 %x, %y
//!   %sum = fadd f32 %product, 1.0
//!   ret %sum
//! }";
//! let module = text::parse(source, &[])?;
//!
//! let compiler = Compiler::shipped("cypress")?;
//! let compiled = compiler.compile(&module, &module.functions[0], &mut Scratch::default())?;
//! let listing = compiler.emit(Format::Listing, &module, &[compiled])?;
//! assert!(listing.contains("MULADD_IEEE_eg"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod compiler;
mod emit;
mod immediates;
mod intel;
mod placement;
mod print;
#[doc(hidden)]
pub mod r600;
mod verify;

use dagsel_runtime::description::Description;
use dagsel_runtime::ir::{Function, FunctionKind, Module};
use dagsel_runtime::layout::Layout;
use dagsel_runtime::machine::Selected;

pub use compiler::{Compiled, Compiler, shipped_table, shipped_tables};
pub use dagsel_passes::Error;
pub use emit::Format;
#[doc(hidden)]
pub use verify::verify;

/// The conventions that go with the name of a pattern file's `Target`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Target {
    /// Arguments, globals and stack slots stay as the input has them.
    Default,
    R600,
    Intel,
}

/// A function that is ready for the rules.
#[derive(Clone, Debug)]
struct Prepared {
    function: Function,
    layout: Layout,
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
