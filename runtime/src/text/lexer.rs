//! Cuts `.dag` text into tokens, and steps through them. The end of a line is a token.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::error::ParseError;
use crate::ir::{FunctionKind, ShaderStage, Space, Type};

pub(super) type Parsed<T> = Result<T, ParseError>;

/// The number in a file's `dag` header.
pub const VERSION: u32 = 1;

pub(super) const FUNCTION_KINDS: [(FunctionKind, &str); 6] = [
    (FunctionKind::Plain, "function"),
    (FunctionKind::Kernel, "kernel"),
    (FunctionKind::Shader(ShaderStage::Vertex), "vertex"),
    (FunctionKind::Shader(ShaderStage::Geometry), "geometry"),
    (FunctionKind::Shader(ShaderStage::Pixel), "pixel"),
    (FunctionKind::Shader(ShaderStage::Compute), "compute"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A keyword, an operation, a type, a label or a number.
    Word,
    /// `%name`
    Value,
    /// `@name`
    Symbol,
    /// `"text"`
    Text,
    Punctuation,
    LineEnd,
    FileEnd,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub line: u32,
    column: u32,
}

impl<'a> Token<'a> {
    pub fn error(self, message: impl Into<String>) -> ParseError {
        ParseError {
            line: self.line,
            column: self.column,
            message: message.into(),
        }
    }

    pub fn unexpected(self, wanted: &str) -> ParseError {
        self.error(match self.kind {
            Kind::LineEnd => format!("expected {wanted}, but the line ends"),
            Kind::FileEnd => format!("expected {wanted}, but the file ends"),
            _ => format!("expected {wanted}, found `{}`", self.text.escape_debug()),
        })
    }

    /// A text, or the name of a value or a symbol, without its sigil, quotes and escapes.
    pub fn name(self) -> Parsed<Cow<'a, str>> {
        let name = &self.text[usize::from(self.kind != Kind::Text)..];
        let Some(quoted) = name.strip_prefix('"') else {
            return Ok(name.into());
        };
        let mut pieces = quoted[..quoted.len() - 1].split('\\');
        let mut name = String::from(pieces.next().unwrap_or_default());
        for piece in pieces {
            let code = piece.get(..2).map(|hex| u8::from_str_radix(hex, 16));
            let Some(Ok(code)) = code else {
                return Err(self.error("two hexadecimal digits must follow `\\` in a name"));
            };
            name.push(code.into());
            name.push_str(&piece[2..]);
        }
        Ok(name.into())
    }
}

pub(super) fn is_word_character(character: char) -> bool {
    character.is_ascii_alphanumeric() || "_.$+-".contains(character)
}

/// The kind and the length in bytes of the token that starts `rest`.
fn scan(rest: &str, first: char) -> Result<(Kind, usize), String> {
    let word = |text: &str| text.find(|c| !is_word_character(c)).unwrap_or(text.len());
    Ok(match first {
        '%' | '@' => {
            let length = match rest[1..].strip_prefix('"') {
                Some(quoted) => quoted.find('"').ok_or("the name has no closing quote")? + 2,
                None => word(&rest[1..]),
            };
            match (first, length) {
                (_, 0) => return Err(format!("a name must follow `{first}`")),
                ('%', _) => (Kind::Value, 1 + length),
                _ => (Kind::Symbol, 1 + length),
            }
        }
        '"' => {
            let length = rest[1..].find('"').ok_or("the text has no closing quote")?;
            (Kind::Text, length + 2)
        }
        '-' if rest.starts_with("->") => (Kind::Punctuation, 2),
        '(' | ')' | '[' | ']' | '{' | '}' | ',' | ':' | '=' | '#' => (Kind::Punctuation, 1),
        _ if is_word_character(first) => (Kind::Word, word(rest)),
        _ => return Err(format!("unexpected character {first:?}")),
    })
}

pub(super) struct Tokens<'a> {
    /// Ends with the end of the file.
    all: Vec<Token<'a>>,
    position: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(source: &'a str) -> Parsed<Tokens<'a>> {
        let mut all = Vec::new();
        let mut token = Token {
            kind: Kind::LineEnd,
            text: "",
            line: 1,
            column: 1,
        };
        let lines = source.trim_start_matches('\u{feff}').lines();
        for (line, mut rest) in (1..).zip(lines.flat_map(|line| line.split('\r'))) {
            (token.line, token.column) = (line, 1);
            let before = all.len();
            while let Some(first) = rest.chars().next().filter(|first| *first != ';') {
                let mut length = first.len_utf8();
                if !first.is_whitespace() {
                    let kind;
                    (kind, length) = scan(rest, first).map_err(|message| token.error(message))?;
                    let text = &rest[..length];
                    all.push(Token {
                        kind,
                        text,
                        ..token
                    });
                }
                token.column += rest[..length].chars().count() as u32;
                rest = &rest[length..];
            }
            if all.len() > before {
                all.push(token);
            }
        }
        token.kind = Kind::FileEnd;
        all.push(token);
        Ok(Tokens { all, position: 0 })
    }

    /// The tokens of each line that has any.
    pub fn lines(&self) -> impl Iterator<Item = &[Token<'a>]> {
        self.all.split(|token| token.kind == Kind::LineEnd)
    }

    pub fn ahead(&self, distance: usize) -> Token<'a> {
        self.all[(self.position + distance).min(self.all.len() - 1)]
    }

    pub fn peek(&self) -> Token<'a> {
        self.ahead(0)
    }

    pub fn take(&mut self) -> Token<'a> {
        let token = self.peek();
        self.position += 1;
        token
    }

    pub fn eat(&mut self, text: &str) -> bool {
        let found = self.peek().text == text;
        self.position += usize::from(found);
        found
    }

    pub fn eat_kind(&mut self, kind: Kind) -> Option<Token<'a>> {
        (self.peek().kind == kind).then(|| self.take())
    }

    pub fn expect(&mut self, text: &str) -> Parsed<()> {
        match self.eat(text) {
            true => Ok(()),
            false => Err(self.peek().unexpected(&format!("`{text}`"))),
        }
    }

    pub fn expect_kind(&mut self, kind: Kind, wanted: &str) -> Parsed<Token<'a>> {
        (self.eat_kind(kind)).ok_or_else(|| self.peek().unexpected(wanted))
    }

    pub fn end_line(&mut self) -> Parsed<()> {
        (self.expect_kind(Kind::LineEnd, "the end of the line")).map(drop)
    }

    /// The next token, as `read` understands it.
    pub fn read<T>(&mut self, wanted: &str, read: impl FnOnce(&str) -> Option<T>) -> Parsed<T> {
        let token = self.take();
        read(token.text).ok_or_else(|| token.unexpected(wanted))
    }

    pub fn number<T: TryFrom<u64>>(&mut self) -> Parsed<T> {
        self.read("a number that fits", |text| {
            text.parse::<u64>().ok()?.try_into().ok()
        })
    }

    pub fn ty(&mut self) -> Parsed<Type> {
        self.read("a type", |text| {
            Type::from_name(text).filter(|ty| *ty != Type::VOID)
        })
    }

    pub fn space(&mut self) -> Parsed<Space> {
        self.read("an address space", Space::from_name)
    }

    /// `align N`, if that comes next.
    pub fn alignment(&mut self) -> Parsed<Option<u64>> {
        let power = |text: &str| text.parse().ok().filter(|n: &u64| n.is_power_of_two());
        (self
            .eat("align")
            .then(|| self.read("a power of two", power)))
        .transpose()
    }

    /// Items with commas between them, up to and with `close`. They may span lines.
    pub fn list<T>(
        &mut self,
        close: &str,
        mut item: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut items = Vec::new();
        loop {
            self.eat_kind(Kind::LineEnd);
            if self.eat(close) {
                return Ok(items);
            }
            items.push(item(self)?);
            self.eat_kind(Kind::LineEnd);
            if !self.eat(",") && self.peek().text != close {
                return Err(self.peek().unexpected(&format!("`,` or `{close}`")));
            }
        }
    }
}
