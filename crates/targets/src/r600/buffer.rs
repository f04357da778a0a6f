//! Text that is put together from very many short pieces.
//!
//! A copy of a fixed length is a few moves, where one of any length is a call. So a piece is
//! written with padding, which is then cut off.

use std::fmt;
use std::ops::AddAssign;

const PADDED: usize = 32;

/// A text that is ready to be written again and again.
#[derive(Clone, Debug)]
pub enum Phrase {
    Short([u8; PADDED], u8),
    Long(String),
}

impl Phrase {
    pub fn new(text: &str) -> Phrase {
        let mut padded = [0; PADDED];
        match padded.get_mut(..text.len()) {
            Some(start) => start.copy_from_slice(text.as_bytes()),
            None => return Phrase::Long(text.into()),
        }
        Phrase::Short(padded, text.len() as u8)
    }
}

#[derive(Debug, Default)]
pub struct Buffer(Vec<u8>);

impl Buffer {
    pub fn reserve(&mut self, bytes: usize) {
        self.0.reserve(bytes);
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// `length` must be one that it had before.
    pub fn truncate(&mut self, length: usize) {
        self.0.truncate(length);
    }

    pub fn trim_end(&mut self) {
        self.0.truncate(self.0.trim_ascii_end().len());
    }

    /// Appends what was written to `other` since it had the length `start`.
    pub fn append(&mut self, other: &Buffer, start: usize) {
        self.0.extend_from_slice(&other.0[start..]);
    }

    /// Puts `other` where this text once ended.
    pub fn insert(&mut self, position: usize, other: &Buffer) {
        let (end, length) = (self.len(), other.len());
        self.append(other, 0);
        self.0.copy_within(position..end, position + length);
        self.0[position..][..length].copy_from_slice(&other.0);
    }

    #[inline(always)]
    pub fn phrase(&mut self, phrase: &Phrase) {
        match phrase {
            Phrase::Short(padded, length) => self.start_of(padded, (*length).into()),
            Phrase::Long(text) => *self += text,
        }
    }

    #[inline(always)]
    pub fn number(&mut self, number: i64) {
        match number {
            0..10 => self.0.push(b'0' + number as u8),
            10..10_000 => {
                let number = number as u32;
                let [high, low] =
                    [number / 100, number % 100].map(|it| (it / 10) | ((it % 10) << 8));
                let digits = high | low << 16;
                let zeros = digits.trailing_zeros() / 8;
                let text = (digits | u32::from_le_bytes(*b"0000")) >> (8 * zeros);
                self.start_of(&text.to_le_bytes(), 4 - zeros as usize);
            }
            _ => self.long_number(number),
        }
    }

    #[inline(never)]
    fn long_number(&mut self, number: i64) {
        *self += itoa::Buffer::new().format(number);
    }

    #[inline(always)]
    fn start_of<const N: usize>(&mut self, padded: &[u8; N], length: usize) {
        let end = self.0.len() + length;
        self.0.extend_from_slice(padded);
        self.0.truncate(end);
    }

    pub fn into_string(self) -> String {
        String::from_utf8(self.0).expect("only whole strings were written")
    }
}

impl AddAssign<&str> for Buffer {
    #[inline(always)]
    fn add_assign(&mut self, text: &str) {
        self.0.extend_from_slice(text.as_bytes());
    }
}

impl fmt::Write for Buffer {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        *self += text;
        Ok(())
    }
}

#[test]
fn numbers_and_phrases_read_as_they_were_written() {
    let (mut buffer, mut expected) = (Buffer::default(), String::new());
    for number in -20..11_000 {
        let text = "é ".repeat((number as usize) % 14);
        buffer.number(number);
        buffer.phrase(&Phrase::new(&text));
        expected += &format!("{number}{text}");
    }
    assert_eq!(buffer.into_string(), expected);
}
