//! Everything that evaluation creates: names, types, values and records, each behind a small id.
//!
//! Nothing is ever removed, so ids stay valid. Names, types and values are interned.

mod construct;
mod op;
mod place;
mod print;
mod record;
mod stack;
mod symbol;
mod table;
mod types;
mod typing;
mod value;

use std::ops::{Index, IndexMut};

use dagsel_diagnostics::{FileId, Span};
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) use op::Op;
pub(crate) use place::Place;
pub(crate) use record::{Check, Field, RecordData, RecordKind};
pub(crate) use stack::with_stack;
pub(crate) use symbol::Symbol;
pub(crate) use table::{Side, Table};
pub use types::RecordId;
pub(crate) use types::{Type, TypeId};
pub(crate) use value::{Head, Operands, ValueId};

impl Store {
    pub fn symbol(&mut self, name: &str) -> Symbol {
        self.symbols.intern(name)
    }

    pub fn find_symbol(&self, name: &str) -> Option<Symbol> {
        self.symbols.find(name)
    }

    pub fn text(&self, symbol: Symbol) -> &str {
        self.symbols.text(symbol)
    }
}

impl Index<RecordId> for Store {
    type Output = RecordData;

    fn index(&self, record: RecordId) -> &RecordData {
        &self.records[record.0 as usize]
    }
}

impl IndexMut<RecordId> for Store {
    fn index_mut(&mut self, record: RecordId) -> &mut RecordData {
        &mut self.records[record.0 as usize]
    }
}

impl Store {
    pub fn add_record(&mut self, record: RecordData) -> RecordId {
        self.record_bytes += size_of_val(&record.fields[..]) + size_of_val(&record.checks[..]);
        self.records.push(record);
        RecordId(self.records.len() as u32 - 1)
    }

    /// Counts memory that a record, or a loop of records, has taken on.
    pub fn account_for(&mut self, bytes: usize) {
        self.record_bytes += bytes;
    }

    /// The name of a class, a multiclass or a finished def.
    pub fn name_of(&self, record: RecordId) -> &str {
        self.as_str(self[record].name).unwrap_or_default()
    }

    /// Every superclass, each after its own, once for each path that reaches it.
    pub fn superclasses(&self, record: RecordId) -> impl Iterator<Item = RecordId> {
        (self.classes_of(self[record].ty).iter())
            .flat_map(|&parent| self[parent].ancestors.iter().copied().chain([parent]))
    }

    /// A parameter's name without that of its class or multiclass.
    pub fn short_name(&self, parameter: &Field) -> &str {
        self.text(parameter.name)
            .rsplit(':')
            .next()
            .unwrap_or_default()
    }
}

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
    pub built_in_files: FxHashSet<FileId>,
    pub classes: Table<RecordId>,
    pub defs_by_name: Table<RecordId>,
    /// The other name that a built-in field takes in a record where a user's field hides it.
    pub hidden_fields: FxHashMap<Symbol, Symbol>,
    /// The side from which `Records` looks names up.
    pub viewer: Side,
    /// The finished defs, in order.
    pub defs: Vec<RecordId>,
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

    pub fn side(&self, span: Span) -> Side {
        match self.built_in_files.contains(&span.file) {
            true => Side::BuiltIn,
            false => Side::User,
        }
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
