//! What a solver can answer.

use serde::{Deserialize, Serialize};

/// How many of its own steps a solver may take, so that an answer does not depend on the machine.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Limit {
    /// For the second solver, which finds at once what suits it.
    Glance,
    /// For a question that can be put another way.
    Brief,
    Full,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Answer {
    /// Values for the script's inputs that make it true.
    Satisfied(Vec<u128>),
    Impossible,
    Unknown,
}
