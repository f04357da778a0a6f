//! The names that the functions of a `.dag` file can use.

use alloc::borrow::Cow;
use alloc::format;

use hashbrown::HashMap;
use rustc_hash::FxBuildHasher;

use super::lexer::{Parsed, Token};
use crate::description::Operation;
use crate::ir::{GlobalId, Module, Op, SymbolId};

pub(super) type Names<'a, T> = HashMap<Cow<'a, str>, T, FxBuildHasher>;

/// The module so far, and the names that its functions can use.
#[derive(Default)]
pub(super) struct Scope<'a> {
    pub module: Module,
    pub globals: Names<'a, GlobalId>,
    pub symbols: Names<'a, SymbolId>,
    pub ops: Names<'a, Op>,
    pub declared: &'a [Operation],
}

impl<'a> Scope<'a> {
    pub fn global(&self, name: Token<'a>) -> Parsed<GlobalId> {
        let found = self.globals.get(&name.name()?).copied();
        found.ok_or_else(|| name.error(format!("there is no global `{}`", name.text)))
    }

    pub fn symbol(&mut self, name: Token<'a>) -> Parsed<SymbolId> {
        let symbols = &mut self.module.symbols;
        Ok(
            *self.symbols.entry(name.name()?).or_insert_with_key(|name| {
                symbols.push(name.clone().into_owned());
                SymbolId::new(symbols.len() - 1)
            }),
        )
    }
}
