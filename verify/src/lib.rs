//! The simulator and the prover of dagsel.
