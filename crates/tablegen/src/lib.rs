//! A TableGen front end: text in, records out.
//!
//! [`evaluate`] accepts the language of LLVM 22 and gives the records that `llvm-tblgen` would.
//! [`Records`] is all that a back end needs. This one derives an encoder's table:
//!
//! ```
//! use dagsel_diagnostics::Sources;
//! use dagsel_tablegen::{DirectoryLoader, evaluate};
//!
//! let text = r#"
//!     def ins;
//!     def GPR;
//!     class Inst<bits<4> opcode, bit wide> {
//!       bits<8> Encoding = { opcode, 0b000, wide };
//!       dag Operands = (ins GPR:$a, GPR:$b);
//!     }
//!     multiclass Sized<bits<4> opcode> {
//!       def _32 : Inst<opcode, 0>;
//!       def _64 : Inst<opcode, 1>;
//!     }
//!     defm ADD : Sized<5>;
//! "#;
//! let mut sources = Sources::default();
//! let root = sources.add("isa.td", text);
//! let records = evaluate(&mut sources, root, &mut DirectoryLoader::new(vec![]), &[]).unwrap();
//!
//! let mut table = Vec::new();
//! for inst in records.derived_from("Inst") {
//!     let encoding = inst.field("Encoding").and_then(|it| it.as_int()).unwrap();
//!     let operands = inst.field("Operands").and_then(|it| it.as_dag()).unwrap();
//!     let names: Vec<_> = operands.args().filter_map(|arg| arg.name).collect();
//!     table.push(format!("{encoding:#x} {} {}", inst.name(), names.join(", ")));
//! }
//! assert_eq!(table, ["0x50 ADD_32 a, b", "0x51 ADD_64 a, b"]);
//! ```
#![warn(missing_docs)]

// `syntax` reads text. `elaborate` visits each piece of syntax once and builds typed values in the
// `store`. `eval` folds those values as their variables become known. `records` is the public view.
mod elaborate;
mod error;
mod eval;
mod json;
#[doc(hidden)]
pub mod limits;
mod loader;
mod names;
mod records;
mod store;
mod syntax;

use dagsel_diagnostics::{Diagnostic, FileId, Sources};

pub(crate) use error::{Fallible, error, unknown};
pub use loader::{DirectoryLoader, Loader};
#[doc(hidden)]
pub use names::{Name, NameKind};
pub use records::{Dag, DagArg, Record, Records, Value};
pub use store::RecordId;
#[doc(hidden)]
pub use syntax::KEYWORDS;

/// The bang operators, each with its `!`.
#[doc(hidden)]
pub const OPERATORS: &[&str] = store::Op::NAMES;

/// Evaluates the file `root`, adding the files that it includes to `sources`.
///
/// `defines` are the preprocessor macros that are defined at the start.
///
/// # Errors
///
/// Every failed `assert` up to the first error of another kind, which ends evaluation. The output
/// of `dump` statements comes along, as warnings.
pub fn evaluate(
    sources: &mut Sources,
    root: FileId,
    loader: &mut dyn Loader,
    defines: &[String],
) -> Result<Records, Vec<Diagnostic>> {
    // All recursion is bounded by `limits`, which this stack is sized for, whatever the caller's.
    stacker::grow(limits::STACK_BYTES, || {
        let (program, errors) = syntax::preprocess(sources, root, loader, defines, 1);
        if !errors.is_empty() {
            return Err(errors);
        }
        let mut evaluator = eval::Evaluator::default();
        let outcome = elaborate::program(&program, &mut evaluator);
        let (store, mut reports) = evaluator.finish();
        reports.extend(outcome.err().map(|error| *error));
        if reports.iter().any(Diagnostic::is_error) {
            return Err(reports);
        }
        Ok(Records::new(store, reports))
    })
}

/// Adds to `sources` the files that `root` includes, as far as they can be read, and evaluates nothing.
#[doc(hidden)]
pub fn load_includes(
    sources: &mut Sources,
    root: FileId,
    loader: &mut dyn Loader,
    defines: &[String],
) {
    stacker::grow(limits::STACK_BYTES, || {
        syntax::preprocess(sources, root, loader, defines, limits::ERRORS);
    });
}

/// What [`analyze`] finds.
#[derive(Debug)]
#[doc(hidden)]
pub struct Analysis {
    /// Those of the statements that have no error.
    pub records: Records,
    /// Every declaration.
    pub names: Vec<Name>,
    /// At most [`limits::ERRORS`], and every failed `assert`.
    pub errors: Vec<Diagnostic>,
}

/// Like [`evaluate`], for text that is being edited: it goes on after an error, with the next
/// top-level statement, and it notes where names are declared and used.
#[doc(hidden)]
pub fn analyze(
    sources: &mut Sources,
    root: FileId,
    loader: &mut dyn Loader,
    defines: &[String],
) -> Analysis {
    stacker::grow(limits::STACK_BYTES, || {
        let (program, mut errors) =
            syntax::preprocess(sources, root, loader, defines, limits::ERRORS);
        let (mut evaluator, mut index) = Default::default();
        let later = elaborate::salvage(&program, &mut evaluator, &mut index);
        let (store, reports) = evaluator.finish();
        let (assertions, notes): (Vec<_>, _) = reports.into_iter().partition(Diagnostic::is_error);
        // Text that was left out would explain most of these.
        if errors.is_empty() {
            errors = [assertions, later].concat();
        }
        Analysis {
            names: index.finish(&store),
            records: Records::new(store, notes),
            errors,
        }
    })
}
