//! OpenCL's integer, common and relational functions that are a few operations.

use dagsel_runtime::eval::float_from_f64;
use dagsel_runtime::ir::{Flags, NodeId, Op, Type};

use super::function::Lowering;
use super::meaning::{FloatFormula, IntegerFormula};

impl Lowering<'_> {
    /// An operation whose result has the type of its first operand.
    pub fn apply(&mut self, op: Op, operands: &[NodeId]) -> NodeId {
        self.arithmetic(op, self.type_of(operands[0]), Flags::NONE, operands)
    }

    /// The same, with a constant as the second operand.
    pub fn apply_constant(&mut self, op: Op, value: NodeId, bits: u128) -> NodeId {
        let constant = self.builder.constant(self.type_of(value), bits);
        self.apply(op, &[value, constant])
    }

    pub fn compare(&mut self, op: Op, a: NodeId, b: NodeId) -> NodeId {
        let ty = self.type_of(a).with_element(Type::I1);
        self.arithmetic(op, ty, Flags::NONE, &[a, b])
    }

    pub fn choose(&mut self, condition: NodeId, yes: NodeId, no: NodeId) -> NodeId {
        match self.builder.function().constant(condition) {
            Some(0) => no,
            Some(_) => yes,
            None => self
                .builder
                .node(Op::SELECT, self.type_of(yes), &[condition, yes, no]),
        }
    }

    /// Reinterprets the bits of `value` as `ty`, which has the same size.
    pub fn reinterpret(&mut self, value: NodeId, ty: Type) -> NodeId {
        match self.type_of(value) == ty {
            true => value,
            false => self.builder.node(Op::BITCONVERT, ty, &[value]),
        }
    }

    /// Clamps an integer to the range of `ty`, and resizes it. `signed` says whether the source and
    /// the result are signed.
    pub fn saturate(&mut self, mut value: NodeId, ty: Type, signed: (bool, bool)) -> NodeId {
        let from = self.type_of(value);
        let most = |ty: Type, is_signed: bool| ty.mask() >> u32::from(is_signed);
        let limit = most(ty, signed.1);
        if signed.0 && (!signed.1 || ty.width() < from.width()) {
            value = self.apply_constant(Op::SMAX, value, if signed.1 { !limit } else { 0 });
        }
        if limit < most(from, signed.0) {
            let min = if signed.0 { Op::SMIN } else { Op::UMIN };
            value = self.apply_constant(min, value, limit);
        }
        self.resize(value, ty, extension(signed.0))
    }

    /// `None` if the types are wrong.
    pub fn integer_formula(
        &mut self,
        formula: IntegerFormula,
        is_signed: bool,
        ty: Type,
        operands: &[NodeId],
    ) -> Option<NodeId> {
        let from = self.type_of(*operands.first()?);
        let is_regular = from.is_int() && from.width() >= 8 && from.width().is_power_of_two();
        let are_alike = operands.iter().all(|it| self.type_of(*it) == from);
        (is_regular && are_alike && ty.is_int() && ty.lanes() == from.lanes()).then_some(())?;
        let pick = |signed, unsigned| if is_signed { signed } else { unsigned };
        let (extend, halve) = (extension(is_signed), pick(Op::SRA, Op::SRL));
        let wide = from.with_element(Type::int((2 * from.width()).max(32))?);
        Some(match (formula, operands) {
            (IntegerFormula::AbsoluteDifference, [_, _]) => {
                let ends = [pick(Op::SMAX, Op::UMAX), pick(Op::SMIN, Op::UMIN)];
                let ends = ends.map(|op| self.apply(op, operands));
                self.apply(Op::SUB, &ends)
            }
            // The sum of the common bits and half of the differing ones cannot overflow.
            (IntegerFormula::HalfSum(bias), [_, _]) if from.width() == 64 => {
                let (shared, join) = [(Op::AND, Op::ADD), (Op::OR, Op::SUB)][usize::from(bias)];
                let (shared, differing) =
                    (self.apply(shared, operands), self.apply(Op::XOR, operands));
                let half = self.apply_constant(halve, differing, 1);
                self.apply(join, &[shared, half])
            }
            (IntegerFormula::HalfSum(bias), &[a, b]) => {
                let terms = [a, b].map(|it| self.resize(it, wide, extend));
                let mut sum = self.apply(Op::ADD, &terms);
                if bias != 0 {
                    sum = self.apply_constant(Op::ADD, sum, bias.into());
                }
                let half = self.apply_constant(Op::SRL, sum, 1);
                self.resize(half, from, extend)
            }
            (IntegerFormula::SaturatingMad, &[a, b, c]) if !is_signed && from.width() >= 32 => {
                let [low, high] = [Op::MUL, Op::MULHU].map(|op| self.apply(op, &[a, b]));
                let [zero, most] = [0, u128::MAX].map(|bits| self.builder.constant(from, bits));
                let (fits, sum) = (
                    self.compare(Op::SETEQ, high, zero),
                    self.apply(Op::UADDSAT, &[low, c]),
                );
                self.choose(fits, sum, most)
            }
            (IntegerFormula::SaturatingMad, &[a, b, c]) if from.width() >= 32 => {
                self.signed_saturating_mad(a, b, c)
            }
            (IntegerFormula::SaturatingMad, &[a, b, c]) => {
                let [a, b, c] = [a, b, c].map(|it| self.resize(it, wide, extend));
                let product = self.apply(Op::MUL, &[a, b]);
                let sum = self.apply(Op::ADD, &[product, c]);
                self.saturate(sum, from, (is_signed, is_signed))
            }
            (IntegerFormula::Upsample, &[high, low]) if ty.width() == 2 * from.width() => {
                self.builder.node(Op::BUILD_PAIR, ty, &[low, high])
            }
            _ => return None,
        })
    }

    /// Computes the exact result in two halves. It fits if the high half is the sign extension of
    /// the low one.
    fn signed_saturating_mad(&mut self, a: NodeId, b: NodeId, c: NodeId) -> NodeId {
        let ty = self.type_of(a);
        let sign_of =
            |this: &mut Self, it| this.apply_constant(Op::SRA, it, (ty.width() - 1).into());
        let [product, high] = [Op::MUL, Op::MULHS].map(|op| self.apply(op, &[a, b]));
        let low = self.apply(Op::ADD, &[product, c]);
        let carries = self.compare(Op::SETULT, low, c);
        let (carry, c_high) = (self.resize(carries, ty, Op::ZEXT), sign_of(self, c));
        let high = self.apply(Op::ADD, &[high, c_high]);
        let high = self.apply(Op::ADD, &[high, carry]);
        let [low_sign, high_sign] = [low, high].map(|it| sign_of(self, it));
        let limit = self.apply_constant(Op::XOR, high_sign, ty.mask() >> 1);
        let fits = self.compare(Op::SETEQ, high, low_sign);
        self.choose(fits, low, limit)
    }

    /// `None` if the types are wrong. A scalar argument goes into every lane.
    pub fn float_formula(
        &mut self,
        formula: FloatFormula,
        ty: Type,
        flags: Flags,
        operands: &[NodeId],
    ) -> Option<NodeId> {
        let operands = Vec::from_iter(operands.iter().map(|it| self.splat(*it, ty.lanes())));
        (ty.is_float() && operands.iter().all(|it| self.type_of(*it) == ty)).then_some(())?;
        let number =
            |this: &mut Self, it| (this.builder).constant(ty, float_from_f64(ty.element(), it));
        let op =
            |this: &mut Self, op, operands: &[NodeId]| this.arithmetic(op, ty, flags, operands);
        Some(match (formula, &operands[..]) {
            (FloatFormula::Scale(factor), &[x]) => {
                let factor = number(self, factor);
                op(self, Op::FMUL, &[x, factor])
            }
            (FloatFormula::Mix, &[from, to, share]) => {
                let distance = op(self, Op::FSUB, &[to, from]);
                op(self, Op::FMULADD, &[distance, share, from])
            }
            (FloatFormula::Step, &[edge, x]) => {
                let [zero, one] = [0.0, 1.0].map(|it| number(self, it));
                let is_below = self.compare(Op::SETOLT, x, edge);
                self.choose(is_below, zero, one)
            }
            (FloatFormula::SmoothStep, &[from, to, x]) => {
                let [zero, one, slope, three] = [0.0, 1.0, -2.0, 3.0].map(|it| number(self, it));
                let distances = [x, to].map(|it| op(self, Op::FSUB, &[it, from]));
                let share = self.arithmetic(Op::FDIV, ty, flags | Flags::RELAXED, &distances);
                let share = op(self, Op::FMAXNUM, &[share, zero]);
                let share = op(self, Op::FMINNUM, &[share, one]);
                let square = op(self, Op::FMUL, &[share, share]);
                let rest = op(self, Op::FMULADD, &[share, slope, three]);
                op(self, Op::FMUL, &[square, rest])
            }
            // A zero keeps its sign, and a NaN gives 0.
            (FloatFormula::Sign, &[x]) => {
                let [zero, one] = [0.0, 1.0].map(|it| number(self, it));
                let (unit, is_zero) = (
                    op(self, Op::FCOPYSIGN, &[one, x]),
                    self.compare(Op::SETOEQ, x, zero),
                );
                let (sign, is_number) =
                    (self.choose(is_zero, x, unit), self.compare(Op::SETO, x, x));
                self.choose(is_number, sign, zero)
            }
            (FloatFormula::Saturate, &[x]) => {
                let [zero, one] = [0.0, 1.0].map(|it| number(self, it));
                let positive = op(self, Op::FMAXNUM, &[x, zero]);
                op(self, Op::FMINNUM, &[positive, one])
            }
            // The distance to the nearest integer is exact. An integer gives a zero of its own sign.
            (FloatFormula::SinePi, &[x]) => {
                let [half, one, pi] = [0.5, 1.0, std::f64::consts::PI].map(|it| number(self, it));
                let size = self.apply(Op::FABS, &[x]);
                let whole = self.apply(Op::FROUNDEVEN, &[size]);
                let halved = self.apply(Op::FMUL, &[whole, half]);
                let pairs = self.apply(Op::FFLOOR, &[halved]);
                let is_even = self.compare(Op::SETOEQ, halved, pairs);
                let [rising, falling] =
                    [[size, whole], [whole, size]].map(|it| self.apply(Op::FSUB, &it));
                let turned = self.choose(is_even, rising, falling);
                let angle = self.apply(Op::FMUL, &[turned, pi]);
                let factors = [
                    self.apply(Op::FSIN, &[angle]),
                    self.apply(Op::FCOPYSIGN, &[one, x]),
                ];
                self.apply(Op::FMUL, &factors)
            }
            // Its base is never negative.
            (FloatFormula::NativePower, &[x, y]) => {
                let logarithm = self.arithmetic(Op::FLOG2, ty, flags | Flags::RELAXED, &[x]);
                let exponent = op(self, Op::FMUL, &[y, logarithm]);
                self.arithmetic(Op::FEXP2, ty, flags | Flags::RELAXED, &[exponent])
            }
            (FloatFormula::NativeTangent, [_]) => {
                let flags = flags | Flags::RELAXED;
                let parts =
                    [Op::FSIN, Op::FCOS].map(|op| self.arithmetic(op, ty, flags, &operands));
                self.arithmetic(Op::FDIV, ty, flags | Flags::AFN, &parts)
            }
            _ => return None,
        })
    }

    /// Exponentiation by squaring. For a constant exponent, the steps that it does not need fold
    /// away. `None` if the types are wrong.
    pub fn integer_power(
        &mut self,
        flags: Flags,
        base: NodeId,
        exponent: NodeId,
    ) -> Option<NodeId> {
        let (ty, count_type) = (self.type_of(base), self.type_of(exponent));
        (ty.is_float() && count_type.is_scalar_int()).then_some(())?;
        let (zero, one) = (
            self.builder.constant(count_type, 0),
            self.builder.constant(ty, float_from_f64(ty.element(), 1.0)),
        );
        let (count, mut square, mut product) = (self.apply(Op::ABS, &[exponent]), base, one);
        for bit in 0..count_type.width() {
            let masked = self.apply_constant(Op::AND, count, 1 << bit);
            let (is_set, more) = (
                self.compare(Op::SETNE, masked, zero),
                self.apply(Op::FMUL, &[product, square]),
            );
            product = self.choose(is_set, more, product);
            square = self.apply(Op::FMUL, &[square, square]);
        }
        let (is_negative, inverse) = (
            self.compare(Op::SETLT, exponent, zero),
            self.arithmetic(Op::FDIV, ty, flags, &[one, product]),
        );
        Some(self.choose(is_negative, inverse, product))
    }

    /// `bitselect`, or else `select`, which reads the top bit of each lane of a vector.
    pub fn selection(&mut self, by_bit: bool, operands: &[NodeId]) -> Option<NodeId> {
        let &[no, yes, mask] = operands else {
            return None;
        };
        let (ty, mask_type) = (self.type_of(no), self.type_of(mask));
        (ty.width() > 0 && self.type_of(yes) == ty && mask_type.to_int() == ty.to_int())
            .then_some(())?;
        if !by_bit {
            let test = if ty.is_vector() { Op::SETLT } else { Op::SETNE };
            let zero = self.builder.constant(mask_type, 0);
            let holds = self.compare(test, mask, zero);
            return Some(self.choose(holds, yes, no));
        }
        let [no, yes, mask] = [no, yes, mask].map(|it| self.reinterpret(it, ty.to_int()));
        let inverse = self.apply_constant(Op::XOR, mask, u128::MAX);
        let sides = [[yes, mask], [no, inverse]].map(|it| self.apply(Op::AND, &it));
        let bits = self.apply(Op::OR, &sides);
        Some(self.reinterpret(bits, ty))
    }
}

pub fn extension(is_signed: bool) -> Op {
    if is_signed { Op::SEXT } else { Op::ZEXT }
}
