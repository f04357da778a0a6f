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

const IS_WORD_BYTE: [bool; 256] = {
    let mut table = [false; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] =
            byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'+' | b'$' | b'.' | b'_');
        byte += 1;
    }
    table
};

fn is_word_byte(byte: u8) -> bool {
    IS_WORD_BYTE[usize::from(byte)]
}

/// Scans sixteen bytes at a time, which need only one bounds check.
#[inline(never)]
fn word_length(bytes: &[u8]) -> usize {
    let end_in = |bytes: &[u8]| bytes.iter().position(|byte| !is_word_byte(*byte));
    match bytes.first_chunk::<16>().and_then(|chunk| end_in(chunk)) {
        Some(length) => length,
        None => end_in(bytes).unwrap_or(bytes.len()),
    }
}

/// Whether `after` neither continues a word nor makes a label of it.
fn ends_word(after: &str) -> bool {
    (after.bytes().next()).is_none_or(|byte| !is_word_byte(byte) && byte != b':')
}

/// The decimal number of at most nine digits that is the first word of `text`, and what follows it.
#[inline(always)]
fn split_number(text: &str) -> Option<(u32, &str)> {
    let mut number = 0u32;
    for (length, byte) in text.as_bytes().first_chunk::<10>()?.iter().enumerate() {
        if !byte.is_ascii_digit() {
            let after = text.get(length..)?;
            return (length > 0 && ends_word(after)).then_some((number, after));
        }
        number = number.wrapping_mul(10).wrapping_add((byte - b'0').into());
    }
    None
}

/// Places are kept as the length of the text after them.
#[derive(Clone, Debug)]
pub struct Lexer<'a> {
    length: usize,
    /// The text from the next token on.
    rest: &'a str,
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
            length,
            rest: body,
            previous_end: length,
            line_start: 0,
            line: 1,
        };
        lexer.skip_blanks();
        lexer.line_start = lexer.rest.len();
        lexer
    }

    pub fn rest(&self) -> &'a str {
        self.rest
    }

    /// The first byte of the next token.
    pub fn first(&self) -> Option<u8> {
        self.rest.bytes().next()
    }

    /// The offset of the next token.
    pub fn start(&self) -> usize {
        self.length - self.rest.len()
    }

    /// The offset after the last token taken.
    pub fn previous_end(&self) -> usize {
        self.length - self.previous_end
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
        match self.rest.as_bytes() {
            [b',', b' ', b'"'..=b'~', ..] => false,
            [b',', later @ ..] => {
                matches!(later.trim_ascii_start(), [b'!', letter, ..] if letter.is_ascii_alphabetic())
            }
            _ => false,
        }
    }

    #[inline(always)]
    pub fn at_word(&self, word: &str) -> bool {
        self.rest.strip_prefix(word).is_some_and(ends_word)
    }

    /// The next token if it is a word, and else the empty string.
    #[inline]
    pub fn word(&self) -> &'a str {
        let (word, after) = self.rest.split_at(word_length(self.rest.as_bytes()));
        match after.bytes().next() {
            Some(b':') => "",
            Some(b'"') if word == "c" => "",
            _ => word,
        }
    }

    /// Takes the next token if it is `sigil` and a decimal number of a usual length.
    #[inline(always)]
    pub fn eat_short_number(&mut self, sigil: &str) -> Option<u32> {
        let (number, after) = split_number(self.rest.strip_prefix(sigil)?)?;
        self.resume(after);
        Some(number)
    }

    /// Takes the tokens in the next `length` bytes, which lie on one line.
    #[inline(always)]
    pub fn take(&mut self, length: usize) {
        self.resume(&self.rest[length..]);
    }

    #[inline(always)]
    fn resume(&mut self, after: &'a str) {
        self.previous_end = after.len();
        // Most tokens follow at most one space.
        self.rest = after.strip_prefix(' ').unwrap_or(after);
        if let Some(..=b' ' | b';') = self.first() {
            self.skip_blanks();
        }
    }

    /// Skips white space and comments.
    #[inline(never)]
    fn skip_blanks(&mut self) {
        let (mut rest, mut ends_line) = (self.rest.as_bytes(), false);
        loop {
            rest = match rest {
                [b' ', later @ ..] | [b'\t', later @ ..] => later,
                [ending @ (b'\n' | b'\r'), later @ ..] => {
                    self.line = self.line.saturating_add((*ending == b'\n').into());
                    ends_line = true;
                    later
                }
                [b';', ..] => &rest[memchr2(b'\n', b'\r', rest).unwrap_or(rest.len())..],
                _ => break,
            }
        }
        self.rest = &self.rest[self.rest.len() - rest.len()..];
        if ends_line {
            self.line_start = rest.len();
        }
    }

    /// The next token.
    pub fn peek(&self) -> Token<'a> {
        let bytes = self.rest.as_bytes();
        let token = |kind, text, length| Token {
            kind,
            text,
            is_quoted: false,
            start: self.start(),
            end: self.start() + length,
        };
        let name = |kind| {
            let length = 1 + word_length(&bytes[1..]);
            token(kind, &self.rest[1..length], length)
        };
        let token = match *bytes {
            [] => token(Kind::End, "", 0),
            [b'c', b'"', ..] => self.quoted(Kind::Bytes, 2),
            [first, ..] if is_word_byte(first) => {
                let length = word_length(bytes);
                token(Kind::Word, &self.rest[..length], length)
            }
            [b'%', b'"', ..] => self.quoted(Kind::Local, 2),
            [b'@', b'"', ..] => self.quoted(Kind::Global, 2),
            [b'%', second, ..] if is_word_byte(second) => name(Kind::Local),
            [b'@', second, ..] if is_word_byte(second) => name(Kind::Global),
            [b'%' | b'@', ..] => token(Kind::Invalid, "", 1),
            [b'!', ..] => name(Kind::Metadata),
            [b'#', ..] => name(Kind::Hash),
            [b'"', ..] => self.quoted(Kind::String, 1),
            [b',', ..] if self.at_attachment() => token(Kind::AttachmentComma, "", 1),
            [first @ b'!'..=b'~', ..] => token(Kind::Punctuation(first), "", 1),
            _ => token(Kind::Invalid, "", self.rest.ceil_char_boundary(1)),
        };
        match (token.kind, bytes.get(token.end - token.start)) {
            (Kind::Word | Kind::String, Some(b':')) => Token {
                kind: Kind::Label,
                end: token.end + 1,
                ..token
            },
            _ => token,
        }
    }

    /// The token whose text starts `opening` bytes ahead. LLVM escapes a line break, so a string
    /// that reaches one lacks its closing quote.
    fn quoted(&self, kind: Kind, opening: usize) -> Token<'a> {
        let rest = &self.rest[opening..];
        let length = memchr2(b'"', b'\n', rest.as_bytes()).unwrap_or(rest.len());
        let (text, after) = rest.split_at(length);
        let is_closed = after.starts_with('"');
        Token {
            kind: if is_closed { kind } else { Kind::Invalid },
            text,
            is_quoted: true,
            start: self.start(),
            end: self.start() + opening + length + usize::from(is_closed),
        }
    }
}
