//! What the matcher holds while it works on one root.

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

use crate::description::RegisterId;
use crate::graph::Graph;
use crate::ir::{BlockId, GlobalId, NodeId, Op, SlotId, Type};
use crate::machine::{Opcode, Operand};
use crate::table::Site;
use crate::table::code::MAX_SLOTS;

/// A value that a rule has in hand: a node, or something that its right side made.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Slot {
    pub op: Op,
    pub ty: Type,
    /// [`Slot::NO_NODE`] unless it is a node of the graph.
    pub node: NodeId,
    /// A node's payload, a computed constant, or the number of a temporary or a register.
    pub bits: u64,
    /// The slot of the node's user. Effects fold only where this leads down to the root.
    pub user: u8,
}

impl Slot {
    pub const NO_NODE: NodeId = NodeId(u32::MAX);
    pub const NO_USER: u8 = u8::MAX;
    /// Operations that no rule can name.
    pub const TEMPORARY: Op = Op(u16::MAX);
    pub const PHYSICAL: Op = Op(u16::MAX - 1);

    #[inline(always)]
    pub fn of(graph: &impl Graph, node: NodeId, user: u8) -> Slot {
        Slot {
            op: graph.op(node),
            ty: graph.ty(node),
            node,
            bits: graph.payload(node),
            user,
        }
    }

    #[inline(always)]
    pub fn made(op: Op, ty: Type, bits: u64) -> Slot {
        Slot {
            op,
            ty,
            node: Slot::NO_NODE,
            bits,
            user: Slot::NO_USER,
        }
    }

    /// The inverse of [`Slot::value`] and [`Slot::immediate`].
    pub fn holding(graph: &impl Graph, piece: Piece) -> Slot {
        let (op, bits) = match piece {
            Piece::Node(node) => return Slot::of(graph, node, Slot::NO_USER),
            Piece::Temporary(slot) | Piece::Definition(slot, _) => (Slot::TEMPORARY, slot.into()),
            Piece::Fixed(Operand::Virtual(_)) => (Slot::TEMPORARY, 0),
            Piece::Fixed(Operand::Physical(id)) => (Slot::PHYSICAL, id.0.into()),
            Piece::Fixed(Operand::Immediate(bits)) => (Op::CONSTANT, bits),
            Piece::Fixed(Operand::Block(id)) => (Op::BB, id.0.into()),
            Piece::Fixed(Operand::Global(id)) => (Op::GLOBAL_ADDRESS, id.0.into()),
            Piece::Fixed(Operand::Slot(id)) => (Op::FRAME_ADDRESS, id.0.into()),
        };
        Slot::made(op, Type::VOID, bits)
    }

    /// A node past the root is left over from another search, and may be gone.
    #[inline(always)]
    pub fn node(&self, root: NodeId) -> Option<NodeId> {
        (self.node <= root).then_some(self.node)
    }

    /// The slot as a register operand, which the root and a computed constant cannot be. An
    /// output of a form, which has no type, stays what it was.
    #[inline(always)]
    pub fn value(&self, root: NodeId) -> Option<Piece> {
        match self.op {
            _ if self.node < root => Some(Piece::Node(self.node)),
            Slot::TEMPORARY => Some(Piece::Temporary(self.bits as u8)),
            _ if self.ty == Type::VOID => self.immediate(),
            _ => None,
        }
    }

    /// The slot as an operand that needs no virtual register.
    #[inline(always)]
    pub fn immediate(&self) -> Option<Piece> {
        let id = self.bits as u32;
        Some(Piece::Fixed(match self.op {
            Op::CONSTANT => Operand::Immediate(self.bits),
            Op::BB => Operand::Block(BlockId(id)),
            Op::GLOBAL_ADDRESS => Operand::Global(GlobalId(id)),
            Op::FRAME_ADDRESS => Operand::Slot(SlotId(id)),
            Slot::PHYSICAL => Operand::Physical(RegisterId(id)),
            _ => return None,
        }))
    }

    /// Equal constants are one value, even where the graph has several nodes for them.
    #[inline(always)]
    pub fn is_same_as(&self, other: &Slot) -> bool {
        if self.op == Op::CONSTANT || self.node == Slot::NO_NODE {
            (self.op, self.ty, self.bits) == (other.op, other.ty, other.bits)
        } else {
            self.node == other.node
        }
    }
}

/// As many slots as a byte can number, so that indexing needs no check.
#[derive(Debug)]
pub(crate) struct Slots(Box<[Slot; MAX_SLOTS]>);

impl Default for Slots {
    fn default() -> Slots {
        Slots(Box::new([Slot::default(); MAX_SLOTS]))
    }
}

impl Index<u8> for Slots {
    type Output = Slot;

    #[inline(always)]
    fn index(&self, slot: u8) -> &Slot {
        &self.0[usize::from(slot)]
    }
}

impl IndexMut<u8> for Slots {
    #[inline(always)]
    fn index_mut(&mut self, slot: u8) -> &mut Slot {
        &mut self.0[usize::from(slot)]
    }
}

/// An operand of an instruction whose registers are not numbered yet.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Piece {
    Fixed(Operand),
    /// The register that will hold a node's value.
    Node(NodeId),
    /// A result, known within its tile by the number of its slot.
    Definition(u8, Type),
    Temporary(u8),
}

/// An instruction whose operands are pieces.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Draft {
    pub opcode: Opcode,
    pub site: Site,
    pub overridden: u64,
    pub first_piece: u32,
    pub end_piece: u32,
    pub result_count: u8,
    /// What the end of the instruction goes back to.
    pub first_slot: u8,
    pub choice_count: u32,
}

/// The part of the matcher's state that going back to a choice restores.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Frame {
    /// Within a form, where its caller goes on. Otherwise 0.
    pub caller: u32,
    /// The slot that the code calls 0.
    pub base: u8,
    /// The first free slot.
    pub top: u8,
    /// Within a form, what `top` becomes when it returns.
    pub limit: u8,
    /// Whether the rule has folded the ordered node before its root.
    pub folds_effect: bool,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Choice {
    pub frame: Frame,
    pub position: u32,
    pub piece_count: u32,
    pub draft_count: u32,
    /// Whether the top two slots change places first.
    pub swaps: bool,
}

/// Memory that is reused from root to root. The pieces and drafts of each match are appended.
#[derive(Debug, Default)]
pub(crate) struct Matcher {
    pub slots: Slots,
    pub choices: Vec<Choice>,
    pub pieces: Vec<Piece>,
    pub drafts: Vec<Draft>,
    pub shared_values: Vec<Option<u128>>,
}
