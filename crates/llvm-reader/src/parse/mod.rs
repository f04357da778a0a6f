//! Turns tokens into a [`Unit`], in one pass with one token of lookahead.
//!
//! Types and constants recurse, to at most [`MAX_DEPTH`]. Attributes and metadata are skipped by
//! their shape and not by their names, so that those of a newer LLVM need no change here.

mod attribute;
mod constant;
mod function;
mod instruction;
mod item;
mod memory;
mod spellings;
mod types;

use std::borrow::Cow;
use std::fmt::Display;
use std::str::FromStr;

use dagsel_diagnostics::{FileId, Span};
use rustc_hash::FxHashMap;

use crate::ast::{Item, ItemId, Unit};
use crate::flavour::Flavour;
use crate::lexer::{Kind, Lexer, Token};
use crate::{Error, MAX_DEPTH, Result, error};

use function::Locals;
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

struct Parser<'a> {
    text: &'a str,
    file: FileId,
    lexer: Lexer<'a>,
    /// The next token.
    token: Token<'a>,
    previous_end: usize,
    depth: u32,
    unit: Unit,
    item_ids: FxHashMap<Cow<'a, [u8]>, ItemId>,
    locals: Locals<'a>,
    spellings: Spellings,
}

impl<'a> Parser<'a> {
    #[inline(always)]
    fn advance(&mut self) -> Token<'a> {
        let taken = self.token;
        self.previous_end = taken.end;
        self.lexer.read(&mut self.token);
        taken
    }

    fn span_of(&self, token: &Token) -> Span {
        Span::new(self.file, token.start..token.end)
    }

    /// From `start` to the end of the last token taken.
    fn span_from(&self, start: usize) -> Span {
        Span::new(self.file, start..self.previous_end.max(start))
    }

    #[inline]
    fn at(&self, punctuation: u8) -> bool {
        self.token.kind == Kind::Punctuation(punctuation)
    }

    /// The next token if it is a word, and else the empty string.
    #[inline]
    fn word(&self) -> &'a str {
        if self.token.kind == Kind::Word {
            self.token.text
        } else {
            ""
        }
    }

    #[inline]
    fn advance_if(&mut self, condition: bool) -> bool {
        if condition {
            self.advance();
        }
        condition
    }

    #[inline]
    fn eat(&mut self, punctuation: u8) -> bool {
        self.advance_if(self.at(punctuation))
    }

    #[inline]
    fn eat_word(&mut self, word: &str) -> bool {
        self.advance_if(self.word() == word)
    }

    #[inline(always)]
    fn expect(&mut self, punctuation: u8) -> Result<()> {
        if self.eat(punctuation) {
            return Ok(());
        }
        Err(self.expected_text(&char::from(punctuation)))
    }

    #[inline(always)]
    fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) {
            return Ok(());
        }
        Err(self.expected_text(&word))
    }

    #[inline(always)]
    fn expect_kind(&mut self, kind: Kind, what: &str) -> Result<Token<'a>> {
        if self.token.kind == kind {
            Ok(self.advance())
        } else {
            Err(self.expected(what))
        }
    }

    #[cold]
    fn expected_text(&self, text: &dyn Display) -> Error {
        self.expected(&format!("`{text}`"))
    }

    #[cold]
    fn expected(&self, what: &str) -> Error {
        let token = &self.token;
        let text = &self.text[token.start..token.end];
        let found = match token.kind {
            Kind::End => "the end of the file".into(),
            Kind::Invalid if token.is_quoted => "a string with no closing quote".into(),
            Kind::Invalid => format!("`{}`", text.escape_default()),
            _ => format!("`{text:.40}`"),
        };
        let span = match token.kind {
            Kind::End => self.span_from(self.previous_end),
            _ => self.span_of(token),
        };
        error(format!("expected {what}, found {found}"), span)
    }

    fn number<T: FromStr>(&mut self) -> Result<T> {
        let number = self
            .word()
            .parse()
            .map_err(|_| self.expected("a count or an index"))?;
        self.advance();
        Ok(number)
    }

    /// Items separated by commas, and then `close`.
    fn list<T>(
        &mut self,
        close: u8,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(b',') {
                return Err(self.expected(&format!("`,` or `{}`", char::from(close))));
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// Runs a parser that may come back to this point.
    fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            let message = format!("types and constants may nest at most {MAX_DEPTH} deep");
            return Err(error(message, self.span_of(&self.token)));
        }
        self.depth += 1;
        let result = inner(self);
        self.depth -= 1;
        result
    }

    /// Skips one token, or from an opening bracket to the one that closes it.
    fn skip_group(&mut self) -> Result<()> {
        let start = self.span_of(&self.token);
        let mut open = 0usize;
        loop {
            match self.token.kind {
                Kind::Punctuation(b'(' | b'[' | b'{' | b'<') => open += 1,
                Kind::Punctuation(b')' | b']' | b'}' | b'>') if open > 0 => open -= 1,
                _ if open > 0 && self.at_boundary() => {
                    return Err(error("this bracket is never closed", start));
                }
                Kind::Punctuation(b')' | b']' | b'}' | b'>') | Kind::Invalid | Kind::End => {
                    return Err(self.expected("more of this line"));
                }
                _ => {}
            }
            self.advance();
            if open == 0 {
                return Ok(());
            }
        }
    }

    /// Whether the next token is one that nothing which is still open can reach past.
    #[inline]
    fn at_boundary(&self) -> bool {
        self.token.kind == Kind::End || matches!(self.word(), "define" | "declare")
    }

    fn at_line_end(&self) -> bool {
        self.token.starts_line || self.token.kind == Kind::End
    }

    /// Skips to the next line that starts outside all brackets.
    fn skip_line(&mut self) -> Result<()> {
        while !self.at_line_end() {
            self.skip_group()?;
        }
        Ok(())
    }

    fn item_id(&mut self, name: &Token<'a>) -> ItemId {
        *self
            .item_ids
            .entry(name.unescaped())
            .or_insert_with_key(|name| {
                let name = String::from_utf8_lossy(name).into_owned();
                if name.starts_with("llvm.") {
                    self.unit.implied_flavour =
                        Flavour::of_name(&name).or(self.unit.implied_flavour);
                }
                self.unit.items.push(Item {
                    name,
                    ..Item::default()
                });
                ItemId::new(self.unit.items.len() - 1)
            })
    }
}
