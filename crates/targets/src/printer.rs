//! Text that templates cannot write.

use dagsel_passes::Error;
use dagsel_runtime::description::Syntax;
use dagsel_runtime::ir::Module;
use dagsel_runtime::machine::Selected;

/// Writes a `Syntax` that names it as its `Printer`. [`Compiler::with_printer`](crate::Compiler::with_printer)
/// adds one.
///
/// [`dagsel_runtime::template::parse`] takes an instruction's template apart, and what its
/// placeholders mean is up to the printer.
pub trait Printer: std::fmt::Debug + Send + Sync {
    /// What pattern files call it.
    fn name(&self) -> &str;

    /// The text of a file. `functions` have passed the verifier.
    fn print(
        &self,
        syntax: &Syntax,
        module: &Module,
        functions: &[Selected],
    ) -> Result<String, Error>;
}
