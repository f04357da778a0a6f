//! The `programs` benchmark: each kernel of hashcat and darktable, beside the vendor's compiler.

mod intel;
mod llvm;
mod row;

use std::fmt::Write;

use anyhow::{Result, ensure};

use self::row::{Code, Row};
use super::common::ratio;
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
