//! A second of each fuzzer, from fixed seeds. `DAGSEL_TEST_SCALE=20` runs twenty times as long.

use std::fs;
use std::panic::catch_unwind;
use std::path::PathBuf;

use dagsel_fuzz::{dag, ll, mutate, table, td};
use dagsel_runtime::table::code::Step;
use fastrand::Rng;

/// The files of these folders that have the extension, in order.
fn files(folders: &[&str], extension: &str) -> Vec<PathBuf> {
    let entries = folders.iter().flat_map(|it| fs::read_dir(it).unwrap());
    let paths = entries.map(|it| it.unwrap().path());
    let mut paths =
        Vec::from_iter(paths.filter(|it| it.extension().is_some_and(|it| it == extension)));
    paths.sort();
    paths
}

/// Some inputs must be accepted and some refused, or the edits show little.
fn check(runs: u64, run: impl Fn(u64) -> bool) {
    let runs = runs * std::env::var("DAGSEL_TEST_SCALE").map_or(1, |it| it.parse().unwrap());
    let accepted = (0..runs).filter(|seed| run(*seed)).count() as u64;
    assert!(
        (runs / 20..runs).contains(&accepted),
        "{accepted} of {runs}"
    );
}

fn check_texts(runs: u64, paths: &[PathBuf], reader: fn(&str) -> bool) {
    let texts = Vec::from_iter(paths.iter().map(|it| fs::read_to_string(it).unwrap()));
    check(runs, |seed| {
        let text = mutate(&texts[seed as usize % texts.len()], seed);
        catch_unwind(|| reader(&text)).unwrap_or_else(|_| panic!("seed {seed}:\n{text}"))
    });
}

#[test]
fn pattern_files() {
    check_texts(100, &files(&["seeds", "../../examples"], "td"), td);
}

#[test]
fn llvm_ir() {
    check_texts(
        200,
        &files(&["../../crates/llvm-reader/tests/valid"], "ll"),
        ll,
    );
}

#[test]
fn dag_files() {
    let folders = [
        "seeds",
        "../../crates/passes/tests/data",
        "../../runtime/tests/data",
    ];
    check_texts(200, &files(&folders, "dag"), dag);
}

#[test]
fn tables() {
    let generated = dagsel_matcher_gen::build::generate("seeds/features.td", &Default::default());
    let sound = generated.unwrap().table;
    check(1000, |seed| {
        let (random, mut bytes) = (&mut Rng::with_seed(seed), sound.clone());
        for _ in 0..random.u8(1..3) {
            let byte = &mut bytes[random.usize(..sound.len())];
            *byte = if random.bool() {
                random.u8(..)
            } else {
                *byte ^ 1 << random.u8(..4)
            };
        }
        catch_unwind(|| table(&bytes)).unwrap_or_else(|_| panic!("seed {seed}"))
    });
}

/// A step that fails must not leave its number behind, for a later one to end that instruction.
#[test]
fn an_instruction_that_the_table_lacks_is_never_emitted() {
    let generated = dagsel_matcher_gen::build::generate("seeds/features.td", &Default::default());
    let sound = generated.unwrap().table;
    let returns = (0..sound.len() - 1).filter(|&at| Step::from_byte(sound[at]) == Step::Return);
    let loaded = returns.filter(|&at| {
        let mut bytes = sound.clone();
        bytes[at..][..2].copy_from_slice(&[Step::Begin.head(), 100]);
        table(&bytes)
    });
    assert!(loaded.count() > 0);
}
