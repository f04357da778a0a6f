//! SMT solvers, run as a new process for each question so that no answer depends on another.

mod answer;
mod cache;

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use easy_smt::{Context, ContextBuilder, SExpr};

use crate::smt::Script;
pub(super) use answer::{Answer, Limit};
use cache::Cache;

/// The timeout for a solver that ignores its resource limit. It is multiplied by the effort.
const BACKSTOP: Duration = Duration::from_secs(120);

/// `z3`, `cvc5` or both. The second gets the questions on which the first gives up.
pub struct Solver {
    programs: Vec<Program>,
    effort: u32,
    cache: Cache,
    runs: AtomicUsize,
}

struct Program {
    path: PathBuf,
    dialect: Dialect,
    version: String,
}

#[derive(Clone, Copy, Debug)]
enum Dialect {
    Z3,
    Cvc5,
}

impl Solver {
    /// The solver at this path, or of this name on `PATH`.
    pub fn new(program: &Path) -> Result<Solver, String> {
        let name = program.display();
        let output = Command::new(program).arg("--version").output();
        let output = output.map_err(|error| format!("cannot run {name}: {error}"))?;
        let text = String::from_utf8_lossy(&output.stdout);
        let version = text.lines().next().unwrap_or_default().to_owned();
        let dialect = match version.to_lowercase() {
            it if it.contains("z3") => Dialect::Z3,
            it if it.contains("cvc5") => Dialect::Cvc5,
            _ => return Err(format!("{name} is neither z3 nor cvc5")),
        };
        let path = program.to_owned();
        Ok(Solver {
            programs: vec![Program {
                path,
                dialect,
                version,
            }],
            effort: 1,
            cache: Cache::default(),
            runs: AtomicUsize::new(0),
        })
    }

    /// `z3` and then `cvc5`, whichever of them are on `PATH`.
    pub fn find() -> Option<Solver> {
        let found = ["z3", "cvc5"].map(|name| Solver::new(Path::new(name)));
        found.into_iter().flatten().reduce(|mut first, second| {
            first.programs.extend(second.programs);
            first
        })
    }

    /// Multiplies the limit for each question.
    #[must_use]
    pub fn with_effort(self, effort: u32) -> Solver {
        Solver { effort, ..self }
    }

    /// Keeps the answers in this folder, and uses those that are there.
    #[must_use]
    pub fn with_cache(self, folder: Option<PathBuf>) -> Solver {
        let cache = Cache::new(folder);
        Solver { cache, ..self }
    }

    /// How many times a solver process has been started.
    pub fn runs(&self) -> usize {
        self.runs.load(Ordering::Relaxed)
    }

    fn arguments(&self, dialect: Dialect, limit: Limit) -> String {
        let units = u64::from(self.effort)
            * match limit {
                Limit::Glance => 1,
                Limit::Brief => 2,
                Limit::Full => 20,
            };
        let milliseconds = (BACKSTOP * self.effort).as_millis();
        match dialect {
            Dialect::Z3 => {
                let steps = (units * 500_000).min(u32::MAX.into());
                // Some of its phases ignore the first two limits. The last ends the process.
                let seconds = milliseconds / 1000 + 1;
                format!("-smt2 -in rlimit={steps} -t:{milliseconds} -T:{seconds}")
            }
            Dialect::Cvc5 => {
                let steps = units * 100_000;
                // cvc5's default SAT solver ignores the resource limit.
                let options = "--lang=smt2 --quiet --fp-exp --bv-solver=bitblast-internal";
                format!("{options} --rlimit-per={steps} --tlimit-per={milliseconds}")
            }
        }
    }

    /// The first program's answer.
    pub(super) fn check(&self, script: &Script, limit: Limit) -> Result<Answer, String> {
        self.answer(&self.programs[0], script, limit)
    }

    /// Like [`Self::check`], but tries the second solver if the first gives up. A failure of the
    /// second solver counts as no answer.
    pub(super) fn insist(&self, script: &Script, limit: Limit) -> Result<Answer, String> {
        Ok(match (self.check(script, limit)?, self.programs.get(1)) {
            (Answer::Unknown, Some(second)) => self
                .answer(second, script, Limit::Glance)
                .unwrap_or(Answer::Unknown),
            (answer, _) => answer,
        })
    }

    fn answer(&self, program: &Program, script: &Script, limit: Limit) -> Result<Answer, String> {
        let arguments = self.arguments(program.dialect, limit);
        self.cache
            .get((&program.version, &arguments, &script.text), || {
                let start = Instant::now();
                let answer = self.ask(&program.path, script, &arguments);
                let answer = answer
                    .map_err(|error| format!("{} failed: {error}", program.path.display()))?;
                let is_repeatable = start.elapsed() < BACKSTOP * self.effort;
                Ok((answer, is_repeatable))
            })
    }

    fn ask(&self, program: &Path, script: &Script, arguments: &str) -> io::Result<Answer> {
        self.runs.fetch_add(1, Ordering::Relaxed);
        let mut builder = ContextBuilder::new();
        let mut solver = builder
            .solver(program)
            .solver_args(arguments.split(' '))
            .build()?;
        let text = format!(
            "(set-option :print-success false)\n{}(check-sat)",
            script.text
        );
        solver.raw_send(solver.atom(text))?;
        loop {
            let reply = solver.raw_recv()?;
            return match solver.get_atom(reply) {
                Some("success") => continue,
                Some("unsat") => Ok(Answer::Impossible),
                Some("unknown" | "timeout") => Ok(Answer::Unknown),
                Some("sat") => model(&mut solver, script).map(Answer::Satisfied),
                _ => Err(unexpected(&solver, reply)),
            };
        }
    }
}

fn model(solver: &mut Context, script: &Script) -> io::Result<Vec<u128>> {
    let names: Vec<_> = script
        .inputs
        .iter()
        .map(|(_, name)| solver.atom(name))
        .collect();
    if names.is_empty() {
        return Ok(Vec::new());
    }
    let values = solver.get_value(names)?.into_iter();
    values
        .map(|(_, value)| {
            solver
                .get_u128(value)
                .ok_or_else(|| unexpected(solver, value))
        })
        .collect()
}

fn unexpected(solver: &Context, reply: SExpr) -> io::Error {
    io::Error::other(format!("it replied {}", solver.display(reply)))
}
