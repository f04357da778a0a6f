//! Operands whose registers are not numbered yet.

use crate::ir::{NodeId, Type};
use crate::machine::{Operand, VirtualRegister};

/// What stands for a virtual register until all tiles are known. It is packed into the register's
/// number, so that operands are written once and patched where they lie.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Pending {
    /// The register that will hold a node's value.
    Node(NodeId),
    /// The register that is defined so many operands back.
    Temporary(u16),
    /// A result.
    Definition(Type),
}

const NODE: u32 = 1 << 31;
const TEMPORARY: u32 = 1 << 30;
const DEFINITION: u32 = TEMPORARY | 1 << 16;

impl Pending {
    #[inline(always)]
    pub fn pack(self) -> Operand {
        Operand::Virtual(VirtualRegister(match self {
            Pending::Node(node) => NODE | node.0,
            Pending::Temporary(distance) => TEMPORARY | u32::from(distance),
            Pending::Definition(ty) => DEFINITION | u32::from(ty.code()),
        }))
    }

    #[inline(always)]
    pub fn unpack(operand: &Operand) -> Option<Pending> {
        match *operand {
            Operand::Virtual(VirtualRegister(number)) => match number {
                NODE.. => Some(Pending::Node(NodeId(number - NODE))),
                DEFINITION.. => Some(Pending::Definition(Type::from_valid_code(number as u16))),
                TEMPORARY.. => Some(Pending::Temporary(number as u16)),
                _ => None,
            },
            _ => None,
        }
    }
}
