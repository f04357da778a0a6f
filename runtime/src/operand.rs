//! The operands of selected instructions.

use crate::id::RegisterId;
use crate::ir::{BlockId, GlobalId, SlotId};

crate::dense_id! {
    /// A virtual register.
    VirtualRegister
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    Virtual(VirtualRegister),
    Physical(RegisterId),
    /// The bits of a constant, zero-extended.
    Immediate(u64),
    Block(BlockId),
    /// The address of a global.
    Global(GlobalId),
    /// The address of a stack slot.
    Slot(SlotId),
}
