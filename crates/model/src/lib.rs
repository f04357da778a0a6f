//! Typed rules, and the evaluator that gives their terms a meaning.
//!
//! The table generator, the prover and the simulator share these. Programs reach them through
//! `dagsel-matcher-gen` and `dagsel-verify`.

#[doc(hidden)]
pub mod accuracy;
#[doc(hidden)]
pub mod evaluate;
#[doc(hidden)]
pub mod notation;
pub mod rules;
pub mod value;
