//! Reads the numbers of a table.

/// A reader of the remaining bytes. Past the end it reads zeros, which always mean failure.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    /// Starts at `position` in `bytes`.
    #[inline(always)]
    pub fn new(bytes: &'a [u8], position: usize) -> Self {
        Reader(bytes.get(position..).unwrap_or_default())
    }

    /// Starts `remaining` bytes before the end.
    #[inline(always)]
    pub fn from_end(bytes: &'a [u8], remaining: u32) -> Self {
        Reader::new(bytes, bytes.len().wrapping_sub(remaining as usize))
    }

    #[inline(always)]
    pub fn remaining(&self) -> u32 {
        self.0.len() as u32
    }

    #[inline(always)]
    fn skip(&mut self, distance: u64) {
        match self.0.get(distance as usize..) {
            Some(rest) => self.0 = rest,
            None => {
                core::hint::cold_path();
                self.0 = &self.0[..0];
            }
        }
    }

    #[inline(always)]
    pub fn byte(&mut self) -> u8 {
        let Some((byte, rest)) = self.0.split_first() else {
            core::hint::cold_path();
            return 0;
        };
        self.0 = rest;
        *byte
    }

    /// LEB128.
    #[inline(always)]
    pub fn number(&mut self) -> u64 {
        match *self.0 {
            [low @ ..0x80, ref rest @ ..] => {
                self.0 = rest;
                low.into()
            }
            [low, high @ ..0x80, ref rest @ ..] => {
                self.0 = rest;
                u64::from(low & 0x7f) | u64::from(high) << 7
            }
            _ => {
                core::hint::cold_path();
                let (value, length) = long_number(self.0);
                self.skip(length);
                value
            }
        }
    }

    /// LEB128, of up to 128 bits.
    #[inline(always)]
    pub fn wide_number(&mut self) -> u128 {
        let mut value = 0;
        for shift in (0..128).step_by(7) {
            let byte = self.byte();
            value |= u128::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                break;
            }
        }
        value
    }

    /// The next `length` bytes.
    #[inline(always)]
    pub fn take(&mut self, length: u64) -> Option<&'a [u8]> {
        let taken;
        (taken, self.0) = self.0.split_at_checked(length as usize)?;
        Some(taken)
    }

    /// Reads a length, and then that many bytes.
    pub fn section(&mut self) -> Option<&'a [u8]> {
        let length = (!self.0.is_empty()).then(|| self.number())?;
        self.take(length)
    }
}

/// The value, and how many bytes it takes.
#[cold]
#[inline(never)]
fn long_number(bytes: &[u8]) -> (u64, u64) {
    let mut value = 0;
    for (length, byte) in (1..=10).zip(bytes) {
        value |= u64::from(byte & 0x7f) << (7 * (length - 1));
        if *byte < 0x80 {
            return (value, length);
        }
    }
    (0, bytes.len() as u64)
}

/// Entry `index` of a list of little-endian numbers of `width` bytes.
#[inline(always)]
pub(super) fn fixed(list: &[u8], width: usize, index: usize) -> Option<u64> {
    if width == 2 {
        return Some(u16::from_le_bytes(*list.as_chunks().0.get(index)?).into());
    }
    let bytes = list.get(index.checked_mul(width)?..)?.get(..width)?;
    Some((bytes.iter().rev()).fold(0, |value, byte| value << 8 | u64::from(*byte)))
}
