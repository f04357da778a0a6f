//! Integers of over 128 bits, which no node can hold. Such a value is a list of limbs, lowest first.
//! Each limb is an `i64`, except that the last has only the bits that remain.

use dagsel_runtime::ir::{NodeId, Op, Type};

use super::function::{Lowering, Parts};
use crate::ast::{Operand, Operation};
use crate::types::LIMB_BITS;
use crate::{Error, Result, error};

const LIMB: Type = Type::I64;

impl Lowering<'_> {
    /// Whether the result or the first operand is held in limbs.
    #[inline]
    pub fn is_on_limbs(&self, operation: &Operation) -> bool {
        let types = self.layouts.types;
        types.has_limbs(operation.ty) || types.has_limbs(operation.operands[0].ty)
    }

    /// Flags are dropped, which is always correct.
    #[cold]
    pub fn limb_operation(&mut self, op: Op, operation: &Operation) -> Result<Parts> {
        let width = |ty| self.layouts.types.integer_width(ty);
        let (from, to) = (width(operation.operands[0].ty), width(operation.ty));
        let widths = from.zip(to).ok_or_else(|| unsupported(operation))?;
        let limbs = match (op, operation.operands, widths) {
            (Op::TRUNC, [a], (from, to)) if from > to => self.limbs(a, Op::ANYEXT)?,
            (Op::ZEXT | Op::SEXT, [a], (from, to)) if from < to => {
                let mut limbs = self.limbs(a, op)?;
                let fill = self.fill(&limbs, op);
                limbs.resize(to.div_ceil(LIMB_BITS) as usize, fill);
                limbs
            }
            (Op::AND | Op::OR | Op::XOR, [a, b], _) => {
                let (a, b) = (self.parts(a)?, self.parts(b)?);
                let pairs = a.nodes().iter().zip(b.nodes());
                return Ok(pairs.map(|(a, b)| self.apply(op, &[*a, *b])).collect());
            }
            (Op::ADD | Op::SUB | Op::MUL, [a, b], _) => {
                let (a, b) = (self.limbs(a, Op::ANYEXT)?, self.limbs(b, Op::ANYEXT)?);
                match op {
                    Op::MUL => self.multiply_limbs(&a, &b),
                    _ => self.add_limbs(op, &a, &b),
                }
            }
            (Op::SHL | Op::SRL | Op::SRA, [a, amount], _) => self.shift_limbs(op, a, amount)?,
            (_, [a, b], _) if (Op::SETEQ..=Op::SETUGE).contains(&op) => {
                return Ok(Parts::One(self.compare_limbs(op, a, b)?));
            }
            _ => return Err(unsupported(operation)),
        };
        self.truncate_limbs(&limbs, operation)
    }

    /// A `bitcast` between whole limbs and a vector.
    #[cold]
    pub fn limb_cast(&mut self, operation: &Operation) -> Result<Parts> {
        let (source, span) = (&operation.operands[0], operation.span);
        let types = self.layouts.types;
        let is_to_limbs = types.has_limbs(operation.ty);
        let (integer, vector) = match is_to_limbs {
            true => (operation.ty, source.ty),
            false => (source.ty, operation.ty),
        };
        let vector = self.layouts.value_type(vector, span)?;
        let as_limbs = (LIMB.with_lanes(vector.size_in_bits() / LIMB_BITS))
            .filter(|it| it.size_in_bits() == vector.size_in_bits())
            .filter(|it| Some(it.size_in_bits()) == types.integer_width(integer))
            .ok_or_else(|| unsupported(operation))?;
        let parts = self.parts(source)?;
        Ok(if is_to_limbs {
            let limbs = self.reinterpret(parts.nodes()[0], as_limbs);
            self.lanes(limbs).into_iter().collect()
        } else {
            let limbs = self.build_vector(as_limbs, parts.nodes());
            Parts::One(self.reinterpret(limbs, vector))
        })
    }

    /// An integer of any width as `i64`s. `extend` fills the last one.
    fn limbs(&mut self, integer: &Operand, extend: Op) -> Result<Vec<NodeId>> {
        let mut limbs = Vec::new();
        for &part in self.parts(integer)?.nodes() {
            if self.type_of(part).width() <= LIMB_BITS {
                limbs.push(self.resize(part, LIMB, extend));
            } else {
                let pair = self.resize(part, Type::I128, extend);
                let halves = [Op::LOW_HALF, Op::HIGH_HALF];
                limbs.extend(halves.map(|half| self.builder.node(half, LIMB, &[pair])));
            }
        }
        Ok(limbs)
    }

    /// The low bits of `limbs`, as the result of `operation`.
    fn truncate_limbs(&mut self, limbs: &[NodeId], operation: &Operation) -> Result<Parts> {
        let parts = self.layouts.parts(operation.ty, operation.span)?;
        let truncate = |(&(_, ty), &limb): (&(u64, Type), &NodeId)| {
            let bits = match ty.width() > LIMB_BITS {
                true => self.builder.node(Op::BUILD_PAIR, Type::I128, &limbs[..2]),
                false => limb,
            };
            self.resize(bits, ty, Op::ANYEXT)
        };
        Ok(parts.iter().zip(limbs).map(truncate).collect())
    }

    /// The limb that `extend` puts above `limbs`.
    fn fill(&mut self, limbs: &[NodeId], extend: Op) -> NodeId {
        match (extend, limbs) {
            (Op::SEXT, &[.., top]) => self.apply_constant(Op::SRA, top, (LIMB_BITS - 1).into()),
            _ => self.builder.constant(LIMB, 0),
        }
    }

    /// `op` is `add` or `sub`.
    fn add_limbs(&mut self, op: Op, a: &[NodeId], b: &[NodeId]) -> Vec<NodeId> {
        let wrapped = if op == Op::ADD {
            Op::SETULT
        } else {
            Op::SETUGT
        };
        let mut carry = self.builder.constant(LIMB, 0);
        let step = |(&a, &b): (&NodeId, &NodeId)| {
            let partial = self.apply(op, &[a, b]);
            let sum = self.apply(op, &[partial, carry]);
            let carries = [(partial, a), (sum, partial)];
            let carries = carries.map(|(after, before)| self.compare(wrapped, after, before));
            let carries = self.apply(Op::OR, &carries);
            carry = self.resize(carries, LIMB, Op::ZEXT);
            sum
        };
        a.iter().zip(b).map(step).collect()
    }

    fn multiply_limbs(&mut self, a: &[NodeId], b: &[NodeId]) -> Vec<NodeId> {
        let mut product = vec![self.builder.constant(LIMB, 0); a.len()];
        for (index, &factor) in a.iter().enumerate() {
            for (half, start) in [(Op::MUL, index), (Op::MULHU, index + 1)] {
                let others = b[..a.len() - start].iter();
                let row = Vec::from_iter(others.map(|it| self.apply(half, &[factor, *it])));
                let sum = self.add_limbs(Op::ADD, &product[start..], &row);
                product[start..].copy_from_slice(&sum);
            }
        }
        product
    }

    /// Moves whole limbs for each high bit of the amount, and then the bits within them.
    fn shift_limbs(&mut self, op: Op, value: &Operand, amount: &Operand) -> Result<Vec<NodeId>> {
        let extend = match op {
            Op::SHL => Op::ANYEXT,
            Op::SRL => Op::ZEXT,
            _ => Op::SEXT,
        };
        let mut limbs = self.limbs(value, extend)?;
        // Any amount that needs more than one limb gives poison.
        let amount = self.parts(amount)?.nodes()[0];
        let (fill, zero) = (self.fill(&limbs, extend), self.builder.constant(LIMB, 0));
        let top = limbs[limbs.len() - 1];
        // From here on, bits move toward index 0.
        if op == Op::SHL {
            limbs.reverse();
        }
        for distance in (0..=(limbs.len() - 1).ilog2()).map(|bit| 1 << bit) {
            let bit = self.apply_constant(Op::AND, amount, distance as u128 * LIMB_BITS as u128);
            let moves = self.compare(Op::SETNE, bit, zero);
            for index in 0..limbs.len() {
                let moved = limbs.get(index + distance).copied().unwrap_or(fill);
                limbs[index] = self.choose(moves, moved, limbs[index]);
            }
        }
        let within = self.apply_constant(Op::AND, amount, (LIMB_BITS - 1).into());
        for index in 0..limbs.len() {
            let limb = limbs[index];
            let is_shifted_in = |next: &NodeId| *next == fill && (op != Op::SRA || limb == top);
            limbs[index] = match limbs.get(index + 1).filter(|it| !is_shifted_in(it)) {
                None if limb == fill => fill,
                Some(&lower) if op == Op::SHL => self.apply(Op::FSHL, &[limb, lower, within]),
                Some(&higher) => self.apply(Op::FSHR, &[higher, limb, within]),
                None => self.apply(op, &[limb, within]),
            };
        }
        if op == Op::SHL {
            limbs.reverse();
        }
        Ok(limbs)
    }

    /// The highest limbs that differ decide, and only the last one has a sign.
    fn compare_limbs(&mut self, op: Op, a: &Operand, b: &Operand) -> Result<NodeId> {
        let (a, b) = (self.parts(a)?, self.parts(b)?);
        let (a, b) = (a.nodes(), b.nodes());
        let mut result = self.compare(op.unsigned_comparison(), a[0], b[0]);
        for index in 1..a.len() {
            let op = match index == a.len() - 1 {
                true => op,
                false => op.unsigned_comparison(),
            };
            let [is_tie, decision] = [Op::SETEQ, op].map(|op| self.compare(op, a[index], b[index]));
            result = self.choose(is_tie, result, decision);
        }
        Ok(result)
    }
}

fn unsupported(operation: &Operation) -> Error {
    error(
        "this operation is not supported on an integer of over 128 bits",
        operation.span,
    )
}
