//! The state of the expansion of one rule or semantics.

use dagsel_diagnostics::Span;
use dagsel_runtime::description::RegisterId;
use dagsel_runtime::term::TermId;
use dagsel_tablegen::{DagArg, Record, RecordId};
use rustc_hash::FxHashMap;

use super::choices::Choices;
use crate::elaborate::context::Context;
use crate::elaborate::draft::Draft;
use crate::elaborate::failure::{Fallible, count, fail};
use crate::elaborate::spelling::record_spelling;

/// The role of the term that is being expanded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::elaborate) enum Side {
    Left,
    /// A right side or a guard.
    Right,
    Semantics,
    /// An instruction's `Pattern`, read as its semantics: conditions of matching are ignored.
    Pattern,
}

/// The names of a rule, of a semantics, or of one use of a fragment.
#[derive(Default)]
pub(super) struct Scope<'r> {
    /// Each with the place where it is first written.
    pub names: FxHashMap<&'r str, (TermId, Span)>,
    /// The enclosing fragment, if it has operands. There an unknown bare name is more likely a typo
    /// than a new variable.
    pub closed_by: Option<Record<'r>>,
}

/// A record with the operands that it is applied to.
#[derive(Clone, Copy)]
pub(super) struct Call<'a, 'r> {
    pub(super) head: Record<'r>,
    pub(super) arguments: &'a [DagArg<'r>],
    pub(super) span: Span,
}

impl Call<'_, '_> {
    pub fn name(&self) -> String {
        record_spelling(self.head)
    }

    pub fn expect_operands(&self, expected: usize) -> Fallible<()> {
        let (name, found) = (|| self.name(), self.arguments.len());
        if found == expected {
            return Ok(());
        }
        let expected = count(expected, "operand");
        fail(
            self.span,
            format!("`{}` takes {expected}, not {found}", name()),
        )
    }
}

/// A block of Rust. Until its rule is typed, a `Rust` term has an index into [`Expander::blocks`].
pub(in crate::elaborate) struct RustBlock<'r> {
    pub code: &'r str,
    pub parameters: Vec<&'r str>,
    pub span: Span,
}

pub(in crate::elaborate) struct Expander<'c, 'r> {
    pub(super) context: &'c Context<'r>,
    pub draft: Draft<'c, 'r>,
    pub side: Side,
    pub choices: Choices,
    pub blocks: Vec<RustBlock<'r>>,
    /// The left-side term that has `no_use`.
    pub unused: Option<TermId>,
    /// Whether this is a rule, which should use each name that it gives.
    pub is_rule: bool,
    /// In a semantics, the inputs that stand for registers of `Uses`.
    pub registers: Vec<(RegisterId, TermId)>,
    pub(super) scope: Scope<'r>,
    pub(super) open_fragments: Vec<RecordId>,
    pub(super) depth: usize,
    pub(super) steps: usize,
    /// Whether this is an arm of a `select` in a semantics, which may not be evaluated.
    pub(super) is_conditional: bool,
}
