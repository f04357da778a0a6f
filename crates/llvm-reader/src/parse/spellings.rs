//! A cache of recently parsed types of several tokens, such as `ptr addrspace(1)` and
//! `<4 x float>`. A file repeats a few of them on nearly every line.

use crate::types::TypeId;

/// Longer spellings are not kept.
pub const LONGEST: usize = size_of::<u128>();
const KEPT: usize = 8;

#[derive(Clone, Copy, Debug)]
struct Spelling {
    bytes: u128,
    mask: u128,
    length: usize,
    ty: TypeId,
}

/// The newest comes first.
#[derive(Debug, Default)]
pub struct Spellings(Vec<Spelling>);

impl Spellings {
    /// The type that `text` starts with and the length of its spelling, if it is known.
    #[inline]
    pub fn find(&self, text: &[u8]) -> Option<(TypeId, usize)> {
        let start = u128::from_le_bytes(*text.first_chunk()?);
        let found = self.0.iter().find(|it| start & it.mask == it.bytes)?;
        Some((found.ty, found.length))
    }

    /// Caches a spelling if it lies on one line and ends in a bracket, so that it cannot be the
    /// prefix of a longer token.
    pub fn note(&mut self, text: &[u8], ty: TypeId) {
        let length = text.len();
        if length > LONGEST
            || !matches!(text, [b'<' | b'p', .., b'>' | b')'])
            || text.iter().any(|it| *it < b' ')
        {
            return;
        }
        let mut bytes = [0; LONGEST];
        bytes[..length].copy_from_slice(text);
        let spelling = Spelling {
            bytes: u128::from_le_bytes(bytes),
            mask: u128::MAX >> (8 * (LONGEST - length)),
            length,
            ty,
        };
        self.0.truncate(KEPT - 1);
        self.0.insert(0, spelling);
    }
}
