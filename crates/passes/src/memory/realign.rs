//! Reads a misaligned value as the words that hold it, and shifts it into place.
//!
//! Every word that is read contains at least one byte of the value.

use dagsel_runtime::ir::{Access, Builder, NewNode, NodeId, Op, Type};

use crate::Settings;
use crate::bits::Bits;
use crate::settings::WORD;

/// A load that splits into fewer aligned pieces than this is cheaper to split than to realign.
const FEWEST_PIECES: u64 = 8;

/// `words` is what [`words_of`] gave for `node`. `add` makes a load from an address.
pub fn load(
    new: &mut Builder,
    node: NewNode,
    address: NodeId,
    words: Type,
    mut add: impl FnMut(&mut Builder, NewNode, NodeId) -> NodeId,
) -> NodeId {
    let (ty, space) = (node.ty, Access::from_payload(node.payload).space);
    let word_mask = new.type_of(address).mask() & !u128::from(WORD - 1);
    let mut load = |new: &mut Builder, offset: u32, ty: Type| {
        let byte = new.offset_by(Op::ADD, address, offset.into());
        let address = new.with_constant(Op::AND, byte, word_mask);
        add(
            new,
            NewNode::new(Op::LOAD, ty).access(Access::new(space, WORD.into())),
            address,
        )
    };
    let first = load(new, 0, words);
    let mut loaded = new.lanes(first);
    // The value reaches one word further, unless it happens to be aligned.
    loaded.push(load(new, ty.size_in_bytes() - 1, Type::I32));

    let low_bits = new.resize(Op::ZEXT, address, Type::I32);
    let shift = new.with_constant(Op::SHL, low_bits, 3);
    // The original load implies that the address is not poison. Later passes cannot see that,
    // so freeze the amount.
    let shift = new.node(Op::FREEZE, Type::I32, &[shift]);
    let shifted = (loaded.array_windows())
        .map(|&[low, high]| new.node(Op::FSHR, Type::I32, &[high, low, shift]));
    let shifted: Vec<_> = shifted.collect();
    new.slice(&shifted, 0, ty)
}

/// The size of a load in words, if the load is worth realigning.
#[inline]
pub fn words_of(load: NewNode, settings: &Settings) -> Option<Type> {
    let (access, size) = (Access::from_payload(load.payload), load.ty.size_in_bytes());
    let is_worthwhile = load.op == Op::LOAD
        && settings.realigned_spaces.contains(access.space)
        && access.is_plain()
        && access.align() < WORD.into()
        && u64::from(size) >= FEWEST_PIECES * access.align()
        && !load.ty.is_opaque();
    Type::I32
        .with_lanes(size.div_ceil(WORD))
        .filter(|_| is_worthwhile)
}
