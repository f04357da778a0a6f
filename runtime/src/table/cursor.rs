//! Reads one step, or one operation of an expression.

use super::code::{ESCAPE, MAX_CODE, PADDING};

/// The bytes from a step's first byte on. They hold the whole step, except for the cases of a
/// switch and the captures of a recipe, so one bounds check covers all its operands.
pub type Window = [u8; WINDOW];

const WINDOW: usize = PADDING + 1;

/// The window at `start`, unless that is padding or lies outside the code.
#[inline]
pub fn window(code: &[u8], start: u32) -> Option<&Window> {
    (code.get(start as usize..start as usize + WINDOW))?.first_chunk()
}

/// A place within a window.
#[derive(Clone, Copy, Debug)]
pub struct Cursor<'a> {
    window: &'a Window,
    start: u32,
    /// How many bytes of the window have been read.
    used: u32,
    /// The head's low bits, or what follows an escape.
    packed: u32,
    has_escape: bool,
}

impl<'a> Cursor<'a> {
    /// Just after the head at `start` and any escape.
    #[inline]
    pub fn at(code: &'a [u8], start: u32) -> Option<Cursor<'a>> {
        let window = window(code, start)?;
        Some(Cursor::new(window, start, window[0] & ESCAPE == ESCAPE))
    }

    #[inline]
    pub(crate) fn new(window: &'a Window, start: u32, has_escape: bool) -> Cursor<'a> {
        let mut cursor = Cursor {
            window,
            start,
            used: 1,
            packed: (window[0] & ESCAPE).into(),
            has_escape,
        };
        if has_escape {
            core::hint::cold_path();
            cursor.packed = cursor.number() as u32;
        }
        cursor
    }

    /// A cursor after the head at `start`, if that step has the same opcode as this one and no
    /// escape.
    #[inline]
    pub(crate) fn alike_at(&self, code: &'a [u8], start: u32) -> Option<Cursor<'a>> {
        let window = window(code, start).filter(|it| it[0] == self.head() && !self.has_escape)?;
        Some(Cursor::new(window, start, false))
    }

    #[inline]
    pub fn head(&self) -> u8 {
        self.window[0]
    }

    /// Where the next byte is.
    #[inline]
    pub fn position(&self) -> u32 {
        self.start.wrapping_add(self.used)
    }

    /// The position `distance` bytes ahead. It never wraps around to an earlier one.
    #[inline]
    pub fn after(&self, distance: u64) -> u32 {
        self.position().wrapping_add(distance as u32 % MAX_CODE)
    }

    #[inline]
    pub fn byte(&mut self) -> u8 {
        let byte = self.window[self.used as usize % WINDOW];
        self.used = self.used.wrapping_add(1);
        byte
    }

    /// Eight bytes, little-endian, that start within the first eight.
    #[inline]
    pub fn word(&mut self) -> u64 {
        let bytes = self.window[self.used as usize % 8..].first_chunk();
        self.used = self.used.wrapping_add(8);
        bytes.map_or(0, |bytes| u64::from_le_bytes(*bytes))
    }

    /// LEB128.
    #[inline]
    pub fn number(&mut self) -> u64 {
        let mut byte = self.byte();
        let (mut number, mut shift) = (u64::from(byte), 0);
        while byte >= 0x80 && shift < 63 {
            (byte, shift) = (self.byte(), shift + 7);
            // Subtracting 1 cancels the continuation bit of the previous byte.
            number = number.wrapping_add(u64::from(byte).wrapping_sub(1) << shift);
        }
        number
    }

    /// One byte, or LEB128 if the head has the escape.
    #[inline]
    pub fn near(&mut self) -> u64 {
        match self.has_escape {
            true => self.number(),
            false => self.byte().into(),
        }
    }

    /// Two bytes, little-endian, or LEB128 if the head has the escape.
    #[inline]
    pub fn far(&mut self) -> u64 {
        match self.has_escape {
            true => self.number(),
            false => u16::from_le_bytes([self.byte(), self.byte()]).into(),
        }
    }

    /// The first operand: the head's low bits.
    #[inline]
    pub fn small(&self) -> u64 {
        self.packed.into()
    }

    /// The first operand: the head's low bits above the next byte.
    #[inline]
    pub fn short(&mut self) -> u64 {
        self.small() << 8 | u64::from(self.byte())
    }

    /// A little-endian number of as many bytes as the head's low bits say.
    #[inline]
    pub fn sized(&mut self) -> u64 {
        const MASKS: [u64; 8] = {
            let (mut masks, mut size) = ([0; 8], 0);
            while size < 8 {
                masks[size] = (1 << (8 * size)) - 1;
                size += 1;
            }
            masks
        };
        let (word, size) = (self.clone().word(), self.packed % 8);
        self.used = self.used.wrapping_add(size);
        word & MASKS[size as usize]
    }

    /// The next bytes of `code`, which may reach past the window.
    #[inline]
    pub fn take<'c>(&mut self, code: &'c [u8], length: u32) -> Option<&'c [u8]> {
        let start = self.position() as usize;
        self.used = self.used.wrapping_add(length);
        code.get(start..start + length as usize)
    }
}
