//! Where things are in the checkout.

use std::path::{Path, PathBuf};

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
