//! Our TableGen front end and pattern compiler beside `llvm-tblgen`.

pub mod bench;
mod compare;
pub mod compiler;
pub mod conformance;
mod generated;
mod random;

use std::path::PathBuf;

use anyhow::Result;

use crate::tool::Tool;

const LLVM_TBLGEN: &str = "llvm-tblgen-22";

/// The folder that holds LLVM's installed `.td` files.
fn llvm_headers() -> Result<PathBuf> {
    let folder = Tool::new("llvm-config-22").arg("--includedir").text()?;
    Ok(folder.trim_end().into())
}
