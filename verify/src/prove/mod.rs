//! Proves that each rule's right side refines its left side.
//!
//! `symbolic` runs both sides on unknown inputs, `refine` says when one allows the other, and
//! `obligation` joins them in one `formula`. `decide` evaluates that on `sample`s and hands it to a
//! `solver`. A rule is refuted only once `confirm` has replayed the inputs on the evaluator.

mod cache;
mod confirm;
mod decide;
mod formula;
mod narrow;
mod obligation;
mod refine;
mod sample;
mod smt;
mod solver;
mod symbolic;

use std::path::PathBuf;

use dagsel_diagnostics::Diagnostic;
use dagsel_matcher_gen::rules::{Rule, RuleKind};
use dagsel_runtime::description::Description;
use dagsel_runtime::ir::Flags;
use dagsel_runtime::term::TermKind;

use self::cache::Cache;
pub use self::confirm::Counterexample;
use self::decide::{Finding, Trial};
use self::formula::FALSE;
use self::obligation::{Obligation, placements, qualifiers};
use self::smt::{Detail, Script};
pub use self::solver::Solver;
use self::symbolic::permitted_error;

/// How sure a rule is, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// It selects one instruction whose meaning is the pattern itself.
    ByDefinition,
    Proved,
    /// No test shows a fault.
    Tested,
    /// Nothing is known.
    Unmodelled,
    Refuted,
}

impl Verdict {
    pub const ALL: [Verdict; 5] = [
        Verdict::Proved,
        Verdict::ByDefinition,
        Verdict::Tested,
        Verdict::Unmodelled,
        Verdict::Refuted,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Verdict::ByDefinition => "by_definition",
            Verdict::Proved => "proved",
            Verdict::Tested => "tested",
            Verdict::Unmodelled => "unmodelled",
            Verdict::Refuted => "refuted",
        }
    }
}

/// The verdict on one written rule, which is the worst on any of its instances.
#[derive(Clone, Debug)]
pub struct Report {
    pub verdict: Verdict,
    /// Why it is not proved, or which permission it needs.
    pub reason: Option<String>,
    /// For a refuted rule: its place, the inputs, and what both sides do.
    pub refutation: Option<Diagnostic>,
}

impl Report {
    fn new(verdict: Verdict, reason: Option<String>) -> Report {
        Report {
            verdict,
            reason,
            refutation: None,
        }
    }
}

/// Judges rules. Several threads may share one.
pub struct Prover {
    solver: Option<Solver>,
    effort: u32,
    cache: Cache,
}

impl Prover {
    /// Without a `solver` it only tests. `effort` multiplies the solver's limit. Findings are kept
    /// in the folder `cache`, if there is one.
    pub fn new(solver: Option<Solver>, effort: u32, cache: Option<PathBuf>) -> Prover {
        let cache = Cache::new(cache);
        Prover {
            solver,
            effort,
            cache,
        }
    }

    /// Judges the `instances` of one written rule. It is an error if the solver breaks down.
    pub fn prove(&self, instances: &[Rule], description: &Description) -> Result<Report, String> {
        let mut worst: Option<Report> = None;
        for rule in instances {
            let placements = match placements(rule) {
                Ok(placements) => placements,
                Err(reason) => return Ok(Report::new(Verdict::Unmodelled, Some(reason))),
            };
            for placement in placements {
                let report = match Obligation::new(rule, description, &placement) {
                    Ok(obligation) => self.judge(rule, description, &obligation)?,
                    Err(reason) => Some(Report::new(Verdict::Unmodelled, Some(reason))),
                };
                let severity =
                    |it: &Option<Report>| it.as_ref().map(|it| (it.verdict, it.reason.is_some()));
                if severity(&report) > severity(&worst) {
                    worst = report;
                }
                if let Some(refuted) = worst.take_if(|it| it.verdict == Verdict::Refuted) {
                    return Ok(refuted);
                }
            }
        }
        let reason = "its guard never holds, or its left side never has a value";
        Ok(worst.unwrap_or(Report::new(Verdict::Unmodelled, Some(reason.to_owned()))))
    }

    /// `None` if the obligation is vacuous.
    fn judge(
        &self,
        rule: &Rule,
        description: &Description,
        obligation: &Obligation,
    ) -> Result<Option<Report>, String> {
        let flags = RuleFlags::of(rule);
        if let Some(name) = flags.invented.names().next() {
            let reason = format!("it adds `{name}`, which the left side does not have");
            return Ok(Some(Report::new(Verdict::Unmodelled, Some(reason))));
        }
        let trial = Trial {
            rule,
            description,
            obligation,
            solver: self.solver.as_ref(),
            effort: self.effort,
            permissions: flags.inexact,
        };
        let scripts = [obligation.fails, obligation.matters]
            .map(|it| Script::new(&obligation.entries, it, Detail::Exact).text);
        let question = (
            scripts,
            trial.solver.map(Solver::version),
            self.effort,
            flags.inexact,
        );
        let instructions = rule
            .terms
            .iter()
            .filter(|it| matches!(it.1.kind, TermKind::Instruction(_)));
        let is_definition =
            obligation.fails == FALSE && rule.kind == RuleKind::Pat && instructions.count() == 1;
        let needed: Vec<_> = (flags.inexact | flags.contracted).names().collect();
        let needs = (!needed.is_empty()).then(|| format!("needs `{}`", needed.join("`, `")));
        Ok(Some(match self.cache.get(question, || trial.decide())? {
            Finding::Vacuous => return Ok(None),
            Finding::Proved | Finding::Tested(_) if is_definition => {
                Report::new(Verdict::ByDefinition, needs)
            }
            Finding::Proved => Report::new(Verdict::Proved, needs),
            Finding::Tested(reason) => Report::new(Verdict::Tested, Some(reason)),
            Finding::Unmodelled(reason) => Report::new(Verdict::Unmodelled, Some(reason)),
            Finding::Refuted(example) => Report {
                refutation: Some(refutation(rule, description, &example)),
                ..Report::new(Verdict::Refuted, Some(example.to_string()))
            },
        }))
    }
}

/// The flags of a rule that permit another result, rather than promise something.
#[derive(Default)]
struct RuleFlags {
    /// Those of the left side that permit an error.
    inexact: Flags,
    contracted: Flags,
    /// Those that only the right side has, and that its formula does not show.
    invented: Flags,
}

impl RuleFlags {
    fn of(rule: &Rule) -> RuleFlags {
        let (mut flags, mut left, mut right) = (RuleFlags::default(), Flags::NONE, Flags::NONE);
        for ((_, term), is_left) in rule.terms.iter().zip(rule.left_terms()) {
            let stated = qualifiers(term).flags;
            *(if is_left { &mut left } else { &mut right }) |= stated;
            if let (TermKind::Operation(op, _), true) = (term.kind, is_left) {
                flags.inexact |= permitted_error(op, stated).unwrap_or_default();
            }
        }
        flags.inexact |= left & Flags::REASSOC;
        flags.contracted = left & Flags::CONTRACT;
        flags.invented = right & Flags(!left.0) & (Flags::REASSOC | Flags::CONTRACT);
        flags
    }
}

fn refutation(rule: &Rule, description: &Description, example: &Counterexample) -> Diagnostic {
    let mut error = Diagnostic::error(format!("refuted: {}", example.failure))
        .label(rule.span, "")
        .note(format!(
            "matching {}",
            rule.display_term(description, rule.left)
        ));
    for &span in &rule.instantiations {
        error = error.label(span, "instantiated here");
    }
    let parts = [
        ("with", &example.inputs),
        ("left:", &example.left),
        ("right:", &example.right),
    ];
    for (heading, lines) in parts.into_iter().filter(|it| !it.1.is_empty()) {
        error = error.note(format!("{heading} {}", lines.join(", ")));
    }
    error
}

impl std::fmt::Display for Counterexample {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let [inputs, left, right] = [&self.inputs, &self.left, &self.right].map(|it| it.join(", "));
        write!(
            f,
            "{}; inputs: {inputs}; left: {left}; right: {right}",
            self.failure
        )
    }
}
