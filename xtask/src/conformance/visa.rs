//! The `visa` suite: Intel's finalizer must take our vISA, and its assembler the result.
//!
//! The finalizer fails a kernel that spills registers, so the gate also tests dagsel's choice of the
//! width. `visa-widths` forces a width, at which a kernel's values may exceed the registers.

use std::fs;
use std::path::Path;

use anyhow::{Result, ensure};

use super::{Check, Report};
use crate::corpus::{Compiled, Flavour};
use crate::failure::{Cause, Kind, attempt};
use crate::igc::Platform;
use crate::suite::Harness;
use crate::tool::Tool;
use crate::{parallel, workspace};

/// A seed runs one in this many programs.
const ONE_IN: u32 = 16;

pub fn run(harness: &Harness) -> Result<Vec<Report>> {
    let programs = (harness.corpus).compile(Flavour::Nvptx, |it| harness.sample(ONE_IN).has(it))?;
    let results = parallel::map(&programs, |compiled| check_program(harness, compiled))?;
    let (chosen, forced): (Vec<_>, Vec<_>) = results.into_iter().unzip();
    let report = |list, checks: Vec<Vec<Check>>| {
        Report::new(list, checks.into_iter().flatten().collect()).sampled(ONE_IN)
    };
    let mut files = workspace::files("tests/data/intel/*")?;
    files.retain(|path| harness.wants(&path.to_string_lossy()));
    let files = parallel::flat_map(&files, |path| check_test_file(harness, path))?;
    Ok(vec![
        report("visa", chosen),
        report("visa-widths", forced),
        Report::new("visa-tests", files),
    ])
}

fn all_widths() -> impl Iterator<Item = (Platform, u32)> {
    let platforms = Platform::ALL.into_iter();
    platforms.flat_map(|platform| platform.widths.iter().map(move |simd| (platform, *simd)))
}

/// Gives the checks of `visa`, one for each processor, and that of `visa-widths`, for which the name
/// picks a processor and a width.
fn check_program(harness: &Harness, compiled: &Compiled) -> Result<(Vec<Check>, Vec<Check>)> {
    let (name, kernels) = (compiled.program.name.as_str(), compiled.program.kernels());
    let check = |platform: Platform, simd| {
        let job = Job {
            harness,
            name,
            input: &compiled.ir.path,
            platform,
            simd,
            may_spill: simd.is_some_and(|it| it > platform.widths[0]),
        };
        job.check(&kernels, |cause| {
            !platform.has_double && cause == Some(Cause::NoDouble)
        })
    };
    let chosen = Platform::ALL.map(|platform| check(platform, None));
    let widths = Vec::from_iter(all_widths());
    let (platform, simd) = widths[crc32fast::hash(name.as_bytes()) as usize % widths.len()];
    let forced = check(platform, Some(simd))?;
    Ok((chosen.into_iter().collect::<Result<_>>()?, vec![forced]))
}

/// These functions show each rule, and some are meant to be refused. The snapshots of the Intel
/// tests say which, so here only a fault of the vISA counts.
fn check_test_file(harness: &Harness, path: &Path) -> Result<Vec<Check>> {
    let text = fs::read_to_string(workspace::root().join(path))?;
    let headings = text.lines().filter(|it| it.ends_with('{'));
    let names = headings.filter_map(|it| it.split_once('@')?.1.split('(').next());
    let (names, stem) = (Vec::from_iter(names), workspace::stem(path));
    ensure!(!names.is_empty(), "{} has no function", path.display());
    let check = |(platform, simd)| {
        let job = Job {
            harness,
            name: &stem,
            input: path,
            platform,
            simd: Some(simd),
            may_spill: false,
        };
        job.check(&names, |cause| cause != Some(Cause::BadOutput))
    };
    all_widths().map(check).collect()
}

/// One file on its way through dagsel and the finalizer.
#[derive(Clone, Copy)]
struct Job<'a> {
    harness: &'a Harness,
    name: &'a str,
    input: &'a Path,
    platform: Platform,
    /// Absent if dagsel chooses.
    simd: Option<u32>,
    may_spill: bool,
}

impl Job<'_> {
    fn title(self) -> String {
        let width = self.simd.map(|it| format!("simd{it}/")).unwrap_or_default();
        format!("{}/{width}{}", self.platform.cpu, self.name)
    }

    fn check(
        self,
        functions: &[&str],
        may_refuse: impl Fn(Option<Cause>) -> bool,
    ) -> Result<Check> {
        Ok(Check {
            name: self.title(),
            verdict: attempt(self.finalize(functions, may_refuse))?,
        })
    }

    fn finalize(
        self,
        functions: &[&str],
        may_refuse: impl Fn(Option<Cause>) -> bool,
    ) -> Result<()> {
        let select = self.harness.dagsel.visa(self.input, self.platform.cpu);
        let select = select.args(self.simd.map(|it| format!("--simd={it}")));
        let Some(visa) = select_the_rest(&select, functions, may_refuse)? else {
            return Ok(());
        };
        let folder = workspace::scratch().join("visa").join(self.title());
        (self.platform).finalize_strictly(&folder, &visa, self.may_spill)?;
        Ok(fs::remove_dir_all(folder)?)
    }
}

/// The vISA of the functions that dagsel does not rightly refuse, if there are any.
fn select_the_rest(
    select: &Tool,
    functions: &[&str],
    may_refuse: impl Fn(Option<Cause>) -> bool,
) -> Result<Option<String>> {
    let mut rest = functions.to_vec();
    while !rest.is_empty() {
        let select = (select.clone()).args(rest.iter().flat_map(|it| ["--function", it]));
        let output = select.output()?;
        let Err(failure) = select.check(&output) else {
            return Ok(Some(String::from_utf8(output.stdout)?));
        };
        let count = rest.len();
        for error in output.errors().filter(|it| may_refuse(it.cause)) {
            rest.retain(|name| error.function.as_deref() != Some(name));
        }
        if rest.len() == count || failure.kind != Kind::Refused {
            return Err(failure.into());
        }
    }
    Ok(None)
}
