//! Everything that evaluation creates: names, types, values and records, each behind a small id.
//!
//! Nothing is ever removed, so ids stay valid. Names, types and values are interned.

mod op;
mod print;
mod record;
mod symbol;
mod types;
mod value;

use dagsel_diagnostics::Span;
use rustc_hash::FxHashMap;

pub(crate) use op::Op;
pub use record::RecordId;
pub(crate) use record::{Check, Field, RecordData, RecordKind};
pub(crate) use symbol::Symbol;
pub(crate) use types::{Type, TypeId};
pub(crate) use value::{Head, Operands, ValueId};

#[derive(Default)]
pub(crate) struct Store {
    symbols: symbol::Symbols,
    types: types::Types,
    values: value::Values,
    spans: Vec<Span>,
    /// Classes, defs, and the prototypes of defs in loops and multiclasses.
    records: Vec<RecordData>,
    /// The bytes that `records` point to.
    record_bytes: usize,
    pub classes: FxHashMap<Symbol, RecordId>,
    pub defs_by_name: FxHashMap<Symbol, RecordId>,
    /// The finished defs, in order.
    pub defs: Vec<RecordId>,
}

/// A span, in four bytes. The default is no place at all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Place(u32);

impl Place {
    /// Where an argument was written, given the place of its dag.
    pub fn of_dag_arg(self, index: usize) -> Place {
        Place(self.0 + 1 + index as u32)
    }
}

impl Store {
    pub fn place(&mut self, span: Span) -> Place {
        self.spans.push(span);
        Place(self.spans.len() as u32)
    }

    /// The place of a dag, which also leads to those of its arguments.
    pub fn dag_place(&mut self, span: Span, args: impl IntoIterator<Item = Span>) -> Place {
        let place = self.place(span);
        self.spans.extend(args);
        place
    }

    pub fn span(&self, place: Place) -> Span {
        (place.0.checked_sub(1)).map_or(Span::default(), |index| self.spans[index as usize])
    }

    /// Roughly how much memory the store takes.
    pub fn bytes(&self) -> usize {
        self.symbols.bytes()
            + self.values.bytes()
            + size_of_val(&self.spans[..])
            + size_of_val(&self.records[..])
            + self.record_bytes
    }
}

/// Runs one level of a recursive walk over a value, growing the stack if necessary. An unfolded
/// expression can be as deep as it is large, and may be walked on the stack of any user of the
/// records.
pub(crate) fn with_stack<T>(walk: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(64 << 10, 1 << 20, walk)
}
