//! Compiles dagsel pattern files into byte-coded tables.
//!
//! A build script needs only [`build::Build`]. A program can also compile rules as it runs:
//!
//! ```
//! use dagsel_matcher_gen::diagnostics::Sources;
//! use dagsel_matcher_gen::table::{Details, encode};
//! use dagsel_runtime::select::{Scratch, Selector};
//! use dagsel_runtime::{table::Table, text};
//!
//! let mut sources = Sources::default();
//! let root = sources.add("tiny.td", r#"
//!     include "dagsel.td"
//!     def : Target<"tiny">;
//!     def : Processor<"tiny1", []>;
//!     def GPR : RegisterClass<[i32]>;
//!     def INC : Instruction {
//!       let OutOperandList = (outs GPR:$dst);
//!       let InOperandList = (ins GPR:$x);
//!       let Pattern = [(set i32:$dst, (add $x, 1))];
//!     }
//! "#);
//! let rules = dagsel_matcher_gen::read(&mut sources, root, &Default::default()).unwrap();
//! let bytes = encode(&rules, Details::Keep).unwrap();
//!
//! let module = text::parse("function @f(%x: i32) -> i32 {\n %y = add i32 1, %x\n ret %y\n}", &[])?;
//! let graph = &module.functions[0];
//! let selector = Selector::new(Table::new(&bytes)?, "tiny1")?;
//! let code = selector.select_function(graph, &mut Scratch::default())?;
//! assert_eq!(code.instructions().len(), 3); // `arg`, `INC` and `ret`
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod build;
mod check;
mod elaborate;
mod refute;
pub mod rust;
mod source;
pub mod table;

pub use check::{Analysis, check};
#[doc(hidden)]
pub use check::{BrokenPromise, Examples, Fault, Subject, check_with};
pub use dagsel_diagnostics as diagnostics;
#[doc(hidden)]
pub use dagsel_model::{notation, rules};
pub use dagsel_tablegen::{Dag, DagArg, Record, RecordId, Records, Value};
#[doc(hidden)]
pub use dagsel_tablegen::{Loader, Name, NameKind};
#[doc(hidden)]
pub use elaborate::{Annotations, Binding, WrittenRule, limits};
pub use refute::refute;
#[doc(inline)]
pub use rules::{Rule, RuleSet};
#[doc(hidden)]
pub use source::{BUILT_IN, loader};
pub use source::{Options, files_on_disk, read, records};
