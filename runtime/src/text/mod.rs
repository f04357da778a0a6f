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
mod error;
mod lexer;
mod literal;
mod parse;
mod print;
mod scope;
mod statement;

pub use error::ParseError;
pub use lexer::VERSION;
#[doc(hidden)]
pub use literal::{read as read_constant, write as write_constant};
pub use parse::parse;
#[doc(hidden)]
pub use print::{describe_node, name as write_name};
pub use print::{print, print_function};
