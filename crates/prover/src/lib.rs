//! Proves that each rule's right side refines its left side.
//!
//! `symbolic` executes both sides on unknown inputs, `refine` states when the right side refines
//! the left, and `obligation` combines them into one `formula`. `decide` tests that formula on
//! samples, and sends it to a `solver` as `smt` text. A rule is refuted only after `replay` has
//! confirmed the counterexample on the evaluator.

mod decide;
mod formula;
mod mutate;
mod obligation;
mod observable;
mod permissions;
mod refine;
mod replay;
mod smt;
mod solver;
mod symbolic;
mod verdict;

use dagsel_diagnostics::Diagnostic;
use dagsel_model::rules::{Rule, RuleKind};
use dagsel_runtime::description::Description;
use dagsel_runtime::term::{Term, TermKind};

use crate::decide::{Finding, Trial};
use crate::formula::FALSE;
#[doc(hidden)]
pub use crate::mutate::{Mutant, Mutation, mutants};
use crate::obligation::{Obligation, obligations, with_rereads, without_sharing};
use crate::permissions::Permissions;
pub use crate::solver::Solver;
pub use crate::verdict::{Report, Verdict};

const SHARING: &str = "other users of an `anyext` or a `freeze` must see the same bits: \
    put `one_use` on it, and on each node between it and the root";

/// Judges the rules of one pattern file. Several threads may share one.
#[derive(Clone, Copy)]
pub struct Prover<'a> {
    pub description: &'a Description,
    /// Without one, rules are only tested.
    pub solver: Option<&'a Solver>,
}

impl Prover<'_> {
    /// Judges the `instances` of one written rule. Returns an error if the solver itself fails.
    pub fn prove(&self, instances: &[Rule]) -> Result<Report, String> {
        self.worst(instances, false)
    }

    fn worst(&self, instances: &[Rule], is_quick: bool) -> Result<Report, String> {
        let mut worst = Report::vacuous();
        let instances = Vec::from_iter(
            instances
                .iter()
                .map(|it| with_rereads(it, self.description)),
        );
        let obligations = instances
            .iter()
            .flat_map(|rule| obligations(rule, self.description).map(move |it| (rule, it)));
        for (rule, obligation) in obligations {
            let mut report = match obligation {
                Ok(obligation) => self.judge(rule, &obligation, is_quick)?,
                Err(reason) => Report::unmodelled(reason),
            };
            if report.verdict == Verdict::Refuted {
                if self.fails_by_sharing(rule) {
                    report.refutation = report.refutation.map(|it| it.help(SHARING));
                }
                return Ok(report);
            }
            if report.severity() > worst.severity() {
                worst = report;
            }
        }
        Ok(worst)
    }

    /// Whether a refuted rule would pass the quick tests if all its operations had `one_use`.
    fn fails_by_sharing(&self, rule: &Rule) -> bool {
        without_sharing(rule).is_some_and(|it| refute_quickly(self.description, &[it]).is_none())
    }

    fn judge(
        &self,
        rule: &Rule,
        obligation: &Obligation,
        is_quick: bool,
    ) -> Result<Report, String> {
        if is_quick && obligation.fails == FALSE {
            return Ok(Report::new(Verdict::Proved, None));
        }
        let permissions = Permissions::of(rule);
        let trial = Trial {
            rule,
            description: self.description,
            obligation,
            solver: self.solver,
            is_quick,
        };
        let is_definition = obligation.fails == FALSE && selects_one_instruction(rule);
        Ok(match (trial.decide()?, permissions.invented()) {
            (Finding::Refuted(example), _) => Report::refuted(rule, self.description, &example),
            (Finding::Vacuous, _) => Report::vacuous(),
            (Finding::Unmodelled(reason), _) | (_, Some(reason)) => Report::unmodelled(reason),
            _ if is_definition => Report::new(Verdict::ByDefinition, permissions.needed()),
            (Finding::Proved, None) => Report::new(Verdict::Proved, permissions.needed()),
            (Finding::Tested(doubt), None) => Report::tested(doubt, permissions.needed()),
        })
    }
}

/// The error for one written rule, if the quick tests refute it. They need no solver.
pub fn refute_quickly(description: &Description, instances: &[Rule]) -> Option<Diagnostic> {
    let lacks_semantics = |term: &Term| matches!(term.kind, TermKind::Instruction(id) if description[id].semantics.is_none());
    if instances
        .iter()
        .all(|rule| rule.terms.iter().any(|it| lacks_semantics(it.1)))
    {
        return None;
    }
    let prover = Prover {
        description,
        solver: None,
    };
    prover.worst(instances, true).ok()?.refutation
}

fn selects_one_instruction(rule: &Rule) -> bool {
    let instructions = rule
        .terms
        .iter()
        .filter(|it| matches!(it.1.kind, TermKind::Instruction(_)));
    rule.kind == RuleKind::Pat && instructions.count() == 1
}
