//! The memory ordering, the scope and the fenced memories of an atomic access, a fence or a
//! barrier.

use alloc::string::String;
use alloc::vec::Vec;
use core::ops::{BitAnd, BitOr};

use serde::{Deserialize, Serialize};

/// A memory ordering, a scope and a set of fenced memories.
///
/// Each bit gives up one guarantee. So the default is the strongest: sequentially consistent, for
/// the whole system and in all memories. `|` joins the constants below, and `&` gives what is at
/// least as strong as both sides.
///
/// ```
/// use dagsel_runtime::ir::Consistency;
///
/// let release = Consistency::RELEASE | Consistency::DEVICE;
/// assert!(release.is_met_by(Consistency::ACQ_REL));
/// assert!(!release.is_met_by(Consistency::ACQUIRE));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Consistency(u16);

/// The position of these bits in a node's payload.
const PAYLOAD_SHIFT: u32 = 18;

impl Consistency {
    pub const STRONGEST: Consistency = Consistency(0);

    pub const ACQ_REL: Consistency = Consistency(0b001);
    pub const ACQUIRE: Consistency = Consistency(0b011);
    pub const RELEASE: Consistency = Consistency(0b101);
    /// Atomic, but it orders no other access.
    pub const MONOTONIC: Consistency = Consistency(0b111);

    pub const DEVICE: Consistency = Consistency(0b0001 << 3);
    pub const WORK_GROUP: Consistency = Consistency(0b0011 << 3);
    pub const SUB_GROUP: Consistency = Consistency(0b0111 << 3);
    pub const WORK_ITEM: Consistency = Consistency(0b1111 << 3);

    pub const NO_GLOBAL: Consistency = Consistency(1 << 7);
    pub const NO_LOCAL: Consistency = Consistency(1 << 8);
    pub const NO_IMAGE: Consistency = Consistency(1 << 9);
    /// An atomic access still orders the accesses of its own address space.
    pub const NO_MEMORY: Consistency = Consistency(0b111 << 7);

    pub const WEAKEST: Consistency =
        Consistency(Self::MONOTONIC.0 | Self::WORK_ITEM.0 | Self::NO_MEMORY.0);

    const ORDERINGS: [(Consistency, &'static str); 5] = [
        (Self::STRONGEST, "seq_cst"),
        (Self::ACQ_REL, "acq_rel"),
        (Self::ACQUIRE, "acquire"),
        (Self::RELEASE, "release"),
        (Self::MONOTONIC, "monotonic"),
    ];
    const SCOPES: [(Consistency, &'static str); 5] = [
        (Self::STRONGEST, "system"),
        (Self::DEVICE, "device"),
        (Self::WORK_GROUP, "work_group"),
        (Self::SUB_GROUP, "sub_group"),
        (Self::WORK_ITEM, "work_item"),
    ];
    const MEMORIES: [(Consistency, &'static str); 3] = [
        (Self::NO_GLOBAL, "global"),
        (Self::NO_LOCAL, "local"),
        (Self::NO_IMAGE, "image"),
    ];

    /// The ordering of this name, such as `acquire`.
    pub fn ordering_named(name: &str) -> Option<Consistency> {
        named(&Self::ORDERINGS, name)
    }

    /// The scope of this name, such as `work_group`.
    pub fn scope_named(name: &str) -> Option<Consistency> {
        named(&Self::SCOPES, name)
    }

    /// The same, but fencing the memory `global`, `local` or `image` too.
    pub fn fencing_named(self, name: &str) -> Option<Consistency> {
        named(&Self::MEMORIES, name).map(|memory| self.without(memory))
    }

    pub fn ordering(self) -> Consistency {
        self & Self::MONOTONIC
    }

    /// A copy with the guarantees restored that `given_up` gives up.
    #[must_use]
    pub const fn without(self, given_up: Consistency) -> Consistency {
        Consistency(self.0 & !given_up.0)
    }

    /// Whether `other` guarantees all that this does.
    #[inline]
    pub const fn is_met_by(self, other: Consistency) -> bool {
        self.0 & other.0 == other.0
    }

    /// The names of its ordering and its scope.
    pub fn names(self) -> [&'static str; 2] {
        let name = |names: &[(Consistency, &'static str)], all: Consistency| {
            let found = names.iter().find(|it| it.0 == self & all);
            found.unwrap_or(&names[0]).1
        };
        [
            name(&Self::ORDERINGS, Self::MONOTONIC),
            name(&Self::SCOPES, Self::WORK_ITEM),
        ]
    }

    /// The parts that are not the strongest, as a `.dag` file has them.
    pub fn words(self) -> Vec<String> {
        let fenced = Self::MEMORIES.iter().filter(|it| !self.is_met_by(it.0));
        let memories = match Vec::from_iter(fenced.map(|it| it.1)) {
            all if all.len() == Self::MEMORIES.len() => None,
            none if none.is_empty() => Some("fences none".into()),
            some => Some(String::from("fences ") + &some.join(" ")),
        };
        let names = self.names().into_iter().zip(Self::STRONGEST.names());
        let weaker = names.filter(|(own, strongest)| own != strongest);
        weaker.map(|it| it.0.into()).chain(memories).collect()
    }

    /// The number that stands for it in a table.
    pub const fn code(self) -> u16 {
        self.0
    }

    #[inline]
    pub const fn from_code(code: u16) -> Consistency {
        Consistency(code & Self::WEAKEST.0)
    }

    /// The payload of a `fence` or a `barrier`. An [`Access`](super::Access) has the same bits.
    #[inline]
    pub const fn to_payload(self) -> u64 {
        (self.0 as u64) << PAYLOAD_SHIFT
    }

    #[inline]
    pub const fn from_payload(payload: u64) -> Consistency {
        Consistency::from_code((payload >> PAYLOAD_SHIFT) as u16)
    }
}

fn named(names: &[(Consistency, &str)], name: &str) -> Option<Consistency> {
    names.iter().find(|it| it.1 == name).map(|it| it.0)
}

impl BitOr for Consistency {
    type Output = Consistency;

    fn bitor(self, other: Consistency) -> Consistency {
        Consistency(self.0 | other.0)
    }
}

impl BitAnd for Consistency {
    type Output = Consistency;

    fn bitand(self, other: Consistency) -> Consistency {
        Consistency(self.0 & other.0)
    }
}
