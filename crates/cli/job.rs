//! The arguments that say what to select, and for which processor.

use std::path::PathBuf;

use dagsel_diagnostics::Sources;
use dagsel_targets::Compiler;

use crate::functions::Functions;
use crate::processor::TableOptions;
use crate::simd::SimdOption;
use crate::{Result, input};

#[derive(clap::Args)]
pub struct Job {
    /// A `.ll` or `.dag` file; `-` is standard input
    pub file: PathBuf,
    /// The processor to select for; `dagsel cpus` lists them
    #[arg(long)]
    pub cpu: String,
    #[command(flatten)]
    pub table: TableOptions,
    #[command(flatten)]
    pub simd: SimdOption,
}

impl Job {
    /// Reads the file. `names` are as for [`Functions::read`].
    pub fn functions<'a>(
        &self,
        compiler: &Compiler,
        names: &[String],
        sources: &'a mut Sources,
    ) -> Result<Functions<'a>> {
        let file = input::read_text(&self.file, sources)?;
        let mut functions = Functions::read(file, sources, compiler, names)?;
        (self.simd).apply(&mut functions.module, Some(compiler), file, sources)?;
        Ok(functions)
    }
}
