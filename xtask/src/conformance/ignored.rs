//! The Rust tests that `cargo test` leaves out, because they need outside tools.

use anyhow::Result;

use super::{Check, Report};
use crate::failure::{Kind, attempt};
use crate::setup;
use crate::suite::Harness;
use crate::tool::Tool;

/// The `docs` suite.
pub fn docs(harness: &Harness) -> Result<Vec<Report>> {
    setup::require_pinned_z3()?;
    let (name, mut checks) = ("commands".to_owned(), Vec::new());
    if harness.wants(&name) {
        let test = "commands_with_tools_print_what_pages_say";
        let verdict = attempt(run("--test=docs", test))?;
        checks.push(Check { name, verdict });
    }
    Ok(vec![Report::new("docs", checks)])
}

/// Runs one `test` among the `targets` of the workspace. It fails if there is none of that name.
pub fn run(targets: &str, test: &str) -> Result<()> {
    let cargo = Tool::new(env!("CARGO"));
    let command = cargo.args(["test", "--workspace", targets, "--", "--ignored", test]);
    let output = command.output()?;
    let report = String::from_utf8(output.stdout)?;
    if report.contains(&format!("{test} ... ok")) {
        return Ok(());
    }
    print!("{}{report}", output.stderr);
    Err(command
        .failure(Kind::Wrong, "the test does not pass")
        .into())
}
