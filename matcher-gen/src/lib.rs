//! Compiles dagsel pattern files into byte-coded tables.

pub mod rules;
