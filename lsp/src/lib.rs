//! A language server for pattern files.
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
