//! Time and peak memory on LLVM's largest installed file.

use anyhow::Result;

use crate::suite::Harness;
use crate::tablegen::{LLVM_TBLGEN, llvm_headers};
use crate::tool::{Tool, build_release};
use crate::usage::Usage;

const RUNS: usize = 11;

pub fn run(harness: &Harness) -> Result<()> {
    let headers = llvm_headers()?;
    let file = headers.join("llvm/IR/Intrinsics.td");
    let reading = |tool: Tool| tool.arg(&file).arg("-I").arg(&headers);
    let llvm = |backend| reading(Tool::new(LLVM_TBLGEN).arg(backend));

    // No def derives from the class, so this example only evaluates.
    let args = ["--package=dagsel-tablegen", "--example=derived"];
    let example = Tool::new(build_release(&args, "examples/derived")?);
    let evaluate = example.arg("NoClass").arg(&file).arg(&headers);
    compare("evaluating", [evaluate, llvm("--null-backend")])?;
    let records = reading(harness.dagsel.command("records"));
    compare("printing JSON", [records, llvm("--dump-json")])
}

fn compare(task: &str, tools: [Tool; 2]) -> Result<()> {
    let [ours, llvm] = Usage::least(tools.each_ref(), RUNS)?;
    println!(
        "{task}: {:.2} s, {:.2} of LLVM's {:.2} s; {:.0} MB, {:.2} of LLVM's {:.0} MB",
        ours.seconds,
        ours.seconds / llvm.seconds,
        llvm.seconds,
        ours.megabytes,
        ours.megabytes / llvm.megabytes,
        llvm.megabytes,
    );
    Ok(())
}
