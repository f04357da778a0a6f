//! Computes integers of odd widths in the next power of two, of at least 32 bits.
//!
//! A promoted value has anything above its own bits. Each operation clears or fills those bits in
//! the operands that need it, or works at the top of the wide type where it must see an overflow.

use dagsel_runtime::ir::{Builder, Function, NodeId, Op, OpClass, Type};
use rustc_hash::FxHashMap;

use crate::bits::{Bits, int};
use crate::rebuild::Rebuild;

pub fn promoted(ty: Type) -> Type {
    let width = ty.width();
    let is_usual = width == 1 || (width >= 8 && width.is_power_of_two());
    match ty.is_scalar_int() && !is_usual {
        true => int(width.next_power_of_two().max(32)),
        false => ty,
    }
}

pub fn run(old: &Function) -> Function {
    let mut overflows = FxHashMap::default();

    Rebuild::new(old)
        .splitting_phis(promoted)
        .map(|walk, node| {
            let is_odd = |node: &NodeId| promoted(old[*node].ty) != old[*node].ty;
            if !is_odd(&node) && !old.operands(node).iter().any(is_odd) {
                return None;
            }
            let (op, ty) = (old[node].op, old[node].ty);
            if op == Op::RESULT {
                let wide = *overflows.get(&old.operands(node)[0])?;
                return Some(walk.new.add(old.template(node), &[wide]));
            }
            if op.class() == OpClass::Terminator {
                return None;
            }
            let operands = walk.operands(node);
            let new = &mut walk.new;
            let mut wide = promote(new, op, ty, &operands)?;
            if op.class() == OpClass::Overflow {
                overflows.insert(node, wide);
                wide = new.offset_by(Op::SRL, wide, spare_bits(ty));
            }
            Some(new.resize(Op::ANYEXT, wide, ty))
        })
}

fn spare_bits(ty: Type) -> u64 {
    (promoted(ty).width() - ty.width()).into()
}

/// `value` in its promoted type, extended as `extend` would.
fn widen(new: &mut Builder, extend: Op, value: NodeId) -> NodeId {
    let ty = new.type_of(value);
    if promoted(ty) == ty {
        return value;
    }
    let wide = new.resize(Op::ANYEXT, value, promoted(ty));
    match extend {
        Op::ZEXT => new.with_constant(Op::AND, wide, ty.mask()),
        Op::SEXT => {
            let top = at_top(new, value);
            new.offset_by(Op::SRA, top, spare_bits(ty))
        }
        _ => wide,
    }
}

/// `value` in the highest bits of its promoted type, with zeros below.
fn at_top(new: &mut Builder, value: NodeId) -> NodeId {
    let wide = widen(new, Op::ANYEXT, value);
    new.offset_by(Op::SHL, wide, spare_bits(new.type_of(value)))
}

/// How an operation needs its operands extended.
fn extension(op: Op) -> Op {
    match op {
        Op::ADD | Op::SUB | Op::MUL | Op::AND | Op::OR | Op::XOR | Op::SHL => Op::ANYEXT,
        Op::SELECT | Op::FREEZE | Op::TRUNC | Op::ANYEXT | Op::LOW_HALF => Op::ANYEXT,
        Op::BSWAP | Op::BITREVERSE | Op::CTTZ | Op::CTTZ_ZERO_UNDEF => Op::ANYEXT,
        Op::SDIV | Op::SREM | Op::SRA | Op::SMIN | Op::SMAX | Op::ABS | Op::MULHS | Op::SMULO => {
            Op::SEXT
        }
        Op::SETLT | Op::SETLE | Op::SETGT | Op::SETGE | Op::SEXT | Op::SINT_TO_FP => Op::SEXT,
        _ => Op::ZEXT,
    }
}

/// The result in the low bits of some integer; an overflow operation's is at the top.
/// `None` for an operation that must see the odd type itself.
fn promote(new: &mut Builder, op: Op, ty: Type, narrow: &[NodeId]) -> Option<NodeId> {
    use OpClass::{Compare, Convert, Lanewise, Overflow};
    matches!(op.class(), Lanewise | Overflow | Compare | Convert).then_some(())?;
    let (wide, spare, width) = (promoted(ty), spare_bits(ty), u64::from(ty.width()));
    let operands: Vec<_> = narrow
        .iter()
        .map(|operand| widen(new, extension(op), *operand))
        .collect();
    let first = operands[0];
    Some(match op {
        Op::SHL | Op::SRA => {
            let amount = widen(new, Op::ZEXT, narrow[1]);
            new.binary(op, first, amount)
        }
        Op::ROTL | Op::ROTR => funnel(new, op == Op::ROTL, width, [first, first, operands[1]]),
        Op::FSHL | Op::FSHR => funnel(
            new,
            op == Op::FSHL,
            width,
            [first, operands[1], operands[2]],
        ),
        Op::MULHS | Op::MULHU | Op::SMULO | Op::UMULO => {
            let top = at_top(new, narrow[0]);
            new.binary(op, top, operands[1])
        }
        Op::SADDO | Op::UADDO | Op::SSUBO | Op::USUBO => {
            let tops = [0, 1].map(|index| at_top(new, narrow[index]));
            new.node(op, wide, &tops)
        }
        Op::SADDSAT | Op::UADDSAT | Op::SSUBSAT | Op::SSHLSAT | Op::USHLSAT => {
            let mut tops = [0, 1].map(|index| at_top(new, narrow[index]));
            if matches!(op, Op::SSHLSAT | Op::USHLSAT) {
                tops[1] = operands[1];
            }
            let result = new.node(op, wide, &tops);
            new.offset_by(Op::SRL, result, spare)
        }
        Op::CTLZ | Op::CTLZ_ZERO_UNDEF | Op::BSWAP | Op::BITREVERSE => {
            let result = new.node(op, wide, &operands);
            let is_count = matches!(op, Op::CTLZ | Op::CTLZ_ZERO_UNDEF);
            new.offset_by(if is_count { Op::SUB } else { Op::SRL }, result, spare)
        }
        Op::CTTZ => {
            let stopped = new.with_constant(Op::OR, first, 1 << width);
            new.node(op, wide, &[stopped])
        }
        Op::FP_TO_SINT_SAT => {
            let result = new.node(op, wide, &operands);
            let capped = new.with_constant(Op::SMIN, result, ty.mask() >> 1);
            new.with_constant(Op::SMAX, capped, !(ty.mask() >> 1))
        }
        Op::FP_TO_UINT_SAT => {
            let result = new.node(op, wide, &operands);
            new.with_constant(Op::UMIN, result, ty.mask())
        }
        Op::TRUNC | Op::ANYEXT | Op::LOW_HALF | Op::ZEXT | Op::SEXT => {
            new.resize(extension(op), first, wide)
        }
        Op::HIGH_HALF => new.offset_by(Op::SRL, first, width),
        Op::BUILD_PAIR => {
            let [low, high] = [0, 1].map(|index| new.resize(Op::ZEXT, operands[index], wide));
            let high = new.offset_by(Op::SHL, high, width / 2);
            new.binary(Op::OR, low, high)
        }
        _ => new.node(op, wide, &operands),
    })
}

/// A funnel shift of `width` bits, whose operands are zero-extended.
fn funnel(
    new: &mut Builder,
    is_left: bool,
    width: u64,
    [high, low, amount]: [NodeId; 3],
) -> NodeId {
    let amount = new.with_constant(Op::UREM, amount, width.into());
    let whole = new.constant(new.type_of(amount), width.into());
    // The wide type has room for a shift by the whole narrow width.
    let rest = new.binary(Op::SUB, whole, amount);
    let (left, right) = if is_left {
        (amount, rest)
    } else {
        (rest, amount)
    };
    let (high, low) = (
        new.binary(Op::SHL, high, left),
        new.binary(Op::SRL, low, right),
    );
    new.binary(Op::OR, high, low)
}
