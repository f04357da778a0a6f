//! `dagsel prelude`.

use std::fs;
use std::path::PathBuf;

use crate::{Result, output};

#[derive(clap::Args)]
pub struct Options {
    /// The folder to write to, which is made if it is missing
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
}

pub fn run(options: Options) -> Result<()> {
    for (name, text) in dagsel_patterns::FILES {
        let path = options.output.join(name);
        let folder = path.parent().unwrap_or(&options.output);
        fs::create_dir_all(folder)
            .map_err(|error| format!("cannot create {}: {error}", folder.display()))?;
        output::write_file(&path, text)?;
    }
    Ok(())
}
