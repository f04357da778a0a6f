//! The `programs` benchmark: each kernel of hashcat and darktable, beside the vendor's compiler.

mod intel;
mod llvm;

use std::fmt::Write;
use std::fs;
use std::hash::Hash;

use anyhow::{Result, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::common::ratio;
use crate::failure::Verdict;
use crate::files::write_whole;
use crate::programs::{self, Program};
use crate::suite::Harness;
use crate::{parallel, workspace};

const WORST_SHOWN: usize = 10;

type Measure = fn(&Harness, &Program, &str) -> Result<Vec<Row>>;

/// One processor of each target.
const TARGETS: [(&str, Measure); 4] = [
    ("tgllp", intel::measure),
    ("cypress", llvm::measure::<llvm::R600>),
    ("gfx1101", llvm::measure::<llvm::Amdgcn>),
    ("sm_90", llvm::measure::<llvm::Nvptx>),
];

/// The machine code of a kernel and of all that it calls.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Code {
    /// In instructions on Intel, and else in bytes.
    size: u64,
    spills: bool,
    /// The SIMD width, where the compiler chooses one.
    width: Option<u32>,
}

/// A kernel that the peer compiles.
struct Row {
    name: String,
    ours: Verdict<Code>,
    peer: Code,
}

pub fn run(harness: &Harness) -> Result<()> {
    let mut table = String::from("cpu\tkernel\tdagsel\tpeer\tspills\tspills\twidth\twidth\n");
    let mut refused = 0;
    for (cpu, measure) in TARGETS {
        for (family, mut programs) in [
            ("hashcat", programs::hashcat()?),
            ("darktable", programs::darktable()?),
        ] {
            programs.retain(|it| harness.wants(&format!("{cpu}/{}", it.name)));
            let rows = parallel::flat_map(&programs, |it| measure(harness, it, cpu))?;
            let mut both = Vec::new();
            for Row { name, ours, peer } in rows {
                match ours {
                    Ok(ours) => both.push((name, [ours, peer])),
                    Err(failure) => {
                        println!("{cpu}: only the peer compiles {name}: {}", failure.cause);
                        refused += 1;
                    }
                }
            }
            for (name, codes) in &both {
                let columns = [
                    codes.map(|it| it.size),
                    codes.map(|it| it.spills.into()),
                    codes.map(|it| it.width.unwrap_or(0).into()),
                ];
                let columns = columns.concat().into_iter().map(|it| format!("\t{it}"));
                writeln!(table, "{cpu}\t{name}{}", String::from_iter(columns))?;
            }
            report(&format!("{cpu}, {family}"), both);
        }
    }
    let path = workspace::scratch().join("programs.tsv");
    write_whole(&path, table.as_bytes())?;
    println!("each kernel is in {}", path.display());
    ensure!(refused == 0, "{refused} kernels are not measured");
    Ok(())
}

fn report(title: &str, mut kernels: Vec<(String, [Code; 2])>) {
    if kernels.is_empty() {
        return;
    }
    let share = |[ours, peer]: &[Code; 2]| ratio(ours.size, peer.size);
    kernels.sort_by(|a, b| share(&b.1).total_cmp(&share(&a.1)));
    let mean = kernels.iter().map(|it| share(&it.1).ln()).sum::<f64>() / kernels.len() as f64;
    let count = |test: fn([Code; 2]) -> bool| kernels.iter().filter(|it| test(it.1)).count();
    println!(
        "{title}: {} kernels, geometric mean {:.3}, worst {:.2}; {} spill only with dagsel, {} only with the peer",
        kernels.len(),
        mean.exp(),
        share(&kernels[0].1),
        count(|[ours, peer]| ours.spills && !peer.spills),
        count(|[ours, peer]| !ours.spills && peer.spills),
    );
    if count(|[ours, _]| ours.width.is_some()) > 0 {
        println!(
            "dagsel's width is less for {}, the same for {}, and greater for {}",
            count(|[ours, peer]| ours.width < peer.width),
            count(|[ours, peer]| ours.width == peer.width),
            count(|[ours, peer]| ours.width > peer.width),
        );
    }
    for (rank, (name, codes @ [ours, peer])) in kernels.iter().enumerate() {
        let spills = ours.spills && !peer.spills;
        if rank < WORST_SHOWN || spills {
            let note = if spills { " spills" } else { "" };
            let (share, ours, peer) = (share(codes), ours.size, peer.size);
            println!("{share:>8.3} {ours:>8} {peer:>8}  {name}{note}");
        }
    }
}

/// What `make` gives, which is kept until `inputs` change. The outside tools take minutes.
fn remembered<T: Serialize + DeserializeOwned>(
    harness: &Harness,
    name: &str,
    inputs: impl Hash,
    make: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let json = || Ok(serde_json::to_vec(&make()?)?);
    let file = (harness.corpus).cached(&format!("programs/{name}.json"), inputs, json)?;
    Ok(serde_json::from_slice(&fs::read(file.path)?)?)
}

/// The names of the kernels in LLVM IR.
fn kernels(ir: &str) -> impl Iterator<Item = &str> {
    let headings = ir.lines().filter_map(|it| it.strip_prefix("define "));
    let headings = headings.filter_map(|it| it.split_once('(')?.0.split_once(" @"));
    headings.filter_map(|(before, name)| before.contains("_kernel ").then_some(name))
}
