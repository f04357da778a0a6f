//! The names of one function's values and blocks.

use rustc_hash::FxHashMap;

use crate::ast::LocalId;

/// Names that are numbers below this are looked up in a list, without hashing.
pub(super) const LISTED_NUMBERS: u32 = 4096;

/// The initial capacity, with which the tables of a small function never grow.
pub(super) const USUAL_LENGTH: usize = 48;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Name<'a> {
    Number(u32),
    Text(&'a [u8]),
}

/// The `%names` of the function that is being parsed.
#[derive(Debug, Default)]
pub struct Locals<'a> {
    pub ids: FxHashMap<Name<'a>, LocalId>,
    pub numbered: Vec<Option<LocalId>>,
    pub is_defined: Vec<bool>,
    /// The number that the next value or block without a name gets.
    pub next_number: u32,
}

impl<'a> Locals<'a> {
    /// Starts the next function.
    pub fn clear(&mut self) {
        self.ids = FxHashMap::default();
        self.numbered.clear();
        self.is_defined.clear();
        self.next_number = 0;
    }

    #[inline(always)]
    pub fn intern(&mut self, name: Name<'a>) -> LocalId {
        let Name::Number(number @ ..LISTED_NUMBERS) = name else {
            return self.intern_by_hash(name);
        };
        if self.numbered.len() <= number as usize {
            self.numbered.resize(number as usize + USUAL_LENGTH, None);
        }
        *self.numbered[number as usize].get_or_insert_with(|| new_id(&mut self.is_defined))
    }

    #[inline(never)]
    pub fn intern_by_hash(&mut self, name: Name<'a>) -> LocalId {
        *(self.ids.entry(name)).or_insert_with(|| new_id(&mut self.is_defined))
    }

    /// Defines a name, or else the next number. None if that is defined already.
    #[inline(always)]
    pub fn define(&mut self, name: Option<Name<'a>>) -> Option<LocalId> {
        let name = name.unwrap_or(Name::Number(self.next_number));
        if let Name::Number(number) = name {
            self.next_number = number.saturating_add(1);
        }
        let id = self.intern(name);
        let is_new = !std::mem::replace(&mut self.is_defined[id.index()], true);
        is_new.then_some(id)
    }
}

pub(super) fn new_id(is_defined: &mut Vec<bool>) -> LocalId {
    is_defined.push(false);
    LocalId::new(is_defined.len() - 1)
}
