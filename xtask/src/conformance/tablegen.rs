//! The suites that hold `dagsel records` to `llvm-tblgen --dump-json`.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::{Check, Report};
use crate::failure::{Verdict, attempt};
use crate::files::{matching, write_whole};
use crate::suite::Harness;
use crate::tablegen::compare::{Comparison, Outcome};
use crate::tablegen::{llvm_headers, random};
use crate::{parallel, workspace};

/// How many of LLVM 22's installed `.td` files need no other file before them.
const STANDALONE_LLVM_FILES: usize = 19;
const CASES: &str = "crates/tablegen/tests/cases";
const RANDOM_PROGRAMS: u64 = 3000;
const RANDOM_ONE_IN: u32 = 2;

/// LLVM's installed files, our pattern files, and the cases of the front end's tests.
pub fn files(harness: &Harness) -> Result<Vec<Report>> {
    Ok(vec![
        llvm_files(harness)?,
        pattern_files(harness)?,
        cases(harness)?,
    ])
}

/// Seeded random programs.
pub fn random(harness: &Harness) -> Result<Vec<Report>> {
    let names = (0..RANDOM_PROGRAMS).map(|seed| (seed, format!("random-{seed:05}")));
    let sample = harness.sample(RANDOM_ONE_IN);
    let programs: Vec<_> = names.filter(|(_, name)| sample.has(name)).collect();
    let outcomes = parallel::map(&programs, |(seed, name)| {
        let file = save(name, &random::program(*seed))?;
        let comparison = Comparison::new(&harness.dagsel, &file, Path::new("."));
        Ok((name.clone(), attempt(comparison.outcome())?))
    })?;
    // Refusals agree too easily to be most of the test.
    let report = report("tablegen-random", outcomes, programs.len() / 2, harness)?;
    Ok(vec![report.sampled(RANDOM_ONE_IN)])
}

fn llvm_files(harness: &Harness) -> Result<Report> {
    let headers = llvm_headers()?;
    let outcomes = outcomes(harness, matching(&headers, "**/*.td")?, &headers)?;
    report("tablegen-llvm", outcomes, STANDALONE_LLVM_FILES, harness)
}

/// The other pattern files are compared as parts of these.
fn pattern_files(harness: &Harness) -> Result<Report> {
    let targets = workspace::targets()?;
    let mut files = Vec::new();
    for example in workspace::files("examples/**/*.td")? {
        // A root includes the prelude or a target, and a part of one does not.
        let text = fs::read_to_string(workspace::root().join(&example))?;
        let is_root = text.lines().any(|it| it.starts_with("include "));
        files.extend(is_root.then_some(example));
    }
    files.extend(targets);
    files.push("patterns/dagsel.td".into());
    files.retain(|file| harness.wants(&file.to_string_lossy()));
    let checks = parallel::map(&files, |file| {
        let comparison = Comparison::new(&harness.dagsel, file, Path::new("patterns"));
        let comparison = comparison.beside(file.parent().unwrap_or(file));
        Ok(Check {
            name: file.display().to_string(),
            verdict: attempt(comparison.expect(Outcome::Accepted))?,
        })
    })?;
    Ok(Report::new("tablegen-patterns", checks))
}

fn cases(harness: &Harness) -> Result<Report> {
    let mut cases = Vec::new();
    for (folder, expected) in [
        ("accepted", Outcome::Accepted),
        ("refused", Outcome::Refused),
    ] {
        for file in workspace::files(&format!("{CASES}/{folder}/*.td"))? {
            let text = fs::read_to_string(workspace::root().join(&file))?.replace("\r\n", "\n");
            for (number, program) in (1..).zip(text.split("\n\n")) {
                let name = format!("{folder}-{}-{number}", workspace::stem(&file));
                cases.push((name, format!("{program}\n"), expected));
            }
        }
    }
    cases.retain(|(name, ..)| harness.wants(name));
    let includes = Path::new(CASES).join("include");
    let checks = parallel::map(&cases, |(name, program, expected)| {
        let comparison = Comparison::new(&harness.dagsel, &save(name, program)?, &includes);
        Ok(Check {
            name: name.clone(),
            verdict: attempt(comparison.expect(*expected))?,
        })
    })?;
    Ok(Report::new("tablegen-cases", checks))
}

type Outcomes = Vec<(String, Verdict<Outcome>)>;

fn outcomes(harness: &Harness, mut files: Vec<PathBuf>, includes: &Path) -> Result<Outcomes> {
    files.retain(|file| harness.wants(&file.to_string_lossy()));
    parallel::map(&files, |file| {
        let name = file.strip_prefix(includes)?.display().to_string();
        Ok((
            name,
            attempt(Comparison::new(&harness.dagsel, file, includes).outcome())?,
        ))
    })
}

/// A report on inputs that may be refused, so long as `least` of them are not.
fn report(list: &str, outcomes: Outcomes, least: usize, harness: &Harness) -> Result<Report> {
    let is_refused = |(_, it): &&(_, Verdict<_>)| matches!(it, Ok(Outcome::Refused));
    let (all, refused) = (outcomes.len(), outcomes.iter().filter(is_refused).count());
    println!("{list}: both refuse {refused} of {all}");
    let is_enough = all - refused >= least || !harness.sample(1).is_complete();
    ensure!(
        is_enough,
        "{list}: fewer than {least} have records to compare"
    );
    let checks = outcomes.into_iter().map(|(name, outcome)| Check {
        name,
        verdict: outcome.map(drop),
    });
    Ok(Report::new(list, checks.collect()))
}

/// Leaves a program where the command in a report can find it.
fn save(name: &str, program: &str) -> Result<PathBuf> {
    let file = workspace::scratch().join(format!("tablegen/{name}.td"));
    write_whole(&file, program.as_bytes())?;
    Ok(file)
}
