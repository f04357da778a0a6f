//! The names of one function's values and blocks.

use std::borrow::Cow;

use dagsel_diagnostics::Span;
use rustc_hash::FxHashMap;

use crate::ast::LocalId;
use crate::lexer::Token;
use crate::{Result, error};

/// Names that are numbers below this are looked up in a list, without hashing.
pub(super) const LISTED_NUMBERS: u32 = 4096;

/// The initial capacity, with which the tables of a small function never grow.
pub(super) const USUAL_LENGTH: usize = 48;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum Name<'a> {
    Number(u32),
    Text(Cow<'a, [u8]>),
}

impl<'a> Name<'a> {
    #[inline(always)]
    pub fn of(token: &Token<'a>) -> Name<'a> {
        match token.text.parse() {
            Ok(number) if !token.is_quoted => Name::Number(number),
            _ => Name::Text(token.unescaped()),
        }
    }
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
    pub fn id(&mut self, token: &Token<'a>) -> LocalId {
        self.intern(Name::of(token))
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

    pub fn define(&mut self, token: Option<&Token<'a>>, span: Span) -> Result<LocalId> {
        let name = token.map_or(Name::Number(self.next_number), Name::of);
        if let Name::Number(number) = name {
            self.next_number = number.saturating_add(1);
        }
        let id = self.intern(name);
        if std::mem::replace(&mut self.is_defined[id.index()], true) {
            return Err(error("this name is defined twice", span));
        }
        Ok(id)
    }
}

pub(super) fn new_id(is_defined: &mut Vec<bool>) -> LocalId {
    is_defined.push(false);
    LocalId::new(is_defined.len() - 1)
}
