//! What the generator knows about each *kind* of node: an operation with its type and the type of
//! its first operand. For most nodes, this spares the rewriter a search.
//!
//! The section is empty, or has two sections. The first gives each operation the index of its first
//! entry in two bytes, and then the end. The second has the entries, each of [`ENTRY`] bytes:
//!
//! | bytes | field |
//! |---|---|
//! | 2, 2 | the type, and the type of the first operand |
//! | 8 | a `Combine` needs an operand with one of these [bits](Op::screen_bit) |
//! | 1 | [`HAS_PAT`] and [`HAS_EXPAND`] |
//! | 1 | 1 plus the condition under which a `Pat` matches whatever the operands are, or 0 |
//!
//! A kind without an entry has no `Pat` and no `Combine`.

use super::Reader;
use crate::ir::{Op, Type};

pub const ENTRY: usize = 14;
pub const HAS_PAT: u8 = 1;
pub const HAS_EXPAND: u8 = 2;

/// Whether a `Pat` matches the nodes of a kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Selectable {
    Always,
    Never,
    /// Only the matcher can tell.
    Sometimes,
}

/// An entry, after its types.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Kind {
    pub combine_screen: u64,
    rules: u8,
    condition: u8,
}

impl Kind {
    #[inline]
    pub fn has_expand(self) -> bool {
        self.rules & HAS_EXPAND != 0
    }

    /// `holds` says whether the processor meets a condition.
    #[inline]
    pub fn selectable(self, holds: impl FnOnce(u64) -> bool) -> Selectable {
        match self.condition.checked_sub(1) {
            Some(condition) if holds(condition.into()) => Selectable::Always,
            _ if self.rules & HAS_PAT == 0 => Selectable::Never,
            _ => Selectable::Sometimes,
        }
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Legality<'a> {
    pub size: usize,
    starts: &'a [[u8; 2]],
    entries: &'a [[u8; ENTRY]],
}

impl<'a> Legality<'a> {
    pub fn read(section: &'a [u8]) -> Legality<'a> {
        let mut reader = Reader::new(section, 0);
        Legality {
            size: section.len(),
            starts: reader.section().unwrap_or_default().as_chunks().0,
            entries: reader.section().unwrap_or_default().as_chunks().0,
        }
    }

    #[inline(always)]
    pub fn kind(&self, op: Op, ty: Type, first: Type) -> Kind {
        let (combine_screen, rules, condition) = match self.entry(op, ty, first) {
            Some(&[_, _, _, _, ref screen @ .., rules, condition]) => {
                (u64::from_le_bytes(*screen), rules, condition)
            }
            // Without the section, any search may succeed.
            None if self.size == 0 => (u64::MAX, HAS_PAT | HAS_EXPAND, 0),
            None => (0, HAS_EXPAND, 0),
        };
        Kind {
            combine_screen,
            rules,
            condition,
        }
    }

    #[inline(always)]
    fn entry(&self, op: Op, ty: Type, first: Type) -> Option<&[u8; ENTRY]> {
        let bounds = self.starts.get(usize::from(op.0)..)?.first_chunk()?;
        let [start, end] = bounds.map(|it| usize::from(u16::from_le_bytes(it)));
        let types = (u32::from(first.code()) << 16 | u32::from(ty.code())).to_le_bytes();
        (self.entries.get(start..end)?.iter()).find(|entry| entry.first_chunk() == Some(&types))
    }
}
