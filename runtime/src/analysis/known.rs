//! The known bits and sign bits of one scalar.

use crate::ir::Type;

/// The bits that are known, unless the value is poison. Vectors and scalars wider than 64 bits are
/// not tracked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Known {
    zeros: u64,
    ones: u64,
    /// 0 for a type that is not tracked.
    width: u32,
    /// Leading bits that are equal, even where their value is not known.
    equal_bits: u32,
}

/// A mask of the lowest `count` bits.
pub(super) fn low_bits(count: u32) -> u64 {
    !u64::MAX.unbounded_shl(count)
}

impl Known {
    pub fn nothing(ty: Type) -> Known {
        let is_tracked = !ty.is_vector() && ty.width() <= 64;
        Known {
            zeros: 0,
            ones: 0,
            width: if is_tracked { ty.width() } else { 0 },
            equal_bits: 1,
        }
    }

    pub fn constant(ty: Type, bits: u64) -> Known {
        Known::nothing(ty).with(!bits, bits)
    }

    pub fn zeros(self) -> u64 {
        self.zeros
    }

    pub fn ones(self) -> u64 {
        self.ones
    }

    /// A lower bound on the number of leading bits that are equal.
    pub fn sign_bits(self) -> u32 {
        (self.equal_bits.max(self.leading_zeros())).max(self.leading(self.ones))
    }

    /// The value, if every bit is known.
    pub fn value(self) -> Option<u64> {
        (self.width > 0 && self.zeros | self.ones == self.mask()).then_some(self.ones)
    }

    /// Adds known zeros and known ones.
    #[must_use]
    pub fn with(self, zeros: u64, ones: u64) -> Known {
        Known {
            zeros: self.zeros | zeros & self.mask(),
            ones: self.ones | ones & self.mask(),
            ..self
        }
    }

    /// Adds the fact that `count` leading bits are equal.
    #[must_use]
    pub fn with_sign_bits(self, count: u32) -> Known {
        Known {
            equal_bits: self.equal_bits.max(count.min(self.width)),
            ..self
        }
    }

    /// What is known of a value that may be either of the two.
    #[must_use]
    pub fn either(self, other: Known) -> Known {
        Known {
            zeros: self.zeros & other.zeros,
            ones: self.ones & other.ones,
            equal_bits: self.sign_bits().min(other.sign_bits()),
            ..self
        }
    }

    pub(super) fn with_trailing_zeros(self, count: u32) -> Known {
        self.with(low_bits(count), 0)
    }

    /// Adds the fact that the value, read as unsigned, is at most `limit`.
    pub(super) fn at_most(self, limit: u128) -> Known {
        self.with(!low_bits(128 - limit.leading_zeros()), 0)
    }

    /// What is known of the value with every bit flipped.
    pub(super) fn not(self) -> Known {
        Known {
            zeros: self.ones,
            ones: self.zeros,
            ..self
        }
    }

    pub(super) fn width(self) -> u32 {
        self.width
    }

    pub(super) fn mask(self) -> u64 {
        low_bits(self.width)
    }

    /// The greatest unsigned value. The least is [`Known::ones`].
    pub(super) fn max(self) -> u128 {
        (!self.zeros & self.mask()).into()
    }

    pub(super) fn trailing_zeros(self) -> u32 {
        self.zeros.trailing_ones()
    }

    pub(super) fn leading_zeros(self) -> u32 {
        self.leading(self.zeros)
    }

    /// The bits that a signed number needs to hold the value.
    pub(super) fn signed_width(self) -> u32 {
        self.width + 1 - self.sign_bits()
    }

    /// The known zeros and ones, with the sign bit repeated up to 64 bits.
    pub(super) fn sign_extended(self) -> [i64; 2] {
        let unused = 64 - self.width;
        [self.zeros, self.ones].map(|bits| (bits << unused) as i64 >> unused)
    }

    fn leading(self, bits: u64) -> u32 {
        bits.unbounded_shl(64 - self.width).leading_ones()
    }
}
