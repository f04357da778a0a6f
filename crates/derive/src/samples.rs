//! Seeded test values.

use dagsel_runtime::eval::float_from_f64;
use dagsel_runtime::ir::Type;
use fastrand::Rng;

use crate::lists::distinct;
use crate::tree::{Head, Tree, Values, mask};

const FLOATS: [f64; 15] = [
    2.5,
    -7.25,
    1.0,
    0.0,
    -0.0,
    -1.0,
    0.5,
    0.1,
    1e3,
    3e9,
    1.5e19,
    -1e19,
    1e-40,
    f64::INFINITY,
    f64::NAN,
];

/// How many inputs are drawn for each one that a left side must have a value on.
const TRIES: usize = 12;

pub fn seeded() -> Rng {
    Rng::with_seed(0x00da_65e1)
}

/// Constants of the kinds that programs have. Those on which an operation is nothing special come
/// first.
pub fn constants(ty: Type) -> Vec<u64> {
    let (mut rng, width) = (seeded(), ty.width());
    let mut all = Vec::new();
    if ty.is_float() {
        all.extend(FLOATS.map(|it| float_from_f64(ty, it) as u64));
        all.extend((0..48).map(|_| any(&mut rng, ty)));
        return distinct(all);
    }
    all.extend([13, 1000, -300].map(|it: i64| it as u64));
    for bits in 2..=width {
        let short = |rng: &mut Rng| (rng.i64(..) >> (64 - bits)) as u64;
        let digits = rng.i64(..) >> rng.u32(32..62);
        all.extend([
            short(&mut rng),
            short(&mut rng),
            (digits as u64) << (bits - 1),
        ]);
        all.push((rng.u64(1..2048) << (bits - 1)).wrapping_add(rng.u64(..8)));
    }
    for power in (0..width).map(|it| 1u64 << it) {
        let near = [power - 1, power, power + 1];
        all.extend(near.into_iter().flat_map(|it| [it, it.wrapping_neg()]));
    }
    all.extend(0..=u64::from(width));
    distinct(all.into_iter().map(|it| it & mask(ty)))
}

/// A random value that is often small or at an edge.
pub fn any(rng: &mut Rng, ty: Type) -> u64 {
    let bits = match rng.u32(..8) {
        0 if ty.is_float() => float_from_f64(ty, FLOATS[rng.usize(..FLOATS.len())]) as u64,
        1..6 if ty.is_float() => {
            let scale = f64::from(rng.i32(-4..66)).exp2();
            float_from_f64(ty, f64::from(rng.i32(..)) / 2e9 * scale) as u64
        }
        0 => rng.i64(-2..3) as u64,
        1 => (1u64 << rng.u32(..ty.width())) - rng.u64(..2),
        2 => rng.u64(..u64::from(ty.width()) + 2),
        3 => (rng.i64(..) >> rng.u32(..64)) as u64,
        _ => rng.u64(..),
    };
    bits & mask(ty)
}

/// Up to `count` inputs on which `left` has a value, each with that value. They have the constants
/// of `constants`, and their other variables are often near those or near each other.
pub fn inputs(rng: &mut Rng, left: &Tree, constants: &Values, count: usize) -> Vec<(Values, u64)> {
    let variables = left.variables();
    let draw = |_| {
        let mut values = *constants;
        for variable in &variables {
            let Head::Value(number) = variable.head else {
                continue;
            };
            let other = &variables[rng.usize(..variables.len())];
            let near = other.evaluate(&values).filter(|_| other != variable);
            values[number] = match (near, rng.u32(..4)) {
                (Some(near), 0) => near,
                (Some(near), 1) => near.wrapping_add_signed(rng.i64(-1..2)) & mask(variable.ty),
                _ => any(rng, variable.ty),
            };
        }
        Some((values, left.evaluate(&values)?))
    };
    (0..count * TRIES).filter_map(draw).take(count).collect()
}

/// A set of samples, by their positions.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Subset(Vec<u64>);

impl Subset {
    pub fn and(&self, other: &Subset) -> Subset {
        Subset(Vec::from_iter(
            self.0.iter().zip(&other.0).map(|(a, b)| a & b),
        ))
    }

    pub fn without(&self, other: &Subset) -> Subset {
        Subset(Vec::from_iter(
            self.0.iter().zip(&other.0).map(|(a, b)| a & !b),
        ))
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|it| it.count_ones() as usize).sum()
    }

    pub fn has(&self, position: usize) -> bool {
        self.0[position / 64] >> (position % 64) & 1 == 1
    }
}

impl FromIterator<bool> for Subset {
    fn from_iter<I: IntoIterator<Item = bool>>(members: I) -> Subset {
        let members = Vec::from_iter(members);
        let word = |chunk: &[bool]| chunk.iter().rfold(0, |word, &it| word << 1 | u64::from(it));
        Subset(members.chunks(64).map(word).collect())
    }
}
