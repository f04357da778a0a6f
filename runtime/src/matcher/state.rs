//! What the matcher holds while it works on one root.
//!
//! Everything has a fixed size and is indexed by a byte or under a mask, so no step checks a bound
//! or grows a list. The table compiler refuses rules that would wrap around.

use alloc::vec::Vec;
use core::ops::{Index, IndexMut};

use super::Pending;
use crate::description::{InstructionId, RegisterId};
use crate::graph::Graph;
use crate::ir::{Access, BlockId, GlobalId, NodeId, Op, SlotId, Type};
use crate::machine::Operand;
use crate::table::Site;
use crate::table::code::MAX_OPERANDS;

/// A value that a rule has in hand: a node, or something that its right side made.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Slot {
    pub op: Op,
    pub ty: Type,
    /// [`Slot::NO_NODE`] unless it is a node of the graph.
    pub node: NodeId,
    /// A node's payload, a computed constant, a register, or where a temporary is defined.
    pub bits: u64,
}

impl Slot {
    pub const NO_NODE: NodeId = NodeId(u32::MAX);
    /// Operations that no rule can name.
    pub const TEMPORARY: Op = Op(u16::MAX);
    pub const PHYSICAL: Op = Op(u16::MAX - 1);

    #[inline(always)]
    pub fn of(graph: &impl Graph, node: NodeId) -> Slot {
        Slot {
            op: graph.op(node),
            ty: graph.ty(node),
            node,
            bits: graph.payload(node),
        }
    }

    #[inline(always)]
    pub fn made(op: Op, ty: Type, bits: u64) -> Slot {
        Slot {
            op,
            ty,
            node: Slot::NO_NODE,
            bits,
        }
    }

    /// The inverse of [`Slot::value`] and [`Slot::immediate`], for an output of a form.
    pub fn holding(graph: &impl Graph, root: NodeId, output: Operand) -> Option<Slot> {
        let (op, bits) = match (output, Pending::unpack(&output)) {
            (_, Some(Pending::Node(node))) if node < root => return Some(Slot::of(graph, node)),
            (Operand::Virtual(_), _) => return None,
            (Operand::Physical(id), _) => (Slot::PHYSICAL, id.0.into()),
            (Operand::Immediate(bits), _) => (Op::CONSTANT, bits),
            (Operand::Block(id), _) => (Op::BB, id.0.into()),
            (Operand::Global(id), _) => (Op::GLOBAL_ADDRESS, id.0.into()),
            (Operand::Slot(id), _) => (Op::FRAME_ADDRESS, id.0.into()),
        };
        Some(Slot::made(op, Type::VOID, bits))
    }

    /// The address space of a node that accesses memory.
    #[inline(always)]
    pub fn space(&self) -> u8 {
        Access::from_payload(self.bits).space.code()
    }

    /// A node past the root is left over from another search, and may be gone.
    #[inline(always)]
    pub fn node(&self, root: NodeId) -> Option<NodeId> {
        (self.node <= root).then_some(self.node)
    }

    /// Writes the slot as the register operand at `position`, which the root and a computed
    /// constant cannot be. An output of a form, which has no type, stays what it was.
    #[inline(always)]
    pub fn value(&self, root: NodeId, position: u16, operand: &mut Operand) -> bool {
        if self.node < root {
            *operand = Pending::Node(self.node).pack();
        } else if self.op == Slot::TEMPORARY {
            *operand = Pending::Temporary(position.wrapping_sub(self.bits as u16)).pack();
        } else {
            return self.ty == Type::VOID && self.any_immediate(operand);
        }
        true
    }

    /// Writes the slot as an operand that needs no virtual register.
    #[inline(always)]
    pub fn immediate(&self, operand: &mut Operand) -> bool {
        if self.op != Op::CONSTANT {
            return self.any_immediate(operand);
        }
        *operand = Operand::Immediate(self.bits);
        true
    }

    #[cold]
    fn any_immediate(&self, operand: &mut Operand) -> bool {
        let id = self.bits as u32;
        *operand = match self.op {
            Op::CONSTANT => Operand::Immediate(self.bits),
            Op::BB => Operand::Block(BlockId(id)),
            Op::GLOBAL_ADDRESS => Operand::Global(GlobalId(id)),
            Op::FRAME_ADDRESS => Operand::Slot(SlotId(id)),
            Slot::PHYSICAL => Operand::Physical(RegisterId(id)),
            _ => return false,
        };
        true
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

/// An instruction whose registers are [`Pending`].
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Draft {
    pub instruction: InstructionId,
    pub site: Site,
    pub overridden: u64,
    pub first_operand: u16,
    /// Set when it ends, which a `Finish` leaves to the reader.
    pub end_operand: u16,
    pub result_count: u8,
    /// What the end of the instruction goes back to.
    pub first_slot: u8,
    pub choice_count: u8,
}

/// The part of the matcher's state that going back to a choice restores.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Frame {
    /// Within a form, where its caller goes on. Otherwise 0.
    pub caller: u32,
    pub operand_count: u16,
    pub draft_count: u8,
    /// The slot that the code calls 0.
    pub base: u8,
    /// The first free slot.
    pub top: u8,
    /// Within a form, what `top` becomes when it returns.
    pub limit: u8,
    /// Within a form, whether the rule uses its value again.
    pub is_shared: bool,
    /// Whether the rule has folded the ordered node before its root.
    pub folds_effect: bool,
    /// At least the number of the last instruction's forms that are not plain.
    pub special_forms: u32,
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(crate) struct Choice {
    pub frame: Frame,
    /// Where the code goes on.
    pub next: u32,
    pub retry: Retry,
}

/// What is different the second time.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Retry {
    #[default]
    AsItWas,
    /// The top two slots change places.
    Swapped,
    /// A constant that a form gave as an immediate is given in a register.
    InRegister { operand: u16, node: NodeId },
}

/// There is room for a form's outputs after the last.
pub(super) type Operands = [Operand; MAX_OPERANDS + 256];

/// Where a count of operands ends, in [`Matcher::operands`].
#[inline(always)]
pub(super) fn operand_index(count: u16) -> usize {
    usize::from(count) % MAX_OPERANDS
}

/// As many items as a byte can number.
#[derive(Debug)]
pub(crate) struct ByByte<T>(pub [T; 256]);

impl<T> Index<u8> for ByByte<T> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: u8) -> &T {
        &self.0[usize::from(index)]
    }
}

impl<T> IndexMut<u8> for ByByte<T> {
    #[inline(always)]
    fn index_mut(&mut self, index: u8) -> &mut T {
        &mut self.0[usize::from(index)]
    }
}

/// Memory that is reused from root to root. After a match it holds the rule's slots and drafts.
#[derive(Debug)]
pub(crate) struct Matcher {
    pub frame: Frame,
    pub choice_count: u8,
    /// How many more times this search may go back to a choice.
    pub patience: u32,
    /// At least how many operands deep the searches have looked.
    pub depth: u32,
    /// The nodes whose use counts or flags they have read.
    pub asked: Vec<NodeId>,
    pub slots: ByByte<Slot>,
    pub choices: ByByte<Choice>,
    pub drafts: ByByte<Draft>,
    pub operands: Operands,
    pub stack: Vec<u128>,
    pub shared_values: Vec<Option<u128>>,
}

impl Default for Matcher {
    fn default() -> Matcher {
        Matcher {
            frame: Frame::default(),
            choice_count: 0,
            patience: 0,
            depth: 0,
            asked: Vec::new(),
            slots: ByByte([Slot::default(); _]),
            choices: ByByte([Choice::default(); _]),
            drafts: ByByte([Draft::default(); _]),
            operands: [Operand::Immediate(0); _],
            stack: Vec::new(),
            shared_values: Vec::new(),
        }
    }
}
