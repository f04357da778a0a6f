//! The arguments that say what to select, and for which processor.

use std::path::PathBuf;

use crate::processor::TableOptions;
use crate::simd::SimdOption;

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
