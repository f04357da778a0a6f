//! `cargo xtask gen`: the checked-in tables of the shipped targets, and the page of operations.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use dagsel_matcher_gen::build::generate;
use dagsel_runtime::table::{Phase, Table};

use crate::files::write_whole;
use crate::{operations, workspace};

#[derive(clap::Args)]
pub struct Options {
    /// Write nothing, and fail if a table is out of date or its patterns have warnings.
    #[arg(long)]
    check: bool,
}

pub fn run(options: Options) -> Result<()> {
    let page = workspace::root().join(operations::PAGE);
    update(&page, operations::page()?.as_bytes(), &options)?;
    let (root, folder) = (
        workspace::root(),
        workspace::root().join("crates/targets/tables"),
    );
    let mut summary = String::new();
    for patterns in workspace::targets()? {
        let name = workspace::stem(&patterns);
        let generated = generate(root.join(&patterns), &Default::default()).map_err(|errors| {
            eprintln!("{errors}");
            anyhow!("the patterns of {name} have errors")
        })?;
        generated
            .warnings
            .iter()
            .for_each(|warning| eprintln!("{warning}"));
        ensure!(
            generated.warnings.is_empty() || !options.check,
            "the patterns of {name} have warnings"
        );
        let path = folder.join(format!("{name}.bin"));
        let old = std::fs::read(&path).unwrap_or_default();
        update(&path, &generated.table, &options)?;
        let (new, old) = (figures(&generated.table), figures(&old));
        let labels = ["rules", "select bytes", "combine bytes", "expand bytes"];
        let parts = (labels.iter().zip(new).zip(old)).map(|((label, new), old)| {
            match new as i64 - old as i64 {
                0 => format!("{new} {label}"),
                change => format!("{new} {label} ({change:+})"),
            }
        });
        summary += &format!("{name}: {}\n", parts.collect::<Vec<_>>().join(", "));
    }
    print!("{summary}");
    Ok(())
}

/// Makes a file hold `bytes`, or under `--check` fails unless it does.
fn update(path: &Path, bytes: &[u8], options: &Options) -> Result<()> {
    if std::fs::read(path).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    let name = path.display();
    ensure!(
        !options.check,
        "{name} is out of date; run `cargo xtask gen`"
    );
    write_whole(path, bytes)
}

/// The number of rules and each phase's size, or zeros for what is not a table.
fn figures(bytes: &[u8]) -> [usize; 4] {
    let read = Table::new(bytes).and_then(|table| {
        let [select, combine, expand] = Phase::ALL.map(|phase| table.size(phase));
        Ok([table.description()?.rules.len(), select, combine, expand])
    });
    read.unwrap_or_default()
}
