//! The part of dagsel that a compiler links: the selection DAG, the evaluator, the table format
//! and the interpreter. It needs only `alloc`, and knows no target.
//!
//! | to | use |
//! |---|---|
//! | load rules | [`table::Table`], or the module that `dagsel_matcher_gen` generates |
//! | show your own IR to the rules | [`graph::Graph`] |
//! | build the bundled DAG | [`ir::Builder`], [`graph::import`] or [`text::parse`] |
//! | apply `Pat` rules | [`select::Selector::select_function`] |
//! | apply `Combine` and `Expand` rules | [`select::Selector::rewrite_in_place`], or [`rewrite`](select::Selector::rewrite) for the bundled DAG |
//! | read the result | [`machine::MachineFunction`] |
//!
//! ```
//! use dagsel_runtime::ir::{self, Builder, Op, Parameter, ParameterKind, Signature, Type};
//!
//! let mut builder = Builder::new(Signature {
//!     name: "square".into(),
//!     parameters: vec![Parameter::new("x".into(), ParameterKind::Value, Type::F32)],
//!     results: vec![Type::F32],
//!     ..Signature::default()
//! });
//! let entry = builder.new_block();
//! builder.start_block(entry);
//! let x = builder.argument(0);
//! let square = builder.node(Op::FMUL, Type::F32, &[x, x]);
//! assert_eq!(builder.node(Op::FMUL, Type::F32, &[x, x]), square);
//! builder.node(Op::RET, Type::VOID, &[square]);
//! ir::verify(&builder.finish())?;
//! # Ok::<(), ir::VerifyError>(())
//! ```
//!
//! What these pages do not show is shared among dagsel's own crates, and may change in any release.
#![no_std]

extern crate alloc;

pub mod analysis;
mod code;
pub mod constrain;
pub mod description;
pub mod facts;
pub mod graph;
mod id;
pub mod ir;
pub mod layout;
pub mod machine;
mod matcher;
mod operand;
pub mod rewrite;
mod rewriting;
pub mod select;
mod selected;
mod selector;
pub mod table;
pub mod template;
#[doc(hidden)]
pub mod term;
pub mod text;

#[doc(hidden)]
pub use ir::eval;
