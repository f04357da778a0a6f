//! The `cover` benchmark: the optimal cover beside the greedy one.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::common::{CPU, ratio};
use super::speed::{self, Effort};
use crate::corpus::{Compiled, Flavour};
use crate::dagsel::{Cover, Covers, Dagsel};
use crate::failure::attempt;
use crate::files::write_whole;
use crate::suite::Harness;
use crate::{llc, parallel, workspace};

const INTEL_CPU: &str = "tgllp";

/// A figure for the greedy cover, and one for the optimal.
type Pair<T = u64> = [T; 2];

pub fn run(harness: &Harness) -> Result<()> {
    let sides = &Cover::ALL.map(|cover| harness.dagsel.with(Covers::Only(cover)));
    let programs = speed::programs(harness)?;
    let prepared = |compiled: &Compiled| anyhow::Ok(harness.corpus.prepared(compiled, CPU)?.path);

    let r600 = parallel::map(&programs, |it| costs(sides, &prepared(it)?, CPU))?;
    print_gain(&format!("{CPU}, sum of costs"), r600.iter().flatten())?;
    // Where it gains nothing, the optimal cover is the greedy one.
    let gains = |costs: &Option<Pair>| costs.is_some_and(|[greedy, optimal]| optimal != greedy);
    let changed = programs.iter().zip(&r600).filter(|(_, it)| gains(it));
    let bytes = parallel::map(&Vec::from_iter(changed), |(compiled, _)| {
        let ir = prepared(compiled)?;
        both(sides, |dagsel| text_bytes(dagsel, &ir))
    })?;
    if !bytes.is_empty() {
        print_gain(&format!("{CPU}, .text where costs differ"), bytes.iter())?;
    }

    let wide = (harness.corpus).compile(Flavour::Nvptx, |name| harness.wants(name))?;
    let intel = parallel::map(&wide, |it| costs(sides, &it.ir.path, INTEL_CPU))?;
    print_gain(
        &format!("{INTEL_CPU}, sum of costs"),
        intel.iter().flatten(),
    )?;

    let efforts = parallel::map(&speed::larger(harness, &programs)?, |compiled| {
        let ir = prepared(compiled)?;
        both(sides, |dagsel| Effort::of(&dagsel.select(&ir, CPU)))
    })?;
    let [greedy, optimal]: Pair<Effort> =
        [0, 1].map(|side| efforts.iter().map(|it| it[side]).sum());
    println!(
        "{CPU}, larger programs: {:.2} times the instructions in matching, {:.2} in the stage and \
         {:.2} in the process; {:.2} times its wall time",
        ratio(optimal.matching, greedy.matching),
        ratio(optimal.stage, greedy.stage),
        ratio(optimal.process, greedy.process),
        ratio(optimal.microseconds, greedy.microseconds),
    );
    Ok(())
}

fn both<T>(sides: &Pair<Dagsel>, measure: impl Fn(&Dagsel) -> Result<T>) -> Result<Pair<T>> {
    Ok([measure(&sides[0])?, measure(&sides[1])?])
}

/// Absent if the program is refused.
fn costs(sides: &Pair<Dagsel>, ir: &Path, cpu: &str) -> Result<Option<Pair>> {
    let costs = both(sides, |dagsel| {
        let text = dagsel.emit(ir, cpu, "cost").text()?;
        let cost = |line: &str| Ok(line.split_once(' ').context("no cost")?.0.parse::<u64>()?);
        text.lines().map(cost).sum()
    });
    Ok(attempt(costs)?.ok())
}

fn text_bytes(dagsel: &Dagsel, ir: &Path) -> Result<u64> {
    let mir = workspace::scratch().join(format!("cover/{}.mir", workspace::stem(ir)));
    write_whole(&mir, &dagsel.select(ir, CPU).run()?)?;
    Ok(llc::Code::read(&llc::finish(&mir, CPU).run()?)?.bytes)
}

fn print_gain<'a>(what: &str, pairs: impl Iterator<Item = &'a Pair> + Clone) -> Result<()> {
    let programs = pairs.clone().count();
    ensure!(programs > 0, "{what}: dagsel selects no program");
    let [greedy, optimal] = [0, 1].map(|side| pairs.clone().map(|it| it[side]).sum());
    let less = pairs.clone().filter(|it| it[1] < it[0]).count();
    let more = pairs.clone().filter(|it| it[1] > it[0]).count();
    let best = pairs.map(|it| ratio(it[1], it[0])).fold(1.0, f64::min);
    println!(
        "{what}: {optimal}, {:.4} of greedy's {greedy}; of {programs} programs {less} have less \
         (at best {best:.3}) and {more} more",
        ratio(optimal, greedy),
    );
    Ok(())
}
