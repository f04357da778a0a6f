//! Runs the operations that access memory or have other effects.

use dagsel_runtime::ir::{Consistency, Effects as Ordering, Op, OpClass, Type};

use super::Machine;
use super::context::{FlagSet, MatchContext, Modelled};
use super::effects::{Access, Event, Place, answer_type};
use super::lanes::{Lane, Lanes, carrier, recut};
use crate::formula::Function;

impl Machine<'_> {
    /// The results of an operation that is not arithmetic and has no semantics.
    pub(super) fn perform(
        &mut self,
        op: Op,
        ty: Type,
        operands: &[Lanes],
        it: &MatchContext,
    ) -> Modelled<Vec<Lanes>> {
        let f = self.f;
        let narrow = op
            .narrow_access_size()
            .and_then(|bytes| Type::int(8 * bytes));
        let place = || {
            it.place
                .ok_or_else(|| format!("`{op:?}` has no address space"))
        };
        if op.accesses_memory() && (ty.is_opaque() || operands.iter().any(|it| it.ty.is_opaque())) {
            return Err("it keeps an opaque value in memory".to_owned());
        }
        let result = match (op, operands) {
            (_, [address]) if op.class() == OpClass::Load => {
                let loaded =
                    self.access(place()?, address, narrow.unwrap_or(ty), true, |_, _| None);
                let extend = if matches!(op, Op::SEXTLOADI8 | Op::SEXTLOADI16 | Op::SEXTLOADI32) {
                    Op::SEXT
                } else {
                    Op::ZEXT
                };
                let first = loaded.lane(0);
                Some(match narrow {
                    Some(_) => Lanes::scalar(
                        ty,
                        Lane::new(f.op(extend, ty, &[first.bits]), first.is_poison),
                    ),
                    None => loaded,
                })
            }
            (_, [value, address]) if op.class() == OpClass::Store => {
                let value = self.bitcast(value, narrow.unwrap_or(value.ty));
                self.access(place()?, address, value.ty, false, |_, _| Some(value));
                None
            }
            (_, [address, rest @ ..]) if op.class() == OpClass::Atomic => {
                Some(self.access(place()?, address, ty, true, |machine, old| {
                    Some(Lanes::from_fn(ty, |lane| {
                        let rest: Vec<_> = rest.iter().map(|it| it.lane(lane)).collect();
                        machine.atomic_update(op, old.lane(lane), &rest)
                    }))
                }))
            }
            (Op::BR, [target]) => self.jump(Lane::plain(f.truth(true)), target),
            (Op::BR_IF, [condition, target]) => self.jump(condition.lane(0), target),
            (Op::BRCOND, [condition, on_true, on_false]) => {
                self.jump(condition.lane(0), on_true);
                self.jump(Lane::plain(f.truth(true)), on_false)
            }
            (Op::UNREACHABLE, _) => {
                self.undefined_if(f.truth(true));
                None
            }
            _ => self.unknown_operation(op, ty, operands, it.consistency),
        };
        Ok(result.into_iter().collect())
    }

    /// Gives what was there. `update` says what to leave in its place, if anything.
    fn access(
        &mut self,
        place: Place,
        address: &Lanes,
        ty: Type,
        reads: bool,
        update: impl FnOnce(&mut Self, &Lanes) -> Option<Lanes>,
    ) -> Lanes {
        let (f, address) = (self.f, address.lane(0));
        let misaligned = f.and(f.resize(address.bits, Type::I32), place.zero_bits);
        self.undefined_if(f.or(address.is_poison, f.not(f.with(Op::SETEQ, misaligned, 0))));
        let mut access = Access {
            happens: self.reached(),
            place,
            address: address.bits,
            size: ty.size_in_bytes(),
            reads,
            written: Vec::new(),
            term: self.choices.place.0,
            events: self.effects.events.len(),
        };
        let bytes: Vec<_> = (0..access.size)
            .map(|index| {
                (self.effects).byte(f, place.space, access.events, access.byte_address(f, index))
            })
            .collect();
        let lanes = recut(f, &bytes, ty.element(), ty.lanes());
        let old = Lanes { ty, lanes };
        if let Some(new) = update(self, &old) {
            self.undefined_if(f.truth(place.space.is_read_only()));
            let lanes: Vec<_> = new.lanes.iter().map(|&lane| self.observe(lane)).collect();
            access.written = recut(f, &lanes, Type::I8, access.size);
        }
        self.effects.accesses.push(access);
        old
    }

    fn atomic_update(&mut self, op: Op, old: Lane, operands: &[Lane]) -> Lane {
        let (f, operand) = (self.f, operands[0]);
        let (a, b) = (f.bits(old.bits), f.bits(operand.bits));
        let computed = |bits| Lane::new(bits, f.or(old.is_poison, operand.is_poison));
        let arithmetic = match op {
            Op::ATOMIC_SWAP => return operand,
            Op::ATOMIC_CMP_SWAP => {
                let picked = Lane::select(f, f.equal(a, b), operands[1], old);
                return picked.poisoned_if(f, computed(a).is_poison);
            }
            Op::ATOMIC_LOAD_NAND => return computed(f.not(f.and(a, b))),
            Op::ATOMIC_LOAD_UINC_WRAP => {
                let zero = f.constant(f.ty(a), 0);
                return computed(f.select(f.binary(Op::SETULT, a, b), f.with(Op::ADD, a, 1), zero));
            }
            Op::ATOMIC_LOAD_UDEC_WRAP => {
                return computed(f.binary(Op::UMIN, f.with(Op::SUB, a, 1), b));
            }
            _ => (op.atomic_arithmetic()).expect("the other atomics are one operation each"),
        };
        // Memory does this arithmetic, whatever the processor makes of denormals.
        self.is_exact = true;
        let new = self.lane(
            arithmetic,
            f.ty(old.bits),
            &[old, operand],
            &FlagSet::default(),
            None,
        );
        self.is_exact = false;
        new
    }

    fn jump(&mut self, condition: Lane, target: &Lanes) -> Option<Lanes> {
        self.undefined_if(condition.is_poison);
        let (f, jumps) = (self.f, self.f.and(self.reached(), condition.bits));
        self.effects.target = f.select(jumps, target.lane(0).bits, self.effects.target);
        self.effects.has_jumped = f.or(self.effects.has_jumped, jumps);
        None
    }

    fn unknown_operation(
        &mut self,
        op: Op,
        ty: Type,
        operands: &[Lanes],
        consistency: Consistency,
    ) -> Option<Lanes> {
        let f = self.f;
        let ordering = match op.declared_index() {
            Some(index) => self.description.operations[index].effects,
            None => op.effects(0),
        };
        let mut events = 0;
        if ordering != Ordering::Pure {
            let (happens, operands) = (self.reached(), operands.to_vec());
            self.effects.events.push(Event {
                happens,
                op,
                operands,
                consistency,
            });
            events = self.effects.events.len();
        }
        let lanes = operands.iter().flat_map(|it| &it.lanes);
        let is_poison = f.any(lanes.clone().map(|lane| lane.is_poison));
        let arguments: Vec<_> = lanes.map(|&lane| self.observe(lane).bits).collect();
        let apply = |lane| {
            let answer = answer_type(op, ty);
            let function = Function::Operation {
                op,
                ty: answer,
                lane,
                events,
            };
            Lane::new(
                f.resize(f.apply(function, carrier(answer), &arguments), carrier(ty)),
                is_poison,
            )
        };
        (ty != Type::VOID).then(|| Lanes::from_fn(ty, apply))
    }
}
