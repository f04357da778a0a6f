//! LLVM's back end for AMD's RDNA and CDNA: as the finisher of our MIR, and as the peer.

use std::path::Path;
use std::time::Duration;

use anyhow::Result;

use crate::corpus::{Artifact, Compiled, Corpus};
use crate::failure::LLC;
use crate::tool::Tool;

pub const CPUS: [&str; 6] = [
    "gfx942", "gfx950", "gfx1100", "gfx1101", "gfx1151", "gfx1201",
];

/// One of each instruction set.
pub const FAMILIES: [&str; 3] = ["gfx942", "gfx1101", "gfx1201"];

/// Where the manual tells users to hand over.
pub const USUAL_START: &str = "-start-after=amdgpu-isel";
/// From here, llc does not repair a scalar instruction that reads a vector register.
pub const STRICT_START: &str = "-start-before=si-i1-copies";

pub fn llc(cpu: &str) -> Tool {
    let llc = Tool::new(LLC).args([&format!("-mcpu={cpu}"), "-o", "-"]);
    llc.limit_memory().time_limit(Duration::from_secs(900))
}

/// The command that verifies our MIR, and prints its object.
pub fn finish(mir: Vec<u8>, cpu: &str, start: &str) -> Tool {
    let options = ["-x=mir", start, "-verify-machineinstrs", "-filetype=obj"];
    llc(cpu).args(options).input(mir)
}

/// The command that compiles IR. Like dagsel, it keeps accesses aligned.
pub fn compile(ir: &Path, cpu: &str) -> Tool {
    llc(cpu).arg("-mattr=-unaligned-access-mode").arg(ir)
}

/// The object that llc makes of a program by itself.
pub fn by_llc(corpus: &Corpus, compiled: &Compiled, cpu: &str) -> Result<Artifact> {
    let llc = compile(&compiled.ir.path, cpu).arg("-filetype=obj");
    let name = format!("llvm-object/{cpu}/{}.o", compiled.program.name);
    corpus.cached(&name, (llc.to_string(), &compiled.ir), || llc.run())
}

/// Makes a code object of an object file.
pub fn link(object: &Path, code: &Path) -> Result<()> {
    let linker = Tool::new("ld.lld-22").args(["-shared", "-Bsymbolic", "-o"]);
    linker.arg(code).arg(object).run().map(drop)
}
