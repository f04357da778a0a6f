//! Inputs for our TableGen front end and for `llvm-tblgen`, and the comparison of the two.

pub mod compare;
pub mod generated;
pub mod random;

use std::path::PathBuf;

use anyhow::Result;

use crate::tool::Tool;

pub const LLVM_TBLGEN: &str = "llvm-tblgen-22";

/// The folder that holds LLVM's installed `.td` files.
pub fn llvm_headers() -> Result<PathBuf> {
    let folder = Tool::new("llvm-config-22").arg("--includedir").text()?;
    Ok(folder.trim_end().into())
}
