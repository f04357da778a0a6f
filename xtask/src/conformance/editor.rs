//! The `editor` suite: a real editor works with the language server.

use anyhow::Result;

use super::{Check, Report};
use crate::failure::attempt;
use crate::suite::Harness;
use crate::tool::Tool;

pub fn run(harness: &Harness) -> Result<Vec<Report>> {
    let (name, mut checks) = ("neovim".to_owned(), Vec::new());
    if harness.wants(&name) {
        let neovim = Tool::new("nvim")
            .args([
                "--headless",
                "--clean",
                "-n",
                "-c",
                "luafile tests/lsp/neovim.lua",
            ])
            .variable("DAGSEL", harness.dagsel.path());
        let verdict = attempt(neovim.run().map(drop))?;
        checks.push(Check { name, verdict });
    }
    Ok(vec![Report::new("editor", checks)])
}
