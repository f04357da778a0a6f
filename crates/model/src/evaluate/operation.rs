//! Pure operations on scalars and vectors.

use dagsel_runtime::eval::{self, NoValue, float_to_f64};
use dagsel_runtime::ir::{Flags, Op, OpClass, Type};
use dagsel_runtime::term::Qualifiers;

use super::{Environment, Fault, NoEffects};
use crate::accuracy::{bounds, of_flags, step_within};
use crate::value::{Lane, Value};

/// Whether [`pure_operation`] computes `op`.
#[inline]
pub fn is_arithmetic(op: Op) -> bool {
    use OpClass::{Compare, Convert, Lanewise, Overflow, Reshape};
    matches!(
        op.class(),
        Lanewise | Overflow | Compare | Convert | Reshape
    )
}

/// The first result of an arithmetic operation, which has type `ty`.
pub fn pure_operation(
    op: Op,
    flags: Flags,
    ty: Type,
    operands: &[Value],
    environment: &mut dyn Environment,
) -> Result<Value, Fault> {
    let qualifiers = Qualifiers {
        flags,
        ..Qualifiers::default()
    };
    qualified_operation(op, qualifiers, ty, operands, environment)
}

pub(super) fn qualified_operation(
    op: Op,
    qualifiers: Qualifiers,
    ty: Type,
    operands: &[Value],
    environment: &mut dyn Environment,
) -> Result<Value, Fault> {
    let flags = qualifiers.flags;
    let position = |index: &Value, vector: &Value| {
        let index = u32::try_from(index.bits()?).ok()?;
        (index < vector.ty().lanes()).then_some(index)
    };
    Ok(match (op, operands) {
        (Op::FREEZE, [value]) => value.frozen(|| environment.any_bits()),
        (Op::BITCONVERT, [value]) => value.bitcast(ty, 0),
        (Op::ANYEXT, [value]) => Value::from_fn(ty, |lane| {
            Some(value.lane(lane)? | environment.any_bits() & !value.ty().mask())
        }),
        (Op::BUILD_VECTOR, _) => Value::from_fn(ty, |lane| operands.get(lane as usize)?.bits()),
        (Op::EXTRACTELT, [vector, index]) => {
            Value::from_fn(ty, |_| vector.lane(position(index, vector)?))
        }
        (Op::INSERTELT, [vector, element, index]) => Value::from_fn(ty, |lane| {
            let is_replaced = lane == position(index, vector)?;
            if is_replaced { element } else { vector }.lane(lane)
        }),
        (Op::SELECT, [condition, on_true, on_false]) => Value::from_fn(ty, |lane| {
            let holds = condition.lane(lane)? != 0;
            let picked = if holds { on_true } else { on_false }.lane(lane)?;
            // Fast-math flags on a `select` apply only to the arm that it picks.
            if ty.is_float() {
                eval::scalar_with_flags(Op::FREEZE, flags, ty, ty, [picked, 0, 0]).ok()
            } else {
                Some(picked)
            }
        }),
        _ if op.arity() != Some(operands.len()) || operands.is_empty() => {
            return Err(ill_typed(op, ty));
        }
        _ => {
            let mut fault = None;
            let value = Value::from_fn(ty, |lane| {
                one_lane(op, qualifiers, ty, operands, lane, environment).unwrap_or_else(|reason| {
                    fault = Some(reason);
                    None
                })
            });
            return fault.map_or(Ok(value), Err);
        }
    })
}

#[inline]
fn one_lane(
    op: Op,
    Qualifiers {
        flags, accuracy, ..
    }: Qualifiers,
    ty: Type,
    operands: &[Value],
    lane: u32,
    environment: &mut dyn Environment,
) -> Result<Lane, Fault> {
    let flushes = op.is_float_arithmetic() && environment.flushes_denormals();
    let flushed = |ty: Type, bits: u128| match flushes
        && ty.element() == Type::F32
        && f32::from_bits(bits as u32).is_subnormal()
    {
        true => bits & 1 << 31,
        false => bits,
    };
    let undefined = |reason: &str| Err(Fault::Undefined(reason.to_owned()));
    let mut values = [0; 3];
    let mut is_poison = false;
    for (value, operand) in values.iter_mut().zip(operands) {
        match operand.lane(lane) {
            Some(bits) => *value = flushed(operand.ty(), bits),
            None => is_poison = true,
        }
    }
    if matches!(op, Op::SDIV | Op::UDIV | Op::SREM | Op::UREM) {
        match operands[1].lane(lane) {
            None => return undefined("the divisor is poison"),
            Some(0) => return undefined("division by zero"),
            Some(_) => {}
        }
    }
    if is_poison {
        return Ok(None);
    }
    match eval::scalar_with_flags(op, flags, ty, operands[0].ty(), values) {
        Ok(mut bits) if ty.is_float() => {
            let (ty, operand_ty) = (ty.element(), operands[0].ty().element());
            let is_reciprocal = op == Op::FDIV && float_to_f64(ty, values[0]).abs() == 1.0;
            if let Some(accuracy) = accuracy.or_else(|| of_flags(op, ty, flags, is_reciprocal)) {
                let bounds = || bounds(op, ty, operand_ty, &values[..operands.len()], accuracy);
                bits = match environment.error(&bounds) {
                    0 => bits,
                    steps => step_within(ty, bounds(), bits, steps),
                };
            }
            Ok(Some(flushed(ty, bits)))
        }
        Ok(bits) => Ok(Some(bits)),
        Err(NoValue::Poison) => Ok(None),
        Err(NoValue::Undefined) => undefined("the signed division overflows"),
        Err(NoValue::NotScalar) => Err(ill_typed(op, ty)),
    }
}

#[cold]
fn ill_typed(op: Op, ty: Type) -> Fault {
    Fault::Unmodelled(format!("`{op:?}` gives no {ty} from these operands"))
}

/// The second result of an [`OpClass::Overflow`] operation.
pub fn overflow_flag(op: Op, a: &Value, b: &Value) -> Value {
    Value::from_fn(a.ty().with_element(Type::I1), |lane| {
        Some(eval::overflows(op, a.ty(), a.lane(lane)?, b.lane(lane)?).into())
    })
}

/// What an [`OpClass::Atomic`] operation leaves in memory, given what was there and its operands
/// after the address.
pub fn atomic_update(op: Op, old: &Value, operands: &[Value]) -> Result<Value, Fault> {
    let ty = old.ty();
    let [operand, rest @ ..] = operands else {
        return Err(ill_typed(op, ty));
    };
    let by_lane = |update: &dyn Fn(u128, u128) -> Lane| {
        Value::from_fn(ty, |lane| update(old.lane(lane)?, operand.lane(lane)?))
    };
    let arithmetic = match (op, rest) {
        (Op::ATOMIC_SWAP, _) => return Ok(operand.clone()),
        (Op::ATOMIC_CMP_SWAP, [new]) => {
            return Ok(by_lane(&|old, expected| {
                if old == expected {
                    new.bits()
                } else {
                    Some(old)
                }
            }));
        }
        (Op::ATOMIC_LOAD_NAND, _) => return Ok(by_lane(&|old, bits| Some(!(old & bits)))),
        (Op::ATOMIC_LOAD_UINC_WRAP, _) => {
            return Ok(by_lane(&|old, limit| {
                Some(if old >= limit { 0 } else { old + 1 })
            }));
        }
        (Op::ATOMIC_LOAD_UDEC_WRAP, _) => {
            return Ok(by_lane(&|old, limit| Some(old.wrapping_sub(1).min(limit))));
        }
        _ => op.atomic_arithmetic().ok_or_else(|| ill_typed(op, ty))?,
    };
    let operands = [old.clone(), operand.clone()];
    pure_operation(arithmetic, Flags::NONE, ty, &operands, &mut NoEffects)
}
