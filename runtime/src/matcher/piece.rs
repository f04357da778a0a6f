//! The instructions of a `Pat`, before their registers are numbered.

use super::slot::Slot;
use crate::description::{InstructionId, RegisterId};
use crate::graph::Graph;
use crate::ir::{BlockId, GlobalId, NodeId, Op, SlotId, Type};
use crate::operand::Operand;

/// An operand, or an instruction that takes the operands before it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Piece {
    /// Any but a virtual register.
    Operand(Operand),
    /// The register that will hold a node's value.
    Input(NodeId),
    /// A new register.
    Result(Type),
    /// The register that the piece at this position defines.
    Temporary(u16),
    Instruction {
        id: InstructionId,
        overridden: u64,
    },
}

impl Piece {
    pub const ZERO: Piece = Piece::Operand(Operand::Immediate(0));

    #[inline]
    pub fn input(&self) -> Option<NodeId> {
        match *self {
            Piece::Input(node) => Some(node),
            _ => None,
        }
    }

    /// The number that an instruction's guard reads in this operand.
    #[inline]
    pub(super) fn field(&self) -> u64 {
        match self {
            Piece::Operand(operand) => operand.as_number(),
            _ => 0,
        }
    }

    /// The inverse of [`Slot::value`] and [`Slot::immediate`], for an output of a form.
    pub(super) fn to_slot(self, graph: &impl Graph, root: NodeId) -> Option<Slot> {
        let (op, bits) = match self {
            Piece::Input(node) if node < root => return Some(Slot::of(graph, node)),
            Piece::Operand(Operand::Immediate(bits)) => (Op::CONSTANT, bits),
            Piece::Operand(Operand::Physical(id)) => (Slot::PHYSICAL, id.0.into()),
            Piece::Operand(Operand::Block(id)) => (Op::BB, id.0.into()),
            Piece::Operand(Operand::Global(id)) => (Op::GLOBAL_ADDRESS, id.0.into()),
            Piece::Operand(Operand::Slot(id)) => (Op::FRAME_ADDRESS, id.0.into()),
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
            return Some(Piece::Operand(Operand::Immediate(self.bits)));
        }
        core::hint::cold_path();
        let id = self.bits as u32;
        Some(Piece::Operand(match self.op {
            Op::BB => Operand::Block(BlockId(id)),
            Op::GLOBAL_ADDRESS => Operand::Global(GlobalId(id)),
            Op::FRAME_ADDRESS => Operand::Slot(SlotId(id)),
            Slot::PHYSICAL => Operand::Physical(RegisterId(id)),
            _ => return None,
        }))
    }
}
