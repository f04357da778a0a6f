//! IGC compiles the source, and dagsel clang's IR of it. One finalizer finishes both, with IGC's
//! options.
//!
//! A wider kernel has more instructions, so dagsel's size is taken at IGC's width. Whether it
//! spills is taken at its own.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};

use super::row::{Code, Row, kernels, remembered};
use crate::failure::attempt;
use crate::files::matching;
use crate::igc::{self, Platform};
use crate::programs::Program;
use crate::suite::Harness;

#[derive(Serialize, Deserialize)]
struct ByIgc {
    code: Code,
    /// What IGC gave its finalizer.
    options: Vec<String>,
}

pub fn measure(harness: &Harness, program: &Program, cpu: &str) -> Result<Vec<Row>> {
    let (platform, source) = (Platform::named(cpu), program.in_one_file());
    let ir = program.ir(harness, platform.has_double)?;
    let stem = format!("{cpu}/{}", program.name);
    let inputs = (&source, program.text()?, igc::version()?);
    let by_igc = remembered(harness, &format!("{stem}-igc"), inputs, || {
        compile(platform, &source, &program.folder)
    })?;
    let row = |kernel: &str| {
        let ByIgc {
            code: peer,
            options,
        } = (by_igc.get(kernel)).with_context(|| format!("IGC has no code for `{kernel}`"))?;
        let at = |simd: Option<u32>| {
            let select = harness
                .dagsel
                .visa(&ir.path, cpu)
                .args(["--function", kernel]);
            let visa = select.args(simd.map(|it| format!("--simd={it}"))).text()?;
            let name = format!("{stem}/{kernel}-{}", width(&visa)?);
            remembered(harness, &name, (&visa, options), || {
                finalize(platform, &visa, options)
            })
        };
        let ours = at(None).and_then(|own| {
            let size = at(peer.width)?.size;
            Ok(Code { size, ..own })
        });
        Ok(Row {
            name: format!("{}/{kernel}", program.name),
            ours: attempt(ours)?,
            peer: *peer,
        })
    };
    kernels(&fs::read_to_string(&ir.path)?).map(row).collect()
}

/// IGC tries a kernel that spills again, and keeps the attempt that spills least.
fn compile(platform: Platform, source: &str, includes: &Path) -> Result<BTreeMap<String, ByIgc>> {
    let (folder, include) = (tempfile::tempdir()?, format!("-I {}", includes.display()));
    fs::write(folder.path().join("source.cl"), source)?;
    (platform.compiler(folder.path(), "source.cl", &[&include])).run()?;
    let mut attempts = Vec::new();
    for path in matching(folder.path(), "*.asm")? {
        let visa = fs::read_to_string(path.with_extension("visaasm"))?;
        attempts.push((fs::read_to_string(path)?, width(&visa)?, visa));
    }
    attempts.sort_by_key(|(listing, width, _)| (Reverse(spilled(listing)), *width));
    let kept = |(listing, _, visa): &(String, u32, String)| {
        let options = igc::finalizer_options(listing)?;
        let code = finalize(platform, visa, &options)?;
        Ok((igc::kernel_name(listing)?, ByIgc { code, options }))
    };
    attempts.iter().map(kept).collect()
}

fn finalize(platform: Platform, visa: &str, options: &[String]) -> Result<Code> {
    let listings = platform.listings(visa, options)?;
    let listing = listings
        .first()
        .context("the finalizer writes no listing")?;
    Ok(Code {
        size: number_after(listing, "//.instCount ").context("a listing has no count")?,
        spills: spilled(listing) > 0,
        width: Some(width(visa)?),
    })
}

fn width(visa: &str) -> Result<u32> {
    let width = number_after(visa, ".kernel_attr SimdSize=");
    Ok(width.context("vISA has no SIMD width")? as u32)
}

fn spilled(listing: &str) -> u64 {
    number_after(listing, "//.spill size ").unwrap_or(0)
}

fn number_after(text: &str, prefix: &str) -> Option<u64> {
    let rest = text.lines().find_map(|it| it.strip_prefix(prefix))?;
    rest.trim().parse().ok()
}
