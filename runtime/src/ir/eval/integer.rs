//! Integer operations of any width up to 128. The caller masks the result.

use super::no_value::NoValue;
use crate::ir::{Flags, Op, Type};

#[inline]
pub(super) fn evaluate(
    op: Op,
    ty: Type,
    operand_ty: Type,
    [a, b, c]: [u128; 3],
) -> Result<u128, NoValue> {
    let width = operand_ty.width();
    let signed = |bits| operand_ty.signed(bits);
    let amount = || {
        if b < width.into() {
            Ok(b as u32)
        } else {
            Err(NoValue::Poison)
        }
    };
    let signed_max = operand_ty.mask() >> 1;
    // The limit at which a signed result saturates, which has the sign of `a`.
    let signed_limit = || {
        if signed(a) < 0 {
            !signed_max
        } else {
            signed_max
        }
    };
    let overflow = |op| overflows(op, operand_ty, a, b);
    Ok(match op {
        Op::ADD | Op::SADDO | Op::UADDO => a.wrapping_add(b),
        Op::SUB | Op::SSUBO | Op::USUBO => a.wrapping_sub(b),
        Op::MUL | Op::SMULO | Op::UMULO => a.wrapping_mul(b),
        Op::MULHU => high_product(width, a, b),
        Op::MULHS => {
            let correction = |x, y| if signed(x) < 0 { y } else { 0 };
            high_product(width, a, b)
                .wrapping_sub(correction(a, b))
                .wrapping_sub(correction(b, a))
        }
        Op::UDIV => a.checked_div(b).ok_or(NoValue::Undefined)?,
        Op::UREM => a.checked_rem(b).ok_or(NoValue::Undefined)?,
        Op::SDIV | Op::SREM if b == 0 || (signed(b) == -1 && a == signed_max + 1) => {
            return Err(NoValue::Undefined);
        }
        Op::SDIV => (signed(a) / signed(b)) as u128,
        Op::SREM => (signed(a) % signed(b)) as u128,

        Op::AND => a & b,
        Op::OR => a | b,
        Op::XOR => a ^ b,
        Op::SHL => a << amount()?,
        Op::SRL => a >> amount()?,
        Op::SRA => (signed(a) >> amount()?) as u128,
        Op::ROTL => funnel_left(width, a, a, b),
        Op::ROTR => funnel_right(width, a, a, b),
        Op::FSHL => funnel_left(width, a, b, c),
        Op::FSHR => funnel_right(width, a, b, c),

        Op::SMIN => signed(a).min(signed(b)) as u128,
        Op::SMAX => signed(a).max(signed(b)) as u128,
        Op::UMIN => a.min(b),
        Op::UMAX => a.max(b),
        Op::ABS => signed(a).unsigned_abs(),
        Op::CTPOP => a.count_ones().into(),
        Op::CTLZ_ZERO_UNDEF | Op::CTTZ_ZERO_UNDEF if a == 0 => return Err(NoValue::Poison),
        Op::CTLZ | Op::CTLZ_ZERO_UNDEF => a.leading_zeros().saturating_sub(128 - width).into(),
        Op::CTTZ | Op::CTTZ_ZERO_UNDEF => a.trailing_zeros().min(width).into(),
        Op::BSWAP => a.swap_bytes() >> (128 - width),
        Op::BITREVERSE => a.reverse_bits() >> (128 - width),

        Op::SADDSAT if overflow(Op::SADDO) => signed_limit(),
        Op::UADDSAT if overflow(Op::UADDO) => u128::MAX,
        Op::SADDSAT | Op::UADDSAT => a.wrapping_add(b),
        Op::SSUBSAT if overflow(Op::SSUBO) => signed_limit(),
        Op::SSUBSAT => a.wrapping_sub(b),
        Op::USUBSAT => a.saturating_sub(b),
        Op::SSHLSAT if signed(a << amount()?) >> amount()? != signed(a) => signed_limit(),
        Op::USHLSAT if (a << amount()? & ty.mask()) >> amount()? != a => u128::MAX,
        Op::SSHLSAT | Op::USHLSAT => a << amount()?,

        Op::SETEQ => (a == b).into(),
        Op::SETNE => (a != b).into(),
        Op::SETLT => (signed(a) < signed(b)).into(),
        Op::SETLE => (signed(a) <= signed(b)).into(),
        Op::SETGT => (signed(a) > signed(b)).into(),
        Op::SETGE => (signed(a) >= signed(b)).into(),
        Op::SETULT => (a < b).into(),
        Op::SETULE => (a <= b).into(),
        Op::SETUGT => (a > b).into(),
        Op::SETUGE => (a >= b).into(),

        Op::TRUNC | Op::ZEXT | Op::ANYEXT | Op::LOW_HALF => a,
        Op::SEXT => signed(a) as u128,
        Op::HIGH_HALF => a.unbounded_shr(ty.width()),
        Op::BUILD_PAIR => a | b.unbounded_shl(width),
        _ => return Err(NoValue::NotScalar),
    })
}

fn high_product(width: u32, a: u128, b: u128) -> u128 {
    let (low, high) = a.carrying_mul(b, 0);
    low.unbounded_shr(width) | high << (128 - width)
}

fn funnel_left(width: u32, high: u128, low: u128, amount: u128) -> u128 {
    let amount = (amount % u128::from(width)) as u32;
    high << amount | low.unbounded_shr(width - amount)
}

fn funnel_right(width: u32, high: u128, low: u128, amount: u128) -> u128 {
    let amount = (amount % u128::from(width)) as u32;
    high.unbounded_shl(width - amount) | low >> amount
}

pub(super) fn overflows(op: Op, ty: Type, a: u128, b: u128) -> bool {
    let unsigned = |exact: Option<u128>| exact.is_none_or(|exact| exact > ty.mask());
    let signed = |exact: Option<i128>| exact.is_none_or(|exact| exact != ty.signed(exact as u128));
    match op {
        Op::UADDO => unsigned(a.checked_add(b)),
        Op::USUBO => a < b,
        Op::UMULO => unsigned(a.checked_mul(b)),
        Op::SADDO => signed(ty.signed(a).checked_add(ty.signed(b))),
        Op::SSUBO => signed(ty.signed(a).checked_sub(ty.signed(b))),
        Op::SMULO => signed(ty.signed(a).checked_mul(ty.signed(b))),
        _ => false,
    }
}

/// `result` is the operation's value, so shift amounts are in range and divisors are not zero.
pub(super) fn breaks_flags(
    op: Op,
    flags: Flags,
    ty: Type,
    operand_ty: Type,
    [a, b, _]: [u128; 3],
    result: u128,
) -> bool {
    let wraps = |signed_wrap: bool, unsigned_wrap: bool| {
        (flags.contains(Flags::NSW) && signed_wrap) || (flags.contains(Flags::NUW) && unsigned_wrap)
    };
    let overflow = |op| overflows(op, ty, a, b);
    let exact = flags.contains(Flags::EXACT);
    match op {
        Op::ADD => wraps(overflow(Op::SADDO), overflow(Op::UADDO)),
        Op::SUB => wraps(overflow(Op::SSUBO), overflow(Op::USUBO)),
        Op::MUL => wraps(overflow(Op::SMULO), overflow(Op::UMULO)),
        Op::SHL => wraps(ty.signed(result) >> b != ty.signed(a), result >> b != a),
        Op::TRUNC => wraps(ty.signed(result) != operand_ty.signed(a), result != a),
        Op::ABS => wraps(ty.signed(result) < 0, false),
        Op::SRL | Op::SRA => exact && a >> b << b != a,
        Op::UDIV | Op::SDIV => exact && result.wrapping_mul(b) & ty.mask() != a,
        Op::OR => flags.contains(Flags::DISJOINT) && a & b != 0,
        Op::ZEXT | Op::UINT_TO_FP => flags.contains(Flags::NNEG) && operand_ty.signed(a) < 0,
        _ => false,
    }
}
