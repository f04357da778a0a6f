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

impl Default for Operand {
    fn default() -> Operand {
        Operand::Immediate(0)
    }
}

impl Operand {
    /// What a term reads in a field: 0 for a register, and for an address a number that no 32-bit
    /// constant equals.
    #[inline]
    pub fn as_number(&self) -> u64 {
        match *self {
            Operand::Immediate(bits) => bits,
            Operand::Global(global) => 1 << 32 | u64::from(global.0),
            Operand::Slot(slot) => 2 << 32 | u64::from(slot.0),
            _ => 0,
        }
    }
}

/// The virtual registers among some operands.
#[doc(hidden)]
pub fn registers(operands: &[Operand]) -> impl Iterator<Item = VirtualRegister> {
    operands.iter().filter_map(|operand| match operand {
        Operand::Virtual(register) => Some(*register),
        _ => None,
    })
}

/// Each value among the inputs of a phi, with the number of the block that it comes from.
#[doc(hidden)]
pub fn phi_edges(inputs: &[Operand]) -> impl Iterator<Item = (Operand, usize)> {
    inputs.chunks_exact(2).filter_map(|edge| match edge[1] {
        Operand::Block(from) => Some((edge[0], from.index())),
        _ => None,
    })
}
