//! The arguments of the commands that read a pattern file.

use std::path::PathBuf;

use dagsel_diagnostics::{Diagnostic, Sources};
use dagsel_matcher_gen::rules::RuleSet;
use dagsel_matcher_gen::{Options, Records};

use crate::{Result, input};

#[derive(clap::Args)]
pub struct PatternFile {
    /// A TableGen file, or `-` for standard input
    pub file: PathBuf,
    /// Look for included files here too
    #[arg(short = 'I', value_name = "DIR")]
    include_directories: Vec<PathBuf>,
    /// Define a macro for `#ifdef`
    #[arg(short = 'D', value_name = "NAME")]
    defines: Vec<String>,
}

impl PatternFile {
    /// Reads the typed rules, and prints their warnings.
    pub fn rules(&self, sources: &mut Sources) -> Result<RuleSet> {
        let root = input::read_text(&self.file, sources)?;
        let rules = dagsel_matcher_gen::read(sources, root, &self.options())?;
        warn(&rules.warnings, sources);
        Ok(rules)
    }

    /// Reads the records, and prints the output of `dump` statements.
    pub fn records(&self, sources: &mut Sources) -> Result<Records> {
        let root = input::read_text(&self.file, sources)?;
        let records = dagsel_matcher_gen::records(sources, root, &self.options())?;
        warn(records.notes(), sources);
        Ok(records)
    }

    fn options(&self) -> Options {
        Options {
            include_directories: self.include_directories.clone(),
            defines: self.defines.clone(),
        }
    }
}

pub fn warn(warnings: &[Diagnostic], sources: &Sources) {
    for warning in warnings {
        eprintln!("{}", warning.render(sources));
    }
}
