//! The arguments that choose a table and one of its processors.

use std::path::PathBuf;
use std::sync::OnceLock;

use dagsel_diagnostics::{Diagnostic, Sources, nearest};
use dagsel_runtime::description::Description;
use dagsel_runtime::table::{Table, TableError};
use dagsel_targets::{Compiler, shipped_tables};

use crate::patterns::Search;
use crate::rulebook::Rulebook;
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
pub struct Tables {
    /// The table from `--patterns`, which replaces the shipped ones.
    given: Option<Vec<u8>>,
    /// The source rules of the table. For a shipped table, they are read on first use.
    rulebook: OnceLock<Result<Rulebook>>,
}

impl TableOptions {
    pub fn load(&self, sources: &mut Sources) -> Result<Tables> {
        let Some(path) = &self.patterns else {
            return Ok(Tables {
                given: None,
                rulebook: OnceLock::new(),
            });
        };
        let (bytes, rules) = self.search.table(path, sources)?;
        let rulebook = rules.map(|rules| Rulebook::new(rules, sources));
        let lack = || {
            format!(
                "{} is a binary table; this needs its pattern file",
                path.display()
            )
        };
        Ok(Tables {
            given: Some(bytes),
            rulebook: rulebook.ok_or_else(|| lack().into()).into(),
        })
    }
}

impl From<TableError> for Failure {
    fn from(error: TableError) -> Failure {
        error.to_string().into()
    }
}

impl Tables {
    /// Only this table, without its rules.
    pub fn of(table: Vec<u8>) -> Tables {
        Tables {
            given: Some(table),
            rulebook: OnceLock::new(),
        }
    }

    pub fn all(&self) -> Result<Vec<Table<'_>>> {
        Ok(match &self.given {
            None => shipped_tables().collect(),
            Some(bytes) => vec![Table::new(bytes)?],
        })
    }

    /// The description of the table from `--patterns`, or else an empty one.
    pub fn given_description(&self) -> Result<Description> {
        Ok(match &self.given {
            None => Description::default(),
            Some(bytes) => Table::new(bytes)?.description()?,
        })
    }

    /// The rules behind a compiler's table. A command may ask for those of one target only.
    pub fn rulebook(&self, compiler: &Compiler) -> Result<&Rulebook> {
        let read = || Rulebook::shipped(&compiler.description);
        self.rulebook
            .get_or_init(read)
            .as_ref()
            .map_err(Clone::clone)
    }

    /// A compiler for each named processor, or for all. The list is never empty.
    pub fn compilers(&self, names: &[String]) -> Result<Vec<Compiler<'_>>> {
        let mut names: Vec<_> = names.iter().map(String::as_str).collect();
        let all = self.all()?;
        if names.is_empty() {
            names.extend(all.iter().flat_map(|table| table.processors()));
        }
        let compilers = names.into_iter().map(|name| self.compiler(name));
        let compilers = compilers.collect::<Result<Vec<_>>>()?;
        let first = compilers.first().ok_or("there is no processor")?;
        if let Some(other) = compilers
            .iter()
            .find(|it| it.description.target != first.description.target)
        {
            let [first, other] = [first, other].map(|it| &it.processor().name);
            return Err(format!("`{first}` and `{other}` are of different targets").into());
        }
        Ok(compilers)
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
