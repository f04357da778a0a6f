//! Address spaces and the memory operand of a load, a store or an atomic.

use core::fmt;

use serde::{Deserialize, Serialize};

use super::Consistency;

/// An address space.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Space(u8);

const NAMES: [&str; 6] = ["global", "local", "private", "generic", "constant", "param"];
const CONSTANT_BUFFERS: u8 = 16;

impl Space {
    pub const GLOBAL: Space = Space(0);
    /// Shared by a work-group.
    pub const LOCAL: Space = Space(1);
    /// A work-item's own stack slots.
    pub const PRIVATE: Space = Space(2);
    /// Any of the spaces, told apart by the address.
    pub const GENERIC: Space = Space(3);
    pub const CONSTANT: Space = Space(4);
    /// The block that holds a kernel's arguments.
    pub const PARAM: Space = Space(5);

    /// One of a shader's 16 constant buffers.
    pub const fn constant_buffer(number: u8) -> Option<Space> {
        if number < CONSTANT_BUFFERS {
            Some(Space(NAMES.len() as u8 + number))
        } else {
            None
        }
    }

    /// Which constant buffer this is, if it is one.
    pub const fn buffer_number(self) -> Option<u8> {
        self.0.checked_sub(NAMES.len() as u8)
    }

    /// Whether nothing changes this space while a function runs. Its loads are pure.
    #[inline]
    pub const fn is_read_only(self) -> bool {
        self.0 >= Self::CONSTANT.0
    }

    pub fn all() -> impl Iterator<Item = Space> + Clone {
        (0..NAMES.len() as u8 + CONSTANT_BUFFERS).map(Space)
    }

    /// The number that stands for this space in a table and in the prelude.
    #[inline]
    pub const fn code(self) -> u8 {
        self.0
    }

    pub fn from_code(code: u8) -> Option<Space> {
        Self::all().nth(code.into())
    }

    /// The inverse of `Display`: `global`, `param`, `cbuffer3`.
    pub fn from_name(name: &str) -> Option<Space> {
        match name.strip_prefix("cbuffer") {
            Some(number) => Self::constant_buffer(number.parse().ok()?),
            None => NAMES
                .iter()
                .position(|known| *known == name)
                .map(|code| Space(code as u8)),
        }
    }
}

impl fmt::Display for Space {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.buffer_number() {
            Some(number) => write!(f, "cbuffer{number}"),
            None => f.write_str(NAMES[usize::from(self.0)]),
        }
    }
}

/// A set of address spaces, a bit for each code.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Spaces(pub u32);

impl Spaces {
    pub const NONE: Spaces = Spaces(0);

    #[must_use]
    pub const fn with(self, space: Space) -> Spaces {
        Spaces(self.0 | 1 << space.0)
    }

    #[inline]
    pub const fn contains(self, space: Space) -> bool {
        self.0 >> (space.0 % 32) & 1 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Space> + Clone {
        Space::all().filter(move |space| self.contains(*space))
    }
}

/// How a node touches memory. It is kept in the node's payload.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Access {
    pub space: Space,
    /// The address is a multiple of two to this power.
    pub align_log2: u8,
    pub volatile: bool,
    /// Set on atomic loads and stores. The `atomic_*` operations are atomic without it.
    pub atomic: bool,
    /// What else an atomic access orders.
    pub consistency: Consistency,
}

const VOLATILE_BIT: u32 = 16;
const ATOMIC_BIT: u32 = 17;

impl Access {
    /// A plain access. `align` is in bytes, and a power of two.
    pub const fn new(space: Space, align: u64) -> Access {
        Access {
            space,
            align_log2: align.trailing_zeros() as u8,
            volatile: false,
            atomic: false,
            consistency: Consistency::STRONGEST,
        }
    }

    /// The alignment in bytes.
    #[inline]
    pub const fn align(self) -> u64 {
        1 << (self.align_log2 % 64)
    }

    /// The same access, `offset` bytes further on.
    #[must_use]
    pub fn at_offset(self, offset: u64) -> Access {
        Access {
            align_log2: self.align_log2.min(offset.trailing_zeros() as u8),
            ..self
        }
    }

    /// Neither volatile nor atomic.
    #[inline]
    pub const fn is_plain(self) -> bool {
        !self.volatile && !self.atomic
    }

    #[inline]
    pub const fn to_payload(self) -> u64 {
        u16::from_le_bytes([self.space.0, self.align_log2]) as u64
            | (self.volatile as u64) << VOLATILE_BIT
            | (self.atomic as u64) << ATOMIC_BIT
            | self.consistency.to_payload()
    }

    /// The access of a memory node; the destination of a copy.
    #[inline]
    pub const fn from_payload(payload: u64) -> Access {
        let [space, align_log2] = (payload as u16).to_le_bytes();
        Access {
            space: Space(space),
            align_log2,
            volatile: payload >> VOLATILE_BIT & 1 != 0,
            atomic: payload >> ATOMIC_BIT & 1 != 0,
            consistency: Consistency::from_payload(payload),
        }
    }

    /// The payload of a `memcpy` or a `memmove`.
    pub const fn copy_payload(destination: Access, source: Access) -> u64 {
        destination.to_payload() | source.to_payload() << 32
    }

    /// The source of a `memcpy` or a `memmove`.
    pub const fn source_from_payload(payload: u64) -> Access {
        Access::from_payload(payload >> 32)
    }
}
