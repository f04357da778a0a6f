//! Where things are in the checkout.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::files::matching;

/// The root of the checkout.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .expect("xtask is a folder of the workspace")
}

/// Where `cargo xtask setup` puts the tools that do not come from Debian.
pub fn tools() -> PathBuf {
    root().join("target/tools")
}

/// Where the suites leave files for a person to look into.
pub fn scratch() -> PathBuf {
    root().join("target/xtask")
}

/// The files that match a glob, sorted; there must be some. Both are relative to the root.
pub fn files(pattern: &str) -> Result<Vec<PathBuf>> {
    let paths = matching(root(), pattern)?.into_iter();
    let relative = paths.map(|path| Ok(path.strip_prefix(root())?.to_owned()));
    let files: Vec<_> = relative.collect::<Result<_>>()?;
    ensure!(!files.is_empty(), "no file matches {pattern}");
    Ok(files)
}

/// A file's name without its folder and extension.
pub fn stem(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default();
    stem.to_string_lossy().into_owned()
}

/// The example that is a whole target.
pub const RISCV: &str = "examples/riscv/riscv.td";

/// The top pattern file of each shipped target, `patterns/NAME/NAME.td`.
pub fn targets() -> Result<Vec<PathBuf>> {
    let mut files = files("patterns/*/*.td")?;
    files.retain(|path| path.parent().and_then(Path::file_name) == path.file_stem());
    files.retain(|path| !path.starts_with("patterns/generic"));
    ensure!(!files.is_empty(), "there is no patterns/NAME/NAME.td");
    Ok(files)
}
