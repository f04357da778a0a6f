//! The shipped R600 target.

mod generations;
mod output;
mod verifier;

use std::path::{Path, PathBuf};

use dagsel_targets::{Compiler, shipped_table};

fn compiler(processor: &str) -> Compiler<'static> {
    Compiler::new(shipped_table(processor).unwrap(), processor).unwrap()
}

fn data() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/r600")
}
