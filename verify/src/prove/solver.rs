//! An SMT solver, run as a new process for each question so that no answer depends on another.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use easy_smt::{Context, ContextBuilder, SExpr};

use super::smt::Script;

/// Stops a solver that ignores its resource limit, as a multiple of the effort.
const BACKSTOP_SECONDS: u64 = 120;

/// A program that is `z3` or `cvc5`.
#[derive(Clone, Debug)]
pub struct Solver {
    program: PathBuf,
    dialect: Dialect,
    version: String,
}

#[derive(Clone, Copy, Debug)]
enum Dialect {
    Z3,
    Cvc5,
}

pub(super) enum Answer {
    /// Values for the script's inputs that make it true.
    Satisfied(Vec<u128>),
    Impossible,
    Unknown,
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
        Ok(Solver {
            program: program.to_owned(),
            dialect,
            version,
        })
    }

    /// `z3` or else `cvc5`, if either is on `PATH`.
    pub fn find() -> Option<Solver> {
        (["z3", "cvc5"].into_iter()).find_map(|name| Solver::new(Path::new(name)).ok())
    }

    /// What the program calls itself.
    pub fn version(&self) -> &str {
        &self.version
    }

    /// The limits count the solver's own steps, so that an answer does not depend on the machine.
    fn arguments(&self, effort: u32) -> Vec<String> {
        let (effort, seconds) = (u64::from(effort), BACKSTOP_SECONDS * u64::from(effort));
        let line = match self.dialect {
            Dialect::Z3 => {
                let steps = (effort * 10_000_000).min(u32::MAX.into());
                format!("-smt2 -in rlimit={steps} -t:{seconds}000")
            }
            Dialect::Cvc5 => {
                let steps = effort * 200_000;
                format!(
                    "--lang=smt2 --quiet --fp-exp --rlimit-per={steps} --tlimit-per={seconds}000"
                )
            }
        };
        line.split(' ').map(str::to_owned).collect()
    }

    pub(super) fn check(&self, script: &Script, effort: u32) -> Result<Answer, String> {
        let answer = self.ask(script, effort);
        answer.map_err(|error| format!("{} failed: {error}", self.program.display()))
    }

    fn ask(&self, script: &Script, effort: u32) -> io::Result<Answer> {
        let mut builder = ContextBuilder::new();
        let mut solver = builder
            .solver(&self.program)
            .solver_args(self.arguments(effort))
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
                Some("unknown") => Ok(Answer::Unknown),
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
