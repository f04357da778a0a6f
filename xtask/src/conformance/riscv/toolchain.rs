//! Takes C to a running RISC-V program, through dagsel's selector or through LLVM's.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::corpus::Artifact;
use crate::failure::LLC;
use crate::files::write_whole;
use crate::suite::Harness;
use crate::tool::Tool;
use crate::{setup, workspace};

pub const SOURCES: &str = "xtask/conformance/riscv";

pub const LEVELS: [&str; 3] = ["-O0", "-O1", "-O2"];

/// qemu runs under this tool, so a failure of the program has its name.
pub const LIMITER: &str = "prlimit";

#[derive(Clone, Copy)]
pub struct Processor {
    pub name: &'static str,
    bits: u32,
    abi: &'static str,
    features: &'static str,
    /// The nearest processor for which there is a libgcc.
    multilib: &'static str,
}

#[rustfmt::skip]
pub const PROCESSORS: [Processor; 4] = [
    Processor { name: "rv32i", bits: 32, abi: "ilp32", features: "", multilib: "rv32i" },
    Processor { name: "rv32im", bits: 32, abi: "ilp32", features: "+m", multilib: "rv32im" },
    Processor { name: "rv32imf_zbb", bits: 32, abi: "ilp32f", features: "+m,+f,+zbb", multilib: "rv32imf" },
    Processor { name: "rv64imafd", bits: 64, abi: "lp64d", features: "+m,+a,+f,+d", multilib: "rv64imafd" },
];

/// The compiled patterns. `gen` also runs the checks of `dagsel check`.
pub fn table(harness: &Harness, patterns: &Path) -> Result<PathBuf> {
    let table = workspace::scratch().join(workspace::stem(patterns) + ".bin");
    fs::create_dir_all(workspace::scratch())?;
    let generate = harness.dagsel.command("gen");
    generate.arg(patterns).arg("-o").arg(&table).run()?;
    Ok(table)
}

pub struct Toolchain<'a> {
    harness: &'a Harness,
    pub processor: &'a Processor,
    /// The compiled patterns.
    table: &'a Path,
    /// Those that each program links with.
    libraries: Vec<PathBuf>,
    csmith_headers: PathBuf,
    /// The text of our own headers, on which each cached file depends.
    headers: Vec<Vec<u8>>,
}

impl<'a> Toolchain<'a> {
    pub fn new(harness: &'a Harness, processor: &'a Processor, table: &'a Path) -> Result<Self> {
        let read = |file: PathBuf| fs::read(workspace::root().join(file));
        let headers = workspace::files(&format!("{SOURCES}/**/*.h"))?;
        let safe_math = setup::package_file("libcsmith-dev", "safe_math.h")?;
        let mut toolchain = Toolchain {
            harness,
            processor,
            table,
            libraries: Vec::new(),
            csmith_headers: safe_math.with_file_name(""),
            headers: headers.into_iter().map(read).collect::<Result<_, _>>()?,
        };
        let source = Path::new(SOURCES).join("runtime.c");
        let runtime = toolchain.compile("runtime", &source, &["-O1", "-ffreestanding"])?;
        let libgcc = Tool::new("riscv64-unknown-elf-gcc")
            .arg(format!("-march={}", processor.multilib))
            .arg(format!("-mabi={}", processor.abi))
            .arg("-print-libgcc-file-name");
        toolchain.libraries = vec![
            toolchain.llvms_object("runtime", &runtime)?.path,
            libgcc.text()?.trim().into(),
        ];
        Ok(toolchain)
    }

    fn file(&self, name: &str, extension: &str) -> String {
        format!("riscv/{}/{name}.{extension}", self.processor.name)
    }

    /// LLVM IR. No function is marked `optnone`, for which llc would use another selector.
    pub fn compile(&self, name: &str, source: &Path, options: &[&str]) -> Result<Artifact> {
        let Processor { bits, abi, .. } = self.processor;
        let clang = Tool::new("clang-22")
            .arg(format!("--target=riscv{bits}"))
            .arg(format!("-march={}", self.processor.name))
            .arg(format!("-mabi={abi}"))
            .args(["-mno-relax", "-nostdlibinc", "-w", "-I", SOURCES, "-I"])
            .arg(&self.csmith_headers)
            .args([
                "-Xclang",
                "-disable-O0-optnone",
                "-S",
                "-emit-llvm",
                "-o",
                "-",
            ])
            .args(options)
            .arg(source);
        let text = fs::read(workspace::root().join(source))?;
        let inputs = (clang.to_string(), text, &self.headers);
        (self.harness.corpus).cached(&self.file(name, "ll"), inputs, || clang.run())
    }

    fn llc(&self, input: &Path) -> Tool {
        Tool::new(LLC)
            .arg(format!("-mattr={}", self.processor.features))
            .arg(format!("-target-abi={}", self.processor.abi))
            .args(["-filetype=obj", "-o", "-"])
            .arg(input)
    }

    pub fn llvms_object(&self, name: &str, ir: &Artifact) -> Result<Artifact> {
        let llc = self.llc(&ir.path);
        (self.harness.corpus).cached(&self.file(name, "o"), (llc.to_string(), ir), || llc.run())
    }

    pub fn our_object(&self, name: &str, ir: &Artifact) -> Result<PathBuf> {
        self.object_by(self.table, name, ir)
    }

    /// The MIR and the object stay in the scratch folder.
    pub fn object_by(&self, table: &Path, name: &str, ir: &Artifact) -> Result<PathBuf> {
        let [mir, object] = ["mir", "o"].map(|it| workspace::scratch().join(self.file(name, it)));
        let select = self.harness.dagsel.select(&ir.path, self.processor.name);
        write_whole(&mir, &select.arg("--patterns").arg(table).run()?)?;
        let finish = ["-start-after=finalize-isel", "-verify-machineinstrs"];
        write_whole(&object, &self.llc(&mir).args(finish).run()?)?;
        Ok(object)
    }

    /// The command that runs these objects, for at most so many seconds of processor time.
    fn link(&self, name: &str, objects: &[PathBuf], seconds: u32) -> Result<Tool> {
        let program = workspace::scratch().join(self.file(name, "elf"));
        let linker = Tool::new("ld.lld-22").args(objects).args(&self.libraries);
        fs::create_dir_all(program.with_file_name(""))?;
        linker.arg("-o").arg(&program).run()?;
        let limits = Tool::new(LIMITER).arg(format!("--cpu={seconds}"));
        let qemu = Tool::new(format!("qemu-riscv{}", self.processor.bits));
        Ok(qemu.arg(program).under(limits.arg("--core=0")))
    }

    /// What LLVM's objects print. It is a failure if they take over a second.
    pub fn reference(&self, name: &str, objects: &[Artifact]) -> Result<Vec<u8>> {
        let paths = Vec::from_iter(objects.iter().map(|it| it.path.clone()));
        let inputs = (objects, fs::read(&self.libraries[0])?);
        let run = || self.link(&format!("{name}-llvm"), &paths, 1)?.run();
        let output = (self.harness.corpus).cached(&self.file(name, "txt"), inputs, run)?;
        Ok(fs::read(output.path)?)
    }

    /// Fails unless the objects print `expected` and exit with 0.
    pub fn expect(&self, name: &str, objects: &[PathBuf], expected: &[u8]) -> Result<()> {
        let run = self.link(name, objects, 30)?;
        run.require(run.run()? == expected, "the output is wrong")
    }
}
