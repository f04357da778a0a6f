//! Symbolic matching, on graphs that each stand for many inputs.
//!
//! Shapes are concrete, while constants, flags, address spaces and facts are symbols. So a rule
//! matches under a condition, and [`solve()`] decides whether that is satisfiable.

mod bdd;
mod bits;
mod example;
mod graph;
mod guess;
mod instance;
mod matcher;
mod operands;
mod outline;
mod ranking;
mod solve;
#[cfg(test)]
mod tests;

pub use example::Example;
pub use graph::{Graph, Id, Kind, Node, Traits};
pub use guess::Guess;
pub use instance::Instance;
pub use matcher::{Match, Matcher};
pub use outline::Outline;
pub use ranking::{Entry, Ranking};
pub use solve::{Answer, Model, estimate, is_never, parts, solve};

/// Runs one level of a walk over a graph, which can be as deep as it is large.
pub fn deeper<T>(walk: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(1 << 20, 16 << 20, walk)
}
