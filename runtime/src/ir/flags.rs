//! What a node promises about its operands, and how it is ordered against other nodes.

use core::ops::{BitAnd, BitOr, BitOrAssign};

use serde::{Deserialize, Serialize};

/// LLVM's poison-generating and fast-math flags.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Flags(pub u16);

impl Flags {
    pub const NONE: Flags = Flags(0);
    pub const NSW: Flags = Flags(1 << 0);
    pub const NUW: Flags = Flags(1 << 1);
    pub const EXACT: Flags = Flags(1 << 2);
    pub const DISJOINT: Flags = Flags(1 << 3);
    pub const NNEG: Flags = Flags(1 << 4);
    /// The result may be as far off as OpenCL allows: 2.5 ulp for division, 3 for square root.
    pub const RELAXED: Flags = Flags(1 << 5);
    pub const NNAN: Flags = Flags(1 << 6);
    pub const NINF: Flags = Flags(1 << 7);
    pub const NSZ: Flags = Flags(1 << 8);
    pub const ARCP: Flags = Flags(1 << 9);
    pub const CONTRACT: Flags = Flags(1 << 10);
    pub const AFN: Flags = Flags(1 << 11);
    pub const REASSOC: Flags = Flags(1 << 12);
    /// An atomic does not reach memory that the host or another device shares with this one.
    pub const NOREMOTE: Flags = Flags(1 << 13);

    /// Each flag with its name in pattern files and `.dag` files.
    pub const NAMED: [(Flags, &'static str); 14] = [
        (Self::NSW, "nsw"),
        (Self::NUW, "nuw"),
        (Self::EXACT, "exact"),
        (Self::DISJOINT, "disjoint"),
        (Self::NNEG, "nneg"),
        (Self::RELAXED, "relaxed"),
        (Self::NNAN, "nnan"),
        (Self::NINF, "ninf"),
        (Self::NSZ, "nsz"),
        (Self::ARCP, "arcp"),
        (Self::CONTRACT, "contract"),
        (Self::AFN, "afn"),
        (Self::REASSOC, "reassoc"),
        (Self::NOREMOTE, "noremote"),
    ];

    pub fn from_name(name: &str) -> Option<Flags> {
        Self::NAMED
            .iter()
            .find(|(_, known)| *known == name)
            .map(|(flag, _)| *flag)
    }

    /// The names of the flags that are set.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        Self::NAMED
            .into_iter()
            .filter(move |(flag, _)| self.contains(*flag))
            .map(|(_, name)| name)
    }

    /// Whether all of `other` is set.
    #[inline]
    pub const fn contains(self, other: Flags) -> bool {
        self.0 & other.0 == other.0
    }
}

impl BitOr for Flags {
    type Output = Flags;

    fn bitor(self, other: Flags) -> Flags {
        Flags(self.0 | other.0)
    }
}

impl BitOrAssign for Flags {
    fn bitor_assign(&mut self, other: Flags) {
        self.0 |= other.0;
    }
}

impl BitAnd for Flags {
    type Output = Flags;

    fn bitand(self, other: Flags) -> Flags {
        Flags(self.0 & other.0)
    }
}

/// A node's place in its block's chain, which is the block order of the nodes that are not pure.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub enum Effects {
    /// Depends on its operands alone, so it may be shared, repeated, moved down or dropped.
    #[default]
    Pure,
    /// Reads memory that can change. It may be dropped, but never crosses an ordered node.
    Reads,
    /// Happens exactly once, in order: a write, a volatile or atomic access, a call, a branch.
    Ordered,
}
