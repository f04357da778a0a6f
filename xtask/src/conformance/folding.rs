//! The `folding` suite. `ptxas` computes an instruction whose operands are constants, so its machine
//! code has NVIDIA's own value for it. That value must be one that the `Semantics` allow.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use dagsel_runtime::description::InstructionId;
use dagsel_targets::Compiler;
use fastrand::Rng;

use super::{Check, Report};
use crate::failure::Kind;
use crate::ptx::probe::{self, CELL_BYTES, Prober};
use crate::suite::Harness;
use crate::{parallel, ptx, sample, setup};

/// Each instruction is tried on the first of these that has it.
const CPUS: [&str; 4] = ["sm_86", "sm_90", "sm_100", "sm_75"];

const TRIALS: usize = 96;

/// A seed runs one in this many instructions.
const ONE_IN: u32 = 8;

/// A change in what `nvdisasm` prints would otherwise leave nothing to check.
const FOLDED_FLOOR_PERCENT: usize = 40;

pub fn run(harness: &Harness) -> Result<Vec<Report>> {
    let (mut seen, mut checks, mut unfolded) = (BTreeSet::new(), Vec::new(), Vec::new());
    for cpu in CPUS {
        let compiler = Compiler::shipped(cpu)?;
        let (description, prober) = (&compiler.description, Prober::new(&compiler)?);
        let is_wanted = |id: &InstructionId| {
            probe::is_pure(description, *id)
                && harness.sample(ONE_IN).has(&description[*id].name)
                && seen.insert(*id)
        };
        let ids = Vec::from_iter(ptx::instructions(&compiler).filter(is_wanted));
        let outcomes = parallel::map(&ids, |id| {
            check(&prober, (*id, &description[*id].name), cpu)
        })?;
        for (id, outcome) in ids.into_iter().zip(outcomes) {
            match outcome {
                Some(check) => checks.push(check),
                None => unfolded.push(description[id].name.clone()),
            }
        }
    }
    println!(
        "ptxas folds {} of {} instructions, and not {}",
        checks.len(),
        seen.len(),
        unfolded.join(" ")
    );
    let is_filtered = !harness.is_sampling() && !harness.sample(1).is_complete();
    ensure!(
        is_filtered || 100 * checks.len() >= FOLDED_FLOOR_PERCENT * seen.len(),
        "fewer than {FOLDED_FLOOR_PERCENT}% of the instructions are folded"
    );
    Ok(vec![Report::new("folding", checks).sampled(ONE_IN)])
}

/// `None` if `ptxas` folds no trial.
fn check(prober: &Prober, (id, name): (InstructionId, &str), cpu: &str) -> Result<Option<Check>> {
    let (mut rng, mut trials) = (Rng::with_seed(sample::number(name).into()), Vec::new());
    for _ in 0..TRIALS {
        let probe = prober.probe(id, true, &mut rng)?;
        trials.push((probe.draw(&mut rng), probe));
    }
    let module = prober.module(
        trials
            .iter()
            .map(|(inputs, probe)| probe.on_constants(inputs)),
    );
    let cubin = tempfile::NamedTempFile::new()?;
    std::fs::write(&cubin, ptx::assemble(module.into(), cpu)?.elf)?;
    let nvdisasm = setup::nvidia_tool("nvdisasm")?
        .args(["-c", "-hex"])
        .arg(cubin.path());

    let (mut verdict, listing) = (None, nvdisasm.text()?);
    for function in listing.split("\n.text.k").skip(1) {
        let (number, code) = function.split_once(':').unwrap_or_default();
        let (inputs, probe) = &trials[number.parse::<usize>()?];
        if let Some(stored) = stored_constant(code, probe.result.words()) {
            let judged = probe.judge(inputs, &stored).map_err(|fault| {
                nvdisasm
                    .failure(Kind::Wrong, "ptxas folds it to another value")
                    .with_detail(fault)
            });
            verdict = Some(verdict.unwrap_or(Ok(())).and(judged));
        }
    }
    Ok(verdict.map(|verdict| Check {
        name: name.to_owned(),
        verdict,
    }))
}

/// What a function stores, if it does nothing but store `words` constants.
fn stored_constant(code: &str, words: usize) -> Option<[u8; CELL_BYTES]> {
    let (mut known, mut stored) = (BTreeMap::from([("RZ", 0u32)]), BTreeMap::new());
    let number = |text: &str| u64::from_str_radix(text.trim().strip_prefix("0x")?, 16).ok();
    for line in code.lines() {
        // `/*0010*/  MOV R5, 0x7 ;  /* 0x0000000700057802 */`
        let Some((statement, encoding)) = line.split_once("*/").and_then(|it| it.1.split_once(';'))
        else {
            continue;
        };
        let parts = Vec::from_iter(statement.split([' ', ',']).filter(|it| !it.is_empty()));
        let parts = Vec::from_iter(parts.into_iter().map(|it| it.trim_end_matches(".reuse")));
        // An immediate is the upper half of the first word, however the listing spells it.
        let immediate = number(encoding.trim_matches([' ', '/', '*'])).map(|it| (it >> 32) as u32);
        match parts[..] {
            ["EXIT"] => break,
            [store, address, from] if store.starts_with("STG") => {
                let offset = address
                    .rsplit_once('+')
                    .map_or(Some(0), |it| number(it.1.trim_end_matches(']')))?;
                stored.insert(offset as usize / 4, *known.get(from)?);
            }
            ["MOV", to, from] | ["IMAD.MOV.U32", to, "RZ", "RZ", from] => {
                let is_immediate = from.trim_start_matches('-').starts_with("0x");
                match if is_immediate {
                    immediate
                } else {
                    known.get(from).copied()
                } {
                    Some(bits) => known.insert(to, bits),
                    None => known.remove(to),
                };
            }
            ["HFMA2" | "HFMA2.MMA", to, "-RZ", "RZ", _, _] => _ = known.insert(to, immediate?),
            // These read the parameters, before any constant is made.
            [load, ..] if ["LDC", "ULDC", "NOP"].iter().any(|it| load.starts_with(it)) => {}
            _ => return None,
        }
    }
    let bytes = stored
        .values()
        .flat_map(|it| it.to_le_bytes())
        .chain(std::iter::repeat(0));
    (stored.len() == words).then(|| Vec::from_iter(bytes.take(CELL_BYTES)).try_into().ok())?
}

#[test]
fn only_a_function_that_stores_constants_has_a_value() {
    let listing = |middle: &str| {
        format!(
            "/*0000*/ LDC.64 R2, c[0x0][0x218] ; /* 0x00008600ff027b82 */\n/* 0x000e220000000a00 */\n{middle}\n\
             /*0020*/ STG.E.STRONG.SYS desc[UR4][R2.64+0x4], R5 ; /* 0x0000040502007986 */\n\
             /*0030*/ STG.E.STRONG.SYS desc[UR4][R2.64], RZ ; /* 0x000000ff02007986 */\n/*0040*/ EXIT ; /* 0x0 */"
        )
    };
    let halves = listing("/*0010*/ HFMA2.MMA R5, -RZ, RZ, 1, 3.09e-06 ; /* 0x3c000034ff057435 */");
    assert_eq!(
        stored_constant(&halves, 2).map(u128::from_le_bytes),
        Some(0x3c00_0034 << 32)
    );
    assert_eq!(stored_constant(&halves, 3), None);
    assert_eq!(
        stored_constant(
            &listing("/*0010*/ MUFU.EX2 R5, 1 ; /* 0x3f80000000057908 */"),
            2
        ),
        None
    );
}
