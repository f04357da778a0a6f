//! The target-independent passes of dagsel, and the pipeline that orders them.
//!
//! A pass does what rules cannot: it changes control flow, frames or the type of a value. It takes
//! a well-formed function and builds a new one, in linear time and without recursion. All that it
//! knows of a target comes from the pattern file; `docs/passes.md` says how.
//!
//! `dagsel_targets::Compiler` runs all of this. A host with a calling convention of its own calls
//! [`pipeline`] itself:
//!
//! ```
//! use dagsel_passes::{Settings, pipeline};
//! use dagsel_runtime::description::{Description, PassSetting};
//! use dagsel_runtime::{ir::Op, text};
//!
//! let module = text::parse("
//!     function @seven() -> i32 {\n ret 7\n}
//!     function @main() -> i32 {\n %x = call i32 @seven\n ret %x\n}", &[])?;
//! let inline = PassSetting { name: "inline".into(), arguments: vec![] };
//! let settings = Settings::new(Description { passes: vec![inline], ..Description::default() })?;
//! let main = pipeline::prepare(&module, &module.functions[1], &settings, None)?;
//! assert!(main.nodes().all(|node| main[node].op != Op::CALL));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod assembly;
mod bits;
mod census;
mod control;
mod convention;
mod error;
mod groups;
mod lanes;
mod mask_ops;
mod masks;
mod memory;
pub mod pipeline;
mod rebuild;
mod settings;
mod subroutines;
mod types;
mod unsupported;

#[doc(hidden)]
pub use control::keep::{only_inlined, with_kept};
#[doc(hidden)]
pub use dagsel_runtime::description::Pass;
pub use error::{Cause, Error};
#[doc(hidden)]
pub use rebuild::Rebuild;
#[doc(hidden)]
pub use settings::Settings;
