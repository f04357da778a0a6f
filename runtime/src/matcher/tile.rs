//! The instructions of a `Pat`, before their registers are numbered.
//!
//! Until then a virtual register holds a node's id if it is an input, or its type if it is a result.

use alloc::borrow::Cow;

use super::slot::Slot;
use crate::description::RegisterId;
use crate::graph::Graph;
use crate::ir::{BlockId, GlobalId, NodeId, Op, SlotId, Type};
use crate::machine::{MachineInstruction, Operand, VirtualRegister};
use crate::table::Site;

#[derive(Clone, Debug)]
pub(crate) struct Tile<'a> {
    /// Where its rule matched.
    pub site: Site,
    /// The position of its first result among the operands.
    pub first_result: u16,
    /// Those of the instructions, and then any results that the last one does not define.
    pub operands: Cow<'a, [Operand]>,
    pub reads: Cow<'a, [Read]>,
    /// They count their operands from the tile's first, and have no node yet.
    pub instructions: Cow<'a, [MachineInstruction]>,
}

/// An operand that reads a register.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Read {
    pub position: u16,
    /// For the root, the position at which an earlier instruction of the tile defines the register.
    pub definition: u16,
    /// The input that has the value, or else the root.
    pub node: NodeId,
}

#[inline(always)]
pub(crate) fn unnumbered(ty: Type) -> Operand {
    Operand::Virtual(VirtualRegister(ty.code().into()))
}

impl Slot {
    /// The slot for an output of a form.
    pub(super) fn of_operand(graph: &impl Graph, operand: Operand, root: NodeId) -> Option<Slot> {
        let (op, bits) = match operand {
            Operand::Virtual(it) => return (it.0 < root.0).then(|| Slot::of(graph, NodeId(it.0))),
            Operand::Immediate(bits) => (Op::CONSTANT, bits),
            Operand::Physical(id) => (Slot::PHYSICAL, id.0.into()),
            Operand::Block(id) => (Op::BB, id.0.into()),
            Operand::Global(id) => (Op::GLOBAL_ADDRESS, id.0.into()),
            Operand::Slot(id) => (Op::FRAME_ADDRESS, id.0.into()),
        };
        Some(Slot::made(op, Type::VOID, bits))
    }

    /// This slot as an operand that needs no virtual register, if it is one.
    #[inline]
    pub(super) fn immediate(&self) -> Option<Operand> {
        if self.op == Op::CONSTANT {
            return Some(Operand::Immediate(self.bits));
        }
        core::hint::cold_path();
        let id = self.bits as u32;
        Some(match self.op {
            Op::BB => Operand::Block(BlockId(id)),
            Op::GLOBAL_ADDRESS => Operand::Global(GlobalId(id)),
            Op::FRAME_ADDRESS => Operand::Slot(SlotId(id)),
            Slot::PHYSICAL => Operand::Physical(RegisterId(id)),
            _ => return None,
        })
    }
}
