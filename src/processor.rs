//! The arguments that choose a table and one of its processors.

use std::path::PathBuf;

use dagsel_diagnostics::{Diagnostic, Sources, nearest};
use dagsel_runtime::table::{Table, TableError};
use dagsel_targets::{Compiler, shipped_tables};

use crate::patterns::Search;
use crate::{Failure, Result};

#[derive(clap::Args)]
pub struct TableOptions {
    /// A pattern file or a binary table, in place of the shipped targets
    #[arg(long, value_name = "F.td")]
    patterns: Option<PathBuf>,
    #[command(flatten)]
    search: Search,
}

/// The tables that a processor is looked for in.
pub enum Tables {
    Shipped,
    Given(Vec<u8>),
}

impl TableOptions {
    pub fn load(&self, sources: &mut Sources) -> Result<Tables> {
        Ok(match &self.patterns {
            Some(path) => Tables::Given(self.search.table(path, sources)?),
            None => Tables::Shipped,
        })
    }
}

impl From<TableError> for Failure {
    fn from(error: TableError) -> Failure {
        error.to_string().into()
    }
}

impl Tables {
    pub fn all(&self) -> Result<Vec<Table<'_>>> {
        Ok(match self {
            Tables::Shipped => shipped_tables().collect(),
            Tables::Given(bytes) => vec![Table::new(bytes)?],
        })
    }

    pub fn compiler(&self, cpu: &str) -> Result<Compiler<'_>> {
        let mut known = Vec::new();
        for table in self.all()? {
            if table.processors().any(|name| name == cpu) {
                return Ok(Compiler::new(table, cpu)?);
            }
            known.extend(table.processors());
        }
        let help = match nearest(cpu, known.iter().copied()) {
            Some(meant) => format!("did you mean `{meant}`?"),
            None => format!("the processors are {}", known.join(", ")),
        };
        Err(Diagnostic::error(format!("unknown processor `{cpu}`"))
            .help(help)
            .into())
    }
}
