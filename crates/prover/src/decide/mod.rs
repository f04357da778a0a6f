//! Decides one obligation: a few tests, then the solver, and many tests if that has no answer.

mod approximate;
mod cases;
mod counterexample;
mod narrow;
mod sample;
mod solve;

use dagsel_model::rules::Rule;
use dagsel_runtime::description::Description;

use self::sample::Sampler;
use super::formula::{Assignment, Node, TRUE};
use super::obligation::Obligation;
use super::replay::{Counterexample, Replay, settled};
use super::solver::Solver;
use super::verdict::Doubt;

/// How many samples to draw at most, and how many nodes they may evaluate in all.
#[derive(Clone, Copy)]
struct Budget {
    tests: usize,
    nodes: usize,
}

/// The quick tests, which are all that the table generator runs.
const QUICK: Budget = Budget {
    tests: 128,
    nodes: 50_000,
};
/// The tests that run before the solver.
const FEW: Budget = Budget {
    tests: 300,
    nodes: 1_000_000,
};
/// The tests that run if the solver gives no answer.
const MANY: Budget = Budget {
    tests: 50_000,
    nodes: 20_000_000,
};
/// How many samples are also run on the evaluator, as a check of the formula.
const REPLAYS: usize = 24;
/// What a solver query about one sample costs, in evaluated nodes.
const SOLVER_WORK: usize = 5_000_000;

pub(super) enum Finding {
    /// The rule never matches, or its left side never has a value.
    Vacuous,
    Proved,
    Tested(Doubt),
    Unmodelled(String),
    Refuted(Box<Counterexample>),
}

pub(super) struct Trial<'a> {
    pub rule: &'a Rule,
    pub description: &'a Description,
    pub obligation: &'a Obligation,
    pub solver: Option<&'a Solver>,
    /// Run only the quick tests, and do not check the formula against the evaluator.
    pub is_quick: bool,
}

struct Search<'a> {
    trial: &'a Trial<'a>,
    obligation: &'a Obligation,
    sampler: Sampler<'a>,
    /// The condition under which a sample is a meaningful test of the rule.
    matters: Node,
    /// How many samples have met that condition.
    mattered: usize,
    /// Set if a sample failed but was not a counterexample.
    doubt: Option<Doubt>,
    /// How many nodes have been evaluated.
    work: usize,
    /// The nodes that depend on the left side's choices, computed on first use.
    chosen: Option<Vec<usize>>,
}

/// Ends the search early.
enum Stop {
    Found(Finding),
    SolverFailed(String),
}

impl Trial<'_> {
    /// Returns an error if the solver itself fails.
    pub fn decide(&self) -> Result<Finding, String> {
        match Search::new(self).run() {
            Ok(finding) | Err(Stop::Found(finding)) => Ok(finding),
            Err(Stop::SolverFailed(reason)) => Err(reason),
        }
    }
}

impl<'a> Search<'a> {
    fn new(trial: &'a Trial) -> Self {
        let obligation = trial.obligation;
        // Anything refines a left side that is always undefined, so such a rule is proved rather
        // than vacuous.
        let matters = match obligation.left.effects.is_undefined {
            TRUE => obligation.matches,
            _ => obligation.matters,
        };
        let roots = [obligation.fails, obligation.is_near, matters];
        Search {
            trial,
            obligation,
            sampler: Sampler::new(&obligation.entries, &roots),
            matters,
            mattered: 0,
            doubt: None,
            work: 0,
            chosen: None,
        }
    }

    fn run(&mut self) -> Result<Finding, Stop> {
        if self.trial.is_quick {
            self.test(QUICK)?;
            return Ok(Finding::Tested(Doubt::NoSolver));
        }
        self.test(FEW)?;
        let unsolved = match self.trial.solver {
            Some(solver) => self.solve(solver)?,
            None => Doubt::NoSolver,
        };
        let population = self.sampler.population();
        for number in 0..population.unwrap_or(0) {
            self.sampler.enumerate(number);
            self.judge()?;
        }
        if population.is_none() {
            self.test(MANY)?;
        }
        Ok(match (self.mattered, population, self.doubt) {
            (0, Some(_), _) => Finding::Vacuous,
            (0, None, _) => Finding::Unmodelled("no test meets its guard".to_owned()),
            (_, _, Some(doubt)) => Finding::Tested(doubt),
            (_, Some(_), None) => Finding::Tested(Doubt::Exhaustive),
            (_, None, None) => Finding::Tested(unsolved),
        })
    }

    fn test(&mut self, budget: Budget) -> Result<(), Stop> {
        let end = self.work + budget.nodes;
        for number in 0..budget.tests {
            if self.work > end {
                break;
            }
            self.work += self.sampler.cost();
            // Most random floats are too large or too small to exercise a series, so half of the
            // samples are moderate.
            match self.obligation.has_errors && number % 2 == 1 {
                true => self.sampler.draw_ordinary(),
                false => self.sampler.draw(),
            }
            self.judge()?;
        }
        Ok(())
    }

    /// Checks the current sample, and stops the search if it is a counterexample.
    fn judge(&mut self) -> Result<(), Stop> {
        if self.sampler.current.holds(self.matters) {
            self.mattered += 1;
            self.sampler.keep();
            if self.mattered <= REPLAYS
                && !self.trial.is_quick
                && let Some(sample) = settled(self.obligation, &self.sampler.current)
                && !self.replay(&sample).agrees()
            {
                let reason =
                    "the prover and the evaluator disagree about it, which is a bug in dagsel";
                return Err(Stop::Found(Finding::Unmodelled(reason.to_owned())));
            }
        }
        let sample = &self.sampler.current;
        if !sample.holds(self.obligation.fails) {
            return Ok(());
        }
        if sample.holds(self.obligation.is_near) {
            self.doubt = Some(Doubt::Approximate);
            return Ok(());
        }
        let mut sample = sample.clone();
        sample.evaluate(&self.obligation.entries);
        self.work += sample.values.len();
        if !self.can_be_allowed(&sample) {
            let sample = self.simplest(sample);
            if !self.is_allowed_by_solver(&sample)? {
                return Err(Stop::Found(self.refutation(&sample)));
            }
            self.work += SOLVER_WORK;
        }
        self.doubt.get_or_insert(match self.obligation.has_errors {
            true => Doubt::Approximate,
            false => Doubt::OpenBits,
        });
        Ok(())
    }

    fn replay<'b>(&'b self, sample: &'b Assignment) -> Replay<'b> {
        Replay::new(
            self.trial.rule,
            self.trial.description,
            self.obligation,
            sample,
        )
    }
}
