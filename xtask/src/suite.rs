//! What conformance suites and benchmarks share: being picked by name, and their surroundings.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser};

use crate::corpus::Corpus;
use crate::dagsel::Dagsel;
use crate::files::write_whole;
use crate::sample::{self, Sample, Scope};
use crate::{llc, workspace};

pub struct Suite<T> {
    pub name: &'static str,
    /// One line, for `--help`.
    pub about: &'static str,
    pub run: fn(&Harness) -> Result<T>,
}

/// Makes a command-line argument take, and document, the names of `suites`.
pub fn names<T>(suites: &[Suite<T>]) -> PossibleValuesParser {
    let name = |suite: &Suite<T>| PossibleValue::new(suite.name).help(suite.about);
    PossibleValuesParser::new(suites.iter().map(name))
}

/// Runs the `chosen` suites, or all if none is, and hands each result to `judge`.
/// A suite that fails does not keep the others from running.
pub fn run<T>(
    suites: &[Suite<T>],
    chosen: &[String],
    harness: &Harness,
    mut judge: impl FnMut(T) -> Result<()>,
) -> Result<()> {
    let mut failed = Vec::new();
    for suite in suites {
        if chosen.is_empty() || chosen.iter().any(|name| name == suite.name) {
            println!("== {}: {}", suite.name, suite.about);
            let start = std::time::Instant::now();
            if let Err(error) = (suite.run)(harness).and_then(&mut judge) {
                println!("FAILED: {error:#}");
                failed.push(suite.name);
            }
            println!("({} s)\n", start.elapsed().as_secs());
        }
    }
    ensure!(failed.is_empty(), "failed: {}", failed.join(", "));
    Ok(())
}

pub struct Harness {
    pub dagsel: Dagsel,
    pub corpus: Corpus,
    pub scope: Scope,
}

impl Harness {
    pub fn new(scope: Scope) -> Result<Self> {
        Ok(Self {
            corpus: Corpus::open()?,
            dagsel: Dagsel::build()?,
            scope,
        })
    }

    /// Whether `--filter` lets the input of this name through.
    pub fn wants(&self, name: &str) -> bool {
        self.sample(1).has(name)
    }

    /// Whether neither `--all` nor `--filter` was given.
    pub fn is_sampling(&self) -> bool {
        matches!(self.scope, Scope::Seed(_))
    }

    /// The inputs of a suite that runs one in `one_in`, a power of two, unless asked for others.
    pub fn sample(&self, one_in: u32) -> Sample<'_> {
        self.scope.sample(one_in)
    }

    /// Those of `all` that the input `name` is checked on. A sample takes one.
    pub fn processors<'a>(&self, all: &'a [&'a str], name: &str) -> &'a [&'a str] {
        match self.is_sampling() {
            true => std::slice::from_ref(
                &all[sample::number(&format!("{name} cpu")) as usize % all.len()],
            ),
            false => all,
        }
    }

    /// The top pattern file of each shipped target that `--filter` lets through.
    pub fn targets(&self) -> Result<Vec<PathBuf>> {
        let mut targets = workspace::targets()?;
        targets.retain(|path| self.wants(&workspace::stem(path)));
        Ok(targets)
    }

    /// Selects `ir` with dagsel and finishes it with llc. The MIR is kept under `name`.
    pub fn object(&self, name: &str, ir: &Path, cpu: &str) -> Result<llc::Code> {
        let mir = workspace::scratch().join(format!("{name}.mir"));
        write_whole(&mir, &self.dagsel.select(ir, cpu).run()?)?;
        llc::Code::read(&llc::finish(&mir, cpu).run()?)
    }
}
