//! The one evaluator of scalar operations, behind constant folding, guards and the simulator.
//!
//! A value is its bits, zero-extended to 128. Floats round to nearest even and keep denormals, and
//! arithmetic that gives a NaN gives the positive quiet one, so results are the same on every host.

mod float;
mod integer;
mod no_value;

use super::{Flags, Op, OpClass, Type};
pub use float::{float_from_f64, float_to_f64};
pub use no_value::NoValue;

/// One lane of `op`, ignoring flags. `ty` is the result's type and `operand_ty` the first
/// operand's. Values past the operation's arity are ignored. The caller passes on poison operands.
///
/// ```
/// use dagsel_runtime::{eval, ir::{Op, Type}};
///
/// let ones = 0xffff_ffff;
/// assert_eq!(eval::scalar(Op::MULHU, Type::I32, Type::I32, [ones, ones, 0]), Ok(0xffff_fffe));
/// ```
#[inline]
pub fn scalar(op: Op, ty: Type, operand_ty: Type, values: [u128; 3]) -> Result<u128, NoValue> {
    let (ty, operand_ty) = (ty.element(), operand_ty.element());
    let [first, second, third] = values;
    let bits = match op {
        _ if ty.width() == 0 || operand_ty.width() == 0 => return Err(NoValue::NotScalar),
        Op::SELECT if first != 0 => second,
        Op::SELECT => third,
        Op::FREEZE | Op::BITCONVERT => first,
        _ if ty.is_float() || operand_ty.is_float() => float::evaluate(op, ty, operand_ty, values)?,
        _ => integer::evaluate(op, ty, operand_ty, values)?,
    };
    Ok(bits & ty.mask())
}

/// Like [`scalar`], but a broken promise of `flags` gives poison.
pub fn scalar_with_flags(
    op: Op,
    flags: Flags,
    ty: Type,
    operand_ty: Type,
    values: [u128; 3],
) -> Result<u128, NoValue> {
    let result = scalar(op, ty, operand_ty, values)?;
    let (ty, operand_ty) = (ty.element(), operand_ty.element());
    let broken = flags != Flags::NONE
        && (integer::breaks_flags(op, flags, ty, operand_ty, values, result)
            || float::breaks_flags(op, flags, ty, operand_ty, values, result));
    if broken {
        Err(NoValue::Poison)
    } else {
        Ok(result)
    }
}

/// An operation in a guard. `operand` gives an operand by its index, or `None` if it has no value.
///
/// `select`, and `and` and `or` on `i1`, ask only for the operands that they need. The result is
/// `None` if one of those is, or if the operation is poison or undefined. That holds for `freeze`
/// too, so that `None` may also stand for an operand that the caller does not know.
#[inline]
pub fn short_circuiting(
    op: Op,
    flags: Flags,
    ty: Type,
    operand_ty: Type,
    mut operand: impl FnMut(usize) -> Option<u128>,
) -> Option<u128> {
    let first = operand(0)?;
    match (op, ty, first) {
        (Op::AND, Type::I1, 0) | (Op::OR, Type::I1, 1) => Some(first),
        (Op::SELECT, ..) => operand(if first != 0 { 1 } else { 2 }),
        _ => {
            let mut values = [first, 0, 0];
            for index in 1..op.arity()? {
                *values.get_mut(index)? = operand(index)?;
            }
            scalar_with_flags(op, flags, ty, operand_ty, values).ok()
        }
    }
}

/// The second result of an [`OpClass::Overflow`] operation on one lane of type `ty`.
pub fn overflows(op: Op, ty: Type, a: u128, b: u128) -> bool {
    op.class() == OpClass::Overflow && integer::overflows(op, ty.element(), a, b)
}
