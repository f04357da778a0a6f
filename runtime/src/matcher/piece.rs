//! The instructions of a `Pat`, before their registers are numbered.

use super::slot::Slot;
use crate::description::{InstructionId, RegisterId};
use crate::graph::Graph;
use crate::ir::{BlockId, GlobalId, NodeId, Op, SlotId, Type};

/// An operand, or an instruction that takes the operands before it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Piece {
    Immediate(u64),
    /// The register that will hold a node's value.
    Input(NodeId),
    /// A new register.
    Result(Type),
    /// The register that the operand at this position defines.
    Temporary(u16),
    Physical(RegisterId),
    Block(BlockId),
    Global(GlobalId),
    Slot(SlotId),
    Instruction {
        id: InstructionId,
        result_count: u8,
        overridden: u64,
    },
}

impl Piece {
    pub const ZERO: Piece = Piece::Immediate(0);

    #[inline]
    pub fn input(&self) -> Option<NodeId> {
        match *self {
            Piece::Input(node) => Some(node),
            _ => None,
        }
    }

    /// The number that an instruction's guard reads in this operand. A register is 0, and an
    /// address is a number that no 32-bit constant equals.
    #[inline]
    pub(super) fn field(&self) -> u64 {
        match *self {
            Piece::Immediate(bits) => bits,
            Piece::Global(id) => 1 << 32 | u64::from(id.0),
            Piece::Slot(id) => 2 << 32 | u64::from(id.0),
            _ => 0,
        }
    }

    /// The inverse of [`Slot::value`] and [`Slot::immediate`], for an output of a form.
    pub(super) fn to_slot(self, graph: &impl Graph, root: NodeId) -> Option<Slot> {
        let (op, bits) = match self {
            Piece::Input(node) if node < root => return Some(Slot::of(graph, node)),
            Piece::Immediate(bits) => (Op::CONSTANT, bits),
            Piece::Physical(id) => (Slot::PHYSICAL, id.0.into()),
            Piece::Block(id) => (Op::BB, id.0.into()),
            Piece::Global(id) => (Op::GLOBAL_ADDRESS, id.0.into()),
            Piece::Slot(id) => (Op::FRAME_ADDRESS, id.0.into()),
            _ => return None,
        };
        Some(Slot::made(op, Type::VOID, bits))
    }
}

impl Slot {
    /// The register operand that holds this slot's value. The root and a computed constant have
    /// none. An output of a form, which has no type, keeps its kind of operand.
    #[inline]
    pub(super) fn value(&self, root: NodeId) -> Option<Piece> {
        if self.node < root {
            return Some(Piece::Input(self.node));
        }
        core::hint::cold_path();
        match self.op {
            Slot::TEMPORARY => Some(Piece::Temporary(self.bits as u16)),
            _ => self.immediate().filter(|_| self.ty == Type::VOID),
        }
    }

    /// This slot as an operand that needs no virtual register, if it is one.
    #[inline]
    pub(super) fn immediate(&self) -> Option<Piece> {
        if self.op == Op::CONSTANT {
            return Some(Piece::Immediate(self.bits));
        }
        core::hint::cold_path();
        let id = self.bits as u32;
        Some(match self.op {
            Op::BB => Piece::Block(BlockId(id)),
            Op::GLOBAL_ADDRESS => Piece::Global(GlobalId(id)),
            Op::FRAME_ADDRESS => Piece::Slot(SlotId(id)),
            Slot::PHYSICAL => Piece::Physical(RegisterId(id)),
            _ => return None,
        })
    }
}
