//! Seeded operands, half of them at the edges of their type.

use dagsel_runtime::eval::float_from_f64;
use dagsel_runtime::ir::Type;
use dagsel_verify::value::Value;
use fastrand::Rng;

/// Around the widths that shifts and bit fields care about.
const SMALL: [u128; 14] = [0, 1, 2, 7, 8, 15, 16, 24, 31, 32, 33, 63, 64, 256];

/// Ties, and the ends of the ranges of the integers and of `f16`.
const FLOATS: [f64; 13] = [
    0.0,
    0.5,
    1.0,
    1.5,
    2.5,
    65504.0,
    65520.0,
    2147483648.0,
    4294967296.0,
    9223372036854775808.0,
    18446744073709551616.0,
    f64::INFINITY,
    f64::NAN,
];

pub fn draw(ty: Type, rng: &mut Rng) -> Value {
    let element = ty.element();
    Value::from_fn(ty, |_| {
        let bits = if ty.is_float() {
            float(element, rng)
        } else {
            integer(element, rng)
        };
        Some(bits & element.mask())
    })
}

fn integer(ty: Type, rng: &mut Rng) -> u128 {
    let small = SMALL[rng.usize(..SMALL.len())];
    match rng.u8(..8) {
        0 | 1 => small,
        2 => small.wrapping_neg(),
        3 => (ty.mask() >> 1) + rng.u128(..2),
        4 | 5 => rng.u128(..=ty.mask()) >> rng.u32(..ty.width()),
        _ => rng.u128(..),
    }
}

fn float(ty: Type, rng: &mut Rng) -> u128 {
    let (infinity, least_normal) = (float_from_f64(ty, f64::INFINITY), 1 << ty.fraction_width());
    let size = match rng.u8(..8) {
        0..3 => float_from_f64(ty, FLOATS[rng.usize(..FLOATS.len())]),
        3 => [
            1,
            least_normal - 1,
            least_normal,
            infinity - 1,
            infinity + 1,
        ][rng.usize(..5)],
        4 | 5 => float_from_f64(ty, rng.f64() * f64::from(1 << rng.u8(..10))),
        _ => rng.u128(..),
    };
    size ^ u128::from(rng.bool()) << (ty.width() - 1)
}
