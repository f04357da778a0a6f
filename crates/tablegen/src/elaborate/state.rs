//! The state of elaboration.

use dagsel_diagnostics::Span;
use rustc_hash::FxHashMap;

use super::index::Index;
use crate::eval::{Entry, Evaluator};
use crate::store::{Place, RecordId, Symbol, Table, TypeId, ValueId};
use crate::syntax::Program;

/// Where `prepend` or `append` adds to a field's value.
#[derive(Clone, Copy)]
pub(super) enum End {
    Front,
    Back,
}

/// `name = value`, `name{bits} = value` or `append name = value`, in a `let` of either kind.
#[derive(Clone)]
pub(super) struct Let {
    /// `None` replaces the value.
    pub end: Option<End>,
    pub name: Symbol,
    pub name_span: Span,
    /// Most significant first; empty for the whole field.
    pub bits: Vec<i64>,
    pub value: ValueId,
    pub place: Place,
}

#[derive(Default)]
pub(super) struct Scope {
    /// Local variables, template parameters and `NAME`, each with its place in the index. They
    /// hide the record's fields.
    pub variables: FxHashMap<Symbol, (ValueId, Span)>,
    /// The record whose fields are in scope.
    pub record: Option<RecordId>,
    /// The variables are those of `!foreach`, `!filter` or `!foldl`.
    pub is_operator: bool,
}

pub(super) struct Elaborator<'a> {
    pub program: &'a Program,
    pub eval: &'a mut Evaluator,
    pub index: Option<&'a mut Index>,
    /// Innermost last; empty at the top level.
    pub scopes: Vec<Scope>,
    /// The class or def being written.
    pub record: Option<RecordId>,
    /// The bindings of the enclosing `let ... in` statements.
    pub lets: Vec<Let>,
    /// The entries so far of the enclosing multiclass, loops and `if`s, innermost last.
    pub bodies: Vec<Vec<Entry>>,
    pub loop_depth: usize,
    pub multiclass: Option<RecordId>,
    pub multiclasses: Table<(RecordId, Vec<Entry>)>,
    pub type_aliases: Table<TypeId>,
}
