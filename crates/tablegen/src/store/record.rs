//! Classes and defs, finished or not.

use smallvec::SmallVec;

use super::place::Place;
use super::types::RecordId;
use super::{Side, Symbol, TypeId, ValueId};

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
    /// Who declared it.
    pub side: Side,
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

    /// The statement that made it: the outermost `defm`, or else its own.
    pub fn site(&self) -> Place {
        *self.instantiations.last().unwrap_or(&self.place)
    }

    pub fn position(&self, name: Symbol) -> Option<usize> {
        self.fields.iter().position(|field| field.name == name)
    }

    pub fn field(&self, name: Symbol) -> Option<&Field> {
        self.fields.iter().find(|field| field.name == name)
    }
}
