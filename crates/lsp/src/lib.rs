//! A language server for pattern files.
//!
//! It serves `dagsel lsp`, and its Rust interface may change in any release.
//!
//! Only `server` and `convert` know the protocol. The other modules speak of paths and spans.

mod completion;
mod convert;
mod files;
mod hover;
mod project;
mod roots;
mod server;
mod workspace;

pub use server::{Error, serve};
