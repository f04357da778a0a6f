//! What the benchmark notes of each kernel, on any target.

use std::fs;
use std::hash::Hash;

use anyhow::Result;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::failure::Verdict;
use crate::suite::Harness;

/// The machine code of a kernel and of all that it calls.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Code {
    /// In instructions on Intel, and else in bytes.
    pub size: u64,
    pub spills: bool,
    /// The SIMD width, where the compiler chooses one.
    pub width: Option<u32>,
}

/// A kernel that the peer compiles.
pub struct Row {
    pub name: String,
    pub ours: Verdict<Code>,
    pub peer: Code,
}

/// What `make` gives, which is kept until `inputs` change. The outside tools take minutes.
pub fn remembered<T: Serialize + DeserializeOwned>(
    harness: &Harness,
    name: &str,
    inputs: impl Hash,
    make: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let json = || Ok(serde_json::to_vec(&make()?)?);
    let file = (harness.corpus).cached(&format!("programs/{name}.json"), inputs, json)?;
    Ok(serde_json::from_slice(&fs::read(file.path)?)?)
}

/// The names of the kernels in LLVM IR.
pub fn kernels(ir: &str) -> impl Iterator<Item = &str> {
    let headings = ir.lines().filter_map(|it| it.strip_prefix("define "));
    let headings = headings.filter_map(|it| it.split_once('(')?.0.split_once(" @"));
    headings.filter_map(|(before, name)| before.contains("_kernel ").then_some(name))
}
