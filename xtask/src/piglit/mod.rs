//! piglit's OpenCL tests, read where Debian installs them.
//!
//! A program is OpenCL source and a list of cases. A case launches one kernel and gives what its
//! buffers must hold afterwards.

mod buffer;
mod config;
mod scalar;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rayon::prelude::*;

pub use config::Case;

use crate::files::matching;
use crate::setup;

pub struct Program {
    /// The file's name without its extension, which is unique among the programs.
    pub name: String,
    pub source: PathBuf,
    pub build_options: Vec<String>,
    pub cases: Vec<Case>,
}

impl Program {
    fn read(path: &Path) -> Result<Option<Self>> {
        let text = fs::read(path)?;
        let config = config::parse(&String::from_utf8_lossy(&text))?;
        let name = path.file_stem().unwrap_or_default();
        Ok((!config.needs_images).then(|| Self {
            name: name.to_string_lossy().into_owned(),
            source: match config.source_file {
                Some(file) => path.with_file_name(file),
                None => path.to_owned(),
            },
            build_options: config.build_options,
            cases: config.cases,
        }))
    }

    /// A program of our own, which has only a name and the `[test]` sections of `config`.
    pub fn with_cases(name: &str, config: &str) -> Result<Self> {
        Ok(Self {
            name: name.into(),
            source: PathBuf::new(),
            build_options: Vec::new(),
            cases: config::parse(config)?.cases,
        })
    }

    /// The kernels that the cases launch, sorted, each once.
    pub fn kernels(&self) -> Vec<&str> {
        let mut kernels: Vec<_> = self.cases.iter().map(|c| c.kernel.as_str()).collect();
        kernels.sort_unstable();
        kernels.dedup();
        kernels
    }
}

/// The programs whose name `wanted` accepts, sorted by name. Those that need images are left out.
pub fn programs(wanted: impl Fn(&str) -> bool) -> Result<Vec<Program>> {
    let mut paths = Vec::new();
    for folder in ["tests/cl/program/execute", "generated_tests/cl"] {
        let folder = setup::package_file("piglit", folder)?;
        for extension in ["cl", "program_test"] {
            paths.extend(matching(&folder, &format!("**/*.{extension}"))?);
        }
    }
    paths.retain(|path| wanted(&path.file_stem().unwrap_or_default().to_string_lossy()));
    paths.sort_by(|a, b| a.file_stem().cmp(&b.file_stem()));
    for pair in paths.windows(2) {
        let distinct = pair[0].file_stem() != pair[1].file_stem();
        ensure!(distinct, "two programs share a name: {pair:?}");
    }
    let read = |path: &PathBuf| Program::read(path).with_context(|| path.display().to_string());
    let programs = paths.par_iter().map(read);
    programs.filter_map(Result::transpose).collect()
}
