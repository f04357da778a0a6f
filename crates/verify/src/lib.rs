//! The simulator, the prover and the explainer of dagsel.
//!
//! [`simulate`] runs a function before or after selection:
//!
//! ```
//! use dagsel_verify::simulate::{self, Launch};
//!
//! let source = "function @twice(%x: i32) -> i32 {\n %y = shl i32 %x, 1\n ret %y\n}";
//! let module = dagsel_runtime::text::parse(source, &[])?;
//! let launch = Launch::new(vec!["u32:21".parse()?]);
//! let outcome = simulate::run(&module, &module.functions[0], &launch)?;
//! assert_eq!(outcome.results[0].bits(), Some(42));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`prove`] judges a rule. Without a solver it only tests, which is enough to refute this one:
//!
//! ```
//! use dagsel_matcher_gen::diagnostics::Sources;
//! use dagsel_verify::prove::{Prover, Verdict};
//!
//! let mut sources = Sources::default();
//! let root = sources.add("halve.td", r#"
//!     include "dagsel.td"
//!     def : Target<"halve">;
//!     def : Processor<"halve1", []>;
//!     def : Combine<(sdiv i32:$x, 2), (sra $x, 1)>;
//! "#);
//! let set = dagsel_matcher_gen::read(&mut sources, root, &Default::default()).unwrap();
//! let prover = Prover { description: &set.description, solver: None };
//! assert_eq!(prover.prove(&set.rules).unwrap().verdict, Verdict::Refuted);
//! ```

#[doc(hidden)]
pub mod batch;
#[doc(hidden)]
pub mod coverage;
#[doc(hidden)]
pub mod explain;
#[doc(hidden)]
pub mod random;
pub mod simulate;
#[doc(hidden)]
pub mod trace;

#[doc(hidden)]
pub use dagsel_model::evaluate;
#[doc(inline)]
pub use dagsel_model::value;
#[doc(inline)]
pub use dagsel_prover as prove;
