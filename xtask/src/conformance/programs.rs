//! The `programs` suite: real programs, which no rule was written for, go to machine code.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::{Check, Report};
use crate::corpus::{Artifact, Source};
use crate::failure::attempt;
use crate::files::{matching, write_whole};
use crate::igc::Platform;
use crate::suite::Harness;
use crate::{parallel, setup, workspace};

/// A seed runs one in this many files.
const ONE_IN: u32 = 8;

const DARKTABLE_FILES: usize = 36;

const HASHCAT_FILES: &str = "m00000_a0-optimized m00000_a3-optimized m00000_a0-pure m00100_a3-optimized \
                             m00100_a0-pure m00900_a1-optimized m01400_a0-optimized m01400_a3-pure \
                             m01700_a3-optimized m00500-pure m03200-pure m17400_a3-optimized";
/// What hashcat's host program defines, for a GPU of no known vendor.
const HASHCAT_MACROS: &str = "KERNEL_STATIC XM2S(x)=#x M2S(x)=XM2S(x) VENDOR_ID=2147483648 DEVICE_TYPE=4 \
                              LOCAL_MEM_TYPE=1 VECT_SIZE=1 DGST_R0=0 DGST_R1=3 DGST_R2=2 DGST_R3=1 \
                              DGST_ELEM=4 KERN_TYPE=0 ATTACK_EXEC=11 ATTACK_KERN=0 ATTACK_MODE=0 \
                              FIXED_LOCAL_SIZE=8";

pub struct Program {
    pub name: String,
    path: PathBuf,
    options: Vec<String>,
}

pub fn run(harness: &Harness) -> Result<Vec<Report>> {
    let mut programs = darktable()?;
    programs.extend(hashcat()?);
    programs.retain(|it| harness.sample(ONE_IN).has(&it.name));
    let checks = parallel::map(&programs, |program| {
        Ok(Check {
            name: program.name.clone(),
            verdict: attempt(finalize(harness, program))?,
        })
    })?;
    Ok(vec![Report::new("programs", checks).sampled(ONE_IN)])
}

fn darktable() -> Result<Vec<Program>> {
    let folder = setup::unpacked("darktable")?.join("usr/share/darktable/kernels");
    let files = matching(&folder, "*.cl")?;
    ensure!(
        files.len() >= DARKTABLE_FILES,
        "{} lacks some files",
        folder.display()
    );
    let program = |path: PathBuf| Program {
        name: format!("darktable/{}", workspace::stem(&path)),
        path,
        options: vec![format!("-I{}", folder.display())],
    };
    Ok(files.into_iter().map(program).collect())
}

pub fn hashcat() -> Result<Vec<Program>> {
    let folder = setup::unpacked("hashcat-data")?.join("usr/share/hashcat/OpenCL");
    let prefix = workspace::scratch().join("hashcat.h");
    write_whole(&prefix, with_static_functions(&folder).as_bytes())?;
    let mut options = Vec::from_iter(
        HASHCAT_MACROS
            .split_whitespace()
            .map(|it| format!("-D{it}")),
    );
    options.extend(["-I", "-DINCLUDE_PATH="].map(|it| format!("{it}{}", folder.display())));
    options.push(format!("-include{}", prefix.display()));
    let program = |name| Program {
        name: format!("hashcat/{name}"),
        path: folder.join(format!("{name}.cl")),
        options: options.clone(),
    };
    Ok(HASHCAT_FILES.split_whitespace().map(program).collect())
}

/// A header without which each file's IR has 21 MB of functions that nothing calls.
fn with_static_functions(folder: &Path) -> String {
    let vendor = folder.join("inc_vendor.h");
    format!(
        "#include \"{}\"\n#undef DECLSPEC\n#define DECLSPEC inline static\n",
        vendor.display()
    )
}

impl Program {
    /// Its IR, for a processor that has `double` or lacks it.
    pub fn ir(&self, harness: &Harness, has_double: bool) -> Result<Artifact> {
        let source = Source {
            path: &self.path,
            options: &self.options,
            has_double,
        };
        (harness.corpus).by_recipe(&self.name, source, fs::read(&self.path)?)
    }

    pub fn amdgcn_ir(&self, harness: &Harness) -> Result<Artifact> {
        (harness.corpus).for_amdgcn(&self.name, &self.path, &self.options)
    }
}

fn finalize(harness: &Harness, program: &Program) -> Result<()> {
    let platform = Platform::named("tgllp");
    let ir = program.ir(harness, platform.has_double)?;
    let select = harness.dagsel.visa(&ir.path, platform.cpu);
    let visa = select.text()?;
    let kernels = fs::read_to_string(&ir.path)?
        .matches(" ptx_kernel ")
        .count();
    select.require(
        visa.matches("\n.kernel ").count() >= kernels,
        "a kernel is missing",
    )?;
    let folder = workspace::scratch().join(&program.name);
    platform.finalize_strictly(&folder, &visa, true)?;
    Ok(fs::remove_dir_all(folder)?)
}
