//! The part of dagsel that a compiler links: the selection DAG, the evaluator, the table format
//! and the interpreter. It needs only `alloc`, and knows no target.
#![no_std]

extern crate alloc;

pub mod analysis;
pub mod description;
mod entries;
pub mod eval;
pub mod facts;
pub mod graph;
mod id;
pub mod ir;
pub mod layout;
pub mod machine;
mod matcher;
pub mod rewrite;
pub mod select;
pub mod table;
pub mod term;
pub mod text;
