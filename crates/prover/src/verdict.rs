//! What the prover says about a rule.

use std::fmt;

use dagsel_diagnostics::Diagnostic;
use dagsel_model::rules::Rule;
use dagsel_runtime::description::Description;

use super::replay::Counterexample;

/// How much is known about a rule's correctness, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// The rule emits one instruction, whose semantics is the same term as the left side.
    ByDefinition,
    Proved,
    /// No test shows a fault.
    Tested,
    /// The prover cannot check the rule.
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

/// Why a rule is only tested, from the best evidence to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Doubt {
    Exhaustive,
    /// It is proved with each width divided by `factor`.
    Narrow {
        factor: u32,
    },
    NoSolver,
    Limit,
    /// The solver's counterexample relies on an uninterpreted function, and does not hold for the
    /// real one.
    Uninterpreted,
    /// Each failing test passes with another choice of the left side's unspecified bits.
    OpenBits,
    /// The right side builds on approximate results.
    Rough,
    /// The right side has an error, within the bound that the left side permits.
    Approximate,
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Doubt::Exhaustive => "holds on every input",
            Doubt::Narrow { factor } => {
                return write!(f, "proved for words of {} bits", 32 / factor);
            }
            Doubt::NoSolver => "there is no solver",
            Doubt::Limit => "the solver reached its limit",
            Doubt::Uninterpreted => {
                "it rests on a NaN's payload, or on a function that the solver does not know"
            }
            Doubt::OpenBits => {
                "the left side must choose its open bits in a way that the prover does not try"
            }
            Doubt::Rough => "holds on each test, with errors up to the bounds of its steps",
            Doubt::Approximate => "within its error bound on each test",
        })
    }
}

/// The verdict on one written rule, which is the worst on any of its instances.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    pub verdict: Verdict,
    /// Why it is not proved, or which permission it needs.
    pub reason: Option<String>,
    /// For a refuted rule: its place, the inputs, and what both sides do.
    pub refutation: Option<Diagnostic>,
    /// It is unmodelled because it can never apply.
    pub is_vacuous: bool,
    doubt: Option<Doubt>,
}

impl Report {
    pub(super) fn new(verdict: Verdict, reason: Option<String>) -> Report {
        Report {
            verdict,
            reason,
            refutation: None,
            is_vacuous: false,
            doubt: None,
        }
    }

    pub(super) fn tested(doubt: Doubt, permission: Option<String>) -> Report {
        let reason = permission.map_or(doubt.to_string(), |it| format!("{doubt}; {it}"));
        Report {
            doubt: Some(doubt),
            ..Report::new(Verdict::Tested, Some(reason))
        }
    }

    pub(super) fn unmodelled(reason: String) -> Report {
        Report::new(Verdict::Unmodelled, Some(reason))
    }

    pub(super) fn vacuous() -> Report {
        let reason = "its guard never holds, or its left side never has a value";
        Report {
            is_vacuous: true,
            ..Report::unmodelled(reason.to_owned())
        }
    }

    pub(super) fn refuted(
        rule: &Rule,
        description: &Description,
        example: &Counterexample,
    ) -> Report {
        let left = rule.display_term(description, rule.left);
        let mut error = Diagnostic::error(format!("refuted: {}", example.failure))
            .label(rule.span, "")
            .note(format!("matching {left}"));
        for &span in &rule.instantiations {
            error = error.label(span, "instantiated here");
        }
        let mut reason = example.failure.to_owned();
        let parts = [
            ("with", &example.inputs),
            ("left:", &example.left),
            ("right:", &example.right),
        ];
        for (heading, lines) in parts.into_iter().filter(|it| !it.1.is_empty()) {
            let part = format!("{heading} {}", lines.join(", "));
            reason = format!("{reason}; {part}");
            error = error.note(part);
        }
        Report {
            refutation: Some(error),
            ..Report::new(Verdict::Refuted, Some(reason))
        }
    }

    /// A sort key that puts the worst verdict last. An instance that never applies decides the
    /// verdict only if no instance applies.
    pub(super) fn severity(&self) -> impl Ord + use<> {
        (
            !self.is_vacuous,
            self.verdict,
            self.doubt,
            self.reason.is_some(),
        )
    }
}
