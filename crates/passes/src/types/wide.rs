//! Writes the `i128` operations that [`halve`](super::halve) lacks in terms of those that it has.

use dagsel_runtime::eval::float_from_f64;
use dagsel_runtime::ir::{Builder, Function, NodeId, Op, OpClass, Type};

use crate::bits::Bits;
use crate::rebuild::Rebuild;

const WIDTH: u64 = 128;
const GREATEST: u128 = i128::MAX as u128;

pub fn run(old: &Function) -> Function {
    Rebuild::new(old).map(|walk, node| {
        let (op, ty, first) = (old[node].op, old[node].ty, old.operand(node, 0)?);
        (ty == Type::I128 || old[first].ty == Type::I128).then_some(())?;
        if op == Op::RESULT && old[first].op.class() == OpClass::Overflow {
            let [a, b] = [0, 1].map(|index| walk.operand(first, index));
            return Some(with_overflow(&mut walk.new, old[first].op, a, b).1);
        }
        (op.class() != OpClass::Terminator).then_some(())?;
        let operands = walk.operands(node);
        simpler(&mut walk.new, op, ty, &operands)
    })
}

fn simpler(new: &mut Builder, op: Op, ty: Type, operands: &[NodeId]) -> Option<NodeId> {
    Some(match (op, operands) {
        (Op::ABS, &[a]) => magnitude(new, a),
        (Op::ROTL, &[a, amount]) => funnel(new, Op::FSHL, [a, a, amount]),
        (Op::ROTR, &[a, amount]) => funnel(new, Op::FSHR, [a, a, amount]),
        (Op::FSHL | Op::FSHR, &[high, low, amount]) => funnel(new, op, [high, low, amount]),
        (Op::MULHU | Op::MULHS, &[a, b]) => high_product(new, op, a, b),
        (Op::UDIV | Op::UREM, &[a, b]) => divide(new, a, b)[usize::from(op == Op::UREM)],
        (Op::SDIV | Op::SREM, &[a, b]) => {
            let [dividend, divisor] = [a, b].map(|it| magnitude(new, it));
            let result = divide(new, dividend, divisor)[usize::from(op == Op::SREM)];
            let sign = if op == Op::SREM {
                a
            } else {
                new.binary(Op::XOR, a, b)
            };
            with_sign_of(new, result, sign)
        }
        (_, &[a, b]) if op.class() == OpClass::Overflow => with_overflow(new, op, a, b).0,
        (_, &[a, b]) if (Op::SADDSAT..=Op::USHLSAT).contains(&op) => saturate(new, op, a, b),
        (Op::UINT_TO_FP, &[a]) => to_float(new, a, ty),
        (Op::SINT_TO_FP, &[a]) => {
            let size = magnitude(new, a);
            let positive = to_float(new, size, ty);
            let negative = new.node(Op::FNEG, ty, &[positive]);
            let is_negative = new.with_constant(Op::SETLT, a, 0);
            new.select(is_negative, negative, positive)
        }
        (_, &[x]) if (Op::FP_TO_SINT..=Op::FP_TO_UINT_SAT).contains(&op) => {
            from_float(new, x, matches!(op, Op::FP_TO_SINT | Op::FP_TO_SINT_SAT))
        }
        _ => return None,
    })
}

fn sign_mask(new: &mut Builder, value: NodeId) -> NodeId {
    new.offset_by(Op::SRA, value, WIDTH - 1)
}

/// `value`, negated if `sign` is negative.
fn with_sign_of(new: &mut Builder, value: NodeId, sign: NodeId) -> NodeId {
    let mask = sign_mask(new, sign);
    let flipped = new.binary(Op::XOR, value, mask);
    new.binary(Op::SUB, flipped, mask)
}

fn magnitude(new: &mut Builder, value: NodeId) -> NodeId {
    with_sign_of(new, value, value)
}

/// The side that leaves moves in two steps, so that no shift is by the whole width.
fn funnel(new: &mut Builder, op: Op, [high, low, amount]: [NodeId; 3]) -> NodeId {
    let amount = new.with_constant(Op::AND, amount, (WIDTH - 1).into());
    let rest = new.with_constant(Op::XOR, amount, (WIDTH - 1).into());
    let ((kept, toward), (other, away)) = match op {
        Op::FSHL => ((high, Op::SHL), (low, Op::SRL)),
        _ => ((low, Op::SRL), (high, Op::SHL)),
    };
    let other = new.offset_by(away, other, 1);
    let parts = [
        new.binary(toward, kept, amount),
        new.binary(away, other, rest),
    ];
    new.node(Op::OR, Type::I128, &parts)
}

fn high_product(new: &mut Builder, op: Op, a: NodeId, b: NodeId) -> NodeId {
    let low = |new: &mut Builder, it| new.with_constant(Op::AND, it, u64::MAX.into());
    let high = |new: &mut Builder, it| new.offset_by(Op::SRL, it, 64);
    let add_product = |new: &mut Builder, sum, x, y| {
        let product = new.binary(Op::MUL, x, y);
        new.binary(Op::ADD, sum, product)
    };
    let [[a0, a1], [b0, b1]] = [a, b].map(|it| [low(new, it), high(new, it)]);
    let lowest = new.binary(Op::MUL, a0, b0);
    let carried = high(new, lowest);
    let first = add_product(new, carried, a1, b0);
    let carried = low(new, first);
    let second = add_product(new, carried, a0, b1);
    let carries = [first, second].map(|it| high(new, it));
    let carried = new.node(Op::ADD, Type::I128, &carries);
    let unsigned = add_product(new, carried, a1, b1);
    if op == Op::MULHU {
        return unsigned;
    }
    // A negative factor was read as 2^128 more than it is.
    [(a, b), (b, a)]
        .into_iter()
        .fold(unsigned, |sum, (factor, other)| {
            let mask = sign_mask(new, factor);
            let excess = new.binary(Op::AND, mask, other);
            new.binary(Op::SUB, sum, excess)
        })
}

/// The unsigned quotient and remainder, by a loop that finds one bit in each round.
fn divide(new: &mut Builder, dividend: NodeId, divisor: NodeId) -> [NodeId; 2] {
    let (before, body, after) = (new.current_block(), new.new_block(), new.new_block());
    let (zero, rounds) = (
        new.constant(Type::I128, 0),
        new.constant(Type::I32, WIDTH.into()),
    );
    new.jump(body);

    // The dividend's bits leave `digits` at the top, as those of the quotient enter.
    new.start_block(body);
    let [digits, rest, count] = [Type::I128, Type::I128, Type::I32].map(|ty| new.phi(ty));
    let [moved, doubled] = [digits, rest].map(|it| new.offset_by(Op::SHL, it, 1));
    let top = new.offset_by(Op::SRL, digits, WIDTH - 1);
    let partial = new.binary(Op::OR, doubled, top);
    let fits = new.binary(Op::SETUGE, partial, divisor);
    let reduced = new.binary(Op::SUB, partial, divisor);
    let remainder = new.select(fits, reduced, partial);
    let bit = new.resize(Op::ZEXT, fits, Type::I128);
    let quotient = new.binary(Op::OR, moved, bit);
    let left = new.offset_by(Op::SUB, count, 1);
    let goes_on = new.with_constant(Op::SETNE, left, 0);
    new.branch(goes_on, body, after);
    for (phi, first, next) in [
        (digits, dividend, quotient),
        (rest, zero, remainder),
        (count, rounds, left),
    ] {
        new.set_phi_inputs(phi, [(before, first), (body, next)]);
    }
    new.start_block(after);
    [quotient, remainder]
}

/// The wrapped result, and whether it overflowed.
fn with_overflow(new: &mut Builder, op: Op, a: NodeId, b: NodeId) -> (NodeId, NodeId) {
    let plain = match op {
        Op::SADDO | Op::UADDO => Op::ADD,
        Op::SSUBO | Op::USUBO => Op::SUB,
        _ => Op::MUL,
    };
    let result = new.binary(plain, a, b);
    let overflows = match op {
        Op::UADDO => new.binary(Op::SETULT, result, a),
        Op::USUBO => new.binary(Op::SETULT, a, b),
        Op::SADDO | Op::SSUBO => {
            let should_fall = new.with_constant(
                if op == Op::SADDO {
                    Op::SETLT
                } else {
                    Op::SETGT
                },
                b,
                0,
            );
            let has_fallen = new.binary(Op::SETLT, result, a);
            new.binary(Op::XOR, should_fall, has_fallen)
        }
        Op::UMULO => {
            let high = high_product(new, Op::MULHU, a, b);
            new.with_constant(Op::SETNE, high, 0)
        }
        _ => {
            let (high, sign) = (high_product(new, Op::MULHS, a, b), sign_mask(new, result));
            new.binary(Op::SETNE, high, sign)
        }
    };
    (result, overflows)
}

/// A signed result overflows toward the sign of the first operand.
fn saturate(new: &mut Builder, op: Op, a: NodeId, b: NodeId) -> NodeId {
    let (result, overflows) = match op {
        Op::SADDSAT => with_overflow(new, Op::SADDO, a, b),
        Op::UADDSAT => with_overflow(new, Op::UADDO, a, b),
        Op::SSUBSAT => with_overflow(new, Op::SSUBO, a, b),
        Op::USUBSAT => with_overflow(new, Op::USUBO, a, b),
        _ => {
            let shifted = new.binary(Op::SHL, a, b);
            let back = new.binary(
                if op == Op::SSHLSAT { Op::SRA } else { Op::SRL },
                shifted,
                b,
            );
            (shifted, new.binary(Op::SETNE, back, a))
        }
    };
    let bound = match op {
        Op::USUBSAT => new.constant(Type::I128, 0),
        Op::UADDSAT | Op::USHLSAT => new.constant(Type::I128, u128::MAX),
        _ => signed_bound(new, a),
    };
    new.select(overflows, bound, result)
}

/// The least integer if `sign` is negative, and else the greatest.
fn signed_bound(new: &mut Builder, sign: NodeId) -> NodeId {
    let mask = sign_mask(new, sign);
    new.with_constant(Op::XOR, mask, GREATEST)
}

/// The bits of a float's fraction, and the bias of its exponent.
fn format(ty: Type) -> (u64, u128) {
    let fraction = ty.fraction_width();
    (fraction.into(), float_from_f64(ty, 1.0) >> fraction)
}

/// The top 64 digits round as all would, once the lowest says whether any ones follow.
fn to_float(new: &mut Builder, value: NodeId, ty: Type) -> NodeId {
    if ty == Type::F16 {
        let single = to_float(new, value, Type::F32);
        return new.node(Op::FPROUND, ty, &[single]);
    }
    let high = new.slice(&[value], 64, Type::I64);
    let (zeros, all) = (
        new.node(Op::CTLZ, Type::I64, &[high]),
        new.constant(Type::I64, 64),
    );
    let places = new.binary(Op::SUB, all, zeros);
    let amount = new.resize(Op::ZEXT, places, Type::I128);
    let top = new.binary(Op::SRL, value, amount);
    let back = new.binary(Op::SHL, top, amount);
    let is_inexact = new.binary(Op::SETNE, back, value);
    let parts = [top, is_inexact].map(|it| new.resize(Op::ZEXT, it, Type::I64));
    let digits = new.node(Op::OR, Type::I64, &parts);
    let rounded = new.node(Op::UINT_TO_FP, ty, &[digits]);

    let (fraction, bias) = format(ty);
    let places = new.resize(Op::ZEXT, places, ty.to_int());
    let exponent = new.with_constant(Op::ADD, places, bias);
    let scale = new.offset_by(Op::SHL, exponent, fraction);
    let scale = new.reinterpret(scale, ty);
    new.binary(Op::FMUL, rounded, scale)
}

/// Rounds toward zero and saturates, on the float's bits alone.
fn from_float(new: &mut Builder, value: NodeId, is_signed: bool) -> NodeId {
    let ty = new.type_of(value);
    let (fraction, bias) = format(ty);
    let bits = new.reinterpret(value, ty.to_int());
    let bits = new.resize(Op::SEXT, bits, Type::I128);
    let size = new.with_constant(Op::AND, bits, ty.mask() >> 1);

    // With the digits at the top, the exponent says how many of them are whole.
    let top = new.offset_by(Op::SHL, size, WIDTH - 1 - fraction);
    let digits = new.with_constant(Op::OR, top, !GREATEST);
    let exponent = new.offset_by(Op::SRL, size, fraction);
    let greatest_exponent = new.constant(Type::I128, bias + u128::from(WIDTH - 1));
    let dropped = new.binary(Op::SUB, greatest_exponent, exponent);
    let whole = new.binary(Op::SRL, digits, dropped);

    let infinity = float_from_f64(ty, f64::INFINITY);
    let limit = float_from_f64(ty, 2f64.powi(WIDTH as i32 - i32::from(is_signed)));
    let (result, bound) = match is_signed {
        true => (with_sign_of(new, whole, bits), signed_bound(new, bits)),
        false => (whole, new.constant(Type::I128, u128::MAX)),
    };
    let is_too_large = new.with_constant(Op::SETUGE, size, limit);
    let result = new.select(is_too_large, bound, result);

    // From one to infinity. As an unsigned number, a negative float lies above that.
    let one = float_from_f64(ty, 1.0);
    let above_one = new.with_constant(Op::SUB, if is_signed { size } else { bits }, one);
    let counts = new.with_constant(Op::SETULE, above_one, infinity - one);
    let zero = new.constant(Type::I128, 0);
    new.select(counts, result, zero)
}
