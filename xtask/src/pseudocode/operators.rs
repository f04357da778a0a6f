//! Unary and binary operators. A result has the wider type of its operands, and wraps or rounds to it.

use std::cmp::Ordering;

use anyhow::{Result, bail};

use super::value::{Type, Value};

pub fn unary(operator: &str, value: Value) -> Result<Value> {
    let ty = value.ty;
    Ok(match (operator, ty) {
        ("+", _) => value,
        ("!", _) => Value::truth(!value.holds()?),
        ("-", Type::Float(format)) => ty.with_bits(value.bits ^ 1 << (format.width - 1)),
        ("-", _) => ty.with_bits(value.bits.wrapping_neg()),
        _ => ty.with_bits(!value.integer()? as u128),
    })
}

pub fn binary(operator: &str, left: Value, right: Value) -> Result<Value> {
    match left.ty {
        Type::Float(_) => on_floats(operator, left, right),
        _ => on_integers(operator, left, right),
    }
}

fn on_floats(operator: &str, left: Value, right: Value) -> Result<Value> {
    let ((first, a), (second, b)) = (left.float()?, right.float()?);
    // An `f64` has over twice the digits of the narrower formats, so rounding twice does no harm.
    let number = match operator {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" => a / b,
        _ => return compare(operator, a.partial_cmp(&b)),
    };
    let format = std::cmp::max_by_key(first, second, |it| it.width);
    Ok(Value::rounded(format, number))
}

fn on_integers(operator: &str, left: Value, right: Value) -> Result<Value> {
    let (a, b) = (left.integer()?, right.integer()?);
    let width = left.ty.width().max(right.ty.width());
    let ty = match (left.ty, right.ty) {
        (ty, _) if matches!(operator, "<<" | ">>") => ty,
        (Type::Signed(_), Type::Signed(_)) => Type::Signed(width),
        _ => Type::Unsigned(width),
    };
    let number = match operator {
        "+" => a.wrapping_add(b),
        "-" => a.wrapping_sub(b),
        "*" => a.wrapping_mul(b),
        "&" => a & b,
        "|" => a | b,
        "^" => a ^ b,
        // The amount does not wrap: the manuals slice it wherever the hardware does.
        "<<" => a.unbounded_shl(b.try_into()?),
        ">>" => a.unbounded_shr(b.try_into()?),
        _ => return compare(operator, Some(a.cmp(&b))),
    };
    Ok(ty.with_bits(number as u128))
}

/// `order` is `None` if an operand is a NaN.
fn compare(operator: &str, order: Option<Ordering>) -> Result<Value> {
    Ok(Value::truth(match operator {
        "==" => order.is_some_and(Ordering::is_eq),
        "!=" => order.is_none_or(Ordering::is_ne),
        "<>" => order.is_some_and(Ordering::is_ne),
        "<" => order.is_some_and(Ordering::is_lt),
        "<=" => order.is_some_and(Ordering::is_le),
        ">" => order.is_some_and(Ordering::is_gt),
        ">=" => order.is_some_and(Ordering::is_ge),
        _ => bail!("`{operator}` is not implemented for these operands"),
    }))
}
