//! The cases of a switch. Each has a key, and a distance from the end of the cases.

use core::cmp::Ordering;

use super::Cursor;
use super::reader::fixed;

/// A short switch, searched linearly: a byte with the number of cases, then a 16-bit key and a
/// 16-bit distance for each.
#[derive(Clone, Copy, Debug)]
pub struct FewCases<'a>(&'a [[u8; 4]]);

impl<'a> FewCases<'a> {
    #[inline]
    pub fn read(code: &'a [u8], step: &mut Cursor) -> Option<FewCases<'a>> {
        let length = 4 * u32::from(step.byte());
        Some(FewCases(step.take(code, length)?.as_chunks().0))
    }

    #[inline]
    pub fn find(self, key: u16) -> Option<u64> {
        let mut cases = self.0.iter().map(|case| u32::from_le_bytes(*case));
        Some((cases.find(|case| *case as u16 == key)? >> 16).into())
    }

    pub fn iter(self) -> impl Iterator<Item = (u64, u64)> {
        let number = |low, high| u16::from_le_bytes([low, high]).into();
        (self.0.iter()).map(move |&[a, b, c, d]| (number(a, b), number(c, d)))
    }
}

/// A switch of any size, searched by bisection. It has the number of cases; a byte with the width
/// of a key in its low half and that of a distance in its high half; the sorted keys; and the
/// distances.
#[derive(Clone, Copy, Debug)]
pub struct SortedCases<'a> {
    count: usize,
    keys: &'a [u8],
    distances: &'a [u8],
    key_width: usize,
    distance_width: usize,
}

impl<'a> SortedCases<'a> {
    #[inline]
    pub fn read(code: &'a [u8], step: &mut Cursor) -> Option<SortedCases<'a>> {
        let (count, widths) = (step.number() as u32, step.byte());
        let (key_width, distance_width) = ((widths & 0xf).max(1), widths >> 4);
        Some(SortedCases {
            count: count as usize,
            keys: step.take(code, count.checked_mul(key_width.into())?)?,
            distances: step.take(code, count.checked_mul(distance_width.into())?)?,
            key_width: key_width.into(),
            distance_width: distance_width.into(),
        })
    }

    #[inline(never)]
    pub fn find(&self, key: u64) -> Option<u64> {
        let (mut low, mut high) = (0, self.count);
        while low < high {
            let middle = low + (high - low) / 2;
            match fixed(self.keys, self.key_width, middle)?.cmp(&key) {
                Ordering::Less => low = middle + 1,
                Ordering::Equal => return fixed(self.distances, self.distance_width, middle),
                Ordering::Greater => high = middle,
            }
        }
        None
    }

    pub fn iter(self) -> impl Iterator<Item = (u64, u64)> {
        (0..self.count).map_while(move |index| {
            let key = fixed(self.keys, self.key_width, index);
            key.zip(fixed(self.distances, self.distance_width, index))
        })
    }
}
