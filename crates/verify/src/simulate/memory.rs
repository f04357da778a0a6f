//! The address spaces. Each is a list of allocations with gaps between them, so that an access
//! which strays from one is an error rather than a change to its neighbour.
//!
//! Addresses fit in 32 bits. Local, private and global memory take different ones, which is how a
//! generic address is told apart. The constant space is global memory that is only read.
//! A generic address may also name its space in the high word, as one of an aperture does.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use dagsel_runtime::ir::Space;

use super::open::OpenMemory;
use crate::evaluate::Fault;
use crate::value::Byte;

/// The most that one space holds.
pub(super) const MAX_BYTES: u64 = 256 << 20;

const LOCAL: Range<u64> = 0x100..0x10_0000;
const PRIVATE: Range<u64> = LOCAL.end..0x200_0000;
const GLOBAL: Range<u64> = 0x1000_0000..0x8000_0000;
/// The spaces that the high words from 1 on stand for, in a generic or a constant address.
const APERTURES: [Space; 3] = [Space::LOCAL, Space::PRIVATE, Space::PARAM];
const WORD: u64 = 4;

#[derive(Clone, Debug)]
struct Allocation {
    name: Rc<str>,
    base: u64,
    size: u64,
    /// Padded to whole words.
    bytes: Vec<Byte>,
    protection: Protection,
}

/// Which accesses to an allocation are errors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Protection {
    Writable,
    ReadOnly,
    /// All, since it only has an address. The text says why.
    Opaque(&'static str),
}

/// The allocations of one space, in order of address.
#[derive(Clone, Debug)]
pub(super) struct Arena {
    space: Space,
    allocations: Vec<Allocation>,
    used: u64,
}

impl Arena {
    fn new(space: Space) -> Arena {
        Arena {
            space,
            allocations: Vec::new(),
            used: 0,
        }
    }

    /// The addresses that are handed out, and the gap that follows an allocation.
    fn extent(&self) -> (Range<u64>, u64) {
        match self.space {
            Space::LOCAL => (LOCAL, 0x100),
            Space::PRIVATE => (PRIVATE, 0x100),
            Space::GLOBAL => (GLOBAL, 0x1_0000),
            _ => (0..MAX_BYTES, 0x100),
        }
    }

    fn allocate(&mut self, name: Rc<str>, size: u64, align: u64) -> Result<u64, String> {
        let (addresses, gap) = self.extent();
        let last = self.allocations.last();
        let free = last.map_or(0, |last| last.base + last.size + gap);
        let base = free
            .max(addresses.start)
            .checked_next_multiple_of(align.max(gap));
        self.allocate_at(name, base.unwrap_or(u64::MAX), size)
    }

    fn allocate_at(&mut self, name: Rc<str>, base: u64, size: u64) -> Result<u64, String> {
        let (addresses, _) = self.extent();
        if base.saturating_add(size) > addresses.end || self.used + size > MAX_BYTES {
            let space = self.space;
            return Err(format!(
                "{space} memory has no room for the {size} bytes of {name}"
            ));
        }
        self.used += size;
        self.allocations.push(Allocation {
            name,
            base,
            size,
            bytes: vec![Some(0); size.next_multiple_of(WORD) as usize],
            protection: Protection::Writable,
        });
        Ok(base)
    }

    /// The last allocation that starts at or before `address`.
    fn at(&mut self, address: u64) -> Option<&mut Allocation> {
        let after = self.allocations.partition_point(|it| it.base <= address);
        self.allocations.get_mut(after.checked_sub(1)?)
    }

    /// Frees the `count` latest allocations.
    pub fn free(&mut self, count: usize) {
        let freed = self.allocations.drain(self.allocations.len() - count..);
        self.used -= freed.map(|allocation| allocation.size).sum::<u64>();
    }
}

fn aperture(space: Space, address: u64) -> Option<Space> {
    let found = APERTURES.get(((address >> 32) as usize).checked_sub(1)?);
    found
        .copied()
        .filter(|_| matches!(space, Space::GENERIC | Space::CONSTANT))
}

/// The space that holds an address.
pub(super) fn reached(space: Space, address: u64) -> Space {
    match space {
        _ if let Some(inner) = aperture(space, address) => inner,
        Space::GENERIC if LOCAL.contains(&address) => Space::LOCAL,
        Space::GENERIC if PRIVATE.contains(&address) => Space::PRIVATE,
        Space::GENERIC | Space::CONSTANT => Space::GLOBAL,
        _ => space,
    }
}

/// All that the running work-item can reach.
#[derive(Debug)]
pub(super) struct Memory {
    /// By the code of the space.
    arenas: Vec<Arena>,
    whole_words: bool,
    /// If present, it serves the running code in place of the arenas.
    open: Option<OpenMemory>,
}

impl Memory {
    pub fn new(is_open: bool) -> Memory {
        Memory {
            arenas: Space::all().map(Arena::new).collect(),
            whole_words: false,
            open: is_open.then(OpenMemory::default),
        }
    }

    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    pub fn changes(&self) -> BTreeMap<(Space, u64), Byte> {
        self.open.iter().flat_map(OpenMemory::changes).collect()
    }

    /// Lets an access reach the end of an allocation's last word, as a machine does that has no
    /// narrower access.
    pub fn allow_whole_words(&mut self) {
        self.whole_words = true;
    }

    pub fn arena(&mut self, space: Space) -> &mut Arena {
        let space = match space {
            Space::CONSTANT | Space::GENERIC => Space::GLOBAL,
            _ => space,
        };
        &mut self.arenas[usize::from(space.code())]
    }

    /// The address of `size` new zero bytes.
    pub fn allocate(
        &mut self,
        space: Space,
        name: Rc<str>,
        size: u64,
        align: u64,
    ) -> Result<u64, String> {
        let base = self.arena(space).allocate(name, size, align)?;
        if space.is_read_only() {
            self.protect(space, base, Protection::ReadOnly);
        }
        Ok(base)
    }

    pub fn protect(&mut self, space: Space, base: u64, protection: Protection) {
        if let Some(allocation) = self.arena(space).at(base) {
            allocation.protection = protection;
        }
    }

    /// Makes `size` zero bytes at address 0 of a space that has nothing yet.
    pub fn allocate_start(&mut self, space: Space, name: &str, size: u64) -> Result<(), String> {
        if size > 0 {
            self.arena(space).allocate_at(name.into(), 0, size)?;
        }
        Ok(())
    }

    pub fn read(&mut self, space: Space, address: u64, size: u64) -> Result<&[Byte], Fault> {
        if let Some(ref mut open) = self.open {
            return Ok(open.bytes(reached(space, address), address, size)?);
        }
        let (allocation, range) = self.locate("read", space, address, size)?;
        Ok(&allocation.bytes[range])
    }

    pub fn write(&mut self, space: Space, address: u64, size: u64) -> Result<&mut [Byte], Fault> {
        if let Some(ref mut open) = self.open {
            return open.bytes(reached(space, address), address, size);
        }
        let (allocation, range) = self.locate("write", space, address, size)?;
        if allocation.protection == Protection::ReadOnly || space.is_read_only() {
            let name = &allocation.name;
            return Err(Fault::Undefined(format!(
                "write to {name}, which is read-only"
            )));
        }
        Ok(&mut allocation.bytes[range])
    }

    /// Writes before the launch, when even read-only memory may change.
    pub fn initialize(&mut self, space: Space, address: u64, bytes: &[Byte]) -> Result<(), String> {
        if !bytes.is_empty() {
            let located = self.locate("write", space, address, bytes.len() as u64);
            let (allocation, range) = located.map_err(|fault| fault.to_string())?;
            allocation.bytes[range].copy_from_slice(bytes);
        }
        Ok(())
    }

    fn locate(
        &mut self,
        verb: &str,
        space: Space,
        address: u64,
        size: u64,
    ) -> Result<(&mut Allocation, Range<usize>), Fault> {
        let whole_words = self.whole_words;
        let arena = self.arena(reached(space, address));
        let address = aperture(space, address).map_or(address, |_| address & u64::from(u32::MAX));
        let (_, gap) = arena.extent();
        let stray = |place| {
            let bytes = if size == 1 { "byte" } else { "bytes" };
            Fault::Undefined(format!("out-of-bounds {verb} of {size} {bytes} at {place}"))
        };
        // An address in a gap is blamed on the nearer allocation.
        let nearest = arena
            .at(address.saturating_add(gap / 2))
            .filter(|it| address < it.base + it.size + gap)
            .ok_or_else(|| stray(format!("{space} address {address:#x}")))?;
        if let Protection::Opaque(reason) = nearest.protection {
            let name = &nearest.name;
            return Err(Fault::Unmodelled(format!(
                "cannot {verb} {name}, which {reason}"
            )));
        }
        let end = match whole_words {
            true => nearest.bytes.len() as u64,
            false => nearest.size,
        };
        let offset = address.wrapping_sub(nearest.base);
        if offset >= nearest.size || offset.saturating_add(size) > end {
            let (offset, name, size) = (offset as i64, &nearest.name, nearest.size);
            return Err(stray(format!(
                "offset {offset} of {name}, whose size is {size}"
            )));
        }
        Ok((nearest, offset as usize..(offset + size) as usize))
    }
}
