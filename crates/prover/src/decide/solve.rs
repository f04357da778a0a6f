//! The solver queries for one obligation, the cheapest first.

use dagsel_runtime::ir::Type;

use super::cases::{Cases, splits};
use super::narrow::{has_wide_product, narrow};
use super::{Finding, Search, Stop};
use crate::formula::{Assignment, FALSE, Kind, Node, Role};
use crate::obligation::Obligation;
use crate::smt::{Detail, Script};
use crate::solver::{Answer, Limit, Solver};
use crate::verdict::Doubt;

/// Sixteen operations on `f64`. A solver ignores its limits while it turns floats into gates, and
/// with more it can run out of memory there.
const MOST_FLOAT_GATES: u32 = 16 * 64 * 64;

fn ask(solver: &Solver, script: &Script, limit: Limit) -> Result<Answer, Stop> {
    unless_too_large(script, || solver.check(script, limit))
}

fn insist(solver: &Solver, script: &Script, limit: Limit) -> Result<Answer, Stop> {
    unless_too_large(script, || solver.insist(script, limit))
}

fn unless_too_large(
    script: &Script,
    answer: impl FnOnce() -> Result<Answer, String>,
) -> Result<Answer, Stop> {
    if script.float_gates > MOST_FLOAT_GATES {
        return Ok(Answer::Unknown);
    }
    answer().map_err(Stop::SolverFailed)
}

impl Search<'_> {
    /// Stops the search if the solver decides the obligation, and otherwise returns the reason why
    /// it did not.
    pub(super) fn solve(&mut self, solver: &Solver) -> Result<Doubt, Stop> {
        let entries = &self.obligation.entries;
        if self.mattered == 0 {
            let script = Script::new(entries, self.matters, Detail::Exact);
            match insist(solver, &script, Limit::Full)? {
                Answer::Impossible => return Err(Stop::Found(Finding::Vacuous)),
                Answer::Unknown => {}
                Answer::Satisfied(values) => self.judge_model(&script, &values)?,
            }
        }
        if let Some(doubt) = self.doubt {
            return Ok(doubt);
        }
        let script = Script::new(entries, self.obligation.fails, Detail::Exact);
        match self.find_failure(solver, &script)? {
            Answer::Impossible => Err(Stop::Found(match self.mattered {
                0 => Finding::Unmodelled(
                    "it holds, but no input is known to meet its guard".to_owned(),
                ),
                _ => Finding::Proved,
            })),
            Answer::Satisfied(values) => {
                self.judge_model(&script, &values)?;
                Ok(match self.obligation.errors[..] {
                    [] => Doubt::Uninterpreted,
                    _ => Doubt::Rough,
                })
            }
            Answer::Unknown if !self.obligation.errors.is_empty() => Ok(Doubt::Rough),
            Answer::Unknown => self.solve_narrow(solver),
        }
    }

    fn judge_model(&mut self, script: &Script, values: &[u128]) -> Result<(), Stop> {
        self.sampler.current = script.assignment(&self.obligation.entries, values);
        self.judge()
    }

    /// Answers the `exact` query. Tries an abstraction and case splits as well as the query itself.
    fn find_failure(&self, solver: &Solver, exact: &Script) -> Result<Answer, Stop> {
        let (entries, fails) = (&self.obligation.entries, self.obligation.fails);
        if fails == FALSE {
            return Ok(Answer::Impossible);
        }
        let outline = Script::new(entries, fails, Detail::Abstract);
        if outline.is_abstract && matches!(ask(solver, &outline, Limit::Full)?, Answer::Impossible)
        {
            return Ok(Answer::Impossible);
        }
        // The solver does not know the error bounds, so all it could find is an error that exceeds
        // them.
        if !self.obligation.errors.is_empty() {
            return insist(solver, exact, Limit::Brief);
        }
        for cases in splits(entries, fails) {
            let answer = match ask(solver, exact, Limit::Brief)? {
                Answer::Unknown => self.by_cases(solver, exact, &cases)?,
                answer => answer,
            };
            if !matches!(answer, Answer::Unknown) {
                return Ok(answer);
            }
        }
        // A solver decides a query with wide multiplication either quickly or never.
        match has_wide_product(entries, fails) {
            true => insist(solver, exact, Limit::Brief),
            false => insist(solver, exact, Limit::Full),
        }
    }

    fn by_cases(&self, solver: &Solver, exact: &Script, cases: &Cases) -> Result<Answer, Stop> {
        let each = cases.values.chunks(1).map(|value| (value, true));
        for (values, is_among) in [(&cases.values[..], false)].into_iter().chain(each) {
            let mut script = exact.clone();
            script.restrict(&self.obligation.entries, cases.unknown, values, is_among);
            match ask(solver, &script, Limit::Brief)? {
                Answer::Impossible => {}
                answer => return Ok(answer),
            }
        }
        Ok(Answer::Impossible)
    }

    /// Whether the solver finds unspecified bits of the left side under which this sample passes.
    pub(super) fn is_allowed_by_solver(&self, sample: &Assignment) -> Result<bool, Stop> {
        let Obligation {
            entries,
            is_allowed,
            ..
        } = self.obligation;
        let mut script = Script::new(entries, *is_allowed, Detail::Exact);
        let is_choice = |node: Node| entries[node.index()].kind == Kind::Unknown(Role::Choice);
        let inputs: Vec<_> = script.inputs.iter().map(|it| it.0).collect();
        let (Some(solver), true) = (self.trial.solver, inputs.iter().any(|&it| is_choice(it)))
        else {
            return Ok(false);
        };
        for &input in inputs.iter().filter(|&&it| !is_choice(it)) {
            script.restrict(entries, input, &[sample.value(input)], true);
        }
        let Answer::Satisfied(values) = ask(solver, &script, Limit::Full)? else {
            return Ok(false);
        };
        let mut chosen = sample.clone();
        for (input, bits) in inputs.into_iter().zip(values) {
            chosen.values[input.index()] = bits;
        }
        chosen.evaluate(entries);
        Ok(chosen.holds(*is_allowed))
    }

    /// Tries to prove the rule with its widest inputs, of 32 or 64 bits, scaled down to 8 bits.
    fn solve_narrow(&self, solver: &Solver) -> Result<Doubt, Stop> {
        let entries = &self.obligation.entries;
        let is_long = entries
            .iter()
            .any(|it| it.kind == Kind::Unknown(Role::Value) && it.ty == Type::I64);
        let word = if is_long { 4 } else { 8 };
        let Some((entries, goals)) = narrow(entries, [self.obligation.fails, self.matters], word)
        else {
            return Ok(Doubt::Limit);
        };
        let [fails, matters] = goals.map(|it| Script::new(&entries, it, Detail::Exact));
        let is_proved = matches!(ask(solver, &fails, Limit::Full)?, Answer::Impossible)
            && matches!(ask(solver, &matters, Limit::Full)?, Answer::Satisfied(_));
        Ok(if is_proved {
            Doubt::Narrow { factor: 32 / word }
        } else {
            Doubt::Limit
        })
    }
}
