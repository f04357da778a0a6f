//! The names that the functions of a `.dag` file can use.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::ToString;

use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;

use super::lexer::{Parsed, Token};
use crate::description::Operation;
use crate::ir::{GlobalId, Module, Op, Prototype, SymbolId};

pub(super) type Names<'a, T> = HashMap<Cow<'a, str>, T, FxBuildHasher>;

/// The module so far, and the names that its functions can use.
#[derive(Default)]
pub(super) struct Scope<'a> {
    pub module: Module,
    pub globals: Names<'a, GlobalId>,
    pub symbols: HashMap<(Cow<'a, str>, Prototype), SymbolId, FxBuildHasher>,
    pub ops: Names<'a, Op>,
    pub declared: &'a [Operation],
}

impl<'a> Scope<'a> {
    pub fn global(&self, name: Token<'a>) -> Parsed<GlobalId> {
        let found = self.globals.get(&name.name()?).copied();
        found.ok_or_else(|| name.error(format!("there is no global `{}`", name.text)))
    }

    pub fn symbol(&mut self, name: Cow<'a, str>, prototype: Prototype) -> SymbolId {
        let module = &mut self.module;
        let entry = self.symbols.entry((name, prototype));
        *entry.or_insert_with_key(|(name, prototype)| {
            module.add_symbol(name.to_string(), prototype.clone())
        })
    }
}
