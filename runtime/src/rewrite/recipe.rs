//! The right side of a `Combine` or an `Expand`, as a table holds it.
//!
//! A `Rewrite` step has the recipe's position among the expressions, the slot of the left side's
//! first access (or any slot, if the recipe makes none), a count, and the slots that
//! the recipe captures. Those are its first values, and each node that it makes is the next one.
//! The recipe has the [`Uses`] of each capture, the number of nodes, the nodes, a count, and the
//! values that are its results.

use crate::ir::{Access, Consistency, Effects, Flags, NewNode, Op, OpClass, Space, Type};
use crate::table::Reader;

/// Bits of the options byte, which follows a node's type. The two lowest bits hold the effects of a
/// declared operation.
pub const HAS_FLAGS: u8 = 1 << 2;
pub const SAME_FLAGS: u8 = 1 << 3;
pub const HAS_CONSISTENCY: u8 = 1 << 4;

/// A code for an address space: the new access has the space of the matched one.
pub const INHERITED: u8 = u8::MAX;
/// A bit in the log of an alignment: the new access has the lesser of this and the matched one's.
pub const AT_MOST: u8 = 0x80;

/// The uses of a value in a recipe. The low two bits count it as a result, and the others as an
/// operand.
#[derive(Clone, Copy, Debug)]
pub struct Uses(pub u64);

impl Uses {
    pub fn new(as_operand: u64, as_result: u64) -> Uses {
        Uses(as_operand << 2 | as_result.min(3))
    }

    /// The value's use count, given that each result inherits the uses of the root.
    pub(super) fn given(self, root_uses: u32) -> u32 {
        let as_result = root_uses.saturating_mul(self.0 as u32 & 3);
        as_result.saturating_add((self.0 >> 2) as u32)
    }
}

/// What new nodes may copy from the left side.
#[derive(Clone, Copy, Debug, Default)]
pub struct Matched {
    pub flags: Flags,
    /// The first matched access, encoded as a payload.
    pub access: u64,
}

/// A node of a recipe.
#[derive(Clone, Copy, Debug)]
pub enum Ingredient {
    Constant(Type, u128),
    Node(NewNode),
}

/// An [`Ingredient`] that still lacks what it copies from the left side.
#[derive(Clone, Copy, Debug)]
pub(super) enum Draft {
    Constant(Type, u128),
    Node(OpenNode),
}

/// A node that may still lack flags or an access.
#[derive(Clone, Copy, Debug)]
pub(super) struct OpenNode {
    node: NewNode,
    has_same_flags: bool,
    /// The codes of the space and the alignment, if it accesses memory.
    access: Option<(u8, u8)>,
}

impl OpenNode {
    #[inline(always)]
    pub fn complete(&self, matched: Matched) -> NewNode {
        let mut node = self.node;
        if self.has_same_flags {
            node.flags |= matched.flags;
        }
        let Some((space, align)) = self.access else {
            return node;
        };
        let matched = Access::from_payload(matched.access);
        let access = Access {
            space: match space {
                INHERITED => matched.space,
                code => Space::from_code(code).unwrap_or(matched.space),
            },
            align_log2: match align {
                ceiling @ AT_MOST.. => matched.align_log2.min(ceiling - AT_MOST),
                exact => exact,
            },
            ..matched
        };
        node.access(access).with_generic_effects()
    }
}

/// Reads the next node: its uses, operation and type, and then either a constant's bits, or its
/// options, any flags, a fence's consistency, a result's index or an access's space and alignment, a
/// count and operands.
///
/// `operand` gets each operand's number among the values. `None` means that the table is damaged.
pub fn read_node(
    code: &mut Reader,
    matched: Matched,
    operand: impl FnMut(usize) -> Option<()>,
) -> Option<(Ingredient, Uses)> {
    Some(match read_draft(code, operand)? {
        (Draft::Constant(ty, bits), uses) => (Ingredient::Constant(ty, bits), uses),
        (Draft::Node(node), uses) => (Ingredient::Node(node.complete(matched)), uses),
    })
}

pub(super) fn read_draft(
    code: &mut Reader,
    mut operand: impl FnMut(usize) -> Option<()>,
) -> Option<(Draft, Uses)> {
    let uses = Uses(code.number());
    let (op, ty) = (Op(code.number() as u16), Type::from_table(code.number()));
    if op == Op::CONSTANT {
        let is_scalar = ty.width() > 0 && !ty.is_vector();
        return is_scalar.then(|| (Draft::Constant(ty, code.wide_number()), uses));
    }
    let (mut node, options) = (NewNode::new(op, ty), code.byte());
    node.effects = match options & 3 {
        0 => Effects::Pure,
        1 => Effects::Reads,
        _ => Effects::Ordered,
    };
    if options & HAS_FLAGS != 0 {
        node.flags = Flags(code.number() as u16);
    }
    if options & HAS_CONSISTENCY != 0 {
        node.payload = Consistency::from_code(code.number() as u16).to_payload();
    }
    if op == Op::RESULT {
        node.payload = code.byte().into();
    }
    let access = op.accesses_memory().then(|| (code.byte(), code.byte()));
    let count = code.byte();
    (0..count).try_for_each(|_| operand(code.number() as usize))?;
    let is_sound = op.class() != OpClass::Leaf
        && op != Op::PHI
        && op.arity().is_none_or(|arity| arity == count.into())
        && access.is_none_or(|(space, _)| space == INHERITED || Space::from_code(space).is_some());
    let node = OpenNode {
        node: node.with_generic_effects(),
        has_same_flags: options & SAME_FLAGS != 0,
        access,
    };
    is_sound.then_some((Draft::Node(node), uses))
}
