//! Classes and defs, finished or not.

use std::ops::{Index, IndexMut};

use smallvec::SmallVec;

use super::{Place, Store, Symbol, TypeId, ValueId};

/// Identifies a record among its [`Records`](crate::Records).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct RecordId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum RecordKind {
    Def,
    AnonymousDef,
    Class,
    /// Holds the name and the parameters of a multiclass.
    Multiclass,
}

#[derive(Clone)]
pub(crate) struct RecordData {
    pub kind: RecordKind,
    /// A string, once the record is finished.
    pub name: ValueId,
    pub place: Place,
    /// The record type of its direct superclasses, in order.
    pub ty: TypeId,
    pub fields: Vec<Field>,
    /// The `defm` statements that instantiated it, innermost first.
    pub instantiations: SmallVec<[Place; 2]>,
    pub checks: Vec<Check>,
    /// Template parameters, under their qualified names, with their defaults.
    pub parameters: Vec<Field>,
    /// A class's superclasses, each after its own. Empty for a def, whose `ty` leads to them.
    pub ancestors: Vec<RecordId>,
    /// The variable that `NAME` stands for in a class or multiclass.
    pub name_variable: Option<Symbol>,
    pub is_finished: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Field {
    pub name: Symbol,
    pub ty: TypeId,
    pub value: ValueId,
    /// Where `value` was written.
    pub place: Place,
    /// Declared with `field`, and so allowed to stay unresolved.
    pub is_marked: bool,
}

/// An `assert`, or a `dump`, which has no condition.
#[derive(Clone, Copy)]
pub(crate) struct Check {
    pub place: Place,
    pub condition: Option<ValueId>,
    pub message: ValueId,
}

impl RecordData {
    pub fn new(kind: RecordKind, name: ValueId, place: Place) -> Self {
        RecordData {
            kind,
            name,
            place,
            ty: TypeId::ANY_RECORD,
            fields: Vec::new(),
            instantiations: SmallVec::new(),
            checks: Vec::new(),
            parameters: Vec::new(),
            ancestors: Vec::new(),
            name_variable: None,
            is_finished: false,
        }
    }

    pub fn position(&self, name: Symbol) -> Option<usize> {
        self.fields.iter().position(|field| field.name == name)
    }

    pub fn field(&self, name: Symbol) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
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
