//! Passes over calls and branches.

pub mod bind;
pub mod flatten;
pub mod inline;
pub mod keep;
pub mod loops;
pub mod rejoin;
pub mod search;
pub mod selects;
pub mod structure;
pub mod switch;
