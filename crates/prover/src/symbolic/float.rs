//! Floating-point operations, with NaNs, signed zeros and fast-math flags.

use dagsel_runtime::eval::{float_from_f64, float_to_f64};
use dagsel_runtime::ir::{Flags, Op, OpClass, Type};

use super::context::FlagSet;
use super::lanes::Lane;
use super::{Chooser, Machine};
use crate::formula::{FALSE, Formula, Node, class};

impl Machine<'_> {
    /// The caller propagates the poison of `operands`.
    pub(super) fn float(
        &mut self,
        op: Op,
        ty: Type,
        operands: &[Lane],
        flags: &FlagSet,
        product: Option<(usize, [Lane; 2])>,
    ) -> Lane {
        let f = self.f;
        let mut nodes: Vec<_> = operands.iter().map(|it| it.bits).collect();
        if op.is_float_arithmetic() {
            nodes.iter_mut().for_each(|it| *it = self.flushed(*it));
        }
        if op.is_commutative() && product.is_none() {
            nodes[..2].sort();
        }
        let result = match (op, &nodes[..]) {
            (Op::FNEG, &[a]) => Lane {
                bits: f.unary(op, a),
                ..operands[0]
            },
            (Op::FABS | Op::FCOPYSIGN, _) => {
                let nodes: Vec<_> = operands.iter().map(|&it| self.observe(it).bits).collect();
                Lane::plain(f.op(op, ty, &nodes))
            }
            (Op::IS_FPCLASS, &[_, classes]) => {
                Lane::plain(f.binary(op, self.observe(operands[0]).bits, classes))
            }
            (_, &[a, b]) if op.class() == OpClass::Compare => Lane::plain(compare(f, op, a, b)),
            (Op::FP_TO_SINT | Op::FP_TO_UINT | Op::FP_TO_SINT_SAT | Op::FP_TO_UINT_SAT, &[a]) => {
                to_integer(f, op, ty, a)
            }
            (Op::UINT_TO_FP, &[a]) => {
                let is_poison = f.and(flags.has(Flags::NNEG), f.with(Op::SETLT, a, 0));
                Lane::new(f.op(op, ty, &[a]), is_poison)
            }
            (Op::SINT_TO_FP, &[a]) => Lane::plain(f.op(op, ty, &[a])),
            _ => {
                let exact = self.rounded(op, ty, &nodes, product);
                let rough = self.approximate(op, &nodes, exact, flags);
                let mut bits = self.flushed(rough);
                if let Op::FMINNUM | Op::FMAXNUM | Op::FMINIMUM | Op::FMAXIMUM = op {
                    bits = self.any_denormal(op, operands, bits);
                }
                Lane {
                    is_any_nan: f.is_nan(bits),
                    is_quiet: f.truth(op == Op::FCANONICALIZE),
                    ..Lane::plain(bits)
                }
            }
        };
        self.fast_math(op, result, &nodes, flags)
    }

    /// The correctly rounded result of an operation that creates a new NaN rather than passing one
    /// on.
    fn rounded(
        &mut self,
        op: Op,
        ty: Type,
        nodes: &[Node],
        product: Option<(usize, [Lane; 2])>,
    ) -> Node {
        let f = self.f;
        match (op, nodes) {
            (Op::FADD | Op::FSUB, &[a, b]) => {
                let negated = |it| {
                    if op == Op::FSUB {
                        f.unary(Op::FNEG, it)
                    } else {
                        it
                    }
                };
                let sum = f.binary(Op::FADD, a, negated(b));
                match product.map(|(at, factors)| (at, factors.map(|it| self.flushed(it.bits)))) {
                    None => sum,
                    Some((0, [x, y])) => self.maybe_fused([x, y, negated(b)], sum),
                    Some((_, [x, y])) => self.maybe_fused([negated(x), y, a], sum),
                }
            }
            (Op::FMUL, &[a, b]) => multiply(f, a, b),
            (Op::FMA, &[a, b, c]) => fuse(f, [a, b, c]),
            (Op::FMULADD, &[a, b, c]) => {
                let product = self.flushed(multiply(f, a, b));
                self.maybe_fused([a, b, c], f.binary(Op::FADD, product, c))
            }
            (Op::FMINNUM | Op::FMAXNUM | Op::FMINIMUM | Op::FMAXIMUM, &[a, b]) => {
                let is_minimum = matches!(op, Op::FMINNUM | Op::FMINIMUM);
                let ignores_nan = matches!(op, Op::FMINNUM | Op::FMAXNUM);
                let beats =
                    |a, b| compare(f, if is_minimum { Op::SETOLT } else { Op::SETOGT }, a, b);
                let prefers_negative = match ignores_nan {
                    true => self.choose(op, nodes, Type::I1, None),
                    false => f.truth(is_minimum),
                };
                let wins_tie = f.equal(f.is_class(a, class::NEGATIVE), prefers_negative);
                let wins = f.or(beats(a, b), f.and(f.binary(Op::SETOEQ, a, b), wins_tie));
                let wins = f.or(wins, f.is_nan(if ignores_nan { b } else { a }));
                f.unary(Op::FCANONICALIZE, f.select(wins, a, b))
            }
            _ => f.op(op, ty, nodes),
        }
    }

    fn maybe_fused(&mut self, mut operands: [Node; 3], unfused: Node) -> Node {
        operands[..2].sort();
        let is_fused = self.choose(Op::FMULADD, &operands, Type::I1, None);
        self.f.select(is_fused, fuse(self.f, operands), unfused)
    }

    /// Applies `nnan`, `ninf` and `nsz`.
    pub(super) fn fast_math(
        &mut self,
        op: Op,
        mut result: Lane,
        operands: &[Node],
        flags: &FlagSet,
    ) -> Lane {
        let (f, ty) = (self.f, self.f.ty(result.bits));
        for (flag, classes) in [(Flags::NNAN, class::NAN), (Flags::NINF, class::INFINITE)] {
            if flags.has(flag) != FALSE {
                let floats = operands
                    .iter()
                    .chain([&result.bits])
                    .filter(|&&it| f.ty(it).is_float());
                let is_excluded = f.any(floats.map(|&it| f.is_class(it, classes)));
                result = result.poisoned_if(f, f.and(flags.has(flag), is_excluded));
            }
        }
        if flags.has(Flags::NSZ) != FALSE && ty.is_float() {
            let is_negative = self.choose(op, &[result.bits], Type::I1, None);
            let [negative, positive] =
                [-0.0, 0.0].map(|zero| f.constant(ty, float_from_f64(ty, zero)));
            let is_open = f.and(flags.has(Flags::NSZ), f.is_class(result.bits, class::ZERO));
            result.bits = f.select(
                is_open,
                f.select(is_negative, negative, positive),
                result.bits,
            );
        }
        result
    }

    /// Fixes the payload of a NaN, because something reads its bits. The left side chooses the
    /// payload. On the right side the node is unchanged, and the solver treats its payload as
    /// arbitrary.
    pub(super) fn observe(&mut self, lane: Lane) -> Lane {
        let (f, ty) = (self.f, self.f.ty(lane.bits));
        if lane.is_any_nan == FALSE || matches!(self.chooser, Chooser::Right) {
            return Lane::new(lane.bits, lane.is_poison);
        }
        let chosen = self.choose(Op::BITCONVERT, &[lane.bits], ty.to_int(), None);
        if matches!(self.chooser, Chooser::FirstLeft) {
            return Lane::new(lane.bits, lane.is_poison);
        }
        let chosen = f.resize(chosen, ty);
        let is_quiet = lane.is_quiet_enough(f, Lane::plain(chosen));
        let is_taken = f.all([lane.is_any_nan, f.is_nan(chosen), is_quiet]);
        Lane::new(f.select(is_taken, chosen, lane.bits), lane.is_poison)
    }
}

/// Strips `fneg` from two factors and sorts them, and says whether that negates the product. A
/// solver cannot work out by itself that `-a * b` equals `a * -b`.
fn unsigned_factors(f: &Formula, a: Node, b: Node) -> ([Node; 2], bool) {
    let inner = [a, b].map(|it| f.operands_of(Op::FNEG, it).map(|[inner]| inner));
    let mut factors = [inner[0].unwrap_or(a), inner[1].unwrap_or(b)];
    factors.sort();
    (factors, inner[0].is_some() != inner[1].is_some())
}

fn multiply(f: &Formula, a: Node, b: Node) -> Node {
    let ([a, b], is_negated) = unsigned_factors(f, a, b);
    let product = f.binary(Op::FMUL, a, b);
    match is_negated {
        // A NaN result must be a new NaN, rather than the other product's NaN with its sign
        // flipped.
        true => f.unary(Op::FCANONICALIZE, f.unary(Op::FNEG, product)),
        false => product,
    }
}

fn fuse(f: &Formula, [a, b, c]: [Node; 3]) -> Node {
    let ([a, b], is_negated) = unsigned_factors(f, a, b);
    let a = if is_negated { f.unary(Op::FNEG, a) } else { a };
    f.op(Op::FMA, f.ty(c), &[a, b, c])
}

/// Every comparison in terms of `==`, `<` and `<=`.
fn compare(f: &Formula, op: Op, a: Node, b: Node) -> Node {
    let opposite = |op| f.not(compare(f, op, a, b));
    match op {
        Op::SETOGT => f.binary(Op::SETOLT, b, a),
        Op::SETOGE => f.binary(Op::SETOLE, b, a),
        Op::SETONE => f.or(compare(f, Op::SETOLT, a, b), compare(f, Op::SETOGT, a, b)),
        Op::SETUO => f.or(f.is_nan(a), f.is_nan(b)),
        Op::SETO => opposite(Op::SETUO),
        Op::SETUEQ => opposite(Op::SETONE),
        Op::SETUNE => opposite(Op::SETOEQ),
        Op::SETULT => opposite(Op::SETOGE),
        Op::SETULE => opposite(Op::SETOGT),
        Op::SETUGT => opposite(Op::SETOLE),
        Op::SETUGE => opposite(Op::SETOLT),
        _ => f.binary(op, a, b),
    }
}

fn to_integer(f: &Formula, op: Op, ty: Type, a: Node) -> Lane {
    let is_signed = matches!(op, Op::FP_TO_SINT | Op::FP_TO_SINT_SAT);
    let magnitude_bits = ty.width() - u32::from(is_signed);
    let past_most = 2f64.powi(magnitude_bits as i32);
    let least = if is_signed { -past_most } else { 0.0 };
    let float = |value| float_from_f64(f.ty(a), value);
    // Where `least - 1` is no float, it rounds to `least` or to an infinity.
    let is_high_enough = match float_to_f64(f.ty(a), float(least - 1.0)) {
        below if below == least => Op::SETOLE,
        _ => Op::SETOLT,
    };
    let is_high_enough = f.binary(is_high_enough, f.constant(f.ty(a), float(least - 1.0)), a);
    let is_low_enough = f.with(Op::SETOLT, a, float(past_most));
    let bits = f.op(
        if is_signed {
            Op::FP_TO_SINT
        } else {
            Op::FP_TO_UINT
        },
        ty,
        &[a],
    );
    if let Op::FP_TO_SINT | Op::FP_TO_UINT = op {
        return Lane::new(bits, f.not(f.and(is_high_enough, is_low_enough)));
    }
    let most = f.constant(ty, ty.mask() >> u32::from(is_signed));
    let clamped = f.select(
        is_low_enough,
        f.select(is_high_enough, bits, f.not(most)),
        most,
    );
    Lane::plain(f.select(f.is_nan(a), f.constant(ty, 0), clamped))
}
