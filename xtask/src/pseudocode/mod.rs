//! An interpreter for the pseudocode in AMD's ISA manuals.
//!
//! It judges dagsel's evaluator, so it uses none of dagsel's crates. The manuals do not define the
//! language formally; where it can be read in two ways, a comment gives the reading.

mod builtins;
mod evaluate;
mod float;
mod lexer;
mod manual;
mod operators;
mod parse;
#[cfg(test)]
mod tests;
mod value;

pub use evaluate::State;
pub use manual::Manual;
pub use parse::{Statement, parse};
pub use value::Value;
