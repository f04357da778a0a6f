//! The simulator and the prover of dagsel.

pub mod evaluate;
pub mod prove;
pub mod random;
pub mod simulate;
pub mod value;
