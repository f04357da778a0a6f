//! The parser's state, and the helpers that consume tokens.

use std::borrow::Cow;
use std::fmt::Display;
use std::str::FromStr;

use dagsel_diagnostics::{FileId, Span};
use rustc_hash::FxHashMap;

use super::locals::Locals;
use super::spellings::Spellings;
use crate::ast::{Item, ItemId, Unit};
use crate::flavour::Flavour;
use crate::lexer::{Kind, Lexer, Token};
use crate::limits::MAX_DEPTH;
use crate::{Error, Result, error};

pub(super) struct Parser<'a> {
    pub text: &'a str,
    pub file: FileId,
    pub lexer: Lexer<'a>,
    /// The next token.
    pub token: Token<'a>,
    pub previous_end: usize,
    pub depth: u32,
    /// If the last function type is variadic, how many parameters it names.
    pub fixed_parameters: Option<usize>,
    pub unit: Unit,
    pub item_ids: FxHashMap<Cow<'a, [u8]>, ItemId>,
    pub locals: Locals<'a>,
    pub spellings: Spellings,
}

impl<'a> Parser<'a> {
    #[inline(always)]
    pub fn advance(&mut self) -> Token<'a> {
        let taken = self.token;
        self.previous_end = taken.end;
        self.lexer.read(&mut self.token);
        taken
    }

    pub fn span_of(&self, token: &Token) -> Span {
        Span::new(self.file, token.start..token.end)
    }

    /// From `start` to the end of the last token taken.
    pub fn span_from(&self, start: usize) -> Span {
        Span::new(self.file, start..self.previous_end.max(start))
    }

    #[inline]
    pub fn at(&self, punctuation: u8) -> bool {
        self.token.kind == Kind::Punctuation(punctuation)
    }

    /// The next token if it is a word, and else the empty string.
    #[inline]
    pub fn word(&self) -> &'a str {
        if self.token.kind == Kind::Word {
            self.token.text
        } else {
            ""
        }
    }

    #[inline]
    pub fn advance_if(&mut self, condition: bool) -> bool {
        if condition {
            self.advance();
        }
        condition
    }

    #[inline]
    pub fn eat(&mut self, punctuation: u8) -> bool {
        self.advance_if(self.at(punctuation))
    }

    #[inline]
    pub fn eat_word(&mut self, word: &str) -> bool {
        self.advance_if(self.word() == word)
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

    #[inline(always)]
    pub fn expect_kind(&mut self, kind: Kind, what: &str) -> Result<Token<'a>> {
        if self.token.kind == kind {
            Ok(self.advance())
        } else {
            Err(self.expected(what))
        }
    }

    #[cold]
    pub fn expected_text(&self, text: &dyn Display) -> Error {
        self.expected(&format!("`{text}`"))
    }

    #[cold]
    pub fn expected(&self, what: &str) -> Error {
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

    pub fn number<T: FromStr>(&mut self) -> Result<T> {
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

    /// Runs a parser that may recurse, and enforces the limit on nesting.
    pub fn nested<T>(&mut self, inner: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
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
    pub fn skip_group(&mut self) -> Result<()> {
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

    /// Whether the next token ends any construct that is still open.
    #[inline]
    pub fn at_boundary(&self) -> bool {
        self.token.kind == Kind::End || matches!(self.word(), "define" | "declare")
    }

    pub fn at_line_end(&self) -> bool {
        self.token.starts_line || self.token.kind == Kind::End
    }

    /// Skips to the next line that starts outside all brackets, or to a function on this line.
    pub fn skip_line(&mut self) -> Result<()> {
        while !self.at_line_end() && !matches!(self.word(), "define" | "declare") {
            self.skip_group()?;
        }
        Ok(())
    }

    pub fn item_id(&mut self, name: &Token<'a>) -> ItemId {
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
