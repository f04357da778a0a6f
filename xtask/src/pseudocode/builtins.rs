//! The constants and functions that the pseudocode uses without defining them.

use anyhow::{Result, bail, ensure};

use super::float::{self, Format, QUIET_BIT};
use super::value::{Type, Value};

/// Kernels run in IEEE mode, and round to nearest.
pub fn constant(name: &str) -> Result<Value> {
    Ok(match name {
        "INF" => Value::rounded(Format::F64, f64::INFINITY),
        "WAVE_MODE.IEEE" => Value::truth(true),
        "ROUND_MODE" | "ROUND_NEAREST_EVEN" => Value::unsigned(2, 0),
        _ => bail!("`{name}` has no value"),
    })
}

pub fn call(name: &str, arguments: &[Value]) -> Result<Value> {
    let types = name.split_once("_to_");
    let types = types.and_then(|(from, to)| Type::named(from).zip(Type::named(to)));
    Ok(match (name, arguments) {
        (_, &[value]) if let Some((from, to)) = types => {
            ensure!(value.ty == from, "`{name}` is given a {:?}", value.ty);
            convert(value, to)?
        }
        ("signext", &[value]) => {
            let signed = Type::Signed(value.ty.width()).with_bits(value.bits);
            signed.cast(Type::Signed(value.ty.width().max(64)))?
        }
        ("signext_from_bit", &[value, width]) => match u32::try_from(width.integer()?)? {
            0 => value.ty.with_bits(0),
            width if width >= value.ty.width() => value,
            width => Type::Signed(width).with_bits(value.bits).cast(value.ty)?,
        },
        ("fma", &[a, b, c]) => {
            let ((format, a), b, c) = (a.float()?, b.float()?.1, c.float()?.1);
            // Through an `f64`, only an `f32` result could be rounded twice.
            let sum = match format {
                Format::F32 => (a as f32).mul_add(b as f32, c as f32).into(),
                _ => a.mul_add(b, c),
            };
            Value::rounded(format, sum)
        }
        ("pow", &[base, power]) => real(base.float()?.1.powf(power.float()?.1)),
        (_, &[value]) if matches!(value.ty, Type::Float(_)) => of_float(name, value)?,
        _ => bail!("the function `{name}` is not implemented"),
    })
}

/// An irrational result is not rounded to its operand's format until it is stored.
fn real(number: f64) -> Value {
    Value::rounded(Format::F64, number)
}

fn of_float(name: &str, value: Value) -> Result<Value> {
    let (format, x) = value.float()?;
    let is_quiet = x.to_bits() & QUIET_BIT != 0;
    Ok(match name {
        "isNAN" => Value::truth(x.is_nan()),
        "isQuietNAN" => Value::truth(x.is_nan() && is_quiet),
        "isSignalNAN" => Value::truth(x.is_nan() && !is_quiet),
        "isEven" => Value::truth(x % 2.0 == 0.0),
        "sign" => Value::truth(x.is_sign_negative()),
        "exponent" => Type::Signed(32).with_bits(format.exponent(value.bits as u64) as u128),
        "mantissa" => Value::rounded(format, float::split(x).0),
        "cvtToQuietNAN" => Value::rounded(format, f64::from_bits(x.to_bits() | QUIET_BIT)),
        "abs" => Value::rounded(format, x.abs()),
        "trunc" => Value::rounded(format, x.trunc()),
        "floor" => Value::rounded(format, x.floor()),
        "fract" => Value::rounded(format, x - x.floor()),
        "sqrt" => real(x.sqrt()),
        "log2" => real(x.log2()),
        _ => bail!("the function `{name}` is not implemented"),
    })
}

/// A conversion to an integer truncates and saturates, and gives 0 for a NaN.
fn convert(value: Value, to: Type) -> Result<Value> {
    let saturated = |least: i128, end: i128| {
        let whole = value.float()?.1 as i128;
        Ok(to.with_bits(whole.clamp(least, end - 1) as u128))
    };
    match (value.ty, to) {
        (Type::Float(_), Type::Unsigned(width)) => saturated(0, 1 << width),
        (Type::Float(_), Type::Signed(width)) => saturated(-1 << (width - 1), 1 << (width - 1)),
        (Type::Signed(..=32) | Type::Unsigned(..=32), Type::Float(format)) => {
            Ok(Value::rounded(format, value.integer()? as f64))
        }
        _ => value.cast(to),
    }
}
