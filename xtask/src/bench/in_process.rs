//! The benchmarks that link the runtime. They are the programs of the package in `xtask/bench/`.

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use object::{Object, ObjectSymbol};

use super::callgrind::Profile;
use super::common::ratio;
use crate::files::write_whole;
use crate::suite::Harness;
use crate::tool::{Tool, build_release};
use crate::workspace;

/// The least time of so many rounds counts.
const ROUNDS: &str = "200";

pub fn load(harness: &Harness) -> Result<()> {
    let program = build("load")?;
    for patterns in harness.targets()? {
        let table = format!("crates/targets/tables/{}.bin", workspace::stem(&patterns));
        print!("{}", Tool::new(&program).arg(table).text()?);
    }
    Ok(())
}

pub fn isle(harness: &Harness) -> Result<()> {
    let program = build("isle")?;
    let patterns = workspace::scratch().join("isle/rules.td");
    write_whole(&patterns, &Tool::new(&program).run()?)?;
    let table = patterns.with_extension("bin");
    let generate = harness
        .dagsel
        .command("gen")
        .arg("--no-check")
        .arg(&patterns);
    generate.arg("-o").arg(&table).run()?;
    let race = Tool::new(&program).arg(&table);
    print!("{}", race.clone().arg(ROUNDS).text()?);

    let profile = Profile::record(race.arg("1"))?;
    let ours = profile.inclusive("dagsel_runtime::select::*select_values")?;
    let theirs = profile.inclusive("isle::peer::select")?;
    println!("instructions: {:.2} times ISLE's", ratio(ours, theirs));

    let binary = fs::read(&program)?;
    let ours = harness.dagsel.table(&patterns)?.bytes.select;
    let theirs = code_bytes(&binary, &["lower_root", "constructor_lower"])?;
    let interpreter = code_bytes(&binary, &["runtime7matcher", "runtime..matcher"])?;
    println!(
        "bytes: {ours}, {:.3} of ISLE's {theirs}; the interpreter has {interpreter}",
        ratio(ours, theirs)
    );
    Ok(())
}

fn build(name: &str) -> Result<PathBuf> {
    build_release(
        &["--package=dagsel-bench", "--features=isle", "--bin", name],
        name,
    )
}

/// The machine code of the functions whose mangled names contain one of these.
fn code_bytes(binary: &[u8], names: &[&str]) -> Result<u64> {
    let file = object::File::parse(binary)?;
    let is_named = |symbol: &str| names.iter().any(|name| symbol.contains(name));
    let symbols = file.symbols().filter(|it| it.name().is_ok_and(is_named));
    let bytes = symbols.map(|symbol| symbol.size()).sum();
    ensure!(bytes > 0, "no symbol contains any of {names:?}");
    Ok(bytes)
}
