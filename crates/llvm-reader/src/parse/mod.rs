//! Turns text into a [`Unit`], in one pass with one token of lookahead.
//!
//! Types and constants recurse, to at most `MAX_DEPTH`. Attributes and metadata are skipped by
//! their shape and not by their names, so that those of a newer LLVM need no change here.

mod attribute;
mod constant;
mod function;
mod instruction;
mod item;
mod locals;
mod memory;
mod models;
mod parser;
mod repeats;
mod types;

use bumpalo::Bump;
use dagsel_diagnostics::FileId;
use rustc_hash::FxHashMap;

use crate::Result;
use crate::ast::Unit;
use crate::lexer::Lexer;
use locals::Locals;
use models::Models;
use parser::Parser;

/// The initial capacity, with which the tables of a small file never grow.
const USUAL_ITEMS: usize = 28;

/// Parses a file. An error within a function is kept with that function.
pub fn parse<'a>(text: &'a str, file: FileId, arena: &'a Bump) -> Result<Unit<'a>> {
    let mut parser = Parser {
        text,
        file,
        arena,
        lexer: Lexer::new(text),
        depth: 0,
        fixed_parameters: None,
        unit: Unit {
            items: Vec::with_capacity(USUAL_ITEMS),
            functions: Vec::with_capacity(USUAL_ITEMS),
            ..Unit::default()
        },
        item_ids: FxHashMap::with_capacity_and_hasher(USUAL_ITEMS, Default::default()),
        locals: Locals::default(),
        models: Models::default(),
    };
    while !parser.at_end() {
        parser.item()?;
    }
    Ok(parser.unit)
}
