//! Pure vector and integer operations, and the conditions under which each gives poison.

use dagsel_runtime::ir::{Flags, Op, OpClass, Type};

use super::Machine;
use super::context::{FlagSet, MatchContext};
use super::lanes::{Lane, Lanes, carrier};
use crate::formula::{FALSE, Formula, Node};

impl Machine<'_> {
    pub(super) fn arithmetic(
        &mut self,
        op: Op,
        ty: Type,
        operands: &[Lanes],
        it: &MatchContext,
    ) -> Vec<Lanes> {
        let f = self.f;
        let is_lane = |index: &Lanes, lane: u32| f.with(Op::SETEQ, index.lane(0).bits, lane.into());
        let is_outside = |index: &Lanes, vector: &Lanes| {
            let is_past = f.with(Op::SETUGE, index.lane(0).bits, vector.ty.lanes().into());
            f.or(index.lane(0).is_poison, is_past)
        };
        let value = match (op, operands) {
            (Op::BITCONVERT, [value]) => self.bitcast(value, ty),
            (Op::BUILD_VECTOR, _) => Lanes::from_fn(ty, |lane| operands[lane as usize].lane(0)),
            (Op::EXTRACTELT, [vector, index]) => {
                let picked = (1..vector.ty.lanes()).fold(vector.lane(0), |others, lane| {
                    Lane::select(f, is_lane(index, lane), vector.lane(lane), others)
                });
                Lanes::scalar(ty, picked.poisoned_if(f, is_outside(index, vector)))
            }
            (Op::INSERTELT, [vector, element, index]) => Lanes::from_fn(ty, |lane| {
                Lane::select(f, is_lane(index, lane), element.lane(0), vector.lane(lane))
                    .poisoned_if(f, is_outside(index, vector))
            }),
            (_, [a, b]) if op.class() == OpClass::Overflow => {
                let by_lane = |op, ty| {
                    Lanes::from_fn(ty, |lane| {
                        let (a, b) = (a.lane(lane), b.lane(lane));
                        Lane::new(f.binary(op, a.bits, b.bits), f.or(a.is_poison, b.is_poison))
                    })
                };
                let wrapping = match op {
                    Op::SADDO | Op::UADDO => Op::ADD,
                    Op::SSUBO | Op::USUBO => Op::SUB,
                    _ => Op::MUL,
                };
                return vec![
                    by_lane(wrapping, ty),
                    by_lane(op, ty.with_element(Type::I1)),
                ];
            }
            _ => Lanes::from_fn(ty, |lane| {
                let operands: Vec<_> = operands.iter().map(|it| it.lane(lane)).collect();
                let product = it
                    .product
                    .as_ref()
                    .map(|(at, [x, y])| (*at, [x.lane(lane), y.lane(lane)]));
                self.lane(op, carrier(ty), &operands, &it.flags, product)
            }),
        };
        vec![value]
    }

    pub(super) fn lane(
        &mut self,
        op: Op,
        ty: Type,
        operands: &[Lane],
        flags: &FlagSet,
        product: Option<(usize, [Lane; 2])>,
    ) -> Lane {
        let f = self.f;
        match (op, operands) {
            (Op::FREEZE, &[value]) => self.freeze(value),
            (Op::SELECT, &[condition, on_true, on_false]) => {
                let picked = Lane::select(f, condition.bits, on_true, on_false);
                self.fast_math(op, picked, &[], flags)
                    .poisoned_if(f, condition.is_poison)
            }
            _ => {
                let result = if ty.is_float() || f.ty(operands[0].bits).is_float() {
                    self.float(op, ty, operands, flags, product)
                } else {
                    self.integer(op, ty, operands, flags)
                };
                result.poisoned_if(f, f.any(operands.iter().map(|it| it.is_poison)))
            }
        }
    }

    pub fn freeze(&mut self, value: Lane) -> Lane {
        if value.is_poison == FALSE {
            return value;
        }
        let (f, ty) = (self.f, self.f.ty(value.bits));
        let any = self.choose(
            Op::FREEZE,
            &[value.bits, value.is_poison],
            ty.to_int(),
            Some(value.bits),
        );
        let is_poison = FALSE;
        Lane::select(
            f,
            value.is_poison,
            Lane::plain(f.resize(any, ty)),
            Lane { is_poison, ..value },
        )
    }

    fn integer(&mut self, op: Op, ty: Type, operands: &[Lane], flags: &FlagSet) -> Lane {
        let f = self.f;
        let nodes: Vec<_> = operands.iter().map(|it| it.bits).collect();
        let (a, b) = (nodes[0], nodes[nodes.len().min(2) - 1]);
        let operand_ty = f.ty(a);
        let width = operand_ty.width().into();
        let bits = match op {
            Op::ANYEXT => {
                let natural = f.operands_of(Op::TRUNC, a).map(|[whole]| whole);
                let any = self.choose(op, &[a], ty, natural);
                f.or(f.resize(a, ty), f.with(Op::AND, any, !operand_ty.mask()))
            }
            Op::LOW_HALF => f.resize(a, ty),
            Op::HIGH_HALF => f.resize(f.with(Op::SRL, a, ty.width().into()), ty),
            Op::BUILD_PAIR => f.or(f.resize(a, ty), f.with(Op::SHL, f.resize(b, ty), width)),
            Op::CTLZ_ZERO_UNDEF => f.unary(Op::CTLZ, a),
            Op::CTTZ_ZERO_UNDEF => f.unary(Op::CTTZ, a),
            Op::ROTL => f.op(Op::FSHL, ty, &[a, a, b]),
            Op::ROTR => f.op(Op::FSHR, ty, &[a, a, b]),
            Op::SETNE => f.differ(a, b),
            Op::SETGT => f.binary(Op::SETLT, b, a),
            Op::SETGE => f.binary(Op::SETLE, b, a),
            Op::SETUGT => f.binary(Op::SETULT, b, a),
            Op::SETUGE => f.binary(Op::SETULE, b, a),
            _ => f.op(op, ty, &nodes),
        };
        if let Op::SDIV | Op::SREM | Op::UDIV | Op::UREM = op {
            self.undefined_if(f.or(operands[1].is_poison, f.with(Op::SETEQ, b, 0)));
        }
        if let Op::SDIV | Op::SREM = op {
            let is_least = f.and(
                f.not(operands[0].is_poison),
                f.with(Op::SETEQ, a, 1 << (width - 1)),
            );
            self.undefined_if(f.and(is_least, f.with(Op::SETEQ, b, u128::MAX)));
        }
        let has_no_value = match op {
            Op::SHL | Op::SRL | Op::SRA | Op::SSHLSAT | Op::USHLSAT => {
                f.with(Op::SETUGT, b, width - 1)
            }
            Op::CTLZ_ZERO_UNDEF | Op::CTTZ_ZERO_UNDEF => f.with(Op::SETEQ, a, 0),
            _ => FALSE,
        };
        let promises = [
            Flags::NSW,
            Flags::NUW,
            Flags::EXACT,
            Flags::DISJOINT,
            Flags::NNEG,
        ];
        let broken = promises.into_iter().map(|flag| match flags.has(flag) {
            FALSE => FALSE,
            has => f.and(has, breaks(f, flag, op, [a, b], bits)),
        });
        Lane::new(bits, f.or(has_no_value, f.any(broken)))
    }
}

/// Whether an integer operation with this result violates `flag`, such as `nsw`, and so is poison.
fn breaks(f: &Formula, flag: Flags, op: Op, [a, b]: [Node; 2], result: Node) -> Node {
    let undone_by = |inverse| f.differ(f.binary(inverse, result, b), a);
    let widened_by = |extend| f.differ(f.op(extend, f.ty(a), &[result]), a);
    let leaves_rest = |remainder| f.not(f.with(Op::SETEQ, f.binary(remainder, a, b), 0));
    match (flag, op) {
        (Flags::NSW, Op::ADD) => f.binary(Op::SADDO, a, b),
        (Flags::NUW, Op::ADD) => f.binary(Op::UADDO, a, b),
        (Flags::NSW, Op::SUB) => f.binary(Op::SSUBO, a, b),
        (Flags::NUW, Op::SUB) => f.binary(Op::USUBO, a, b),
        (Flags::NSW, Op::MUL) => f.binary(Op::SMULO, a, b),
        (Flags::NUW, Op::MUL) => f.binary(Op::UMULO, a, b),
        (Flags::NSW, Op::SHL) => undone_by(Op::SRA),
        (Flags::NUW, Op::SHL) => undone_by(Op::SRL),
        (Flags::NSW, Op::TRUNC) => widened_by(Op::SEXT),
        (Flags::NUW, Op::TRUNC) => widened_by(Op::ZEXT),
        (Flags::NSW, Op::ABS) => f.with(Op::SETLT, result, 0),
        (Flags::EXACT, Op::SRL | Op::SRA) => undone_by(Op::SHL),
        (Flags::EXACT, Op::UDIV) => leaves_rest(Op::UREM),
        (Flags::EXACT, Op::SDIV) => leaves_rest(Op::SREM),
        (Flags::DISJOINT, Op::OR) => f.not(f.with(Op::SETEQ, f.and(a, b), 0)),
        (Flags::NNEG, Op::ZEXT) => f.with(Op::SETLT, a, 0),
        _ => FALSE,
    }
}
