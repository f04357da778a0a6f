//! `dagsel cpus`.

use std::fmt::Write;

use dagsel_diagnostics::Sources;

use crate::processor::TableOptions;
use crate::{Result, output};

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    table: TableOptions,
}

/// A line for each processor: its name, its target and its features.
pub fn run(options: Options, sources: &mut Sources) -> Result<()> {
    let mut text = String::new();
    for table in options.table.load(sources)?.all()? {
        let description = table.description()?;
        for processor in description.processors.iter() {
            let line = format!(
                "{:10} {:6} {}",
                processor.name,
                description.target,
                processor.features.join(" ")
            );
            let _ = writeln!(text, "{}", line.trim_end().escape_debug());
        }
    }
    output::print(text)
}
