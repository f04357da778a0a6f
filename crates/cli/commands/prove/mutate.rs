//! `dagsel mutate`.

use dagsel_diagnostics::Sources;
use dagsel_verify::prove::{Mutant, Mutation, Prover, Report, Verdict, mutants};
use serde_json::{Value, json};

use super::subject::{Subject, judge_each, subjects};
use crate::{Result, output};

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    #[command(flatten)]
    prove: super::Options,
    #[command(flatten)]
    sample: Sample,
}

#[derive(Clone, Copy, clap::Args)]
struct Sample {
    /// Try only about one mutant in so many
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u32).range(1..))]
    one_in: u32,
    /// Which of those samples to try; seeds in a row share no mutant until all are tried
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u32,
}

impl Sample {
    fn has(self, subject: &Subject, mutant: &Mutant) -> bool {
        let hash = crc32fast::hash(format!("{}{}", subject.name, mutant.change).as_bytes());
        hash % self.one_in == self.seed % self.one_in
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Status {
    Refuted,
    /// The mutant is also a correct rule.
    Proved,
    NeverApplies,
    Undecided,
}

const STATUSES: [(Status, &str); 4] = [
    (Status::Refuted, "refuted"),
    (Status::Proved, "proved"),
    (Status::NeverApplies, "never_applies"),
    (Status::Undecided, "undecided"),
];

struct Outcome {
    /// Its place among all mutants of its rule.
    number: usize,
    mutant: Mutant,
    report: Report,
}

impl Outcome {
    fn status(&self) -> Status {
        match self.report.verdict {
            Verdict::Refuted => Status::Refuted,
            Verdict::Proved | Verdict::ByDefinition => Status::Proved,
            _ if self.report.is_vacuous => Status::NeverApplies,
            Verdict::Tested | Verdict::Unmodelled => Status::Undecided,
        }
    }

    fn status_name(&self) -> &'static str {
        STATUSES[self.status() as usize].1
    }
}

pub fn run(Options { prove, sample }: Options, sources: &mut Sources) -> Result<()> {
    let solver = prove.solver.or_tests(sources)?;
    let set = prove.patterns.rules(sources)?;
    let subjects = subjects(&set, &prove.filter, sources)?;
    let prover = Prover {
        description: &set.description,
        solver: solver.as_ref(),
    };
    let outcomes = judge_each(&subjects, |subject| try_mutants(prover, subject, sample))?;
    let outcomes: Vec<_> = (subjects.iter().zip(&outcomes))
        .flat_map(|(subject, outcomes)| outcomes.iter().map(move |it| (subject, it)))
        .collect();
    output::print(match prove.json {
        true => format!("{:#}\n", as_json(&outcomes)),
        false => as_text(&outcomes),
    })
}

/// Judges the mutants of a rule's first instance. The results are meaningful only if the unmutated
/// instance gets the best verdict that this prover can give.
fn try_mutants(prover: Prover, subject: &Subject, sample: Sample) -> Result<Vec<Outcome>, String> {
    let rule = &subject.instances[0];
    let mut mutants = Vec::from_iter(mutants(rule, prover.description).into_iter().enumerate());
    mutants.retain(|(_, it)| sample.has(subject, it));
    let worst = if prover.solver.is_some() {
        Verdict::Proved
    } else {
        Verdict::Tested
    };
    if mutants.is_empty() || prover.prove(&subject.instances[..1])?.verdict > worst {
        return Ok(Vec::new());
    }
    let judge = |(number, mutant): (usize, Mutant)| {
        let report = prover.prove(&[mutant.apply(rule)])?;
        Ok(Outcome {
            number,
            mutant,
            report,
        })
    };
    mutants.into_iter().map(judge).collect()
}

fn as_json(outcomes: &[(&Subject, &Outcome)]) -> Value {
    let mutants = outcomes.iter().map(|(subject, outcome)| {
        json!({
            "id": [subject.instances[0].source.index(), outcome.number],
            "name": subject.name,
            "file": subject.file,
            "line": subject.line,
            "mutation": outcome.mutant.mutation.name(),
            "change": outcome.mutant.change,
            "fate": outcome.status_name(),
            "reason": outcome.report.reason,
        })
    });
    json!({ "mutants": Value::from_iter(mutants) })
}

/// The mutants that survive, and the counts for each kind.
fn as_text(outcomes: &[(&Subject, &Outcome)]) -> String {
    let survivors = outcomes
        .iter()
        .filter(|it| it.1.status() != Status::Refuted);
    let survivors = survivors
        .map(|(subject, it)| format!("{subject}: {}: {}\n", it.status_name(), it.mutant.change));
    let totals = Mutation::ALL.map(|mutation| {
        let of_kind = outcomes
            .iter()
            .filter(|it| it.1.mutant.mutation == mutation);
        let counts = STATUSES.map(|(status, name)| {
            format!(
                "{} {name}",
                of_kind.clone().filter(|it| it.1.status() == status).count()
            )
        });
        format!("{}: {}\n", mutation.name(), counts.join(", "))
    });
    survivors.chain(totals).collect()
}
