//! Reads the numbers of a table.

use super::code::{ESCAPE, FIRST_PACKED};

/// A cursor in code. Past the end it reads zeros, which mean failure wherever they stand.
#[derive(Clone, Copy, Debug)]
pub struct Reader<'a> {
    bytes: &'a [u8],
    pub position: usize,
}

impl<'a> Reader<'a> {
    #[inline(always)]
    pub fn new(bytes: &'a [u8], position: usize) -> Self {
        Reader { bytes, position }
    }

    #[inline(always)]
    pub fn is_at_end(&self) -> bool {
        self.position >= self.bytes.len()
    }

    #[inline(always)]
    pub fn byte(&mut self) -> u8 {
        let Some(byte) = self.bytes.get(self.position) else {
            core::hint::cold_path();
            return 0;
        };
        self.position += 1;
        *byte
    }

    /// LEB128.
    #[inline(always)]
    pub fn number(&mut self) -> u64 {
        self.wide_number() as u64
    }

    #[inline(always)]
    pub fn wide_number(&mut self) -> u128 {
        let first = self.byte();
        if first < 0x80 {
            return first.into();
        }
        let second = self.byte();
        let low = u128::from(first & 0x7f) | u128::from(second & 0x7f) << 7;
        if second < 0x80 {
            return low;
        }
        let (high, position) = leb128(self.bytes, self.position);
        self.position = position;
        low | high << 14
    }

    /// The first operand of `head`: its low bits, unless they are the escape or it has none.
    #[inline(always)]
    pub fn small(&mut self, head: u8) -> u64 {
        match head & ESCAPE {
            low if low != ESCAPE && head >= FIRST_PACKED => low.into(),
            _ => self.number(),
        }
    }

    /// The first operand of `head`: its low bits above the next byte, unless they are the escape.
    #[inline(always)]
    pub fn short(&mut self, head: u8) -> u64 {
        match head & ESCAPE {
            ESCAPE => self.number(),
            high => u64::from(high) << 8 | u64::from(self.byte()),
        }
    }

    /// The position that lies a distance ahead.
    #[inline(always)]
    pub fn ahead(&self, distance: u64) -> usize {
        self.position.saturating_add(distance as usize)
    }

    /// Reads a distance, and gives the position that it leads to.
    #[inline(always)]
    pub fn target(&mut self) -> usize {
        let distance = self.number();
        self.ahead(distance)
    }

    /// The next `length` bytes.
    #[inline(always)]
    pub fn take(&mut self, length: u64) -> Option<&'a [u8]> {
        let taken = self.bytes.get(self.position..self.ahead(length))?;
        self.position += taken.len();
        Some(taken)
    }

    /// A length, and so many bytes.
    pub fn section(&mut self) -> Option<&'a [u8]> {
        let length = (!self.is_at_end()).then(|| self.number())?;
        self.take(length)
    }

    #[inline(always)]
    pub fn cases(&mut self) -> Option<Cases<'a>> {
        let (count, widths) = (u64::from(self.number() as u32), self.byte());
        let (key_width, distance_width) = (widths & 0xf, widths >> 4);
        Some(Cases {
            keys: self.take(count * u64::from(key_width))?,
            distances: self.take(count * u64::from(distance_width))?,
            key_width: key_width.into(),
            distance_width: distance_width.into(),
            end: self.position,
        })
    }
}

fn leb128(bytes: &[u8], position: usize) -> (u128, usize) {
    let mut reader = Reader::new(bytes, position);
    let mut value = 0;
    for shift in (0..128).step_by(7) {
        let byte = reader.byte();
        value |= u128::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            break;
        }
    }
    (value, reader.position)
}

/// Entry `index` of a list of little-endian numbers of `width` bytes.
#[inline(always)]
pub(super) fn fixed(list: &[u8], width: usize, index: usize) -> Option<u64> {
    Some(match width {
        1 => (*list.get(index)?).into(),
        2 => u16::from_le_bytes(*list.as_chunks().0.get(index)?).into(),
        _ => {
            let bytes = list.get(index.checked_mul(width)?..)?.get(..width)?;
            (bytes.iter().rev()).fold(0, |value, byte| value << 8 | u64::from(*byte))
        }
    })
}

/// The cases of a switch: their number, a byte with the width of a key and, in its high half, that
/// of a distance, then the sorted keys, then the distances.
#[derive(Clone, Copy, Debug)]
pub struct Cases<'a> {
    keys: &'a [u8],
    distances: &'a [u8],
    key_width: usize,
    distance_width: usize,
    end: usize,
}

impl Cases<'_> {
    /// Keys of up to so many bytes in all are scanned rather than bisected.
    const SCANNED: usize = 24;

    fn len(&self) -> usize {
        self.keys.len().checked_div(self.key_width).unwrap_or(0)
    }

    #[inline(always)]
    fn target(&self, index: usize) -> Option<usize> {
        let distance = fixed(self.distances, self.distance_width, index)?;
        Some(self.end.saturating_add(distance as usize))
    }

    /// Where the case for `key` starts.
    #[inline(always)]
    pub fn find(&self, key: u64) -> Option<usize> {
        let index = match self.key_width {
            _ if self.keys.len() > Self::SCANNED => self.bisect(key),
            1 => self.keys.iter().position(|known| u64::from(*known) == key),
            2 => (self.keys.as_chunks().0.iter())
                .position(|known| u64::from(u16::from_le_bytes(*known)) == key),
            _ => self.bisect(key),
        };
        self.target(index?)
    }

    #[inline(never)]
    fn bisect(self, key: u64) -> Option<usize> {
        let (mut low, mut high) = (0, self.len());
        while low < high {
            let middle = low + (high - low) / 2;
            match fixed(self.keys, self.key_width, middle)?.cmp(&key) {
                core::cmp::Ordering::Less => low = middle + 1,
                core::cmp::Ordering::Equal => return Some(middle),
                core::cmp::Ordering::Greater => high = middle,
            }
        }
        None
    }

    /// Each key, with where its case starts.
    pub fn iter(self) -> impl Iterator<Item = (u64, usize)> {
        (0..self.len()).filter_map(move |index| {
            fixed(self.keys, self.key_width, index).zip(self.target(index))
        })
    }
}
