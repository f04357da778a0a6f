//! Binary floating-point formats. An `f64` holds a number of any of them, even a signalling NaN.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Format {
    pub width: u32,
    fraction: u32,
}

pub const QUIET_BIT: u64 = 1 << 51;

impl Format {
    pub const BF16: Format = Format::new(16, 7);
    pub const F16: Format = Format::new(16, 10);
    pub const F32: Format = Format::new(32, 23);
    pub const F64: Format = Format::new(64, 52);

    const fn new(width: u32, fraction: u32) -> Format {
        Format { width, fraction }
    }

    pub fn ieee(width: u32) -> Option<Format> {
        let formats = [Format::F16, Format::F32, Format::F64];
        formats.into_iter().find(|it| it.width == width)
    }

    fn bias(self) -> i32 {
        (1 << (self.width - self.fraction - 2)) - 1
    }

    fn infinity(self) -> u64 {
        (2 * self.bias() as u64 + 1) << self.fraction
    }

    /// The exponent field, which is biased.
    pub fn exponent(self, bits: u64) -> i32 {
        ((bits & self.infinity()) >> self.fraction) as i32
    }

    pub fn decode(self, bits: u64) -> f64 {
        let fraction = bits & ((1 << self.fraction) - 1);
        let unit = |exponent| exponent - self.bias() - self.fraction as i32;
        let size = match self.exponent(bits) {
            _ if self == Format::F64 => return f64::from_bits(bits),
            0 => fraction as f64 * two_to(unit(1)),
            exponent if exponent > 2 * self.bias() => {
                f64::from_bits(Format::F64.infinity() | fraction << (52 - self.fraction))
            }
            exponent => (fraction | 1 << self.fraction) as f64 * two_to(unit(exponent)),
        };
        f64::from_bits(size.to_bits() | bits >> (self.width - 1) << 63)
    }

    /// Rounds to nearest, and ties to even.
    pub fn encode(self, number: f64) -> u64 {
        let bits = number.to_bits();
        let exponent = (Format::F64.exponent(bits) - 1023).max(1 - self.bias());
        let size = if self == Format::F64 {
            return bits;
        } else if number.is_nan() {
            self.infinity() | (bits << 12 >> (64 - self.fraction)).max(1)
        } else if exponent > self.bias() {
            self.infinity()
        } else {
            let units = number.abs() * two_to(self.fraction as i32 - exponent);
            // The leading bit of a normal number carries into the exponent.
            (((exponent + self.bias() - 1) as u64) << self.fraction)
                + units.round_ties_even() as u64
        };
        size | bits >> 63 << (self.width - 1)
    }
}

fn two_to(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

/// A mantissa from 0.5 up to 1, and an exponent. Zeros, infinities and NaNs stay as they are.
pub fn split(number: f64) -> (f64, i32) {
    if number.is_subnormal() {
        let (mantissa, exponent) = split(number * two_to(64));
        (mantissa, exponent - 64)
    } else if number.is_normal() {
        let bits = number.to_bits();
        let mantissa = f64::from_bits(bits & !Format::F64.infinity() | 0.5f64.to_bits());
        (mantissa, Format::F64.exponent(bits) - 1022)
    } else {
        (number, 0)
    }
}

/// `number` times two to the `power`, rounded once.
pub fn scale(number: f64, power: i128) -> f64 {
    let (mantissa, exponent) = split(number);
    let total = (power + i128::from(exponent)).clamp(-1100, 1100) as i32;
    mantissa * two_to(total / 2) * two_to(total - total / 2)
}
