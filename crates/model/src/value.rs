//! Scalar and vector values, with poison for each lane.

use std::fmt;
use std::sync::Arc;

use dagsel_runtime::eval::float_to_f64;
use dagsel_runtime::ir::Type;

/// The bits of one lane, zero-extended, or `None` for poison.
pub type Lane = Option<u128>;

/// One byte of memory, or `None` for poison.
pub type Byte = Option<u8>;

/// A value of some [`Type`]. Two values are equal if their types, bits and poison are.
#[derive(Clone, PartialEq, Eq)]
pub struct Value {
    ty: Type,
    lanes: Lanes,
}

#[derive(Clone, PartialEq, Eq)]
enum Lanes {
    Poison,
    /// Stored as two halves, which need less alignment than a `u128` and so make `Value` smaller.
    Scalar([u64; 2]),
    Vector(Arc<[Lane]>),
}

impl Value {
    /// The result of an operation that has none.
    pub const VOID: Value = Value {
        ty: Type::VOID,
        lanes: Lanes::Scalar([0, 0]),
    };

    /// The low bits of `bits` in every lane. A void or opaque value keeps them all.
    #[inline]
    pub fn new(ty: Type, bits: u128) -> Value {
        Value::from_fn(ty, |_| Some(bits))
    }

    /// Poison in every lane.
    pub fn poison(ty: Type) -> Value {
        Value::from_fn(ty, |_| None)
    }

    /// Builds a value by calling `lane` for each index. Each result is truncated to the lane width
    /// of `ty`.
    #[inline]
    pub fn from_fn(ty: Type, mut lane: impl FnMut(u32) -> Lane) -> Value {
        let mask = match ty.width() {
            0 => u128::MAX,
            _ => ty.mask(),
        };
        let mut masked = |index| lane(index).map(|bits| bits & mask);
        let lanes = if ty.is_vector() {
            Lanes::Vector((0..ty.lanes()).map(masked).collect())
        } else {
            masked(0).map_or(Lanes::Poison, |bits| {
                Lanes::Scalar([bits as u64, (bits >> 64) as u64])
            })
        };
        Value { ty, lanes }
    }

    /// Reads a value from memory, where `byte` gives the byte at each offset. `None` is a poison
    /// byte.
    pub fn from_bytes(ty: Type, byte: impl Fn(usize) -> Option<u8>) -> Value {
        Value::from_pieces(ty, 8, |index| byte(index as usize).map(u128::from))
    }

    /// Concatenates pieces of `piece_width` bits, the first lowest, and splits the result into
    /// lanes.
    fn from_pieces(ty: Type, piece_width: u32, piece: impl Fn(u32) -> Lane) -> Value {
        let width = ty.width();
        Value::from_fn(ty, |lane| {
            let (mut bits, mut filled) = (0, 0);
            while filled < width {
                let position = lane * width + filled;
                let skipped = position % piece_width;
                bits |= piece(position / piece_width)? >> skipped << filled;
                filled += piece_width - skipped;
            }
            Some(bits)
        })
    }

    #[inline]
    pub fn ty(&self) -> Type {
        self.ty
    }

    /// One lane. A scalar returns itself for every index, and a vector returns poison past its end.
    #[inline]
    pub fn lane(&self, index: u32) -> Lane {
        match &self.lanes {
            Lanes::Poison => None,
            Lanes::Scalar([low, high]) => Some(u128::from(*low) | u128::from(*high) << 64),
            Lanes::Vector(lanes) => *lanes.get(index as usize)?,
        }
    }

    /// The bits of a scalar, unless it is poison.
    #[inline]
    pub fn bits(&self) -> Lane {
        self.lane(0)
    }

    pub fn lanes(&self) -> impl Iterator<Item = Lane> + Clone {
        (0..self.ty.lanes()).map(|index| self.lane(index))
    }

    /// Whether any lane is poison.
    #[inline]
    pub fn has_poison(&self) -> bool {
        self.lanes().any(|lane| lane.is_none())
    }

    /// The bytes that a store writes, lowest first. `None` is a poison byte.
    pub fn bytes(&self) -> impl Iterator<Item = Option<u8>> {
        (0..self.ty.size_in_bytes()).map(|index| {
            let width = self.ty.width();
            let lanes = index * 8 / width..(index * 8 + 8).div_ceil(width).min(self.ty.lanes());
            lanes.into_iter().try_fold(0, |byte, lane| {
                let (bits, start) = (self.lane(lane)?, lane * width);
                let placed =
                    bits >> (index * 8).saturating_sub(start) << start.saturating_sub(index * 8);
                Some(byte | placed as u8)
            })
        })
    }

    /// The same bits as `ty`, with lane 0 lowest. Bits past the end come from `padding`, and a lane
    /// that takes any bit from poison is poison.
    pub fn bitcast(&self, ty: Type, padding: u128) -> Value {
        let width = self.ty.width();
        if width == 0 || ty.width() == 0 || self.ty.to_int() == ty.to_int() {
            return Value::from_fn(ty, |lane| self.lane(lane));
        }
        Value::from_pieces(ty, width, |lane| {
            if lane < self.ty.lanes() {
                self.lane(lane)
            } else {
                Some(padding.unbounded_shr(lane * width % 128) & self.ty.mask())
            }
        })
    }

    /// This value with each poison lane replaced by `any_bits()`.
    #[must_use]
    pub fn frozen(&self, mut any_bits: impl FnMut() -> u128) -> Value {
        Value::from_fn(self.ty, |lane| {
            Some(self.lane(lane).unwrap_or_else(&mut any_bits))
        })
    }
}

/// `i32 0x2a`, `f32 1.5 (0x3fc00000)`, `v2i8 <0x1, poison>`.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lanes = self.lanes().map(|lane| match lane {
            None => "poison".to_owned(),
            Some(bits) if self.ty.is_float() => {
                format!("{:?} ({bits:#x})", float_to_f64(self.ty, bits))
            }
            Some(bits) => format!("{bits:#x}"),
        });
        let lanes = lanes.collect::<Vec<_>>().join(", ");
        if self.ty.is_vector() {
            write!(f, "{} <{lanes}>", self.ty)
        } else {
            write!(f, "{} {lanes}", self.ty)
        }
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Whether the float `found` has the sign of `exact`, and is at most `ulps` floats from it. All
/// NaNs count as equal.
pub fn is_within_ulps(ty: Type, exact: u128, found: u128, ulps: u32) -> bool {
    match [exact, found].map(|bits| float_to_f64(ty, bits).is_nan()) {
        [false, false] => exact.abs_diff(found) <= ulps.into(),
        [first, second] => first == second,
    }
}
