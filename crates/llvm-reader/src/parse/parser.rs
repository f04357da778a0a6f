//! The parser's state, and the helpers that consume tokens.

use std::borrow::Cow;
use std::fmt::Display;
use std::str::FromStr;

use bumpalo::Bump;
use bumpalo::collections::Vec as ArenaVec;
use dagsel_diagnostics::{FileId, Span};
use rustc_hash::FxHashMap;

use super::locals::{Locals, Name};
use super::models::Models;
use crate::ast::{Item, ItemId, Unit};
use crate::flavour::Flavour;
use crate::lexer::{Kind, Lexer, Token};
use crate::limits::MAX_DEPTH;
use crate::{Error, Result, error};

pub(super) struct Parser<'a> {
    pub text: &'a str,
    pub file: FileId,
    pub arena: &'a Bump,
    pub lexer: Lexer<'a>,
    pub depth: u32,
    /// If the last function type is variadic, how many parameters it names.
    pub fixed_parameters: Option<usize>,
    pub unit: Unit<'a>,
    pub item_ids: FxHashMap<&'a [u8], ItemId>,
    pub locals: Locals<'a>,
    pub models: Models<'a>,
}

impl<'a> Parser<'a> {
    pub fn peek(&self) -> Token<'a> {
        self.lexer.peek()
    }

    /// Takes the token that [`Parser::peek`] gave.
    #[inline(always)]
    pub fn take(&mut self, token: &Token) {
        self.lexer.take(token.end - token.start);
    }

    pub fn advance(&mut self) -> Token<'a> {
        let token = self.peek();
        self.take(&token);
        token
    }

    pub fn next_span(&self) -> Span {
        self.span_of(&self.peek())
    }

    /// The span of the name or the word at `start`.
    #[cold]
    pub fn span_at(&self, start: usize) -> Span {
        let length = Lexer::new(&self.text[start..]).peek().end;
        Span::new(self.file, start..start + length)
    }

    pub fn span_of(&self, token: &Token) -> Span {
        Span::new(self.file, token.start..token.end)
    }

    /// From `start` to the end of the last token taken.
    #[inline(always)]
    pub fn span_from(&self, start: usize) -> Span {
        Span::new(self.file, start..self.lexer.previous_end().max(start))
    }

    #[inline(always)]
    pub fn at(&self, punctuation: u8) -> bool {
        self.lexer.at(punctuation)
    }

    #[inline(always)]
    pub fn at_word(&self, word: &str) -> bool {
        self.lexer.at_word(word)
    }

    pub fn at_end(&self) -> bool {
        self.lexer.rest().is_empty()
    }

    /// The next token if it is a word, and else the empty string.
    #[inline]
    pub fn word(&self) -> &'a str {
        self.lexer.word()
    }

    #[inline(always)]
    fn take_if(&mut self, condition: bool, length: usize) -> bool {
        if condition {
            self.lexer.take(length);
        }
        condition
    }

    #[inline(always)]
    pub fn eat(&mut self, punctuation: u8) -> bool {
        self.take_if(self.at(punctuation), 1)
    }

    #[inline(always)]
    pub fn eat_word(&mut self, word: &str) -> bool {
        self.take_if(self.at_word(word), word.len())
    }

    /// Takes a `%name`.
    #[inline(always)]
    pub fn eat_local(&mut self) -> Option<Name<'a>> {
        if !self.at(b'%') {
            return None;
        }
        if let Some(number) = self.lexer.eat_short_number("%") {
            return Some(Name::Number(number));
        }
        let token = self.peek();
        (token.kind == Kind::Local).then(|| self.take_name(&token))
    }

    /// Takes a local name or a label, which is the next token.
    pub fn take_name(&mut self, token: &Token<'a>) -> Name<'a> {
        self.take(token);
        match token.text.parse() {
            Ok(number) if !token.is_quoted => Name::Number(number),
            _ => Name::Text(self.unescaped(token)),
        }
    }

    pub fn unescaped(&self, token: &Token<'a>) -> &'a [u8] {
        match token.unescaped() {
            Cow::Borrowed(bytes) => bytes,
            Cow::Owned(bytes) => self.arena.alloc_slice_copy(&bytes),
        }
    }

    #[inline(always)]
    pub fn expect(&mut self, punctuation: u8) -> Result<()> {
        if self.eat(punctuation) {
            return Ok(());
        }
        Err(self.expected_text(&char::from(punctuation)))
    }

    #[inline(always)]
    pub fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) {
            return Ok(());
        }
        Err(self.expected_text(&word))
    }

    pub fn expect_kind(&mut self, kind: Kind, what: &str) -> Result<Token<'a>> {
        let token = self.peek();
        if token.kind != kind {
            return Err(self.expected(what));
        }
        self.take(&token);
        Ok(token)
    }

    #[cold]
    pub fn expected_text(&self, text: &dyn Display) -> Error {
        self.expected(&format!("`{text}`"))
    }

    #[cold]
    pub fn expected(&self, what: &str) -> Error {
        let token = &self.peek();
        let text = &self.text[token.start..token.end];
        let found = match token.kind {
            Kind::End => "the end of the file".into(),
            Kind::Invalid if token.is_quoted => "a string with no closing quote".into(),
            Kind::Invalid => format!("`{}`", text.escape_default()),
            _ => format!("`{text:.40}`"),
        };
        let span = match token.kind {
            Kind::End => self.span_from(self.lexer.previous_end()),
            _ => self.span_of(token),
        };
        error(format!("expected {what}, found {found}"), span)
    }

    pub fn number<T: FromStr + From<u32>>(&mut self) -> Result<T> {
        if let Some(number) = self.lexer.eat_short_number("") {
            return Ok(number.into());
        }
        let number = self
            .word()
            .parse()
            .map_err(|_| self.expected("a count or an index"))?;
        self.advance();
        Ok(number)
    }

    /// Items separated by commas, and then `close`.
    pub fn list<T>(
        &mut self,
        close: u8,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<&'a [T]> {
        let mut items = ArenaVec::with_capacity_in(4, self.arena);
        while !self.eat(close) {
            if !items.is_empty() && !self.eat(b',') {
                return Err(self.expected(&format!("`,` or `{}`", char::from(close))));
            }
            items.push(item(self)?);
        }
        Ok(items.into_bump_slice())
    }

    /// Runs a parser that may recurse, and enforces the limit on nesting.
    pub fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            let message = format!("types and constants may nest at most {MAX_DEPTH} deep");
            return Err(error(message, self.next_span()));
        }
        self.depth += 1;
        let result = inner(self);
        self.depth -= 1;
        result
    }

    /// Skips one token, or from an opening bracket to the one that closes it.
    pub fn skip_group(&mut self) -> Result<()> {
        self.skip_group_at(&self.peek())
    }

    /// Like [`Parser::skip_group`], where `next` is the next token.
    #[inline]
    pub fn skip_group_at(&mut self, next: &Token) -> Result<()> {
        match next.kind {
            Kind::Punctuation(b'(' | b'[' | b'{' | b'<') => return self.skip_brackets(),
            Kind::Punctuation(b')' | b']' | b'}' | b'>') | Kind::Invalid | Kind::End => {
                return Err(self.expected("more of this line"));
            }
            _ => self.take(next),
        }
        Ok(())
    }

    fn skip_brackets(&mut self) -> Result<()> {
        let (start, mut open) = (self.lexer.start(), 0usize);
        loop {
            match self.lexer.first() {
                Some(b'(' | b'[' | b'{' | b'<') => open += 1,
                Some(b')' | b']' | b'}' | b'>') => open -= 1,
                Some(b',') => {}
                _ if self.at_boundary() => {
                    let bracket = Span::new(self.file, start..start + 1);
                    return Err(error("this bracket is never closed", bracket));
                }
                _ => {
                    self.skip_group()?;
                    continue;
                }
            }
            self.lexer.take(1);
            if open == 0 {
                return Ok(());
            }
        }
    }

    /// Whether the next token ends any construct that is still open.
    #[inline]
    pub fn at_boundary(&self) -> bool {
        self.at_end() || self.at_word("define") || self.at_word("declare")
    }

    pub fn at_line_end(&self) -> bool {
        self.lexer.starts_line() || self.at_end()
    }

    /// Skips to the next line that starts outside all brackets, or to a function on this line.
    pub fn skip_line(&mut self) -> Result<()> {
        while !self.at_line_end() && !self.at_boundary() {
            self.skip_group()?;
        }
        Ok(())
    }

    pub fn item_id(&mut self, name: &Token<'a>) -> ItemId {
        let name = self.unescaped(name);
        if let Some(id) = self.item_ids.get(name) {
            return *id;
        }
        let id = ItemId::new(self.unit.items.len());
        self.item_ids.insert(name, id);
        let name = str::from_utf8(name).map_or_else(
            |_| String::from_utf8_lossy(name).into_owned(),
            str::to_owned,
        );
        if name.starts_with("llvm.") {
            self.unit.implied_flavour = Flavour::of_name(&name).or(self.unit.implied_flavour);
        }
        self.unit.items.push(Item {
            name,
            ..Item::default()
        });
        id
    }
}
