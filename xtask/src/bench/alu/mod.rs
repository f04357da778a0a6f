//! The `alu` benchmark. IGC and dagsel compile the same OpenCL, and one finalizer finishes both.

mod sources;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use self::sources::Source;
use crate::files::{make_empty, matching, write_whole};
use crate::igc::{self, Platform};
use crate::suite::Harness;
use crate::tool::Tool;
use crate::{parallel, workspace};

const WORST_SHOWN: usize = 8;

/// The ALU instructions of each kernel of a file.
type Counts = BTreeMap<String, u64>;

#[derive(Serialize, Deserialize)]
struct Theirs {
    /// What IGC gives its finalizer.
    options: Vec<String>,
    counts: Counts,
}

/// A count for dagsel and one for IGC.
type Both<T> = [T; 2];

struct Row<'a> {
    source: &'a Source,
    kernel: &'a str,
    whole: Both<i64>,
    /// Less the baseline's.
    net: Both<i64>,
}

pub fn run(harness: &Harness) -> Result<()> {
    let sources = sources::all(harness)?;
    ensure!(!sources.is_empty(), "the filter matches nothing");
    let texts = sources.iter().flat_map(|it| [&*it.text, &*it.baseline]);
    let texts = Vec::from_iter(BTreeSet::from_iter(texts));
    let version = igc::version()?;
    let mut table = String::from("cpu\tsource\tkernel\tdagsel\tIGC\tdagsel net\tIGC net\n");
    for platform in Platform::ALL {
        let counts = parallel::map(&texts, |text| measure(harness, platform, text, &version))?;
        let counts = BTreeMap::from_iter(texts.iter().copied().zip(counts));
        let rows = rows(&sources, &counts)?;
        print(platform.cpu, &rows);
        for Row {
            source,
            kernel,
            whole,
            net,
        } in rows
        {
            let figures = [whole, net]
                .concat()
                .into_iter()
                .map(|it| format!("\t{it}"));
            let (cpu, figures) = (platform.cpu, String::from_iter(figures));
            writeln!(table, "{cpu}\t{}\t{kernel}{figures}", source.name)?;
        }
    }
    let path = workspace::scratch().join("alu.tsv");
    println!("each kernel is in {}", path.display());
    write_whole(&path, table.as_bytes())
}

fn rows<'a>(sources: &'a [Source], counts: &BTreeMap<&str, Both<Counts>>) -> Result<Vec<Row<'a>>> {
    let count = |text: &str, kernel: &str| {
        let [ours, theirs] = counts[text].each_ref().map(|it| it.get(kernel).copied());
        let both = ours
            .zip(theirs)
            .with_context(|| format!("`{kernel}` has no code"))?;
        anyhow::Ok([both.0 as i64, both.1 as i64])
    };
    let mut rows = Vec::new();
    for source in sources {
        for (kernel, twin) in &source.kernels {
            let (whole, baseline) = (count(&source.text, kernel)?, count(&source.baseline, twin)?);
            rows.push(Row {
                source,
                kernel,
                whole,
                net: [0, 1].map(|side| whole[side] - baseline[side]),
            });
        }
    }
    Ok(rows)
}

fn print(cpu: &str, rows: &[Row]) {
    let groups = rows.chunk_by(|a, b| a.source.group == b.source.group);
    for (name, rows) in groups
        .map(|it| (it[0].source.group, it))
        .chain([("in total", rows)])
    {
        let compare = |pick: fn(&Row) -> Both<i64>| {
            let [ours, theirs] =
                [0, 1].map(|side| rows.iter().map(|it| pick(it)[side]).sum::<i64>());
            format!("{:.3} ({ours} to {theirs})", ours as f64 / theirs as f64)
        };
        let (net, whole, count) = (compare(|it| it.net), compare(|it| it.whole), rows.len());
        println!(
            "{cpu}, {name}: {net} of IGC's above the baselines, {whole} in all, {count} kernels"
        );
    }
    let mut worst = Vec::from_iter(rows.iter().filter(|it| it.whole[0] > it.whole[1]));
    worst.sort_by_key(|it| it.whole[1] - it.whole[0]);
    for Row {
        kernel,
        whole: [ours, theirs],
        ..
    } in worst.into_iter().take(WORST_SHOWN)
    {
        println!("{ours:>8} {theirs:>8}  {kernel}");
    }
}

fn measure(
    harness: &Harness,
    platform: Platform,
    text: &str,
    version: &str,
) -> Result<Both<Counts>> {
    let (cpu, name) = (
        platform.cpu,
        format!("{:08x}", crc32fast::hash(text.as_bytes())),
    );
    let folder = workspace::scratch().join(format!("alu/{cpu}/{name}"));
    let theirs =
        harness
            .corpus
            .cached(&format!("igc/{cpu}/{name}.json"), (text, version), || {
                Ok(serde_json::to_vec(&compile_with_igc(
                    platform, &folder, text,
                )?)?)
            })?;
    let theirs: Theirs = serde_json::from_slice(&fs::read(theirs.path)?)?;

    let clang = Tool::new("clang-22")
        .args([
            "-x",
            "cl",
            "-target",
            "spir64",
            "-O2",
            "-S",
            "-emit-llvm",
            "-o",
            "-",
            "-",
        ])
        .input(text.into());
    let ir = harness
        .corpus
        .cached(&format!("spir64/{name}.ll"), text, || clang.run())?;
    let visa = harness.dagsel.visa(&ir.path, cpu).text()?;
    let ours = alu_counts(platform, &visa, &theirs.options)?;
    Ok([ours, theirs.counts])
}

fn compile_with_igc(platform: Platform, folder: &Path, text: &str) -> Result<Theirs> {
    let dump = folder.join("dump");
    make_empty(&dump)?;
    fs::write(dump.join("source.cl"), text)?;
    platform.compiler(&dump, "source.cl", &[]).run()?;
    let listings = matching(&dump, "*.asm")?;
    let listing = fs::read_to_string(listings.first().context("IGC dumps no listing")?)?;
    let options = igc::finalizer_options(&listing)?;
    // A kernel that IGC compiles again is dumped again, later in the order of names.
    let mut counts = Counts::new();
    for path in matching(&dump, "*.visaasm")? {
        counts.extend(alu_counts(platform, &fs::read_to_string(path)?, &options)?);
    }
    Ok(Theirs { options, counts })
}

fn alu_counts(platform: Platform, visa: &str, options: &[String]) -> Result<Counts> {
    let count = |it: &String| Ok((igc::kernel_name(it)?, igc::alu_count(it)));
    platform
        .listings(visa, options)?
        .iter()
        .map(count)
        .collect()
}
