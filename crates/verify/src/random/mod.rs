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
mod case;
mod control;
mod generator;
mod memory;

use dagsel_runtime::ir::Function;

pub use case::{Case, Options};
pub use generator::interesting_bits;

impl Case {
    pub fn new(seed: u64, options: &Options) -> Case {
        generator::generate(seed, options)
    }

    pub fn kernel(&self) -> &Function {
        self.module.functions.last().expect("a case has a kernel")
    }
}
