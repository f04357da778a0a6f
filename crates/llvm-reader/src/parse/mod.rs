//! Turns tokens into a [`Unit`], in one pass with one token of lookahead.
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
mod parser;
mod spellings;
mod types;

use dagsel_diagnostics::FileId;
use rustc_hash::FxHashMap;

use crate::Result;
use crate::ast::Unit;
use crate::lexer::{Kind, Lexer};
use locals::Locals;
use parser::Parser;
use spellings::Spellings;

/// Parses a file. An error within a function is kept with that function.
pub fn parse(text: &str, file: FileId) -> Result<Unit> {
    let mut lexer = Lexer::new(text);
    let mut parser = Parser {
        text,
        file,
        token: lexer.start(),
        lexer,
        previous_end: 0,
        depth: 0,
        fixed_parameters: None,
        unit: Unit::default(),
        item_ids: FxHashMap::default(),
        locals: Locals::default(),
        spellings: Spellings::default(),
    };
    while parser.token.kind != Kind::End {
        parser.item()?;
    }
    Ok(parser.unit)
}
