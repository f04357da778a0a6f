//! What surrounds the graphs: global variables and the names of called functions.

use alloc::string::String;
use alloc::vec::Vec;

use super::{Function, Space, Type};

crate::dense_id! {
    /// An index into [`Module::globals`].
    GlobalId
}

crate::dense_id! {
    /// An index into [`Module::symbols`].
    SymbolId
}

/// The contents of one input file.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Module {
    pub functions: Vec<Function>,
    pub globals: Vec<Global>,
    /// The names that `call` nodes refer to, defined in this module or not.
    pub symbols: Vec<String>,
    /// The null pointer of each address space in which the input gives it a value. No object may
    /// lie there.
    pub nulls: Vec<(Space, i64)>,
}

impl Module {
    pub fn null(&self, space: Space) -> Option<i64> {
        let found = self.nulls.iter().find(|(known, _)| *known == space);
        found.map(|(_, null)| *null)
    }

    pub fn function(&self, name: &str) -> Option<&Function> {
        self.functions
            .iter()
            .find(|function| function.signature.name == name)
    }
}

/// A variable at program scope.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Global {
    pub name: String,
    pub space: Space,
    /// In bytes, as is `align`.
    pub size: u64,
    pub align: u64,
    /// The first bytes of its initial value. The rest is zero.
    pub data: Vec<u8>,
    pub relocations: Vec<Relocation>,
}

impl Global {
    /// Whether it is local memory that each launch gives a size. All such variables share one
    /// address, after the others.
    pub fn is_dynamic(&self) -> bool {
        self.space == Space::LOCAL && self.size == 0
    }
}

/// A pointer within a global's initial value: `target`'s address is added to the bytes there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Relocation {
    pub offset: u64,
    /// The integer type of the pointer.
    pub ty: Type,
    pub target: GlobalId,
}
