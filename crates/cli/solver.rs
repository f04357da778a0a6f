//! The arguments that choose an SMT solver.

use std::env;
use std::path::PathBuf;

use dagsel_diagnostics::{Diagnostic, Sources};
use dagsel_verify::prove::Solver;

use crate::{Result, output};

const MISSING: &str = "neither z3 nor cvc5 is on PATH";

#[derive(clap::Args)]
pub struct SolverOptions {
    /// `z3`, `cvc5`, the path of either, or `none` to test only [default: those on PATH]
    #[arg(long, value_name = "PROGRAM")]
    solver: Option<PathBuf>,
    /// Multiply the solver's limit for each question
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..=400))]
    effort: u32,
    /// Keep the solver's answers here [default: `dagsel/proofs` in the user's cache folder]
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// Neither read nor write the cache
    #[arg(long, conflicts_with = "cache")]
    no_cache: bool,
}

impl SolverOptions {
    /// Warns if there is no solver.
    pub fn or_tests(&self, sources: &Sources) -> Result<Option<Solver>> {
        let solver = self.find()?;
        if solver.is_none() && self.solver.is_none() {
            let warning = Diagnostic::warning(format!("{MISSING}, so rules are only tested"));
            output::report(&[warning], sources);
        }
        Ok(solver)
    }

    /// Fails if there is no solver, unless the user wants none.
    pub fn required(&self) -> Result<Option<Solver>> {
        match self.find()? {
            None if self.solver.is_none() => {
                let help = "install one, or accept rules that are only tested with `--solver none`";
                Err(Diagnostic::error(MISSING).help(help).into())
            }
            solver => Ok(solver),
        }
    }

    fn find(&self) -> Result<Option<Solver>> {
        let solver = match &self.solver {
            Some(program) if program == "none" => None,
            Some(program) => Some(Solver::new(program)?),
            None => Solver::find(),
        };
        let cache = self
            .cache
            .clone()
            .or_else(user_cache)
            .filter(|_| !self.no_cache);
        Ok(solver.map(|it| it.with_effort(self.effort).with_cache(cache)))
    }
}

fn user_cache() -> Option<PathBuf> {
    let named = env::var_os("XDG_CACHE_HOME")
        .map(PathBuf::from)
        .filter(|it| it.is_absolute());
    let caches = named.or_else(|| Some(env::home_dir()?.join(".cache")))?;
    Some(caches.join("dagsel").join("proofs"))
}
