//! Splits LLVM IR text into tokens, one at a time and without allocating.
//!
//! Lexing cannot fail. Invalid text becomes a [`Kind::Invalid`] token, which the parser reports.

use std::borrow::Cow;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
    #[default]
    End,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Token<'a> {
    pub kind: Kind,
    /// The token without its sigil, quotes or colon.
    pub text: &'a str,
    pub is_quoted: bool,
    pub starts_line: bool,
    pub start: usize,
    pub end: usize,
    pub line: u32,
}

impl<'a> Token<'a> {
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

/// The kind of token that a byte can start.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Word,
    Sigil,
    Comma,
    Punctuation,
    Other,
}

const CLASSES: [Class; 256] = {
    let mut table = [Class::Other; 256];
    let mut byte = 0u8;
    while byte < 128 {
        table[byte as usize] = match byte {
            b'-' | b'+' | b'$' | b'.' | b'_' => Class::Word,
            b'%' | b'@' | b'!' | b'#' => Class::Sigil,
            b',' => Class::Comma,
            b'"' | b';' => Class::Other,
            _ if byte.is_ascii_alphanumeric() => Class::Word,
            _ if byte.is_ascii_punctuation() => Class::Punctuation,
            _ => Class::Other,
        };
        byte += 1;
    }
    table
};

#[inline(always)]
fn is_word_byte(byte: u8) -> bool {
    CLASSES[usize::from(byte)] == Class::Word
}

/// Scans eight bytes at a time, which need only one bounds check.
#[inline(always)]
fn word_length(bytes: &[u8]) -> usize {
    let end_in = |bytes: &[u8]| bytes.iter().position(|byte| !is_word_byte(*byte));
    let mut length = 0;
    while let Some(chunk) = bytes[length..].first_chunk::<8>() {
        match end_in(chunk) {
            Some(end) => return length + end,
            None => length += chunk.len(),
        }
    }
    end_in(&bytes[length..]).map_or(bytes.len(), |end| length + end)
}

#[inline(always)]
fn sigil_kind(sigil: u8) -> Kind {
    match sigil {
        b'%' => Kind::Local,
        b'@' => Kind::Global,
        b'!' => Kind::Metadata,
        _ => Kind::Hash,
    }
}

#[derive(Clone, Debug)]
pub struct Lexer<'a> {
    text: &'a str,
    at: usize,
    line: u32,
}

impl<'a> Lexer<'a> {
    /// A lexer for a `.ll` file, or for the IR that opens a MIR file.
    pub fn new(text: &'a str) -> Lexer<'a> {
        let body = text.trim_start_matches('\u{feff}');
        let start = text.len() - body.len();
        let (at, end) = match body.strip_prefix("--- |") {
            Some(_) => (start + "--- |".len(), text.find("\n...")),
            None => (start, None),
        };
        Lexer {
            text: &text[..end.unwrap_or(text.len())],
            at,
            line: 1,
        }
    }

    /// The first token.
    pub fn start(&mut self) -> Token<'a> {
        let mut token = Token::default();
        self.read(&mut token);
        token.starts_line = true;
        token
    }

    /// Resumes lexing at a later position in the same line.
    pub fn skip_to(&mut self, at: usize) {
        self.at = at;
    }

    /// Replaces `token` with the next one.
    #[inline(never)]
    pub fn read(&mut self, token: &mut Token<'a>) {
        let bytes = self.text.as_bytes();
        // Most tokens follow at most one space.
        let start = self.at + usize::from(bytes.get(self.at) == Some(&b' '));
        (token.start, token.line) = (start, self.line);
        (token.is_quoted, token.starts_line) = (false, false);
        let Some((&first, rest)) = bytes.get(start..).and_then(<[u8]>::split_first) else {
            return self.read_unusual(token);
        };
        let (kind, text, end) = match (CLASSES[usize::from(first)], rest) {
            (Class::Word, _) => match word_length(rest) {
                length if matches!(rest.get(length), Some(b':' | b'"')) => {
                    return self.read_unusual(token);
                }
                length => (Kind::Word, start, start + 1 + length),
            },
            (Class::Sigil, [second, later @ ..]) if is_word_byte(*second) => {
                (sigil_kind(first), start + 1, start + 2 + word_length(later))
            }
            (Class::Comma, [b' ', b'!', letter, ..]) if letter.is_ascii_alphabetic() => {
                return self.punctuation(Kind::AttachmentComma, token);
            }
            (Class::Comma, [b' ', b'"'..=b'~', ..]) | (Class::Punctuation, _) => {
                return self.punctuation(Kind::Punctuation(first), token);
            }
            _ => return self.read_unusual(token),
        };
        let Some(text) = self.text.get(text..end) else {
            return self.read_unusual(token);
        };
        (token.kind, token.text, token.end, self.at) = (kind, text, end, end);
    }

    #[inline(always)]
    fn punctuation(&mut self, kind: Kind, token: &mut Token<'a>) {
        self.at = token.start + 1;
        (token.kind, token.text, token.end) = (kind, "", self.at);
    }

    /// Reads any token, after any blanks.
    #[inline(never)]
    fn read_unusual(&mut self, token: &mut Token<'a>) {
        let (before, starts_line) = (self.at, self.skip_blanks());
        if self.at > before + usize::from(!starts_line) {
            self.read(token);
            token.starts_line |= starts_line;
            return;
        }
        (token.text, token.start) = ("", self.at);
        token.kind = match self.byte(0) {
            None => Kind::End,
            Some(sigil @ (b'%' | b'@')) => self.after_sigil(sigil_kind(sigil), token),
            Some(b'c') if self.byte(1) == Some(b'"') => self.after_sigil(Kind::Bytes, token),
            Some(sigil @ (b'!' | b'#')) => {
                self.at += 1;
                token.text = self.word();
                sigil_kind(sigil)
            }
            Some(b'"') => {
                let kind = self.quoted(Kind::String, token);
                self.label_or(kind)
            }
            Some(b',') => self.comma(),
            Some(first) if is_word_byte(first) => {
                token.text = self.word();
                self.label_or(Kind::Word)
            }
            Some(first) if first.is_ascii_punctuation() => {
                self.at += 1;
                Kind::Punctuation(first)
            }
            Some(_) => {
                self.at = self.text.ceil_char_boundary(self.at + 1);
                Kind::Invalid
            }
        };
        token.end = self.at;
    }

    #[inline]
    fn byte(&self, ahead: usize) -> Option<u8> {
        self.text.as_bytes().get(self.at + ahead).copied()
    }

    /// Skips white space and comments, and returns whether it passed the end of a line.
    #[inline]
    fn skip_blanks(&mut self) -> bool {
        let (mut rest, mut ends_line) = (&self.text.as_bytes()[self.at..], false);
        loop {
            rest = match rest {
                [b' ' | b'\t', later @ ..] => later,
                [ending @ (b'\n' | b'\r'), later @ ..] => {
                    self.line = self.line.saturating_add((*ending == b'\n').into());
                    ends_line = true;
                    later
                }
                [b';', ..] => {
                    let length = rest.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
                    &rest[length.unwrap_or(rest.len())..]
                }
                _ => break,
            }
        }
        self.at = self.text.len() - rest.len();
        ends_line
    }

    #[inline]
    fn word(&mut self) -> &'a str {
        let start = self.at;
        self.at += word_length(&self.text.as_bytes()[start..]);
        &self.text[start..self.at]
    }

    #[inline]
    fn after_sigil(&mut self, kind: Kind, token: &mut Token<'a>) -> Kind {
        self.at += 1;
        if self.byte(0) == Some(b'"') {
            return self.quoted(kind, token);
        }
        token.text = self.word();
        if token.text.is_empty() {
            Kind::Invalid
        } else {
            kind
        }
    }

    /// LLVM escapes a line break, so a string that reaches one lacks its closing quote.
    fn quoted(&mut self, kind: Kind, token: &mut Token<'a>) -> Kind {
        let rest = &self.text[self.at + 1..];
        let length = rest.bytes().position(|byte| matches!(byte, b'"' | b'\n'));
        token.text = &rest[..length.unwrap_or(rest.len())];
        token.is_quoted = true;
        self.at += 1 + token.text.len();
        if self.byte(0) != Some(b'"') {
            return Kind::Invalid;
        }
        self.at += 1;
        kind
    }

    #[inline]
    fn label_or(&mut self, kind: Kind) -> Kind {
        if self.byte(0) != Some(b':') {
            return kind;
        }
        self.at += 1;
        Kind::Label
    }

    #[inline]
    fn comma(&mut self) -> Kind {
        self.at += 1;
        match self.text.as_bytes()[self.at..].trim_ascii_start() {
            [b'!', letter, ..] if letter.is_ascii_alphabetic() => Kind::AttachmentComma,
            _ => Kind::Punctuation(b','),
        }
    }
}
