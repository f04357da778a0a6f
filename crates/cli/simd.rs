//! The argument that chooses the size of a sub-group.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use dagsel_diagnostics::{FileId, Sources};
use dagsel_passes::{Error, Pass};
use dagsel_runtime::ir::Module;
use dagsel_targets::Compiler;

use crate::{Result, input};

#[derive(Clone, Copy, clap::Args)]
pub struct SimdOption {
    /// The lanes of a thread, which are a sub-group [default: the size that a kernel requires, or dagsel's choice]
    #[arg(long, value_name = "N", value_parser = PossibleValuesParser::new(["8", "16", "32", "64"]).try_map(|it| it.parse::<u32>()))]
    simd: Option<u32>,
}

impl SimdOption {
    /// Sets the SIMD width of each function. There is no compiler if the functions run unselected.
    pub fn apply(
        self,
        module: &mut Module,
        compiler: Option<&Compiler>,
        file: FileId,
        sources: &Sources,
    ) -> Result<()> {
        let Some(width) = self.simd else {
            return Ok(());
        };
        if let Some(compiler) = compiler
            && compiler.settings().is_ok_and(|it| !it.has(Pass::LockStep))
        {
            let name = &compiler.processor().name;
            return Err(format!("{name} has no widths for `--simd` to choose from").into());
        }
        for function in &mut module.functions {
            let required = *function.signature_mut().simd.get_or_insert(width);
            if required != width {
                let message = format!("it requires a sub-group size of {required}, not {width}");
                let error = Error::in_function(function, message);
                return Err(input::diagnose(error, file, sources).into());
            }
        }
        Ok(())
    }
}
