//! What a target's calling convention fixes about the memory that a function starts with.

use alloc::vec::Vec;

use crate::ir::{GlobalId, Op, SlotId};

/// The addresses that selected code relies on. The default fixes none: arguments arrive as `arg`
/// values, and globals and stack slots lie wherever their operands say.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layout {
    /// The address in the `param` space of each parameter's bytes, or else nothing. Those of an
    /// indirect parameter are its contents.
    pub parameters: Vec<u32>,
    /// The other words of the `param` space.
    pub launch_words: Vec<LaunchWord>,
    /// The address in the `param` space that `implicit_args` gives. Its four words need not be
    /// among the launch words.
    pub implicit_args: u32,
    /// The start of the `local` space. Dynamic variables lie at its end, and the buffers that the
    /// launch asks for come after those.
    pub local: Region<GlobalId>,
    /// The `CLK_` bits of each sampler that the code names by a constant, in order of its index.
    pub samplers: Vec<u32>,
    /// The start of a work-item's `private` space.
    pub frame: Region<SlotId>,
}

/// An `i32` in the `param` space that holds the answer to a work-item operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LaunchWord {
    pub address: u32,
    /// An operation whose answer is the same for all work-items, such as `num_groups`.
    pub op: Op,
    pub dimension: u32,
}

/// Memory from address 0, with things at constant addresses in it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Region<Id> {
    /// In bytes.
    pub size: u32,
    pub addresses: Vec<(Id, u32)>,
}

impl<Id: Copy + PartialEq> Region<Id> {
    /// Makes room for `id` at the end and gives its address, unless that passes 4 GiB.
    pub fn place(&mut self, id: Id, size: u64, align: u64) -> Option<u32> {
        let address = u64::from(self.size).checked_next_multiple_of(align.max(1))?;
        self.size = address.checked_add(size)?.try_into().ok()?;
        self.addresses.push((id, address as u32));
        Some(address as u32)
    }

    pub fn address(&self, id: Id) -> Option<u32> {
        let placed = self.addresses.iter().find(|(placed, _)| *placed == id);
        placed.map(|(_, address)| *address)
    }
}
