//! AMD's R600 family, with the conventions of LLVM's back end, so that `llc` can finish the code.

mod abi;
mod buffer;
mod limits;
mod mir;
mod origin;
pub mod read;
mod spelling;
mod stubs;
#[doc(hidden)]
pub mod syntax;

pub(crate) use abi::lower;
pub(crate) use mir::mir;
