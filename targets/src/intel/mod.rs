//! Intel's GPUs, from Gen7 to Xe-HPC.

mod abi;

pub use abi::{lower, pointer_width};
