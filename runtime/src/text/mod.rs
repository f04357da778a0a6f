//! The `.dag` text form of a module; `docs/dag.md` is its manual.
//!
//! What is printed parses back to the same graphs. Only input lines, unused leaves and the order
//! of leaves within a block may differ.
//!
//! ```
//! use dagsel_runtime::text;
//!
//! let source = "function @next(%x: i32) -> i32 {\n  %y = add nsw i32 %x, 1\n  ret %y\n}";
//! let module = text::parse(source, &[]).unwrap();
//! assert!(text::print(&module, &[]).contains("%0 = add nsw i32 %x, 1"));
//! ```

mod body;
mod lexer;
mod literal;
mod parse;
mod print;
mod statement;

use alloc::string::String;
use core::fmt;

#[doc(hidden)]
pub use literal::{read as read_constant, write as write_constant};
pub use parse::parse;
#[doc(hidden)]
pub use print::{describe_node, name as write_name};
pub use print::{print, print_function};

use crate::ir::{FunctionKind, ShaderStage};

/// The number in a file's `dag` header.
pub const VERSION: u32 = 1;

const FUNCTION_KINDS: [(FunctionKind, &str); 6] = [
    (FunctionKind::Plain, "function"),
    (FunctionKind::Kernel, "kernel"),
    (FunctionKind::Shader(ShaderStage::Vertex), "vertex"),
    (FunctionKind::Shader(ShaderStage::Geometry), "geometry"),
    (FunctionKind::Shader(ShaderStage::Pixel), "pixel"),
    (FunctionKind::Shader(ShaderStage::Compute), "compute"),
];

/// Why a text is not a well-formed module.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParseError {
    /// From 1.
    pub line: u32,
    /// In characters, from 1.
    pub column: u32,
    pub message: String,
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}: {}", self.line, self.column, self.message)
    }
}

impl core::error::Error for ParseError {}
