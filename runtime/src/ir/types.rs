//! Value types, packed into 16 bits. Pointers are integers.

use core::fmt;

use serde::{Deserialize, Serialize};

/// The type of a value: an integer, a float, a vector of either, a host's opaque type, or void.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Type(u16);

const WIDTH_MASK: u16 = 0xff;
const FLOAT_BIT: u16 = 1 << 8;
/// No float has an odd width, so the lowest bit of one tells `bf16` from `f16`.
const BRAIN_BIT: u16 = 1;
const LANES_SHIFT: u16 = 9;
const OPAQUE_BIT: u16 = 1 << 15;

impl Type {
    /// The widest integer.
    pub const MAX_WIDTH: u32 = 128;
    /// The longest vector.
    pub const MAX_LANES: u32 = 64;

    /// The type of a node that has no result.
    pub const VOID: Type = Type(0);
    pub const I1: Type = Type(1);
    pub const I8: Type = Type(8);
    pub const I16: Type = Type(16);
    pub const I32: Type = Type(32);
    pub const I64: Type = Type(64);
    pub const I128: Type = Type(128);
    pub const F16: Type = Type(FLOAT_BIT | 16);
    /// The upper half of an `f32`.
    pub const BF16: Type = Type(FLOAT_BIT | 16 | BRAIN_BIT);
    pub const F32: Type = Type(FLOAT_BIT | 32);
    pub const F64: Type = Type(FLOAT_BIT | 64);

    /// The integer of `width` bits, from 1 to [`Type::MAX_WIDTH`].
    #[inline]
    pub const fn int(width: u32) -> Option<Type> {
        match width {
            1..=Self::MAX_WIDTH => Some(Type(width as u16)),
            _ => None,
        }
    }

    /// The IEEE float of 16, 32 or 64 bits.
    pub const fn float(width: u32) -> Option<Type> {
        match width {
            16 | 32 | 64 => Some(Type(FLOAT_BIT | width as u16)),
            _ => None,
        }
    }

    /// A type that a host declares. dagsel only compares it with others.
    pub const fn opaque(number: u8) -> Type {
        Type(OPAQUE_BIT | number as u16)
    }

    /// A vector of this type's element, up to [`Type::MAX_LANES`]. One lane is the element itself.
    #[inline]
    pub const fn with_lanes(self, lanes: u32) -> Option<Type> {
        match lanes {
            1 => Some(self.element()),
            2..=Self::MAX_LANES if self.width() > 0 => {
                Some(Type(self.element().0 | (lanes as u16 - 1) << LANES_SHIFT))
            }
            _ => None,
        }
    }

    /// As many lanes as this type has, of the scalar `element`.
    pub const fn with_element(self, element: Type) -> Type {
        Type(element.element().0 | (self.lanes() as u16 - 1) << LANES_SHIFT)
    }

    /// The integer type of the same shape and size.
    #[inline]
    pub const fn to_int(self) -> Type {
        Type(self.0 & !(FLOAT_BIT | (self.0 / FLOAT_BIT) & BRAIN_BIT))
    }

    /// The type of one lane.
    #[inline]
    pub const fn element(self) -> Type {
        Type(self.0 & (OPAQUE_BIT | FLOAT_BIT | WIDTH_MASK))
    }

    /// The number of lanes, 1 for a scalar.
    #[inline]
    pub const fn lanes(self) -> u32 {
        ((self.0 & !OPAQUE_BIT) >> LANES_SHIFT) as u32 + 1
    }

    /// The bits in one lane, 0 for void and opaque types.
    #[inline]
    pub const fn width(self) -> u32 {
        if self.is_opaque() {
            0
        } else {
            (self.to_int().0 & WIDTH_MASK) as u32
        }
    }

    /// The bits of a float's significand, without the hidden one.
    pub const fn fraction_width(self) -> u32 {
        match self.element() {
            Type::BF16 => 7,
            Type::F16 => 10,
            Type::F32 => 23,
            _ => 52,
        }
    }

    /// The bits in all lanes.
    #[inline]
    pub const fn size_in_bits(self) -> u32 {
        self.width() * self.lanes()
    }

    /// The bytes that a load or a store touches.
    #[inline]
    pub const fn size_in_bytes(self) -> u32 {
        self.size_in_bits().div_ceil(8)
    }

    /// One lane with all its bits set.
    #[inline]
    pub const fn mask(self) -> u128 {
        match self.width() {
            width @ 0..128 => (1 << width) - 1,
            _ => u128::MAX,
        }
    }

    /// The bits of one lane, read as a signed number.
    #[inline]
    pub const fn signed(self, bits: u128) -> i128 {
        let unused = 128u32.wrapping_sub(self.width()) % 128;
        (bits << unused) as i128 >> unused
    }

    /// Whether this is an integer or a vector of integers.
    #[inline]
    pub const fn is_int(self) -> bool {
        self.width() > 0 && !self.is_float()
    }

    #[inline]
    pub const fn is_scalar_int(self) -> bool {
        self.is_int() && !self.is_vector()
    }

    /// Whether this is a float or a vector of floats.
    #[inline]
    pub const fn is_float(self) -> bool {
        self.0 & FLOAT_BIT != 0
    }

    #[inline]
    pub const fn is_vector(self) -> bool {
        self.lanes() > 1
    }

    #[inline]
    pub const fn is_opaque(self) -> bool {
        self.0 & OPAQUE_BIT != 0
    }

    /// The number that stands for this type in a table.
    #[inline]
    pub const fn code(self) -> u16 {
        self.0
    }

    /// The type of a code in a table. One that names no type reads as void. The commonest results
    /// of instructions are tested first.
    #[inline]
    pub(crate) fn from_table(code: u64) -> Type {
        match code {
            0..=128 => Type(code as u16),
            _ if code == Type::F32.0.into() => Type::F32,
            _ => Type::from_code(code as u16).unwrap_or(Type::VOID),
        }
    }

    #[inline]
    pub(crate) const fn from_valid_code(code: u16) -> Type {
        Type(code)
    }

    /// The inverse of [`Type::code`], for the codes that name a type.
    pub fn from_code(code: u16) -> Option<Type> {
        let candidate = Type(code);
        let element = match (
            candidate.is_opaque(),
            candidate.is_float(),
            candidate.width(),
        ) {
            (true, ..) => Type::opaque(code as u8),
            _ if candidate.element() == Type::BF16 => Type::BF16,
            (_, true, width) => Type::float(width)?,
            (_, false, 0) => Type::VOID,
            (_, false, width) => Type::int(width)?,
        };
        element
            .with_lanes(candidate.lanes())
            .filter(|ty| *ty == candidate)
    }

    /// The inverse of `Display`: `i32`, `f16`, `bf16`, `v4f32`, `opaque3`, `void`.
    pub fn from_name(name: &str) -> Option<Type> {
        if name == "void" {
            return Some(Type::VOID);
        }
        if let Some(number) = name.strip_prefix("opaque") {
            return number.parse().ok().map(Type::opaque);
        }
        let (prefix, scalar) = name.split_at(name.find(['i', 'f', 'b'])?);
        let lanes = match prefix {
            "" => 1,
            _ => prefix.strip_prefix('v')?.parse().ok()?,
        };
        let element = match scalar.split_at(1) {
            ("i", width) => Type::int(width.parse().ok()?),
            ("f", width) => Type::float(width.parse().ok()?),
            _ => (scalar == "bf16").then_some(Type::BF16),
        };
        element?.with_lanes(lanes)
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Type::VOID {
            return f.write_str("void");
        }
        if self.is_opaque() {
            return write!(f, "opaque{}", self.0 & WIDTH_MASK);
        }
        if self.is_vector() {
            write!(f, "v{}", self.lanes())?;
        }
        let kind = match self.element() {
            Type::BF16 => "bf",
            _ if self.is_float() => "f",
            _ => "i",
        };
        write!(f, "{kind}{}", self.width())
    }
}

impl fmt::Debug for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use alloc::string::ToString;

    use super::*;

    #[test]
    fn every_type_survives_its_name_and_its_code() {
        let types = (0..=u16::MAX).filter_map(Type::from_code);
        assert_eq!(types.clone().count(), 1 + 256 + (128 + 4) * 64);
        for ty in types {
            assert_eq!(Type::from_name(&ty.to_string()), Some(ty));
        }
    }
}
