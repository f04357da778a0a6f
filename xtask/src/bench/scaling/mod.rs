//! The `scaling` benchmark: the whole `dagsel select`, from LLVM IR to MIR or vISA.

mod shapes;

use anyhow::Result;

use super::callgrind;
use super::common::{CPU, ratio};
use crate::dagsel::{Cover, Covers};
use crate::files::write_whole;
use crate::suite::Harness;
use crate::usage::Usage;
use crate::workspace;

/// Each processor with its format.
const TARGETS: [(&str, &str); 2] = [(CPU, "mir"), ("tgllp", "visa")];
const RUNS: usize = 5;

pub fn run(harness: &Harness) -> Result<()> {
    println!(
        "{:>32}{:>22}{:>22}{:>14}{:>7}{:>14}",
        "", "a tenth", "all", "time", "memory", "instructions"
    );
    for shape in shapes::ALL {
        let write = |size| {
            let path = workspace::scratch().join(format!("scaling/{}-{size}.ll", shape.name));
            write_whole(&path, shape.kernel(size).as_bytes()).map(|()| path)
        };
        let cases = TARGETS
            .iter()
            .flat_map(|target| Cover::ALL.map(|cover| (*target, cover)));
        let cases = cases.map(|((cpu, format), cover)| {
            (
                format!("{}/{cpu}/{}", shape.name, cover.name()),
                cpu,
                format,
                cover,
            )
        });
        let cases: Vec<_> = cases.filter(|(name, ..)| harness.wants(name)).collect();
        if cases.is_empty() {
            continue;
        }
        let (tenth, all) = (write(shape.size / 10)?, write(shape.size)?);
        for (name, cpu, format, cover) in cases {
            let dagsel = harness.dagsel.with(Covers::Only(cover));
            let commands = [&tenth, &all].map(|file| dagsel.emit(file, cpu, format));
            let [tenth, all] = Usage::least(commands.each_ref(), RUNS)?;
            let [few, many] = commands.map(callgrind::count);
            let cells = |it: Usage| format!("{:>10.3} s{:>7.0} MB", it.seconds, it.megabytes);
            println!(
                "{name:32}{}{}{:>13.1}x{:>6.1}x{:>13.1}x",
                cells(tenth),
                cells(all),
                all.seconds / tenth.seconds,
                all.megabytes / tenth.megabytes,
                ratio(many?, few?),
            );
        }
    }
    Ok(())
}
