//! The input and the output of a run.

use std::collections::BTreeMap;

use dagsel_runtime::ir::{Access, OpClass, Space};

use super::argument::{Argument, Buffer};
use super::grid::Grid;
use crate::value::{Byte, Value};

/// Stands for bits that may be anything. It is not zero, so that code which counts on them fails.
pub(super) const UNSPECIFIED_BITS: u128 = u128::from_le_bytes([0xa5; 16]);

/// One run of a function.
#[derive(Clone, Debug)]
pub struct Launch {
    pub grid: Grid,
    /// One for each parameter.
    pub arguments: Vec<Argument>,
    /// How many instructions the work-items of one group may run between them.
    pub step_limit: u64,
    /// Whether unselected code keeps poison, so that to branch on it or to use it as an address is
    /// an error. Otherwise it runs as a machine would: flags are ignored, and where an operation
    /// has no defined result, it gives unspecified bits.
    pub track_poison: bool,
    /// The bytes of the local variables that have no size.
    pub dynamic_local: u32,
    /// Whether selected code keeps `f32` denormals even on a processor with the feature
    /// `flush-denormals`.
    pub keeps_denormals: bool,
    /// With a seed, each approximate operation gives a random result within its error bound, and
    /// else the nearest to the exact one.
    pub error_seed: Option<u64>,
    /// What `anyext`, `freeze` and a register above a narrow value give.
    #[doc(hidden)]
    pub unspecified_bits: u128,
    /// Whether every address holds a value, in place of buffers with bounds. An access
    /// must then be as aligned as it says. Work-items share all spaces, so it is for one.
    #[doc(hidden)]
    pub has_open_memory: bool,
    /// Whether the outcome lists the accesses.
    #[doc(hidden)]
    pub records_accesses: bool,
}

impl Launch {
    pub const DEFAULT_STEP_LIMIT: u64 = 25_000_000;

    /// A launch of one work-item that tracks poison.
    pub fn new(arguments: Vec<Argument>) -> Launch {
        Launch {
            grid: Grid::default(),
            arguments,
            step_limit: Launch::DEFAULT_STEP_LIMIT,
            track_poison: true,
            dynamic_local: 0,
            keeps_denormals: false,
            error_seed: None,
            unspecified_bits: UNSPECIFIED_BITS,
            has_open_memory: false,
            records_accesses: false,
        }
    }
}

/// What a launch leaves behind.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Outcome {
    /// For each argument, its contents if it is a buffer outside local memory.
    pub buffers: Vec<Option<Buffer>>,
    /// What the first work-item returned.
    pub results: Vec<Value>,
    /// The bytes of open memory that have changed, by space and address. `None` is poison.
    #[doc(hidden)]
    pub changes: BTreeMap<(Space, u64), Option<u8>>,
    /// The loads, stores and atomic operations in the order in which they ran, if they were recorded.
    #[doc(hidden)]
    pub accesses: Vec<RecordedAccess>,
}

/// One load, store or atomic operation. A read-modify-write is one access.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RecordedAccess {
    pub class: OpClass,
    /// `Semantics` state only its space and its consistency.
    pub access: Access,
    pub address: u64,
    /// Each byte that it touches, as it was before.
    pub found: Vec<Byte>,
}
