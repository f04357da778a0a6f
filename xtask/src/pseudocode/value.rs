//! The types and values of the language.

use anyhow::{Result, bail};

use super::float::Format;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Type {
    Unsigned(u32),
    Signed(u32),
    Float(Format),
}

impl Type {
    /// `kind` is the letter of a cast such as `32'I`, or of a field such as `.i32`.
    pub fn new(kind: &str, width: u32) -> Option<Type> {
        match kind {
            _ if !(1..128).contains(&width) => None,
            "u" | "U" | "b" | "B" => Some(Type::Unsigned(width)),
            "i" | "I" => Some(Type::Signed(width)),
            "f" | "F" => Format::ieee(width).map(Type::Float),
            "bf" if width == 16 => Some(Type::Float(Format::BF16)),
            _ => None,
        }
    }

    /// Reads a name such as `u32`.
    pub fn named(name: &str) -> Option<Type> {
        let (kind, width) = name.split_at(name.find(|it: char| it.is_ascii_digit())?);
        Type::new(kind, width.parse().ok()?)
    }

    pub fn width(self) -> u32 {
        match self {
            Type::Unsigned(width) | Type::Signed(width) => width,
            Type::Float(format) => format.width,
        }
    }

    /// The value with the low bits of `bits`.
    pub fn with_bits(self, bits: u128) -> Value {
        let bits = bits & ((1 << self.width()) - 1);
        Value { ty: self, bits }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Value {
    pub ty: Type,
    pub bits: u128,
}

impl Value {
    pub fn unsigned(width: u32, bits: u128) -> Value {
        Type::Unsigned(width).with_bits(bits)
    }

    pub fn truth(holds: bool) -> Value {
        Value::unsigned(1, holds.into())
    }

    pub fn rounded(format: Format, number: f64) -> Value {
        Type::Float(format).with_bits(format.encode(number).into())
    }

    pub fn integer(self) -> Result<i128> {
        match self.ty {
            Type::Unsigned(_) => Ok(self.bits as i128),
            Type::Signed(width) => Ok((self.bits as i128) << (128 - width) >> (128 - width)),
            Type::Float(_) => bail!("a float is used as an integer"),
        }
    }

    pub fn float(self) -> Result<(Format, f64)> {
        match self.ty {
            Type::Float(format) => Ok((format, format.decode(self.bits as u64))),
            _ => bail!("an integer is used as a float"),
        }
    }

    pub fn holds(self) -> Result<bool> {
        Ok(self.integer()? != 0)
    }

    /// The same number in another integer type, or in another float type.
    pub fn cast(self, ty: Type) -> Result<Value> {
        Ok(match ty {
            Type::Float(format) => Value::rounded(format, self.float()?.1),
            _ => ty.with_bits(self.integer()? as u128),
        })
    }

    /// `[first : last]`, which reverses the bits if `first` is the lower.
    pub fn slice(self, first: u32, last: u32) -> Value {
        let width = first.abs_diff(last) + 1;
        let bits = self.bits >> first.min(last);
        match first < last {
            true => Value::unsigned(width, bits.reverse_bits() >> (128 - width)),
            false => Value::unsigned(width, bits),
        }
    }

    /// This value with `part` in place of its bits from `lowest` on.
    pub fn with_part(self, lowest: u32, part: Value) -> Value {
        let mask = part.ty.with_bits(u128::MAX).bits;
        (self.ty).with_bits(self.bits & !(mask << lowest) | part.bits << lowest)
    }
}
