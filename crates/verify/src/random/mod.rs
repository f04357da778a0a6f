//! Seeded random kernels, each with a launch, for comparing a function before and after a change.
//!
//! A kernel has no undefined behaviour and creates no poison. Its output depends neither on NaN
//! payloads nor on anything else that a compiler may choose, so every correct translation leaves
//! the same buffers.
//!
//! ```
//! use dagsel_verify::{random, simulate};
//!
//! let case = random::Case::new(7, &random::Options::default());
//! assert!(simulate::run(&case.module, case.kernel(), &case.launch).is_ok());
//! ```

mod arithmetic;
mod control;
mod generator;
mod memory;

use dagsel_runtime::ir::{Function, Module, Op, Space, Type};

use crate::simulate::Launch;
pub use generator::interesting_bits;

/// What a kernel may hold.
#[derive(Clone, Debug)]
pub struct Options {
    /// About how many values a function computes.
    pub size: usize,
    /// The scalar types, besides `i1` and `i32`.
    pub types: Vec<Type>,
    /// The lengths of vectors.
    pub lanes: Vec<u32>,
    /// The spaces that it reads and writes, besides the global buffer of its results.
    pub spaces: Vec<Space>,
    /// How deep branches and loops nest.
    pub depth: u32,
    /// How many other functions it may call.
    pub callees: usize,
    /// Operations that are never picked at random. A simple one may still appear, to keep another
    /// operation defined.
    pub excluded: Vec<Op>,
}

impl Default for Options {
    /// All that OpenCL C has but `half` and `double`.
    fn default() -> Options {
        Options {
            size: 24,
            types: vec![Type::I8, Type::I16, Type::I64, Type::F32],
            lanes: vec![2, 3, 4, 8],
            spaces: vec![Space::GLOBAL, Space::LOCAL, Space::PRIVATE, Space::CONSTANT],
            depth: 2,
            callees: 2,
            excluded: Vec::new(),
        }
    }
}

/// A kernel with 32-bit addresses, and a launch of one work-item.
#[derive(Clone, Debug)]
pub struct Case {
    /// The kernel is its last function.
    pub module: Module,
    pub launch: Launch,
}

impl Case {
    pub fn new(seed: u64, options: &Options) -> Case {
        generator::generate(seed, options)
    }

    pub fn kernel(&self) -> &Function {
        self.module.functions.last().expect("a case has a kernel")
    }
}
