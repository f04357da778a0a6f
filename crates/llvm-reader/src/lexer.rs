//! A cursor over LLVM IR text, which always stands at the start of a token.
//!
//! The parser mostly knows what can come next, so it compares the text with that, and builds no
//! [`Token`]. Each such test gives the answer that [`Lexer::peek`] would lead to.
//!
//! Lexing cannot fail. Invalid text becomes a [`Kind::Invalid`] token, which the parser reports.

use std::borrow::Cow;

use memchr::memchr2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A keyword, a type name or a number.
    Word,
    /// `name:`
    Label,
    /// `%name`
    Local,
    /// `@name`
    Global,
    /// `!name`, `!7` or a lone `!`
    Metadata,
    /// `#7` or `#dbg_value`
    Hash,
    String,
    /// `c"text"`
    Bytes,
    /// A comma before `!name`. It ends a list of operands, whereas a plain comma continues it.
    AttachmentComma,
    Punctuation(u8),
    Invalid,
    End,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    /// The token without its sigil, quotes or colon.
    pub text: &'a str,
    pub is_quoted: bool,
    pub start: usize,
    pub end: usize,
}

impl<'a> Token<'a> {
    /// The text of a word, and else the empty string.
    pub fn word(&self) -> &'a str {
        if self.kind == Kind::Word {
            self.text
        } else {
            ""
        }
    }

    /// The bytes that the text stands for, with `\\` and `\41` replaced.
    pub fn unescaped(&self) -> Cow<'a, [u8]> {
        let mut rest = self.text.as_bytes();
        if !self.is_quoted || !rest.contains(&b'\\') {
            return Cow::Borrowed(rest);
        }
        let digit = |byte: &u8| char::from(*byte).to_digit(16);
        let mut bytes = Vec::with_capacity(rest.len());
        loop {
            let (byte, length) = match rest {
                [] => return Cow::Owned(bytes),
                [b'\\', b'\\', ..] => (b'\\', 2),
                [b'\\', high, low, ..] => match (digit(high), digit(low)) {
                    (Some(high), Some(low)) => ((high << 4 | low) as u8, 3),
                    _ => (b'\\', 1),
                },
                [byte, ..] => (*byte, 1),
            };
            bytes.push(byte);
            rest = &rest[length..];
        }
    }
}

static IS_WORD_BYTE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] =
            byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'+' | b'$' | b'.' | b'_');
        byte += 1;
    }
    table
};

static STARTS_TOKEN: [bool; 256] = {
    let mut table = [true; 256];
    table[b' ' as usize] = false;
    table[b'\t' as usize] = false;
    table[b'\n' as usize] = false;
    table[b'\r' as usize] = false;
    table[b';' as usize] = false;
    table
};

fn is_word_byte(byte: u8) -> bool {
    IS_WORD_BYTE[usize::from(byte)]
}

/// Scans sixteen bytes at a time, which need only one bounds check.
#[inline(always)]
fn word_length(bytes: &[u8]) -> usize {
    let end_in = |bytes: &[u8]| bytes.iter().position(|byte| !is_word_byte(*byte));
    let mut length = 0;
    while let Some(chunk) = bytes[length..].first_chunk::<16>() {
        match end_in(chunk) {
            Some(end) => return length + end,
            None => length += chunk.len(),
        }
    }
    end_in(&bytes[length..]).map_or(bytes.len(), |end| length + end)
}

/// Whether `after` neither continues a word nor makes a label of it.
#[inline(always)]
fn ends_word(after: &[u8]) -> bool {
    (after.first()).is_none_or(|byte| !is_word_byte(*byte) && *byte != b':')
}

#[inline(always)]
fn starts_token(byte: u8) -> bool {
    STARTS_TOKEN[usize::from(byte)]
}

/// The decimal number of at most nine digits that is the first word of `text`, and what follows it.
#[inline(always)]
pub fn split_number(text: &[u8]) -> Option<(u32, &[u8])> {
    let mut number = 0u32;
    for (length, byte) in text.first_chunk::<10>()?.iter().enumerate() {
        if !byte.is_ascii_digit() {
            let after = &text[length..];
            return (length > 0 && ends_word(after)).then_some((number, after));
        }
        number = number.wrapping_mul(10).wrapping_add((byte - b'0').into());
    }
    None
}

/// Places are kept as the length of the text after them.
#[derive(Clone, Debug)]
pub struct Lexer<'a> {
    text: &'a str,
    /// The text from the next token on.
    rest: &'a [u8],
    previous_end: usize,
    /// The last token that was the first of its line.
    line_start: usize,
    line: u32,
}

impl<'a> Lexer<'a> {
    /// A lexer for a `.ll` file, or for the IR that opens a MIR file.
    pub fn new(text: &'a str) -> Lexer<'a> {
        let body = text.trim_start_matches('\u{feff}');
        let (start, body) = match body.strip_prefix("--- |") {
            Some(all) => (
                text.len() - all.len(),
                all.split_once("\n...").map_or(all, |it| it.0),
            ),
            None => (text.len() - body.len(), body),
        };
        let length = start + body.len();
        let mut lexer = Lexer {
            text: &text[..length],
            rest: body.as_bytes(),
            previous_end: length,
            line_start: 0,
            line: 1,
        };
        lexer.skip_blanks();
        lexer.line_start = lexer.rest.len();
        lexer
    }

    pub fn rest(&self) -> &'a [u8] {
        self.rest
    }

    /// The first byte of the next token.
    pub fn first(&self) -> Option<u8> {
        self.rest.first().copied()
    }

    /// The text after the last token taken.
    pub fn after_previous(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.previous_end()..]
    }

    /// The offset of `rest`, an end of the text.
    pub fn offset_of(&self, rest: &[u8]) -> usize {
        self.text.len() - rest.len()
    }

    /// The offset of the next token.
    pub fn start(&self) -> usize {
        self.offset_of(self.rest)
    }

    /// The offset after the last token taken.
    pub fn previous_end(&self) -> usize {
        self.text.len() - self.previous_end
    }

    pub fn line(&self) -> u32 {
        self.line
    }

    pub fn starts_line(&self) -> bool {
        self.line_start == self.rest.len()
    }

    #[inline(always)]
    pub fn at(&self, punctuation: u8) -> bool {
        self.first() == Some(punctuation) && !(punctuation == b',' && self.at_attachment())
    }

    /// Whether the next token is a [`Kind::AttachmentComma`].
    #[inline(always)]
    pub fn at_attachment(&self) -> bool {
        match self.rest {
            [b',', b' ', b'"'..=b'~', ..] => false,
            [b',', b' ', b'!', letter, ..] => letter.is_ascii_alphabetic(),
            [b',', later @ ..] => {
                matches!(later.trim_ascii_start(), [b'!', letter, ..] if letter.is_ascii_alphabetic())
            }
            _ => false,
        }
    }

    #[inline(always)]
    pub fn at_word(&self, word: &str) -> bool {
        self.rest
            .strip_prefix(word.as_bytes())
            .is_some_and(ends_word)
    }

    /// The next token if it is a word, and else the empty string.
    #[inline(never)]
    pub fn word(&self) -> &'a str {
        let length = word_length(self.rest);
        match self.rest.get(length) {
            Some(b':') => "",
            Some(b'"') if self.rest[..length] == *b"c" => "",
            _ => self.ahead(0, length),
        }
    }

    #[inline(always)]
    fn ahead(&self, from: usize, to: usize) -> &'a str {
        &self.text[self.start() + from..self.start() + to]
    }

    /// Takes `, !name !7`, if it is spelled as LLVM does.
    #[inline(always)]
    pub fn eat_attachment(&mut self) -> Option<(&'a [u8], u32)> {
        let name = self.rest.strip_prefix(b", !")?;
        let (name, after) = name.split_at(word_length(name));
        let (node, after) = split_number(after.strip_prefix(b" !")?)?;
        name.first().filter(|it| it.is_ascii_alphabetic())?;
        self.resume(after);
        Some((name, node))
    }

    /// Takes the next token if it is `sigil` and a decimal number of a usual length.
    #[inline(always)]
    pub fn eat_short_number(&mut self, sigil: &str) -> Option<u32> {
        let (number, after) = split_number(self.rest.strip_prefix(sigil.as_bytes())?)?;
        self.resume(after);
        Some(number)
    }

    /// Takes the tokens in the next `length` bytes, which lie on one line.
    #[inline(always)]
    pub fn take(&mut self, length: usize) {
        self.resume(&self.rest[length..]);
    }

    /// Takes the tokens before `after`, an end of the text. They must lie on one line.
    #[inline(always)]
    pub fn resume(&mut self, after: &'a [u8]) {
        self.previous_end = after.len();
        // Most tokens follow at most one space.
        self.rest = match after {
            [b' ', later @ ..] => later,
            _ => after,
        };
        if !self.first().is_some_and(starts_token) {
            self.skip_line_break();
        }
    }

    /// Most blanks are the break and the indentation before an instruction.
    #[inline(never)]
    fn skip_line_break(&mut self) {
        match self.rest {
            [b'\n', b' ', b' ', next, ..] if starts_token(*next) => {
                self.rest = &self.rest[3..];
                (self.line, self.line_start) = (self.line.saturating_add(1), self.rest.len());
            }
            _ => self.skip_blanks(),
        }
    }

    /// Skips white space and comments.
    #[inline(never)]
    fn skip_blanks(&mut self) {
        let (mut rest, mut ends_line) = (self.rest, false);
        loop {
            rest = match rest {
                [b' ' | b'\t', later @ ..] => later,
                [ending @ (b'\n' | b'\r'), later @ ..] => {
                    self.line = self.line.saturating_add((*ending == b'\n').into());
                    ends_line = true;
                    later
                }
                [b';', ..] => &rest[memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())..],
                _ => break,
            }
        }
        self.rest = rest;
        if ends_line {
            self.line_start = rest.len();
        }
    }

    /// The next token.
    pub fn peek(&self) -> Token<'a> {
        let (mut kind, sigil) = match *self.rest {
            [b'c', b'"', ..] => return self.quoted(Kind::Bytes, 2),
            [first, ..] if is_word_byte(first) => (Kind::Word, 0),
            [b'%', b'"', ..] => return self.quoted(Kind::Local, 2),
            [b'@', b'"', ..] => return self.quoted(Kind::Global, 2),
            [b'"', ..] => return self.quoted(Kind::String, 1),
            [b'%', second, ..] if is_word_byte(second) => (Kind::Local, 1),
            [b'@', second, ..] if is_word_byte(second) => (Kind::Global, 1),
            [b'!', ..] => (Kind::Metadata, 1),
            [b'#', ..] => (Kind::Hash, 1),
            [b'%' | b'@', ..] => return self.bare(Kind::Invalid, 1),
            [b',', ..] if self.at_attachment() => return self.bare(Kind::AttachmentComma, 1),
            [first @ b'!'..=b'~', ..] => return self.bare(Kind::Punctuation(first), 1),
            [first, ..] => return self.bare(Kind::Invalid, first.leading_ones().max(1) as usize),
            [] => return self.bare(Kind::End, 0),
        };
        let mut length = sigil + word_length(&self.rest[sigil..]);
        let text = self.ahead(sigil, length);
        if kind == Kind::Word && self.rest.get(length) == Some(&b':') {
            (kind, length) = (Kind::Label, length + 1);
        }
        Token {
            text,
            ..self.bare(kind, length)
        }
    }

    /// The next token, without its text.
    #[inline(always)]
    fn bare(&self, kind: Kind, length: usize) -> Token<'a> {
        Token {
            kind,
            text: "",
            is_quoted: false,
            start: self.start(),
            end: self.start() + length,
        }
    }

    /// The token whose text starts `opening` bytes ahead. LLVM escapes a line break, so a string
    /// that reaches one lacks its closing quote.
    #[inline(never)]
    fn quoted(&self, kind: Kind, opening: usize) -> Token<'a> {
        let rest = &self.rest[opening..];
        let end = opening + memchr2(b'"', b'\n', rest).unwrap_or(rest.len());
        let (kind, closing) = match self.rest[end..] {
            [b'"', b':', ..] if kind == Kind::String => (Kind::Label, 2),
            [b'"', ..] => (kind, 1),
            _ => (Kind::Invalid, 0),
        };
        Token {
            text: self.ahead(opening, end),
            is_quoted: true,
            ..self.bare(kind, end + closing)
        }
    }
}
