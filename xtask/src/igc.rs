//! Intel's tools: the finalizer `GenX_IR`, the assembler `iga64`, and `ocloc`, which runs IGC.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use crate::failure::Kind;
use crate::files::{make_empty, matching};
use crate::tool::{Output, Tool};

/// A processor that has vISA, by the name that each tool has for it.
#[derive(Clone, Copy)]
pub struct Platform {
    pub cpu: &'static str,
    finalizer: &'static str,
    assembler: &'static str,
    device: &'static str,
    /// The finalizer's options for the processor's faults, as `ocloc` passes them.
    pub workarounds: &'static str,
    pub widths: &'static [u32],
    pub has_double: bool,
}

impl Platform {
    pub const ALL: [Platform; 6] = [
        Platform::new(["bdw", "BDW", "8", "bdw"], "", &[8, 16, 32], true),
        Platform::new(["skl", "SKL", "9", "skl"], "", &[8, 16, 32], true),
        Platform::new(
            ["icllp", "ICLLP", "11", "icllp"],
            "-noSendSrcDstOverlap",
            &[8, 16, 32],
            false,
        ),
        Platform::new(
            ["tgllp", "TGLLP", "12p1", "tgllp"],
            "-noMaskWA -waClearHDCWrite -insertRSDummyMov -noScalarJmp",
            &[8, 16, 32],
            false,
        ),
        Platform::new(
            ["dg2", "DG2", "12p71", "12.55.8"],
            "-waLscUgmFence -insertRSDummyMov",
            &[8, 16, 32],
            false,
        ),
        Platform::new(
            ["pvc", "PVCXT", "12p72", "pvc"],
            "-hasInt64Add -partialInt64",
            &[16, 32],
            true,
        ),
    ];

    const fn new(
        names: [&'static str; 4],
        workarounds: &'static str,
        widths: &'static [u32],
        has_double: bool,
    ) -> Platform {
        let [cpu, finalizer, assembler, device] = names;
        Platform {
            cpu,
            finalizer,
            assembler,
            device,
            workarounds,
            widths,
            has_double,
        }
    }

    pub fn named(cpu: &str) -> Platform {
        let found = Platform::ALL.into_iter().find(|it| it.cpu == cpu);
        found.expect("the processor has vISA")
    }

    /// The command that finalizes a file of `folder`. It writes an `.asm` there for each kernel.
    pub fn finalizer(self, folder: &Path, file: &str) -> Tool {
        let options = ["-platform", self.finalizer, "-output", "-binary"];
        let finalizer = Tool::new("GenX_IR").arg(file).args(options);
        finalizer
            .args(self.workarounds.split_whitespace())
            .in_folder(folder)
    }

    /// Finalizes `visa` in `folder`, which it empties first.
    ///
    /// The finalizer exits with 0 after many faults, so this also wants it to be silent, to have
    /// written every kernel without `illegal`, and the assembler to take them.
    pub fn finalize_strictly(self, folder: &Path, visa: &str, may_spill: bool) -> Result<()> {
        make_empty(folder)?;
        fs::write(folder.join("code.visaasm"), visa)?;
        let finalizer = self.finalizer(folder, "code.visaasm");
        let output = finalizer.output()?;
        if let Some(line) = complaint(&output, may_spill) {
            let cause = String::from_iter(line.chars().filter(|it| !it.is_ascii_digit()));
            Err(finalizer.failure(Kind::Wrong, cause).with_detail(line))?;
        }
        if !spills(&output) {
            finalizer.check(&output)?;
        }
        let kernels = visa.lines().filter(|it| it.starts_with(".kernel ")).count();
        let listings = matching(folder, "*.asm")?;
        if listings.len() != kernels {
            Err(finalizer.failure(Kind::Wrong, "not one listing for each kernel"))?;
        }
        for listing in listings {
            if mnemonics(&fs::read_to_string(&listing)?).any(|it| it == "illegal") {
                Err(finalizer.failure(Kind::Wrong, "an instruction is `illegal`"))?;
            }
            let assembler = Tool::new("iga64").args(["-a", &format!("-p={}", self.assembler)]);
            let code = listing.with_extension("krn");
            assembler.arg(&listing).arg("-o").arg(code).run()?;
        }
        Ok(())
    }

    /// The listing of each kernel of `visa`, whether or not it spills.
    pub fn listings(self, visa: &str, options: &[String]) -> Result<Vec<String>> {
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join("code.visaasm"), visa)?;
        let finalizer = self.finalizer(folder.path(), "code.visaasm").args(options);
        let output = finalizer.output()?;
        if !spills(&output) {
            finalizer.check(&output)?;
        }
        let paths = matching(folder.path(), "*.asm")?;
        Ok((paths.iter().map(fs::read_to_string)).collect::<Result<_, _>>()?)
    }

    /// The command that compiles an OpenCL file with 64-bit addresses, and dumps each stage beside it.
    pub fn compiler(self, folder: &Path, file: &str, options: &[&str]) -> Tool {
        let options = [&["-cl-intel-greater-than-4GB-buffer-required"], options]
            .concat()
            .join(" ");
        Tool::new("ocloc")
            .args(["compile", "-q", "-file", file, "-device", self.device])
            .args(["-options", &options])
            .variable("IGC_ShaderDumpEnable", "1")
            .variable("IGC_DumpToCustomDir", folder)
            .in_folder(folder)
    }
}

pub fn version() -> Result<String> {
    (Tool::new("dpkg-query").args(["-W", "intel-opencl-icd", "libigc-tools"])).text()
}

/// The options of IGC's that only write files or give up early, and how many words each takes.
const LEFT_OUT: [(&str, usize); 9] = [
    ("-emitLocation", 1),
    ("-forceAssignRhysicalReg", 2),
    ("-shaderDumpFilter", 2),
    ("-abortOnSpill", 2),
    ("-abortonspill", 1),
    ("-dumpcommonisa", 1),
    ("-dumpvisa", 1),
    ("-output", 1),
    ("-binary", 1),
];

/// The options that a listing of IGC's was finalized with. With them, no kernel loads its payload.
pub fn finalizer_options(listing: &str) -> Result<Vec<String>> {
    let listed = (listing.lines()).find_map(|it| it.strip_prefix("//.full_options "));
    let listed = listed.context("IGC's listing has no options")?;
    let mut words = listed.trim().trim_matches('"').split_whitespace();
    let mut options = vec!["-noLoadPayload".to_owned()];
    while let Some(word) = words.next() {
        match LEFT_OUT.iter().find(|it| it.0 == word) {
            Some((_, length)) => words.by_ref().take(length - 1).for_each(drop),
            None => options.push(word.into()),
        }
    }
    Ok(options)
}

pub fn kernel_name(listing: &str) -> Result<String> {
    let name = listing.lines().find_map(|it| it.strip_prefix("//.kernel "));
    Ok(name.context("a listing names no kernel")?.trim().to_owned())
}

const SPILL_NOTICE: &str = "Spill memory used";

/// Whether the finalizer lacks registers for a kernel. It finishes that too, but exits with 1.
fn spills(output: &Output) -> bool {
    output.stderr.contains(SPILL_NOTICE)
}

/// The first line of the finalizer's that is not its command.
fn complaint(output: &Output, may_spill: bool) -> Option<String> {
    const SPILL_LINES: [&str; 2] = [SPILL_NOTICE, "Compiling kernel with spill code"];
    // A heading alone comes with exit code 1.
    let is_harmless = |line: &str| {
        ["GenX_IR ", "[vISA Finalizer Messages]"]
            .iter()
            .any(|it| line.starts_with(it))
            || may_spill && SPILL_LINES.iter().any(|it| line.starts_with(it))
    };
    let said = String::from_utf8_lossy(&output.stdout) + output.stderr.as_str();
    let mut lines = said.lines().map(str::trim).filter(|it| !it.is_empty());
    lines.find(|line| !is_harmless(line)).map(str::to_owned)
}

/// The mnemonic of each instruction of a listing, up to its first dot.
fn mnemonics(listing: &str) -> impl Iterator<Item = &str> {
    listing.lines().filter_map(|line| {
        let code = line.split("//").next()?;
        let word = code.split_whitespace().find(|it| !it.starts_with('('))?;
        word.split('.').next().filter(|_| !word.ends_with(':'))
    })
}

/// The instructions of a listing that are neither messages, waits nor branches. Moves count.
pub fn alu_count(listing: &str) -> u64 {
    const PREFIXES: [&str; 6] = ["send", "load", "store", "atomic", "fence", "sync"];
    const OTHERS: &str = "nop goto join jmpi if else endif while break cont halt call ret";
    let is_alu = |name: &&str| {
        !PREFIXES.iter().any(|it| name.starts_with(it)) && !OTHERS.split(' ').any(|it| it == *name)
    };
    mnemonics(listing).filter(is_alu).count() as u64
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_manual_has_each_command() {
        let manual = include_str!("../../docs/visa.md");
        for it in super::Platform::ALL {
            let options = format!("-platform {} {}", it.finalizer, it.workarounds);
            let row = format!("| `{}` | `{}` |", it.cpu, options.trim_end());
            assert!(manual.contains(&row), "{row}");
        }
    }

    #[test]
    fn only_arithmetic_and_moves_count() {
        let listing = "//.kernel k\n\nmain:\n\
            (W)     or (1|M0) cr0.0<1>:ud cr0.0<0;1,0>:ud 0x4C0:uw // send\n\
            (~f0.0) goto.b (16|M0) a b\n\
            (W&f0.0) mov (8|M0) r1.0<1>:d 0:w\n\
            math.sqt (8|M0) r1.0<1>:f r2.0<8;8,1>:f\n\
            sync.nop null\n  load.ugm.d32.a64 (16|M0) r10:1 [r8:2]\n  sends (16|M0) null:w r1\n  nop\n";
        assert_eq!(super::alu_count(listing), 3);
    }
}
