//! The arguments of the commands that read a pattern file.

use std::path::{Path, PathBuf};

use dagsel_diagnostics::{Diagnostic, FileId, Sources};
use dagsel_matcher_gen::rules::RuleSet;
use dagsel_matcher_gen::table::{Details, encode};
use dagsel_matcher_gen::{Analysis, Options, Records, refute};
use dagsel_runtime::table::{Table, TableError};

use crate::{Result, input, output};

/// A build prints at most this many warnings, so that they do not bury the rest of its log.
const MOST_WARNINGS: usize = 100;

#[derive(clap::Args)]
pub struct PatternFile {
    /// A TableGen file, or `-` for standard input
    pub file: PathBuf,
    #[command(flatten)]
    pub search: Search,
}

#[derive(clap::Args)]
pub struct Search {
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
        self.search.rules(root, sources)
    }

    pub fn check(&self, sources: &mut Sources) -> Result<Analysis> {
        let root = input::read_text(&self.file, sources)?;
        Ok(dagsel_matcher_gen::check(
            sources,
            root,
            &self.search.options(),
        ))
    }

    /// Like [`Self::rules`], but also runs [`Self::check`] and the quick tests, and fails on their
    /// errors.
    pub fn checked(&self, sources: &mut Sources) -> Result<Analysis> {
        let mut analysis = self.check(sources)?;
        analysis.diagnostics.extend(refute(&analysis.rules));
        if analysis.has_errors() {
            return Err(analysis.diagnostics.into());
        }
        // The output of `dump` comes first, and is never cut.
        let (warnings, most) = (
            &mut analysis.diagnostics,
            analysis.rules.warnings.len() + MOST_WARNINGS,
        );
        if warnings.len() > most + 1 {
            let more = warnings.split_off(most).len();
            let summary = Diagnostic::warning(format!("there are {more} more warnings"));
            warnings.push(summary.help("`dagsel check` shows them all"));
        }
        output::report(warnings, sources);
        Ok(analysis)
    }

    pub fn table(&self, sources: &mut Sources) -> Result<Vec<u8>> {
        Ok(self.search.table(&self.file, sources)?.0)
    }

    /// Reads the records, and prints the output of `dump` statements.
    pub fn records(&self, sources: &mut Sources) -> Result<Records> {
        let root = input::read_text(&self.file, sources)?;
        let records = dagsel_matcher_gen::records(sources, root, &self.search.options())?;
        output::report(records.notes(), sources);
        Ok(records)
    }
}

impl Search {
    /// The bytes of a binary table, or of the table that a pattern file compiles into, with its rules.
    pub fn table(&self, path: &Path, sources: &mut Sources) -> Result<(Vec<u8>, Option<RuleSet>)> {
        let (name, bytes) = input::read_bytes(path)?;
        match Table::new(&bytes).and_then(|table| table.description()) {
            Ok(_) => Ok((bytes, None)),
            Err(TableError::NotATable) => {
                let root = input::add_text(name, bytes, sources)?;
                let rules = self.rules(root, sources)?;
                Ok((encode(&rules, Details::Keep)?, Some(rules)))
            }
            Err(error) => Err(format!("cannot read {name}: {error}").into()),
        }
    }

    fn rules(&self, root: FileId, sources: &mut Sources) -> Result<RuleSet> {
        let rules = dagsel_matcher_gen::read(sources, root, &self.options())?;
        output::report(&rules.warnings, sources);
        Ok(rules)
    }

    pub fn options(&self) -> Options {
        Options {
            include_directories: self.include_directories.clone(),
            defines: self.defines.clone(),
        }
    }
}
