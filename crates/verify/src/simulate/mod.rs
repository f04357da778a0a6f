//! Runs a function over a grid of work-items, before or after selection.
//!
//! Work-groups run one after another, and so do the sub-groups of a group from one barrier to the
//! next, so a run always gives the same result. What a target instruction does comes from its
//! `Semantics` alone.

mod argument;
mod error;
mod grid;
mod load;
mod memory;
mod open;
mod record;
mod schedule;
mod selected;
mod specialize;
mod sub_group;
mod unselected;
mod work_item;

use std::collections::BTreeMap;

use dagsel_runtime::description::{Description, TRAP_SYMBOL};
use dagsel_runtime::ir::{Function, Module, Space, Type};
use dagsel_runtime::layout::Layout;
use dagsel_runtime::machine::Selected;

pub use argument::{Argument, Buffer, Element};
pub use error::{Error, Place};
pub use grid::Grid;
#[doc(hidden)]
pub use record::RecordedAccess;

use crate::value::Value;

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
            unspecified_bits: work_item::UNSPECIFIED_BITS,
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

/// Runs `function` as it stands. `module` has its globals and its callees.
pub fn run(module: &Module, function: &Function, launch: &Launch) -> Result<Outcome, Error> {
    run_with_operations(module, function, &Description::default(), launch)
}

/// Like [`run`], for a function that has operations which `description` declares.
pub fn run_with_operations(
    module: &Module,
    function: &Function,
    description: &Description,
    launch: &Launch,
) -> Result<Outcome, Error> {
    let image = load::load(module, function, &Layout::default(), launch)?;
    let program = unselected::Program::new(module, function, description, launch.track_poison);
    schedule::run(&program, image, launch)
}

/// Runs selected code. `module` has its globals, and the function as it was before selection.
pub fn run_selected(
    module: &Module,
    selected: Selected<'_>,
    launch: &Launch,
) -> Result<Outcome, Error> {
    let mut image = load::load(module, selected.function, selected.layout, launch)?;
    image.memory.allow_whole_words();
    let description = selected.description;
    image.flushes_denormals =
        !launch.keeps_denormals && description[selected.processor].flushes_denormals;
    image.trap = description.operation_for(TRAP_SYMBOL).map(|(op, _)| op);
    let mut outcome = schedule::run(&selected::Program(selected), image, launch)?;
    if let Some(original) = module.function(&selected.function.signature.name) {
        outcome.results = join_results(outcome.results, &original.signature.results);
    }
    Ok(outcome)
}

/// Results of these types, from the parts that legalization has cut them into.
fn join_results(parts: Vec<Value>, types: &[Type]) -> Vec<Value> {
    let mut parts = parts.into_iter().peekable();
    let join = |ty: &Type| {
        parts.next_if(|whole| whole.ty() == *ty).or_else(|| {
            let mut bytes = Vec::new();
            while bytes.len() < ty.size_in_bytes() as usize {
                bytes.extend(parts.next()?.bytes());
            }
            Some(Value::from_bytes(*ty, |at| bytes[at]))
        })
    };
    types.iter().map_while(join).collect()
}
