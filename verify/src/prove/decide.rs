//! Decides one obligation: a few tests, then the solver, and many tests if that has no answer.

use dagsel_matcher_gen::rules::Rule;
use dagsel_runtime::description::Description;
use dagsel_runtime::eval::float_to_f64;
use dagsel_runtime::ir::Flags;
use serde::{Deserialize, Serialize};

use super::confirm::{Counterexample, confirm};
use super::formula::{Assignment, Entry, FALSE, Kind, Node, Role, TRUE};
use super::narrow::{WORD, narrow};
use super::obligation::Obligation;
use super::refine::Claim;
use super::sample::Sampler;
use super::smt::{Detail, Script};
use super::solver::{Answer, Solver};
use super::symbolic::Lane;

/// How many samples precede the solver, and how many stand in for it.
const FEW_TESTS: usize = 300;
const MANY_TESTS: usize = 50_000;
/// How many nodes those may evaluate in all.
const MANY_NODES: usize = 20_000_000;
/// An approximation may be off by this much, relative to the greater of 1 and the result.
const TOLERANCE: f64 = 1.0 / 16384.0;
const APPROXIMATE_TESTS: usize = 2_000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) enum Finding {
    /// The rule never matches, or its left side never has a value.
    Vacuous,
    Proved,
    Tested(String),
    Unmodelled(String),
    #[serde(skip)]
    Refuted(Box<Counterexample>),
}

pub(super) struct Trial<'a> {
    pub rule: &'a Rule,
    pub description: &'a Description,
    pub obligation: &'a Obligation,
    pub solver: Option<&'a Solver>,
    pub effort: u32,
    /// The flags of the left side that permit an error without saying how large.
    pub permissions: Flags,
}

/// What the tests have shown so far.
struct Tests<'a> {
    sampler: Sampler<'a>,
    has_mattered: bool,
    /// A sample failed, and was no counterexample.
    doubt: Option<&'static str>,
    doubts: usize,
}

/// Ends the search early.
enum Stop {
    Found(Finding),
    SolverFailed(String),
}

impl Trial<'_> {
    pub fn decide(&self) -> Result<Finding, String> {
        match self.search() {
            Ok(finding) | Err(Stop::Found(finding)) => Ok(finding),
            Err(Stop::SolverFailed(reason)) => Err(reason),
        }
    }

    fn search(&self) -> Result<Finding, Stop> {
        let Obligation {
            entries,
            fails,
            matters,
            matches,
            ..
        } = self.obligation;
        let mut tests = Tests {
            sampler: Sampler::new(entries, &[*fails, *matters]),
            has_mattered: false,
            doubt: None,
            doubts: 0,
        };
        self.test(&mut tests, FEW_TESTS)?;
        let mut reason = "there is no solver".to_owned();
        if self.solver.is_some() {
            // A left side that is always undefined allows anything, and that is a proof.
            let goal = if self.obligation.left.effects.is_undefined == TRUE {
                matches
            } else {
                matters
            };
            if !tests.has_mattered && !self.find_match(&mut tests, *goal)? {
                return Ok(Finding::Vacuous);
            }
            if tests.doubt.is_none() && self.solve(&mut tests)? {
                return Ok(match tests.has_mattered {
                    true => Finding::Proved,
                    false => Finding::Unmodelled(
                        "it holds, but no input is known to meet its guard".to_owned(),
                    ),
                });
            }
            reason = "the solver reached its limit".to_owned();
            if tests.doubt.is_none()
                && let Some((entries, goal)) = narrow(entries, *fails)
                && let Answer::Impossible = self.ask(&Script::new(&entries, goal, Detail::Exact))?
            {
                reason = format!("proved for words of {WORD} bits");
            }
        }
        let population = tests.sampler.population();
        for number in 0..population.unwrap_or(0) {
            tests.sampler.enumerate(number);
            self.judge(&mut tests)?;
        }
        if population.is_none() {
            let count = MANY_TESTS.min(MANY_NODES / tests.sampler.cost());
            self.test(&mut tests, count)?;
        }
        Ok(match (tests.has_mattered, population, tests.doubt) {
            _ if self.obligation.left.effects.is_undefined == TRUE => Finding::Tested(reason),
            (false, Some(_), _) => Finding::Vacuous,
            (false, None, _) => Finding::Unmodelled("no test meets its guard".to_owned()),
            (_, _, Some(doubt)) => Finding::Tested(doubt.to_owned()),
            (_, Some(_), _) => Finding::Tested("on every input".to_owned()),
            _ => Finding::Tested(reason),
        })
    }

    fn test(&self, tests: &mut Tests, count: usize) -> Result<(), Stop> {
        for _ in 0..count {
            tests.sampler.draw();
            self.judge(tests)?;
        }
        Ok(())
    }

    /// Looks at the current sample.
    fn judge(&self, tests: &mut Tests) -> Result<(), Stop> {
        if tests.sampler.current.holds(self.obligation.matters) {
            tests.has_mattered = true;
            tests.sampler.keep();
        }
        // Looking closer is slow, and a rule that has often been cleared will be again.
        if !tests.sampler.current.holds(self.obligation.fails) || tests.doubts == 100 {
            return Ok(());
        }
        let mut assignment = tests.sampler.current.clone();
        assignment.evaluate(&self.obligation.entries);
        if self.can_be_allowed(&assignment, &mut tests.sampler) {
            tests.doubt = Some(
                "the left side must choose its open bits in a way that the prover does not try",
            );
            tests.doubts += 1;
            return Ok(());
        }
        let is_inexact =
            |&(claim, holds): &(Claim, Node)| claim == Claim::Results || assignment.holds(holds);
        if self.permissions != Flags::NONE && self.obligation.claims.iter().all(is_inexact) {
            return Err(Stop::Found(self.approximation()));
        }
        Err(Stop::Found(
            self.refutation(&self.simplest(assignment, &mut tests.sampler)),
        ))
    }

    fn refutation(&self, assignment: &Assignment) -> Finding {
        match confirm(self.rule, self.description, self.obligation, assignment) {
            Some(counterexample) => Finding::Refuted(Box::new(counterexample)),
            None => Finding::Unmodelled(
                "it fails on an input for which the evaluator sees no fault".to_owned(),
            ),
        }
    }

    /// A counterexample with inputs as plain as they can be.
    fn simplest(&self, mut assignment: Assignment, sampler: &mut Sampler) -> Assignment {
        let entries = &self.obligation.entries;
        let unknowns = entries
            .iter()
            .enumerate()
            .filter(|it| matches!(it.1.kind, Kind::Unknown(_)));
        for (index, _) in unknowns.take(64) {
            for bits in (0..2)
                .filter(|&it| it < assignment.values[index])
                .collect::<Vec<_>>()
            {
                let mut simpler = assignment.clone();
                simpler.values[index] = bits;
                simpler.evaluate(entries);
                if simpler.holds(self.obligation.fails) && !self.can_be_allowed(&simpler, sampler) {
                    assignment = simpler;
                    break;
                }
            }
        }
        assignment
    }

    /// Searches for open bits of the left side under which it allows what the right side does.
    fn can_be_allowed(&self, assignment: &Assignment, sampler: &mut Sampler) -> bool {
        let Obligation {
            entries,
            is_allowed,
            free,
            right,
            ..
        } = self.obligation;
        let is_choice = |(_, entry): &(usize, &Entry)| entry.kind == Kind::Unknown(Role::Choice);
        let choices: Vec<_> = entries.iter().enumerate().filter(is_choice).collect();
        let mut trial = assignment.clone();
        // How many low bits of the first result agree, which grows as the choices are settled from the bottom.
        let agreement = |it: &mut Assignment| {
            it.evaluate(entries);
            let first = free.results.first().zip(right.results.first());
            let difference = first.map_or(1, |(a, b)| {
                it.value(a.lane(0).bits) ^ it.value(b.lane(0).bits)
            });
            (it.holds(*is_allowed), difference.trailing_zeros())
        };
        for attempt in 0..if choices.is_empty() { 0 } else { 64 } {
            for &(index, entry) in &choices {
                trial.values[index] = sampler.value(entry.ty, Role::Unspecified) & entry.ty.mask();
            }
            let mut best = agreement(&mut trial);
            for bit in 0..if attempt < 2 { 128 } else { 0 } {
                for &(index, _) in choices.iter().filter(|it| bit < it.1.ty.width()) {
                    trial.values[index] ^= 1 << bit;
                    match agreement(&mut trial) {
                        better if better > best => best = better,
                        _ => trial.values[index] ^= 1 << bit,
                    }
                }
            }
            if best.0 {
                return true;
            }
        }
        false
    }

    /// Compares the sides of a rule that is not exact, and need not be.
    fn approximation(&self) -> Finding {
        let Obligation {
            entries,
            matters,
            left,
            right,
            ..
        } = self.obligation;
        let pairs = left.results.iter().zip(&right.results);
        let pairs: Vec<_> = pairs
            .flat_map(|(a, b)| a.lanes.iter().zip(&b.lanes))
            .collect();
        let lanes = pairs
            .iter()
            .flat_map(|(a, b)| [a.bits, a.is_poison, b.bits, b.is_poison]);
        let mut sampler = Sampler::new(entries, &lanes.chain([*matters]).collect::<Vec<_>>());
        let (mut compared, mut far) = (0, Vec::new());
        for _ in 0..APPROXIMATE_TESTS {
            sampler.draw_ordinary();
            let it = &sampler.current;
            let is_close = |(a, b): &(&Lane, &Lane)| {
                let ty = entries[a.bits.index()].ty;
                let [x, y] = [a, b].map(|lane| float_to_f64(ty, it.value(lane.bits)));
                let is_near =
                    (x - y).abs() <= TOLERANCE * x.abs().max(1.0) || (x.is_nan() && y.is_nan());
                let is_same = it.value(a.bits) == it.value(b.bits) || (ty.is_float() && is_near);
                it.holds(a.is_poison) || (!it.holds(b.is_poison) && is_same)
            };
            if it.holds(*matters) {
                compared += 1;
                far.extend((!pairs.iter().all(is_close)).then(|| it.clone()));
            }
        }
        let names: Vec<_> = self.permissions.names().collect();
        // A function with steps, such as a remainder, is far off just beside each step.
        match far.first_mut().filter(|_| compared > 0).cloned() {
            Some(mut assignment) if far.len() * 100 > compared => {
                assignment.evaluate(entries);
                self.refutation(&assignment)
            }
            _ if compared == 0 => Finding::Unmodelled("no test meets its guard".to_owned()),
            _ => Finding::Tested(format!("approximate; needs `{}`", names.join("`, `"))),
        }
    }

    fn ask(&self, script: &Script) -> Result<Answer, Stop> {
        let answer = self.solver.map(|solver| solver.check(script, self.effort));
        answer
            .unwrap_or(Ok(Answer::Unknown))
            .map_err(Stop::SolverFailed)
    }

    /// Has the solver find a sample that matters. Says whether there may be one.
    fn find_match(&self, tests: &mut Tests, goal: Node) -> Result<bool, Stop> {
        let script = Script::new(&self.obligation.entries, goal, Detail::Exact);
        match self.ask(&script)? {
            Answer::Impossible => return Ok(false),
            Answer::Unknown => {}
            Answer::Satisfied(values) => {
                tests.has_mattered = true;
                tests.sampler.current = script.assignment(&self.obligation.entries, &values);
                self.judge(tests)?;
            }
        }
        Ok(true)
    }

    /// Whether the solver proves the rule.
    fn solve(&self, tests: &mut Tests) -> Result<bool, Stop> {
        let Obligation { entries, fails, .. } = self.obligation;
        if *fails == FALSE {
            return Ok(true);
        }
        let outline = Script::new(entries, *fails, Detail::Abstract);
        if outline.is_abstract && matches!(self.ask(&outline)?, Answer::Impossible) {
            return Ok(true);
        }
        let script = Script::new(entries, *fails, Detail::Exact);
        match self.ask(&script)? {
            Answer::Impossible => return Ok(true),
            Answer::Unknown => {}
            Answer::Satisfied(values) => {
                tests.sampler.current = script.assignment(entries, &values);
                self.judge(tests)?;
                tests.doubt.get_or_insert(
                    "it rests on a NaN's payload, or on a function that the solver does not know",
                );
            }
        }
        Ok(false)
    }
}
