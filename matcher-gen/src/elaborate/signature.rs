//! The type profile of an operation.

use dagsel_diagnostics::FileId;
use dagsel_runtime::ir::Op;

use super::infer::Bound;
use super::types::{Relation, TypeSet};

/// An operation with its type profile, whose slots are the results and then the operands.
pub(super) struct Signature {
    pub op: Op,
    /// The file that has its record.
    pub file: FileId,
    pub results: usize,
    /// `None` if it takes any number.
    pub operands: Option<usize>,
    pub constraints: Vec<Constraint>,
}

#[derive(Clone, Copy)]
pub(super) enum Constraint {
    Among(usize, TypeSet, Bound),
    Block(usize),
    Same(usize, usize),
    Related(Relation, usize, usize),
}
