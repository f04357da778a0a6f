//! The target-independent passes of dagsel, and the pipeline that orders them.
//!
//! A pass does what rules cannot: it changes control flow, frames or the type of a value. It takes
//! a well-formed function and builds a new one, in linear time and without recursion. All that it
//! knows of a target comes from the pattern file; `docs/passes.md` says how.

mod bits;
mod control;
mod error;
mod lanes;
mod memory;
pub mod pipeline;
mod rebuild;
mod settings;
mod types;

pub use error::Error;
pub use rebuild::Rebuild;
pub use settings::{Pass, Settings};
