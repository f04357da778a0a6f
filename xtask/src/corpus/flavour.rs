//! The three ways in which clang compiles the corpus.
//!
//! They differ in pointer size, address-space numbers and work-item intrinsics.

use std::path::{Path, PathBuf};
use std::{fmt, fs};

use anyhow::Result;

use super::cache::hash;
use crate::setup;
use crate::tool::Tool;

/// The processor that the r600 flavour is compiled for.
pub const R600_CPU: &str = "cypress";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Flavour {
    /// 32-bit pointers.
    R600,
    /// 64-bit pointers.
    Nvptx,
    /// 32-bit pointers to local and private memory, and 64-bit ones to the rest.
    Amdgcn,
}

/// A build of libclc, which defines OpenCL's built-in functions.
pub struct Library {
    pub path: PathBuf,
    pub hash: u64,
}

impl Flavour {
    pub const ALL: [Self; 3] = [Self::R600, Self::Nvptx, Self::Amdgcn];

    pub(super) fn library(self) -> Result<Library> {
        let file = match self {
            Self::R600 => "cypress-r600--.bc",
            Self::Nvptx => "nvptx64--nvidiacl.bc",
            Self::Amdgcn => "amdgcn-amd-amdhsa.bc",
        };
        let path = setup::package_file("libclc-22", file)?;
        let hash = hash(fs::read(&path)?);
        Ok(Library { path, hash })
    }

    /// The command that prints the IR of `source`, linked with `library`.
    pub(super) fn clang(self, library: &Library, source: &Path, options: &[String]) -> Tool {
        let target: &[_] = match self {
            Self::R600 => &["-target", "r600--", &format!("-mcpu={R600_CPU}")],
            Self::Nvptx => &["-target", "nvptx64--nvidiacl"],
            Self::Amdgcn => &["-target", "amdgcn-amd-amdhsa", "-nogpulib"],
        };
        Tool::new("clang-22")
            .args(["-x", "cl", "-O2", "-cl-std=CL1.2"])
            .args(target)
            .args(options)
            .args(["-Xclang", "-mlink-builtin-bitcode", "-Xclang"])
            .arg(&library.path)
            .args(["-S", "-emit-llvm", "-o", "-"])
            .arg(source)
    }
}

impl fmt::Display for Flavour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::R600 => "r600",
            Self::Nvptx => "nvptx",
            Self::Amdgcn => "amdgcn",
        })
    }
}
