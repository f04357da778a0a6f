//! The transfer functions of the known-bits analysis.

use super::Known;
use super::known::low_bits;
use crate::ir::{Op, OpClass, Signature, Type};

/// No work-group has more work-items than this.
pub const MAX_GROUP_SIZE: u32 = 4096;

/// What is known of the first result of a well-typed `op`, whatever its flags.
#[inline(always)]
pub fn transfer(op: Op, ty: Type, operands: &[Known]) -> Known {
    let out = Known::nothing(ty);
    if is_opaque(op) || out.width() == 0 || operands.iter().any(|operand| operand.width() == 0) {
        return out;
    }
    match (op, operands) {
        (Op::LOCAL_ID, _) => out.at_most((MAX_GROUP_SIZE - 1).into()),
        (Op::LOCAL_SIZE | Op::ENQUEUED_LOCAL_SIZE, _) => out.at_most(MAX_GROUP_SIZE.into()),
        (Op::LANE_ID, _) => out.at_most((Signature::MAX_SIMD - 1).into()),
        (Op::WORK_DIM, _) => out.at_most(3),
        (Op::SELECT, &[condition, yes, no]) => match condition.value() {
            Some(0) => no,
            Some(_) => yes,
            None => yes.either(no),
        },
        (Op::FSHL | Op::FSHR, &[high, low, amount]) => {
            funnel(op == Op::FSHL, out, high, low, amount)
        }
        (_, &[a]) => unary(op, out, a),
        (_, &[a, b]) => binary(op, out, a, b),
        _ => out,
    }
}

/// Whether nothing is known of the result, whatever is known of the operands.
#[inline]
pub(super) fn is_opaque(op: Op) -> bool {
    ((Op::FADD..=Op::FPOW).contains(&op) && op != Op::FABS)
        || (Op::FPROUND..=Op::SINT_TO_FP).contains(&op)
        || op.class() == OpClass::Compare
}

fn unary(op: Op, out: Known, a: Known) -> Known {
    let (width, sign) = (out.width(), 1 << (out.width() - 1));
    let moved =
        |move_bits: &dyn Fn(u64) -> u64| out.with(move_bits(a.zeros()), move_bits(a.ones()));
    match op {
        Op::ZEXTLOADI8 => out.at_most(0xff),
        Op::ZEXTLOADI16 => out.at_most(0xffff),
        Op::ZEXTLOADI32 => out.at_most(0xffff_ffff),
        Op::SEXTLOADI8 => out.with_sign_bits(width - 7),
        Op::SEXTLOADI16 => out.with_sign_bits(width - 15),
        Op::SEXTLOADI32 => out.with_sign_bits(width - 31),
        Op::BITCONVERT => a,
        Op::ANYEXT => moved(&|bits| bits),
        Op::ZEXT => moved(&|bits| bits).at_most(a.max()),
        Op::SEXT => {
            let [zeros, ones] = a.sign_extended();
            fitting(out.with(zeros as u64, ones as u64), a.signed_width())
        }
        Op::TRUNC | Op::LOW_HALF => fitting(moved(&|bits| bits), a.signed_width()),
        Op::HIGH_HALF => moved(&|bits| bits >> width).with_sign_bits(a.sign_bits()),
        Op::BSWAP => moved(&|bits| bits.swap_bytes() >> (64 - width)),
        Op::BITREVERSE => moved(&|bits| bits.reverse_bits() >> (64 - width)),
        Op::ABS => out
            .at_most(1 << (a.signed_width() - 1))
            .with_trailing_zeros(a.trailing_zeros()),
        Op::CTPOP => out.at_most(a.max().count_ones().into()),
        Op::CTLZ | Op::CTTZ if a.ones() == 0 => out.at_most(width.into()),
        Op::CTLZ | Op::CTTZ | Op::CTLZ_ZERO_UNDEF | Op::CTTZ_ZERO_UNDEF => {
            out.at_most((width - 1).into())
        }
        Op::FABS => moved(&|bits| bits & !sign).with(sign, 0),
        Op::UINT_TO_FP => out.with(sign, 0),
        _ => out,
    }
}

fn binary(op: Op, out: Known, a: Known, b: Known) -> Known {
    let width = out.width();
    let bitwise = || out.with_sign_bits(a.sign_bits().min(b.sign_bits()));
    match op {
        Op::AND => bitwise().with(a.zeros() | b.zeros(), a.ones() & b.ones()),
        Op::OR => bitwise().with(a.zeros() & b.zeros(), a.ones() | b.ones()),
        Op::XOR => {
            let (certain, bits) = (
                (a.zeros() | a.ones()) & (b.zeros() | b.ones()),
                a.ones() ^ b.ones(),
            );
            bitwise().with(certain & !bits, certain & bits)
        }
        Op::ADD | Op::UADDO | Op::SADDO => sum(out, a, b, 0),
        Op::SUB | Op::USUBO | Op::SSUBO => sum(out, a, b.not(), 1),
        Op::MUL | Op::UMULO | Op::SMULO => {
            let exact = low_bits(((a.zeros() | a.ones()) & (b.zeros() | b.ones())).trailing_ones());
            let low = a.ones().wrapping_mul(b.ones());
            fitting(out, a.signed_width() + b.signed_width())
                .with(exact & !low, exact & low)
                .with_trailing_zeros(a.trailing_zeros() + b.trailing_zeros())
                .at_most(a.max() * b.max())
        }
        Op::MULHU => out.at_most((a.max() * b.max()) >> width),
        Op::MULHS => fitting(
            out,
            (a.signed_width() + b.signed_width()).saturating_sub(width),
        ),
        Op::UDIV => out.at_most(a.max() / u128::from(b.ones().max(1))),
        Op::UREM => out.at_most(a.max().min(b.max().saturating_sub(1))),
        Op::SDIV => fitting(out, a.signed_width() + 1),
        Op::SREM => fitting(out, a.signed_width().min(b.signed_width())),
        Op::UMIN => a.either(b).at_most(a.max().min(b.max())),
        Op::SMAX if a.leading_zeros() > 0 || b.leading_zeros() > 0 => a
            .either(b)
            .at_most((1 << (a.either(b).signed_width() - 1)) - 1),
        Op::UMAX | Op::SMIN | Op::SMAX => a.either(b),
        Op::UADDSAT => out.at_most(a.max() + b.max()),
        Op::USUBSAT => out.at_most(a.max()),
        Op::SHL | Op::SRL | Op::SRA => shift(op, out, a, b),
        Op::ROTL | Op::ROTR => funnel(op == Op::ROTL, out, a, a, b),
        Op::BUILD_PAIR => {
            let half = a.width();
            (out.with(a.zeros() | b.zeros() << half, a.ones() | b.ones() << half))
                .with_sign_bits(b.sign_bits())
        }
        _ => out,
    }
}

/// Adds the fact that the value fits a signed number of `bits` bits.
fn fitting(known: Known, bits: u32) -> Known {
    known.with_sign_bits((known.width() + 1).saturating_sub(bits))
}

/// A bit of the sum is known where both operands' are, and where the carry into it is the same in
/// the least sum and in the greatest.
fn sum(out: Known, a: Known, b: Known, carry: u64) -> Known {
    let add = |a: u64, b: u64| a.wrapping_add(b).wrapping_add(carry);
    let (least, greatest) = (add(a.ones(), b.ones()), add(!a.zeros(), !b.zeros()));
    let certain = (a.zeros() | a.ones()) & (b.zeros() | b.ones()) & !(least ^ greatest);
    fitting(out, a.signed_width().max(b.signed_width()) + 1).with(certain & !least, certain & least)
}

/// An amount of the width or more gives poison, so only smaller ones matter.
fn shift(op: Op, out: Known, a: Known, amount: Known) -> Known {
    let longest = u64::from(out.width() - 1);
    let (least, most) = (
        amount.ones().min(longest) as u32,
        amount.max().min(longest.into()) as u32,
    );
    let bounded = match op {
        Op::SHL => fitting(out, a.signed_width() + most)
            .with_trailing_zeros(a.trailing_zeros() + least)
            .at_most(a.max() << most),
        Op::SRA if a.leading_zeros() == 0 => out.with_sign_bits(a.sign_bits() + least),
        _ => out.at_most(a.max() >> least),
    };
    match op {
        _ if least != most => bounded,
        Op::SHL => bounded.with(a.zeros() << least, a.ones() << least),
        Op::SRL => bounded.with(a.zeros() >> least, a.ones() >> least),
        _ => {
            let [zeros, ones] = a.sign_extended().map(|bits| (bits >> least) as u64);
            bounded.with(zeros, ones)
        }
    }
}

fn funnel(is_left: bool, out: Known, high: Known, low: Known, amount: Known) -> Known {
    let width = out.width();
    let Some(amount) = amount
        .value()
        .map(|amount| (amount % u64::from(width)) as u32)
    else {
        return out;
    };
    let left = if is_left { amount } else { width - amount };
    let join = |high: u64, low: u64| high.unbounded_shl(left) | low.unbounded_shr(width - left);
    out.with(
        join(high.zeros(), low.zeros()),
        join(high.ones(), low.ones()),
    )
}
