//! Bit-blasts integer operations into BDDs. Bit 0 comes first.

use std::iter::{repeat, zip};

use dagsel_runtime::ir::Op;

use super::bdd::{Bit, Diagrams};

pub type Bits = Vec<Bit>;

pub fn literal(bits: u128, width: usize) -> Bits {
    (0..width).map(|at| Bit::of(bits >> at & 1 == 1)).collect()
}

fn extend(bits: &[Bit], fill: Bit, width: usize) -> Bits {
    let filled = bits.iter().copied().chain(repeat(fill));
    filled.take(width).collect()
}

fn reversed(bits: &[Bit]) -> Bits {
    bits.iter().rev().copied().collect()
}

impl Diagrams {
    /// `None` if the operation is not modelled, or takes too many steps. Poison is any value.
    pub fn operation(&mut self, op: Op, width: usize, operands: &[&[Bit]]) -> Option<Bits> {
        let (a, b) = (operands[0], *operands.get(1).unwrap_or(&operands[0]));
        let sign = *a.last()?;
        match op {
            Op::TRUNC | Op::ZEXT | Op::ANYEXT | Op::LOW_HALF | Op::BITCONVERT => {
                Some(extend(a, Bit::ZERO, width))
            }
            Op::SEXT => Some(extend(a, sign, width)),
            Op::HIGH_HALF => Some(a[width..].to_vec()),
            Op::BUILD_PAIR => Some([a, b].concat()),
            Op::BITREVERSE => Some(reversed(a)),
            Op::SELECT => self.choose(a[0], b, operands[2]),
            Op::AND => (zip(a, b).map(|(&a, &b)| self.select(a, b, Bit::ZERO))).collect(),
            Op::OR => (zip(a, b).map(|(&a, &b)| self.select(a, Bit::ONE, b))).collect(),
            Op::XOR => zip(a, b).map(|(&a, &b)| self.xor(a, b)).collect(),
            Op::ADD => self.sum(a, b, Bit::ZERO),
            Op::SUB => self.difference(a, b),
            Op::ABS => {
                let negated = self.difference(&literal(0, width), a)?;
                self.choose(sign, &negated, a)
            }
            Op::SRL => self.shift_right(a, b, Bit::ZERO),
            Op::SRA => self.shift_right(a, b, sign),
            Op::SHL => Some(reversed(&self.shift_right(&reversed(a), b, Bit::ZERO)?)),
            Op::CTPOP => self.count_ones(a),
            Op::CTTZ | Op::CTTZ_ZERO_UNDEF => self.trailing_zeros(a),
            Op::CTLZ | Op::CTLZ_ZERO_UNDEF => self.trailing_zeros(&reversed(a)),
            Op::UMIN | Op::SMIN | Op::UMAX | Op::SMAX => {
                let is_less = self.is_less(a, b, matches!(op, Op::SMIN | Op::SMAX))?;
                match op {
                    Op::UMIN | Op::SMIN => self.choose(is_less, a, b),
                    _ => self.choose(is_less, b, a),
                }
            }
            _ => Some(vec![self.comparison(op, a, b)?]),
        }
    }

    fn comparison(&mut self, op: Op, a: &[Bit], b: &[Bit]) -> Option<Bit> {
        let is_signed = matches!(op, Op::SETLT | Op::SETLE | Op::SETGT | Op::SETGE);
        let strict = match op {
            Op::SETNE | Op::SETEQ => zip(a, b).rev().try_fold(Bit::ZERO, |any, (&a, &b)| {
                let differs = self.xor(a, b)?;
                self.select(differs, Bit::ONE, any)
            }),
            Op::SETLT | Op::SETULT | Op::SETGE | Op::SETUGE => self.is_less(a, b, is_signed),
            Op::SETGT | Op::SETUGT | Op::SETLE | Op::SETULE => self.is_less(b, a, is_signed),
            _ => None,
        }?;
        match op {
            Op::SETEQ | Op::SETGE | Op::SETUGE | Op::SETLE | Op::SETULE => self.not(strict),
            _ => Some(strict),
        }
    }

    /// The highest bit that differs decides.
    fn is_less(&mut self, a: &[Bit], b: &[Bit], is_signed: bool) -> Option<Bit> {
        let mut is_less = Bit::ZERO;
        for (at, (&x, &y)) in zip(a, b).enumerate() {
            let is_sign = is_signed && at + 1 == a.len();
            let differs = self.xor(x, y)?;
            is_less = self.select(differs, if is_sign { x } else { y }, is_less)?;
        }
        Some(is_less)
    }

    fn choose(&mut self, condition: Bit, a: &[Bit], b: &[Bit]) -> Option<Bits> {
        (zip(a, b).map(|(&a, &b)| self.select(condition, a, b))).collect()
    }

    fn sum(&mut self, a: &[Bit], b: &[Bit], mut carry: Bit) -> Option<Bits> {
        let add = |(&a, &b)| {
            let differs = self.xor(a, b)?;
            let sum = self.xor(differs, carry)?;
            carry = self.select(differs, carry, a)?;
            Some(sum)
        };
        zip(a, b).map(add).collect()
    }

    fn difference(&mut self, a: &[Bit], b: &[Bit]) -> Option<Bits> {
        let inverted: Option<Bits> = b.iter().map(|&bit| self.not(bit)).collect();
        self.sum(a, &inverted?, Bit::ONE)
    }

    fn shift_right(&mut self, a: &[Bit], amount: &[Bit], fill: Bit) -> Option<Bits> {
        let distances = (0..).map(|at| 1 << at).take_while(|&it| it < a.len());
        zip(distances, amount).try_fold(a.to_vec(), |bits, (distance, &is_moved)| {
            self.choose(is_moved, &extend(&bits[distance..], fill, a.len()), &bits)
        })
    }

    fn trailing_zeros(&mut self, a: &[Bit]) -> Option<Bits> {
        let count = |at: usize| literal(at as u128, a.len());
        (a.iter().enumerate().rev()).try_fold(count(a.len()), |later, (at, &bit)| {
            self.choose(bit, &count(at), &later)
        })
    }

    /// Works down from the top. Entry `n` is the total if `n` of the bits still to come are set.
    fn count_ones(&mut self, a: &[Bit]) -> Option<Bits> {
        let counts = 0..=a.len() as u128;
        let mut totals: Vec<_> = counts.map(|count| literal(count, a.len())).collect();
        for &bit in a.iter().rev() {
            let pairs = totals.windows(2);
            totals = (pairs.map(|it| self.choose(bit, &it[1], &it[0]))).collect::<Option<_>>()?;
        }
        totals.pop()
    }
}

#[cfg(test)]
mod tests {
    use dagsel_runtime::eval;
    use dagsel_runtime::ir::{OpClass, Type};

    use super::*;

    #[test]
    fn operations_agree_with_the_evaluator() {
        let (narrow, wide, mut modelled) = (Type::int(4).unwrap(), Type::I8, 0);
        for op in Op::all_generic().filter(|op| op.is_scalar_function()) {
            let (ty, from) = match op {
                Op::ZEXT | Op::SEXT | Op::ANYEXT | Op::BUILD_PAIR => (wide, narrow),
                Op::TRUNC | Op::LOW_HALF | Op::HIGH_HALF => (narrow, wide),
                _ if op.class() == OpClass::Compare => (Type::I1, narrow),
                _ => (narrow, narrow),
            };
            let mut is_modelled = false;
            for all in 0..256 {
                let first = if op == Op::SELECT { 1 } else { from.mask() };
                let values = [all & first, all >> 4, 9];
                let [a, b, c] = values.map(|it| literal(it, from.width() as usize));
                let found = Diagrams::new().operation(op, ty.width() as usize, &[&a, &b, &c]);
                if let (Some(found), Ok(expected)) = (found, eval::scalar(op, ty, from, values)) {
                    assert!(found == literal(expected, found.len()), "{op:?} {values:?}");
                    is_modelled = true;
                }
            }
            modelled += usize::from(is_modelled);
        }
        assert_eq!(modelled, 38);
    }
}
