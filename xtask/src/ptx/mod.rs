//! NVIDIA's assembler, and the programs that test each PTX instruction.

mod accesses;
pub mod probe;

use std::collections::BTreeSet;
use std::fs;
use std::time::Duration;

use anyhow::Result;
use dagsel_runtime::description::InstructionId;
use dagsel_runtime::machine::Opcode;
use dagsel_targets::{Compiled, Compiler};
use object::{Object, ObjectSection};

use crate::corpus::{self, Corpus};
use crate::failure::LLC;
use crate::tool::Tool;
use crate::{setup, workspace};

pub const CPUS: [&str; 7] = [
    "sm_75", "sm_80", "sm_86", "sm_89", "sm_90", "sm_100", "sm_120",
];

/// What `ptxas` makes of a module.
pub struct Cubin {
    pub elf: Vec<u8>,
    pub spills: bool,
}

pub fn assemble(ptx: Vec<u8>, cpu: &str) -> Result<Cubin> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("k.ptx"), ptx)?;
    let ptxas = setup::nvidia_tool("ptxas")?
        .arg(format!("-arch={cpu}"))
        .args(["--warn-on-spills", "k.ptx", "-o", "k.cubin"])
        .in_folder(folder.path())
        .time_limit(Duration::from_secs(900));
    let output = ptxas.output()?;
    ptxas.check(&output)?;
    Ok(Cubin {
        elf: fs::read(folder.path().join("k.cubin"))?,
        spills: output.stderr.contains("spilled"),
    })
}

impl Cubin {
    /// The name and the bytes of each function.
    pub fn functions(&self) -> Result<Vec<(String, u64)>> {
        let file = object::File::parse(&*self.elf)?;
        let code = |it: object::Section| {
            Some((
                it.name().ok()?.strip_prefix(".text.")?.to_owned(),
                it.size(),
            ))
        };
        Ok(file.sections().filter_map(code).collect())
    }

    pub fn bytes(&self) -> Result<u64> {
        Ok(self.functions()?.iter().map(|it| it.1).sum())
    }
}

/// llc's PTX for a program, with all calls inlined as dagsel inlines them.
pub fn by_llc(corpus: &Corpus, compiled: &corpus::Compiled, cpu: &str) -> Result<Vec<u8>> {
    let inline = Tool::new("opt-22")
        .args([
            "-passes=forceattrs,always-inline,globaldce",
            "-force-remove-attribute=noinline",
        ])
        .arg("-force-attribute=alwaysinline")
        .arg(&compiled.ir.path);
    let llc = Tool::new(LLC).args(["-O2", &format!("-mcpu={cpu}")]);
    let name = format!("llvm-ptx/{cpu}/{}.ptx", compiled.program.name);
    let inputs = (inline.to_string(), llc.to_string(), &compiled.ir);
    let ptx = corpus.cached(&name, inputs, || llc.input(inline.run()?).run())?;
    Ok(fs::read(ptx.path)?)
}

/// Files of LLVM IR whose kernels use the instructions that a [probe](probe::Probe) cannot test
/// alone, each with its name. `tests/data/nvptx/README.md` says how such a kernel is launched.
pub fn kernels() -> Result<Vec<(String, String)>> {
    let mut files = accesses::files();
    for path in workspace::files("tests/data/nvptx/*.ll")? {
        files.push((
            workspace::stem(&path),
            fs::read_to_string(workspace::root().join(&path))?,
        ));
    }
    Ok(files)
}

/// Whether a file of [`kernels`] is for this processor. Its first line may name the oldest.
pub fn is_for(ir: &str, cpu: &str) -> bool {
    let oldest = ir.lines().next().and_then(|it| it.strip_prefix("; From "));
    oldest.is_none_or(|oldest| {
        CPUS.iter()
            .skip_while(|it| **it != oldest)
            .any(|it| *it == cpu)
    })
}

/// The instructions of the compiler's processor that have no probe and are not in `functions`.
pub fn untested<'c>(compiler: &'c Compiler, functions: &[Compiled]) -> Vec<&'c str> {
    let selected = functions.iter().flat_map(|it| it.code.instructions());
    let selected = BTreeSet::from_iter(selected.filter_map(|it| match it.opcode {
        Opcode::Target(id) => Some(id),
        Opcode::Generic(_) => None,
    }));
    let is_untested =
        |id: &InstructionId| !selected.contains(id) && !probe::is_pure(&compiler.description, *id);
    (instructions(compiler).filter(is_untested))
        .map(|it| &*compiler.description[it].name)
        .collect()
}

/// Those that the compiler's processor has.
pub fn instructions(compiler: &Compiler) -> impl Iterator<Item = InstructionId> {
    let all = (0..compiler.description.instructions.len()).map(InstructionId::new);
    all.filter(|it| {
        compiler.description[*it]
            .processors
            .contains(&compiler.selector.processor())
    })
}
