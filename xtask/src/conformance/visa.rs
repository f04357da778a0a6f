//! The `visa` suite: Intel's finalizer must take our vISA, and its assembler the result.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::{Check, Report};
use crate::corpus::{Compiled, Flavour};
use crate::failure::{Kind, attempt};
use crate::igc::Platform;
use crate::suite::Harness;
use crate::tool::Tool;
use crate::{parallel, workspace};

/// A seed runs one in this many programs.
const ONE_IN: u32 = 16;

pub fn run(harness: &Harness) -> Result<Vec<Report>> {
    let programs = (harness.corpus).compile(Flavour::Nvptx, |it| harness.sample(ONE_IN).has(it))?;
    let programs = parallel::flat_map(&programs, |compiled| check_program(harness, compiled))?;
    let mut files = workspace::files("tests/data/intel/*")?;
    files.retain(|path| harness.wants(&path.to_string_lossy()));
    let files = parallel::flat_map(&files, |path| check_test_file(harness, path))?;
    Ok(vec![
        Report::new("visa", programs).sampled(ONE_IN),
        Report::new("visa-tests", files),
    ])
}

fn all_widths() -> impl Iterator<Item = (Platform, u32)> {
    let platforms = Platform::ALL.into_iter();
    platforms.flat_map(|platform| platform.widths.iter().map(move |simd| (platform, *simd)))
}

/// On each processor at SIMD16, and on one that the name picks at another width.
fn check_program(harness: &Harness, compiled: &Compiled) -> Result<Vec<Check>> {
    let program = &compiled.program;
    let (mut chosen, others): (Vec<_>, Vec<_>) = all_widths().partition(|it| it.1 == 16);
    chosen.push(others[crc32fast::hash(program.name.as_bytes()) as usize % others.len()]);
    let check = |(platform, simd): (Platform, u32)| {
        let lacks_double =
            |error: &str| !platform.has_double && error.ends_with("has no arithmetic on `double`");
        let input = (program.name.as_str(), compiled.ir.path.as_path());
        check(
            harness,
            input,
            &program.kernels(),
            (platform, simd),
            lacks_double,
        )
    };
    chosen.into_iter().map(check).collect()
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
    let check = |width| check(harness, (&stem, path), &names, width, is_meant);
    all_widths().map(check).collect()
}

fn check(
    harness: &Harness,
    (name, ir): (&str, &Path),
    functions: &[&str],
    (platform, simd): (Platform, u32),
    may_refuse: impl Fn(&str) -> bool,
) -> Result<Check> {
    let name = format!("{}/simd{simd}/{name}", platform.cpu);
    let select = harness.dagsel.visa(ir, platform.cpu);
    let select = select.args(["--simd", &simd.to_string()]);
    let folder = workspace::scratch().join("visa").join(&name);
    let finalized = select_the_rest(&select, functions, may_refuse)
        .and_then(|visa| visa.map_or(Ok(()), |visa| platform.finalize_strictly(&folder, &visa)));
    let verdict = attempt(finalized)?;
    if verdict.is_ok() && folder.exists() {
        fs::remove_dir_all(folder)?;
    }
    Ok(Check { name, verdict })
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
