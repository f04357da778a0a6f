//! The targets whose peer is llc. Both compilers get the same IR, with one kernel in it.

use std::fs;
use std::path::Path;

use anyhow::Result;

use super::row::{Code, Row, kernels, remembered};
use crate::corpus::{Flavour, undefined_function};
use crate::failure::{LLC, attempt};
use crate::programs::Program;
use crate::suite::Harness;
use crate::tool::Tool;
use crate::{amdgcn, llc, ptx};

pub trait Target {
    const FLAVOUR: Flavour;
    /// What `dagsel select` emits.
    const FORMAT: &str;
    /// For clang.
    const OPTIONS: &[&str] = &[];

    fn by_llc(ir: &Path, cpu: &str) -> Result<Code>;
    fn finish(selected: Vec<u8>, cpu: &str) -> Result<Code>;
}

pub fn measure<T: Target>(harness: &Harness, program: &Program, cpu: &str) -> Result<Vec<Row>> {
    let Ok(whole) = attempt(program.linked(harness, T::FLAVOUR, T::OPTIONS))? else {
        return Ok(Vec::new());
    };
    let mut rows = Vec::new();
    for kernel in kernels(&fs::read_to_string(&whole.path)?) {
        let name = format!("{}/{kernel}", program.name);
        let (opt, stem) = (alone(&whole.path, kernel), format!("{cpu}/{name}"));
        let (file, inputs) = (format!("programs/{stem}.ll"), (opt.to_string(), &whole));
        let ir = harness.corpus.cached(&file, inputs, || opt.run())?;
        // libclc has no images for these targets.
        if undefined_function(&fs::read_to_string(&ir.path)?).is_some() {
            continue;
        }
        let peer = remembered(harness, &format!("{stem}-llc"), &ir, || {
            T::by_llc(&ir.path, cpu)
        });
        let Ok(peer) = attempt(peer)? else { continue };
        let selected = harness.dagsel.emit(&ir.path, cpu, T::FORMAT).run();
        let ours =
            selected.and_then(|it| remembered(harness, &stem, &it, || T::finish(it.clone(), cpu)));
        let ours = attempt(ours)?;
        rows.push(Row { name, ours, peer });
    }
    Ok(rows)
}

/// The command that keeps one kernel. It inlines the function that clang moves a kernel's body to.
fn alone(ir: &Path, kernel: &str) -> Tool {
    let body = format!("__clang_ocl_kern_imp_{kernel}");
    Tool::new("opt-22")
        .args([
            "-S",
            "-passes=internalize,forceattrs,always-inline,globaldce",
        ])
        .arg(format!("-internalize-public-api-list={kernel}"))
        .arg(format!("-force-remove-attribute={body}:noinline"))
        .arg(format!("-force-attribute={body}:alwaysinline"))
        .arg(ir)
}

/// The functions of the object that `llc` prints.
fn object(llc: Tool) -> Result<Code> {
    let llc = llc.arg("-pass-remarks-missed=regalloc");
    let output = llc.output()?;
    llc.check(&output)?;
    Ok(Code {
        size: llc::Code::read(&output.stdout)?.function_bytes,
        spills: output.stderr.contains(" spills "),
        width: None,
    })
}

pub struct R600;

impl Target for R600 {
    const FLAVOUR: Flavour = Flavour::R600;
    const FORMAT: &str = "mir";
    const OPTIONS: &[&str] = &[
        // As in the manual's recipe. llc never divides or takes roots more exactly than this.
        "-Xclang=-default-function-attr",
        "-Xclang=fpmath=3",
        // llc cannot select a global atomic whose result is used, which most of hashcat's kernels have.
        "-Datomic_add(p,x)=((*(p)+=(x))-(x))",
        "-Datomic_sub(p,x)=((*(p)-=(x))+(x))",
    ];

    fn by_llc(ir: &Path, cpu: &str) -> Result<Code> {
        object(llc::llc(ir, cpu).arg("-filetype=obj"))
    }

    fn finish(selected: Vec<u8>, cpu: &str) -> Result<Code> {
        object(
            llc::finish(Path::new("-"), cpu)
                .arg("-x=mir")
                .input(selected),
        )
    }
}

pub struct Amdgcn;

impl Target for Amdgcn {
    const FLAVOUR: Flavour = Flavour::Amdgcn;
    const FORMAT: &str = "mir";

    fn by_llc(ir: &Path, cpu: &str) -> Result<Code> {
        object(amdgcn::compile(ir, cpu).arg("-filetype=obj"))
    }

    fn finish(selected: Vec<u8>, cpu: &str) -> Result<Code> {
        let options = ["-x=mir", amdgcn::USUAL_START, "-filetype=obj"];
        object(amdgcn::llc(cpu).args(options).input(selected))
    }
}

pub struct Nvptx;

impl Target for Nvptx {
    const FLAVOUR: Flavour = Flavour::Nvptx;
    const FORMAT: &str = "asm";

    fn by_llc(ir: &Path, cpu: &str) -> Result<Code> {
        let llc = Tool::new(LLC).args(["-O2", &format!("-mcpu={cpu}"), "-o", "-"]);
        Self::finish(llc.arg(ir).run()?, cpu)
    }

    fn finish(selected: Vec<u8>, cpu: &str) -> Result<Code> {
        let assembled = ptx::assemble(selected, cpu)?;
        Ok(Code {
            size: assembled.bytes()?,
            spills: assembled.spills,
            width: None,
        })
    }
}
