//! Inexact float results: bounded errors, reassociation and flushed denormals.

use dagsel_model::accuracy::{of_flags, unbounded};
use dagsel_runtime::eval::float_from_f64;
use dagsel_runtime::ir::{Flags, Op, Type};
use dagsel_runtime::term::Accuracy;

use super::context::FlagSet;
use super::freedom::{Approximation, Opening};
use super::lanes::Lane;
use super::{Chooser, Machine, Wide};
use crate::formula::{FALSE, Formula, Function, Node, Role, class};

/// The operations under a `reassoc` root, run on the magnitudes of their operands.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reassociated {
    pub magnitude: Node,
    /// An operand is so large or small that some order of the operations may overflow or underflow.
    pub is_extreme: Node,
}

impl Machine<'_> {
    /// Adds to an operation's result any error that its flags or its stated accuracy permit.
    pub(super) fn approximate(
        &mut self,
        op: Op,
        operands: &[Node],
        exact: Node,
        flags: &FlagSet,
    ) -> Node {
        let (f, ty) = (self.f, self.f.ty(exact));
        if self.is_exact {
            return exact;
        }
        let one = f.constant(ty, float_from_f64(ty, 1.0));
        let accuracy = |is_reciprocal| {
            (flags.accuracy).or_else(|| of_flags(op, ty, flags.certain, is_reciprocal))
        };
        let is_reciprocal = match accuracy(true) == accuracy(false) {
            true => FALSE,
            false => f.equal(f.unary(Op::FABS, operands[0]), one),
        };
        let mut rough = |is_reciprocal| match accuracy(is_reciprocal) {
            Some(accuracy) => self.off_by(op, operands, exact, accuracy),
            None => exact,
        };
        let result = match f.as_constant(is_reciprocal) {
            Some(is_reciprocal) => rough(is_reciprocal != 0),
            None => f.select(is_reciprocal, rough(true), rough(false)),
        };
        match self.shortcut(op, operands, flags) {
            Some(other) => f.select(self.choose(op, operands, Type::I1, None), other, result),
            None => result,
        }
    }

    /// An alternative formula that a flag permits, whatever its error, such as `x * (1 / y)` for
    /// `arcp`.
    fn shortcut(&mut self, op: Op, operands: &[Node], flags: &FlagSet) -> Option<Node> {
        let (f, &[x, y]) = (self.f, operands) else {
            return None;
        };
        let (ty, has) = (f.ty(x), |flag| flags.certain & flag != Flags::NONE);
        let one = f.constant(ty, float_from_f64(ty, 1.0));
        let mut run = |op, certain, operands: &[Node]| {
            let lanes = Vec::from_iter(operands.iter().map(|&it| Lane::plain(it)));
            self.float(op, ty, &lanes, &FlagSet::of(certain), None).bits
        };
        match op {
            Op::FDIV if has(Flags::ARCP | Flags::AFN) && x != one => {
                let error = flags.certain & (Flags::RELAXED | Flags::AFN);
                let reciprocal = run(Op::FDIV, error, &[one, y]);
                Some(run(Op::FMUL, Flags::NONE, &[x, reciprocal]))
            }
            Op::FREM if has(Flags::AFN) => {
                let quotient = run(Op::FDIV, Flags::AFN, &[x, y]);
                let whole = run(Op::FTRUNC, Flags::NONE, &[quotient]);
                let product = run(Op::FMUL, Flags::NONE, &[whole, y]);
                Some(run(Op::FSUB, Flags::NONE, &[x, product]))
            }
            _ => None,
        }
    }

    fn off_by(&mut self, op: Op, operands: &[Node], exact: Node, accuracy: Accuracy) -> Node {
        let (f, ty, operand_ty) = (self.f, self.f.ty(exact), self.f.ty(operands[0]));
        let bounds = [false, true].map(|is_upper| {
            let bound = Function::Bound {
                op,
                operand_ty,
                accuracy,
                is_upper,
            };
            f.apply(bound, ty, operands)
        });
        let mut moved = self.between(bounds, exact);
        if let Chooser::Right = self.chooser {
            self.freedom.approximations.push(Approximation {
                exact,
                accuracy,
                moved,
            });
        } else if let Some(Wide::Same | Wide::Near(_)) = self.wide_strategy() {
            // If the right side has the same operation, the left side may choose the same error.
            let mut rights = self.freedom.approximations.iter();
            let same = rights.rfind(|it| it.exact == exact && it.accuracy.is_within(accuracy));
            moved = same.map_or(moved, |it| it.moved);
        }
        moved
    }

    /// Adds the error of a reassociated group on a left side: a few ulp of the group's magnitude.
    pub(crate) fn reassociate(&mut self, exact: Lane, it: Reassociated) -> Lane {
        let (f, ty) = (self.f, self.f.ty(exact.bits));
        let one = f.constant(ty, float_from_f64(ty, 1.0));
        let after_one = f.constant(ty, float_from_f64(ty, 1.0) + REASSOCIATED_ULPS);
        let share = f.binary(Op::FADD, after_one, f.unary(Op::FNEG, one));
        let error = f.binary(Op::FMUL, it.magnitude, share);
        // Computed through the negation, so that the lower bound of a zero is -0.
        let negated = f.unary(Op::FNEG, exact.bits);
        let low = f.unary(Op::FNEG, f.binary(Op::FADD, negated, error));
        let bounds = [low, f.binary(Op::FADD, exact.bits, error)];
        let any = unbounded(ty).map(|it| f.constant(ty, it));
        let bounds = [0, 1].map(|end| f.select(it.is_extreme, any[end], bounds[end]));
        let bits = self.between(bounds, exact.bits);
        Lane {
            bits,
            is_any_nan: f.is_nan(bits),
            ..exact
        }
    }

    fn between(&mut self, bounds: [Node; 2], exact: Node) -> Node {
        let (f, ty) = (self.f, self.f.ty(exact));
        let steps = self.choose_for(Opening {
            op: Op::FCANONICALIZE,
            operands: &bounds,
            ty: ty.to_int(),
            role: Role::Error,
            natural: None,
        });
        let from = match self.wide_strategy() {
            Some(Wide::Near(wanted)) if f.ty(wanted) == ty => wanted,
            _ => exact,
        };
        match f.as_constant(steps) {
            Some(0) if from == exact => exact,
            _ => f.apply(Function::Step, ty, &[bounds[0], bounds[1], from, steps]),
        }
    }

    /// Flushes an operand or a result of arithmetic. On a processor that flushes denormals, the
    /// right side always flushes, and the left side may.
    pub(super) fn flushed(&mut self, bits: Node) -> Node {
        let f = self.f;
        if f.ty(bits) != Type::F32 || self.is_exact {
            return bits;
        }
        self.freedom.meets_denormals = true;
        let flushes = match self.chooser {
            _ if !self.freedom.flushes_denormals => return bits,
            _ if let Some(Wide::Free) = self.wide_strategy() => f.unknown(Type::I1, Role::Choice),
            Chooser::Left { strategy, .. } if self.wide_strategy().is_some() => {
                f.truth(!strategy.keeps_denormals)
            }
            _ => f.truth(true),
        };
        f.select(flushes, without_denormals(f, bits), bits)
    }

    /// If denormals are flushed, a minimum or maximum on the left side may return any denormal in
    /// place of a zero.
    pub(super) fn any_denormal(&mut self, op: Op, operands: &[Lane], result: Node) -> Node {
        let f = self.f;
        let is_left = !matches!(self.chooser, Chooser::Right);
        if !is_left || !self.freedom.flushes_denormals || f.ty(result) != Type::F32 {
            return result;
        }
        let natural = Some(result);
        let chosen = f.resize(self.choose(op, &[result], Type::I32, natural), Type::F32);
        let is_tiny = |it| f.is_class(it, class::DENORMAL | class::ZERO);
        let has_denormal = f.any(
            operands
                .iter()
                .map(|it| f.is_class(it.bits, class::DENORMAL)),
        );
        match self.wide_strategy() {
            None | Some(Wide::Zeros | Wide::Same) => result,
            _ => f.select(
                f.all([has_denormal, is_tiny(result), is_tiny(chosen)]),
                chosen,
                result,
            ),
        }
    }
}

/// The error bound of a reassociated group, in ulp of the group's magnitude.
const REASSOCIATED_ULPS: u128 = 4;

/// Flushes a denormal to zero. Sign operations stay outside the flush, so that a rule which only
/// moves them has the same flush node on both sides.
fn without_denormals(f: &Formula, bits: Node) -> Node {
    for op in [Op::FNEG, Op::FABS] {
        if let Some([inner]) = f.operands_of(op, bits) {
            return f.unary(op, without_denormals(f, inner));
        }
    }
    let flush = |bits| {
        let zero = f.binary(Op::FCOPYSIGN, f.constant(Type::F32, 0), bits);
        f.select(f.is_class(bits, class::DENORMAL), zero, bits)
    };
    match f.operands_of(Op::SELECT, bits) {
        Some([_, _, inner]) if flush(inner) == bits => bits,
        _ => flush(bits),
    }
}
