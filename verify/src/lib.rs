//! The simulator, the prover and the explainer of dagsel.

pub mod coverage;
pub mod evaluate;
pub mod explain;
pub mod prove;
pub mod random;
pub mod simulate;
pub mod trace;
pub mod value;
