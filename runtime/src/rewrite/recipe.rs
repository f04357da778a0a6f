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

/// Reads the next node: its uses, operation and type, and then either a constant's bits, or its
/// options, any flags, a fence's consistency, a result's index or an access's space and alignment, a
/// count and operands.
///
/// `operand` gets each operand's number among the values. `None` means that the table is damaged.
pub fn read_node(
    code: &mut Reader,
    matched: Matched,
    mut operand: impl FnMut(usize) -> Option<()>,
) -> Option<(Ingredient, Uses)> {
    let uses = Uses(code.number());
    let (op, ty) = (Op(code.number() as u16), Type::from_table(code.number()));
    if op == Op::CONSTANT {
        let is_scalar = ty.width() > 0 && !ty.is_vector();
        return is_scalar.then(|| (Ingredient::Constant(ty, code.wide_number()), uses));
    }
    let node = read_details(code, NewNode::new(op, ty), matched)?;
    let count = code.byte();
    (0..count).try_for_each(|_| operand(code.number() as usize))?;
    let is_sound = op.arity().is_none_or(|arity| arity == count.into());
    is_sound.then_some((Ingredient::Node(node), uses))
}

fn read_details(code: &mut Reader, mut node: NewNode, matched: Matched) -> Option<NewNode> {
    let options = code.byte();
    node.effects = match options & 3 {
        0 => Effects::Pure,
        1 => Effects::Reads,
        _ => Effects::Ordered,
    };
    if options & HAS_FLAGS != 0 {
        node.flags = Flags(code.number() as u16);
    }
    if options & SAME_FLAGS != 0 {
        node.flags |= matched.flags;
    }
    if options & HAS_CONSISTENCY != 0 {
        node.payload = Consistency::from_code(code.number() as u16).to_payload();
    }
    if node.op == Op::RESULT {
        node.payload = code.byte().into();
    }
    if node.op.accesses_memory() {
        let matched = Access::from_payload(matched.access);
        node = node.access(Access {
            space: match code.byte() {
                INHERITED => matched.space,
                code => Space::from_code(code)?,
            },
            align_log2: match code.byte() {
                ceiling @ AT_MOST.. => matched.align_log2.min(ceiling - AT_MOST),
                exact => exact,
            },
            ..matched
        });
    }
    (node.op.class() != OpClass::Leaf && node.op != Op::PHI).then(|| node.with_generic_effects())
}
