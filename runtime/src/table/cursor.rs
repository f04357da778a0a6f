//! Reads one step, or one operation of an expression.

use super::code::{ESCAPE, FIRST_PACKED, MAX_CODE, PADDING};
use super::reader::{Reader, long_number};

/// The most bytes of a step, if each number counts as one and a list as none.
const WINDOW: usize = PADDING + 1;

/// A place within a step. One check of the bounds serves for all its operands.
///
/// A long number moves the window along, so that `used` is a constant wherever this is inlined.
#[derive(Clone, Copy, Debug)]
pub struct Cursor<'a> {
    code: &'a [u8],
    head: u8,
    start: u32,
    window: &'a [u8; WINDOW],
    /// How many bytes of the window have been read.
    used: usize,
}

impl<'a> Cursor<'a> {
    /// Just after the head at `start`, unless that is padding or lies outside the code.
    #[inline(always)]
    pub fn at(code: &'a [u8], start: u32) -> Option<Cursor<'a>> {
        let Some(window) = code.get(start as usize..start as usize + WINDOW) else {
            core::hint::cold_path();
            return None;
        };
        Some(Cursor {
            code,
            head: window[0],
            start,
            window: window.first_chunk()?,
            used: 1,
        })
    }

    #[inline(always)]
    pub fn head(&self) -> u8 {
        self.head
    }

    /// Where the next byte is.
    #[inline(always)]
    pub fn position(&self) -> u32 {
        self.start.wrapping_add(self.used as u32)
    }

    /// The position so many bytes on. It never lies behind.
    #[inline(always)]
    pub fn after(&self, distance: u64) -> u32 {
        self.position().wrapping_add(distance as u32 % MAX_CODE)
    }

    /// How far from the end of the code the next byte is.
    #[inline(always)]
    pub fn remaining(&self) -> u32 {
        (self.code.len() as u32).wrapping_sub(self.position())
    }

    #[inline(always)]
    fn peek(&self) -> u8 {
        self.window[self.used % WINDOW]
    }

    #[inline(always)]
    pub fn byte(&mut self) -> u8 {
        let byte = self.peek();
        self.used += 1;
        byte
    }

    /// Eight bytes, little-endian, within the first half of a step.
    #[inline(always)]
    pub fn word(&mut self) -> u64 {
        let word = self.peek_word();
        self.used += 8;
        word
    }

    #[inline(always)]
    fn peek_word(&self) -> u64 {
        let bytes = self.window[self.used % 8..].first_chunk();
        bytes.map_or(0, |bytes| u64::from_le_bytes(*bytes))
    }

    /// Leaves out so many bytes.
    #[inline(always)]
    fn shift(&mut self, length: u64) {
        self.start = self.start.wrapping_add(length as u32 % MAX_CODE);
        self.window = Cursor::at(self.code, self.start).map_or(&[0; WINDOW], |it| it.window);
    }

    /// LEB128.
    #[inline(always)]
    pub fn number(&mut self) -> u64 {
        let low = self.byte();
        if low < 0x80 {
            return low.into();
        }
        let (rest, length) = match self.peek() {
            high @ ..0x80 => (high.into(), 1),
            _ => long_number(
                self.code
                    .get(self.position() as usize..)
                    .unwrap_or_default(),
            ),
        };
        self.shift(length);
        u64::from(low & 0x7f) | rest << 7
    }

    /// The first operand: the head's low bits, unless they are the escape.
    #[inline(always)]
    pub fn small(&mut self) -> u64 {
        debug_assert!(self.head >= FIRST_PACKED);
        if self.head & ESCAPE != ESCAPE {
            return (self.head & ESCAPE).into();
        }
        core::hint::cold_path();
        let number = self.number();
        self.used -= 1;
        self.shift(1);
        number
    }

    /// The first operand: the head's low bits above the next byte, unless they are the escape.
    #[inline(always)]
    pub fn short(&mut self) -> u64 {
        match self.head & ESCAPE {
            ESCAPE => {
                core::hint::cold_path();
                self.number()
            }
            high => u64::from(high) << 8 | u64::from(self.byte()),
        }
    }

    /// A little-endian number of as many bytes as the head's low bits say.
    #[inline(always)]
    pub fn sized(&mut self) -> u64 {
        const MASKS: [u64; 8] = {
            let (mut masks, mut size) = ([0; 8], 0);
            while size < 8 {
                masks[size] = (1 << (8 * size)) - 1;
                size += 1;
            }
            masks
        };
        let (word, size) = (self.peek_word(), usize::from(self.head & ESCAPE));
        self.used += size;
        word & MASKS[size]
    }

    /// So many bytes, which end the step. There are none if the code ends first.
    #[inline(always)]
    pub fn last_bytes(&mut self, length: usize) -> &'a [u8] {
        let start = self.position() as usize;
        self.used += length;
        self.code.get(start..start + length).unwrap_or_default()
    }

    /// Reads the list that ends the step, which may be of any length.
    #[inline(always)]
    pub fn list<T>(&mut self, read: impl FnOnce(&mut Reader<'a>) -> T) -> T {
        let mut reader = Reader::new(self.code, self.position() as usize);
        let value = read(&mut reader);
        (self.start, self.used) = (self.code.len() as u32 - reader.remaining(), 0);
        value
    }
}
