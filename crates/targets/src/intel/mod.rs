//! Intel's GPUs, from Gen7 to Xe-HPC.

mod abi;
mod sampler;
mod visa;

pub use abi::{lower, pointer_width};
pub use visa::{lacks_visa, visa};
