//! Cuts LLVM IR text into tokens, one at a time and without allocating.
//!
//! Lexing cannot fail: what is no token comes out as [`Kind::Invalid`] for the parser to report.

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
    /// A comma before `!name`. It ends a list of operands, where a plain comma goes on with it.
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

#[derive(Clone, Debug)]
pub struct Lexer<'a> {
    text: &'a str,
    at: usize,
    line: u32,
    is_at_line_start: bool,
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
            is_at_line_start: true,
        }
    }

    /// Replaces `token` with the next one.
    pub fn read(&mut self, token: &mut Token<'a>) {
        self.skip_blanks();
        *token = Token {
            kind: Kind::End,
            text: "",
            is_quoted: false,
            starts_line: std::mem::take(&mut self.is_at_line_start),
            start: self.at,
            end: self.at,
            line: self.line,
        };
        let Some(first) = self.byte(0) else {
            return;
        };
        token.kind = match first {
            b'%' => self.after_sigil(Kind::Local, token),
            b'@' => self.after_sigil(Kind::Global, token),
            b'c' if self.byte(1) == Some(b'"') => self.after_sigil(Kind::Bytes, token),
            b'!' | b'#' => {
                self.at += 1;
                token.text = self.word();
                if first == b'!' {
                    Kind::Metadata
                } else {
                    Kind::Hash
                }
            }
            b'"' => {
                let kind = self.quoted(Kind::String, token);
                self.label_or(kind)
            }
            b',' => self.comma(),
            _ if IS_WORD_BYTE[usize::from(first)] => {
                token.text = self.word();
                self.label_or(Kind::Word)
            }
            _ if first.is_ascii_punctuation() => {
                self.at += 1;
                Kind::Punctuation(first)
            }
            _ => {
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

    #[inline]
    fn skip_blanks(&mut self) {
        // Most tokens follow at most one space.
        self.at += usize::from(self.byte(0) == Some(b' '));
        while self
            .byte(0)
            .is_some_and(|byte| byte <= b' ' || byte == b';')
        {
            match self.byte(0) {
                Some(b' ' | b'\t') => self.at += 1,
                Some(ending @ (b'\n' | b'\r')) => {
                    self.at += 1;
                    self.line = self.line.saturating_add((ending == b'\n').into());
                    self.is_at_line_start = true;
                }
                Some(b';') => {
                    let rest = &self.text.as_bytes()[self.at..];
                    let length = rest.iter().position(|byte| matches!(byte, b'\n' | b'\r'));
                    self.at += length.unwrap_or(rest.len());
                }
                _ => return,
            }
        }
    }

    #[inline]
    fn word(&mut self) -> &'a str {
        let (start, mut end) = (self.at, self.at);
        while (self.text.as_bytes().get(end)).is_some_and(|byte| IS_WORD_BYTE[usize::from(*byte)]) {
            end += 1;
        }
        self.at = end;
        &self.text[start..end]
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
