//! Real programs, which no rule was written for: darktable's kernels, and some of hashcat's.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::corpus::{Artifact, Flavour, Source};
use crate::files::{matching, write_whole};
use crate::suite::Harness;
use crate::{setup, workspace};

const DARKTABLE_FILES: usize = 36;

const HASHCAT_FILES: &str = "m00000_a0-optimized m00000_a3-optimized m00000_a0-pure m00100_a3-optimized \
                             m00100_a0-pure m00900_a1-optimized m01400_a0-optimized m01400_a3-pure \
                             m01700_a3-optimized m00500-pure m03200-pure m17400_a3-optimized";
/// What hashcat's host program defines, for a GPU of no known vendor.
const HASHCAT_MACROS: &str = "KERNEL_STATIC= XM2S(x)=#x M2S(x)=XM2S(x) VENDOR_ID=2147483648 DEVICE_TYPE=4 \
                              LOCAL_MEM_TYPE=1 VECT_SIZE=1 DGST_R0=0 DGST_R1=3 DGST_R2=2 DGST_R3=1 \
                              DGST_ELEM=4 KERN_TYPE=0 ATTACK_EXEC=11 ATTACK_KERN=0 ATTACK_MODE=0 \
                              FIXED_LOCAL_SIZE=8";

pub struct Program {
    pub name: String,
    /// Where its headers are.
    pub folder: PathBuf,
    path: PathBuf,
    /// A header that comes before the file.
    prefix: Option<PathBuf>,
}

pub fn darktable() -> Result<Vec<Program>> {
    let folder = setup::unpacked("darktable")?.join("usr/share/darktable/kernels");
    let files = matching(&folder, "*.cl")?;
    ensure!(
        files.len() >= DARKTABLE_FILES,
        "{} lacks some files",
        folder.display()
    );
    let program = |path: PathBuf| Program {
        name: format!("darktable/{}", workspace::stem(&path)),
        folder: folder.clone(),
        path,
        prefix: None,
    };
    Ok(files.into_iter().map(program).collect())
}

pub fn hashcat() -> Result<Vec<Program>> {
    let folder = hashcat_folder()?;
    let paths = HASHCAT_FILES.split_whitespace();
    (paths.map(|it| with_hashcat(&folder.join(format!("{it}.cl"))))).collect()
}

fn hashcat_folder() -> Result<PathBuf> {
    Ok(setup::unpacked("hashcat-data")?.join("usr/share/hashcat/OpenCL"))
}

/// A file that includes hashcat's headers.
pub fn with_hashcat(path: &Path) -> Result<Program> {
    let (folder, prefix) = (hashcat_folder()?, workspace::scratch().join("hashcat.h"));
    let define = |it: &str| format!("#define {}\n", it.replacen('=', " ", 1));
    let macros = String::from_iter(HASHCAT_MACROS.split_whitespace().map(define));
    // Without `static`, each file's IR has 21 MB of functions that nothing calls.
    let header = format!(
        "{macros}#define INCLUDE_PATH .\n#include \"inc_vendor.h\"\n#undef DECLSPEC\n#define DECLSPEC inline static\n"
    );
    write_whole(&prefix, header.as_bytes())?;
    Ok(Program {
        name: format!("hashcat/{}", workspace::stem(path)),
        folder,
        path: path.to_owned(),
        prefix: Some(prefix),
    })
}

impl Program {
    /// Its IR by the manual's recipe, for a processor that has `double` or lacks it.
    pub fn ir(&self, harness: &Harness, has_double: bool) -> Result<Artifact> {
        let source = Source {
            path: &self.path,
            options: &self.options(),
            has_double,
        };
        (harness.corpus).by_recipe(&self.name, source, self.text()?)
    }

    /// Its IR with all of libclc, which llc needs.
    pub fn linked(&self, harness: &Harness, flavour: Flavour, more: &[&str]) -> Result<Artifact> {
        let mut options = self.options();
        options.extend(more.iter().map(|it| it.to_string()));
        (harness.corpus).linked(flavour, &self.name, &self.path, &options)
    }

    pub fn text(&self) -> Result<Vec<u8>> {
        Ok(fs::read(&self.path)?)
    }

    /// A source for a compiler that has no `-include`.
    pub fn in_one_file(&self) -> String {
        let files = self.prefix.iter().chain([&self.path]);
        (files.map(|it| format!("#include \"{}\"\n", it.display()))).collect()
    }

    /// For clang.
    pub fn options(&self) -> Vec<String> {
        let prefix = (self.prefix.iter()).map(|it| format!("-include{}", it.display()));
        (prefix.chain([format!("-I{}", self.folder.display())])).collect()
    }
}
