//! The `visa` suite: Intel's finalizer must take our vISA, and its assembler the result.
//!
//! The finalizer fails a kernel that spills registers, though it finishes it. So `visa` wants that
//! to be its only complaint, and `visa-registers` wants none once such a kernel is selected again as
//! a driver would: at the least width, with the most registers.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::{Check, Report};
use crate::corpus::{Compiled, Flavour};
use crate::failure::{Kind, Verdict, attempt};
use crate::igc::Platform;
use crate::suite::Harness;
use crate::tool::Tool;
use crate::{parallel, workspace};

/// A seed runs one in this many programs.
const ONE_IN: u32 = 16;

pub fn run(harness: &Harness) -> Result<Vec<Report>> {
    let programs = (harness.corpus).compile(Flavour::Nvptx, |it| harness.sample(ONE_IN).has(it))?;
    let results = parallel::map(&programs, |compiled| check_program(harness, compiled))?;
    let (formed, fitted): (Vec<_>, Vec<_>) = results.into_iter().unzip();
    let report = |list, checks: Vec<Vec<Check>>| {
        Report::new(list, checks.into_iter().flatten().collect()).sampled(ONE_IN)
    };
    let mut files = workspace::files("tests/data/intel/*")?;
    files.retain(|path| harness.wants(&path.to_string_lossy()));
    let files = parallel::flat_map(&files, |path| check_test_file(harness, path))?;
    Ok(vec![
        report("visa", formed),
        report("visa-registers", fitted),
        Report::new("visa-tests", files),
    ])
}

fn all_widths() -> impl Iterator<Item = (Platform, u32)> {
    let platforms = Platform::ALL.into_iter();
    platforms.flat_map(|platform| platform.widths.iter().map(move |simd| (platform, *simd)))
}

/// On each processor at SIMD16, and on one that the name picks at another width. Gives the checks of
/// `visa`, and those of `visa-registers`.
fn check_program(harness: &Harness, compiled: &Compiled) -> Result<(Vec<Check>, Vec<Check>)> {
    let (name, kernels) = (compiled.program.name.as_str(), compiled.program.kernels());
    let (mut chosen, others): (Vec<_>, Vec<_>) = all_widths().partition(|it| it.1 == 16);
    chosen.push(others[crc32fast::hash(name.as_bytes()) as usize % others.len()]);
    let (mut formed, mut fitted) = (Vec::new(), Vec::new());
    for (platform, simd) in chosen {
        let lacks_double =
            |error: &str| !platform.has_double && error.ends_with("has no arithmetic on `double`");
        let job = Job {
            harness,
            name,
            input: &compiled.ir.path,
            platform,
            simd,
            options: &[],
        };
        let spilling = attempt(job.finalize(&kernels, lacks_double))?;
        if let (Ok(spilling), 16) = (&spilling, simd) {
            fitted.push(Check {
                name: format!("{}/{name}", platform.cpu),
                verdict: attempt(job.fit(spilling))?,
            });
        }
        formed.push(job.check(spilling));
    }
    Ok((formed, fitted))
}

/// These functions show each rule, and some are meant to be refused. The snapshots of the Intel
/// tests say which, so here only a fault of the vISA counts.
fn check_test_file(harness: &Harness, path: &Path) -> Result<Vec<Check>> {
    let text = fs::read_to_string(workspace::root().join(path))?;
    let headings = text.lines().filter(|it| it.ends_with('{'));
    let names = headings.filter_map(|it| it.split_once('@')?.1.split('(').next());
    let (names, stem) = (Vec::from_iter(names), workspace::stem(path));
    let is_meant = |error: &str| {
        !["vISA", "ill-formed", "format"]
            .iter()
            .any(|it| error.contains(it))
    };
    let check = |(platform, simd)| {
        let job = Job {
            harness,
            name: &stem,
            input: path,
            platform,
            simd,
            options: &[],
        };
        let spilling = job.finalize(&names, is_meant);
        Ok(job.check(attempt(spilling.and_then(|it| job.forbid_spills(&it)))?))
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
    simd: u32,
    /// For the finalizer.
    options: &'a [&'a str],
}

impl Job<'_> {
    fn title(self) -> String {
        format!("{}/simd{}/{}", self.platform.cpu, self.simd, self.name)
    }

    fn check<T>(self, verdict: Verdict<T>) -> Check {
        Check {
            name: self.title(),
            verdict: verdict.map(drop),
        }
    }

    fn selection(self) -> Tool {
        let select = self.harness.dagsel.visa(self.input, self.platform.cpu);
        select.args(["--simd", &self.simd.to_string()])
    }

    /// Gives the functions that spill.
    fn finalize(
        self,
        functions: &[&str],
        may_refuse: impl Fn(&str) -> bool,
    ) -> Result<Vec<String>> {
        let Some(visa) = select_the_rest(&self.selection(), functions, may_refuse)? else {
            return Ok(Vec::new());
        };
        let folder = workspace::scratch().join("visa").join(self.title());
        let spilling = self
            .platform
            .finalize_strictly(&folder, &visa, self.options)?;
        fs::remove_dir_all(folder)?;
        Ok(spilling)
    }

    /// Tries kernels that have spilled again, with as much room as there is.
    fn fit(self, kernels: &[String]) -> Result<()> {
        let frugal = Job {
            simd: self.platform.widths[0],
            options: self.platform.most_registers(),
            ..self
        };
        let kernels = Vec::from_iter(kernels.iter().map(String::as_str));
        frugal.forbid_spills(&frugal.finalize(&kernels, |_| false)?)
    }

    fn forbid_spills(self, kernels: &[String]) -> Result<()> {
        if kernels.is_empty() {
            return Ok(());
        }
        let failure = self
            .selection()
            .failure(Kind::Wrong, "the finalizer spills");
        Err(failure.with_detail(kernels.join(", ")).into())
    }
}

/// The vISA of the functions that dagsel does not rightly refuse, if there are any.
fn select_the_rest(
    select: &Tool,
    functions: &[&str],
    may_refuse: impl Fn(&str) -> bool,
) -> Result<Option<String>> {
    let mut rest = functions.to_vec();
    while !rest.is_empty() {
        let select = (select.clone()).args(rest.iter().flat_map(|it| ["--function", it]));
        let output = select.output()?;
        let Err(failure) = select.check(&output) else {
            return Ok(Some(String::from_utf8(output.stdout)?));
        };
        let count = rest.len();
        for error in output.stderr.split("error: ").skip(1) {
            let headline = error.lines().next().unwrap_or_default();
            if may_refuse(headline) {
                rest.retain(|name| !error.contains(&format!("`@{name}`")));
            }
        }
        if rest.len() == count || failure.kind != Kind::Refused {
            return Err(failure.into());
        }
    }
    Ok(None)
}
