//! The `pseudocode` suite. AMD's manuals give pseudocode for each instruction, and its result must be
//! one that the instruction's `Semantics` allow. The same trials must then catch planted mistakes.

mod arithmetic;
mod mistakes;
mod trial;

use std::fs;

use anyhow::{Context, Error, Result, ensure};
use dagsel_runtime::description::{Description, Instruction, Processor, Semantics};
use dagsel_targets::Compiler;
use fastrand::Rng;

use super::exceptions::{self, Exception};
use super::{Check, Report};
use crate::failure::{Failure, Kind};
use crate::files::write_whole;
use crate::pseudocode::{Manual, parse};
use crate::suite::Harness;
use crate::{parallel, sample, workspace};
use trial::{Reference, Trial};

/// Each is the name of a feature of the target, and of a folder of tinygrad.
const FAMILIES: [&str; 3] = ["rdna3", "rdna4", "cdna"];

const TRIALS: usize = 2000;

const CHECKED_FLOOR_PERCENT: usize = 90;

/// About one mistake in ten changes no result that is compared, such as `sext` for the `zext` of a
/// small number.
const CAUGHT_FLOOR_PERCENT: usize = 85;

struct Family<'a> {
    name: &'a str,
    manual: Manual,
    description: &'a Description,
    aliases: &'a [Exception],
    gaps: &'a [Exception],
}

/// How many mistakes were planted in an instruction, and those that its trials missed.
struct Planted {
    count: usize,
    missed: Vec<String>,
}

pub fn run(harness: &Harness) -> Result<Vec<Report>> {
    let description = &*Compiler::shipped("gfx1101")?.description;
    for processor in description.processors.iter() {
        let has_family = FAMILIES.iter().any(|it| is_of(processor, it));
        ensure!(has_family, "{} is of no known family", processor.name);
    }
    let (aliases, gaps) = (table("aliases")?, table("gaps")?);
    let mut checks = Vec::new();
    for name in FAMILIES {
        let family = Family {
            name,
            manual: Manual::installed(name)?,
            description,
            aliases: &aliases,
            gaps: &gaps,
        };
        checks.extend(family.checks(harness)?);
    }
    for line in aliases.iter().chain(&gaps) {
        ensure!(
            harness.sample(1).is_filtered() || checks.iter().any(|it| line.covers(&it.name)),
            "`{}` in xtask/conformance/pseudocode/ names no check",
            line.name
        );
    }
    let with_floor =
        |report: Report, family| report.with_floor(format!("{family}/"), CHECKED_FLOOR_PERCENT);
    Ok(vec![
        FAMILIES
            .iter()
            .fold(Report::new("pseudocode", checks), with_floor),
    ])
}

/// A file in the format of a list of exceptions.
fn table(name: &str) -> Result<Vec<Exception>> {
    let file = format!("xtask/conformance/pseudocode/{name}.txt");
    let text = fs::read_to_string(workspace::root().join(&file)).context(file.clone())?;
    exceptions::parse(&text).context(file)
}

fn is_of(processor: &Processor, family: &str) -> bool {
    processor.features.iter().any(|it| it == family)
}

/// An instruction on one family.
struct Subject<'a> {
    /// The name of its check.
    name: String,
    instruction: &'a Instruction,
    lanes: u32,
}

impl Family<'_> {
    fn checks(&self, harness: &Harness) -> Result<Vec<Check>> {
        let instructions = self.description.instructions.iter();
        let subjects = instructions.filter_map(|it| self.subject(it));
        let subjects = Vec::from_iter(subjects.filter(|it| harness.wants(&it.name)));
        let outcomes = parallel::map(&subjects, |it| Ok(self.check(it)))?;
        self.summarize(harness, &outcomes)?;
        let check = |(Subject { name, .. }, outcome): (Subject, Result<_>)| Check {
            verdict: outcome.map(drop).map_err(|error| failure(&name, &error)),
            name,
        };
        Ok(subjects.into_iter().zip(outcomes).map(check).collect())
    }

    fn subject<'a>(&self, instruction: &'a Instruction) -> Option<Subject<'a>> {
        let mut processors = instruction
            .processors
            .iter()
            .map(|it| &self.description[*it]);
        let processor = processors.find(|it| is_of(it, self.name))?;
        arithmetic::includes(self.description, instruction).then(|| Subject {
            name: format!("{}/{}", self.name, instruction.name),
            instruction,
            lanes: processor.simd_widths.last().copied().unwrap_or(1),
        })
    }

    /// Prints the counts, and fails if too many planted mistakes are missed.
    fn summarize(&self, harness: &Harness, outcomes: &[Result<Planted>]) -> Result<()> {
        let passed = Vec::from_iter(outcomes.iter().flatten());
        let missed = Vec::from_iter(passed.iter().flat_map(|it| &it.missed).map(String::as_str));
        let planted: usize = passed.iter().map(|it| it.count).sum();
        let caught = planted - missed.len();
        println!(
            "{}: {} of {} arithmetic instructions agree; {caught} of {planted} planted mistakes are caught",
            self.name,
            passed.len(),
            outcomes.len(),
        );
        let path = workspace::scratch().join(format!("pseudocode-missed-{}.txt", self.name));
        write_whole(&path, missed.join("\n").as_bytes())?;
        ensure!(
            harness.sample(1).is_filtered() || 100 * caught >= CAUGHT_FLOOR_PERCENT * planted,
            "fewer than {CAUGHT_FLOOR_PERCENT}% are caught; {} has the others",
            path.display()
        );
        Ok(())
    }

    fn check(&self, subject: &Subject) -> Result<Planted> {
        let semantics = subject
            .instruction
            .semantics
            .as_ref()
            .context("it has no Semantics")?;
        let trials = self.trials(subject, semantics)?;
        let judge = |semantics: &Semantics| {
            trials
                .iter()
                .try_for_each(|it| it.judge(self.description, semantics))
        };
        judge(semantics).context("the pseudocode gives another value")?;

        let mutants = mistakes::plant(self.description, semantics);
        let missed = mutants.iter().filter(|(_, mutant)| judge(mutant).is_ok());
        let missed =
            Vec::from_iter(missed.map(|(change, _)| format!("{}: {change}", subject.name)));
        let count = mutants.len();
        ensure!(missed.len() < count, "no planted mistake is caught");
        Ok(Planted { count, missed })
    }

    /// The trials that lie in none of the instruction's gaps.
    fn trials(&self, subject: &Subject, semantics: &Semantics) -> Result<Vec<Trial>> {
        let Subject {
            name,
            instruction,
            lanes,
        } = subject;
        let alias = self.aliases.iter().find(|it| it.covers(name));
        let alias = alias.map_or(&instruction.name, |it| &it.cause);
        let (alias, preamble) = alias.split_once(" after ").unwrap_or((alias, ""));
        let (manual, alias) = match alias.split_once('/') {
            Some((family, alias)) => (&Manual::installed(family)?, alias),
            None => (&self.manual, alias),
        };
        let gaps = Vec::from_iter(self.gaps.iter().filter(|it| it.covers(name)));
        let reference = Reference {
            manual,
            preamble: parse(preamble)?,
            code: manual.code(alias)?,
            gaps: gaps
                .iter()
                .map(|it| parse(&it.cause))
                .collect::<Result<_>>()?,
        };

        let mut rng = Rng::with_seed(sample::number(name).into());
        let draw = |_| reference.trial(self.description, instruction, *lanes, &mut rng);
        let mut trials: Vec<_> = (0..TRIALS).map(draw).collect::<Result<_>>()?;
        for (number, gap) in gaps.iter().enumerate() {
            let mut inside = trials.iter().filter(|it| it.gap == Some(number));
            ensure!(
                inside.any(|it| it.judge(self.description, semantics).is_err()),
                "the gap `{}` hides no disagreement",
                gap.cause
            );
        }
        trials.retain(|it| it.gap.is_none());
        ensure!(2 * trials.len() >= TRIALS, "its gaps hide most trials");
        Ok(trials)
    }
}

fn failure(check: &str, error: &Error) -> Failure {
    Failure {
        kind: Kind::Wrong,
        tool: "pseudocode".to_owned(),
        cause: error.to_string(),
        named_cause: None,
        detail: error.source().map(|it| it.to_string()).unwrap_or_default(),
        command: format!("cargo xtask conformance pseudocode --filter {check}"),
    }
}
