//! OpenCL's sub-group functions.
//!
//! A sub-group is a range of work-items with consecutive linear local ids. The generic operations
//! exchange only 32-bit values, so other values are moved piece by piece, and other reductions and
//! scans are built from shuffles.

use dagsel_runtime::ir::{NodeId, Op, Type};

use super::formula::extension;
use super::function::Lowering;
use super::meaning::{Extent, SubGroup};

impl Lowering<'_> {
    /// `None` if the types are wrong.
    pub fn sub_group(&mut self, call: SubGroup, ty: Type, operands: &[NodeId]) -> Option<NodeId> {
        let is_movable = [8, 16, 32, 64].contains(&ty.width());
        let types = Vec::from_iter(operands.iter().map(|it| self.type_of(*it)));
        let [lane, simd] = [Op::LANE_ID, Op::SIMD_SIZE].map(|op| self.work_item(op, None));
        Some(match (call, operands) {
            (SubGroup::Id, []) => {
                let id = self.local_linear_id();
                self.apply(Op::UDIV, &[id, simd])
            }
            (SubGroup::Count | SubGroup::EnqueuedCount, []) => {
                let items = match call {
                    SubGroup::Count => self.group_size(Op::LOCAL_SIZE),
                    _ => self.group_size(self.context.enqueued_size()),
                };
                let last = self.apply_constant(Op::SUB, items, 1);
                let last = self.apply(Op::UDIV, &[last, simd]);
                self.apply_constant(Op::ADD, last, 1)
            }
            (SubGroup::Size, []) => self.sub_group_size(),
            (SubGroup::Vote { is_all }, &[test]) if types == [Type::I32] => {
                let zero = self.builder.constant(Type::I32, 0);
                let objects = self.compare(if is_all { Op::SETEQ } else { Op::SETNE }, test, zero);
                let found = self.apply(Op::ANY_LANE, &[objects]);
                let vote = self.apply_constant(Op::XOR, found, is_all.into());
                self.resize(vote, Type::I32, Op::ZEXT)
            }
            (SubGroup::Shuffle(op), &[value, index]) if is_movable && types == [ty, Type::I32] => {
                let source = op.map_or(index, |op| self.apply(op, &[lane, index]));
                self.of_lane(value, source)
            }
            (SubGroup::Shuffle(Some(op)), &[first, second, distance])
                if is_movable && types == [ty, ty, Type::I32] && op != Op::XOR =>
            {
                let index = self.apply(op, &[lane, distance]);
                let is_within = self.compare(Op::SETULT, index, simd);
                let last = self.apply_constant(Op::SUB, simd, 1);
                let source = self.apply(Op::AND, &[index, last]);
                let [first, second] = [first, second].map(|it| self.of_lane(it, source));
                match op {
                    Op::ADD => self.choose(is_within, first, second),
                    _ => self.choose(is_within, second, first),
                }
            }
            (SubGroup::Fold(extent, reduction), &[value])
                if is_movable && types == [ty] && !ty.is_vector() =>
            {
                (ty.is_float() == (reduction >= Op::REDUCE_FADD)).then_some(())?;
                self.fold(extent, reduction, value)?
            }
            _ => return None,
        })
    }

    pub fn local_linear_id(&mut self) -> NodeId {
        let mut id = self.work_item(Op::LOCAL_ID, Some(2));
        for dimension in [1, 0] {
            let [size, own] =
                [Op::LOCAL_SIZE, Op::LOCAL_ID].map(|op| self.work_item(op, Some(dimension)));
            let before = self.apply(Op::MUL, &[id, size]);
            id = self.apply(Op::ADD, &[before, own]);
        }
        id
    }

    fn group_size(&mut self, size: Op) -> NodeId {
        let [x, y, z] = [0, 1, 2].map(|it| self.work_item(size, Some(it)));
        let plane = self.apply(Op::MUL, &[x, y]);
        self.apply(Op::MUL, &[plane, z])
    }

    fn sub_group_size(&mut self) -> NodeId {
        let [lane, simd] = [Op::LANE_ID, Op::SIMD_SIZE].map(|op| self.work_item(op, None));
        let (id, items) = (self.local_linear_id(), self.group_size(Op::LOCAL_SIZE));
        let first = self.apply(Op::SUB, &[id, lane]);
        let rest = self.apply(Op::SUB, &[items, first]);
        self.apply(Op::UMIN, &[rest, simd])
    }

    /// The `value` of another lane.
    pub fn of_lane(&mut self, value: NodeId, lane: NodeId) -> NodeId {
        let (ty, elements) = (self.type_of(value), self.lanes(value));
        let (element, int) = (ty.element(), ty.element().to_int());
        let moved = elements.into_iter().map(|it| {
            let bits = self.reinterpret(it, int);
            let moved = if int == Type::I64 {
                let halves = [Op::LOW_HALF, Op::HIGH_HALF].map(|half| {
                    let half = self.builder.node(half, Type::I32, &[bits]);
                    self.apply(Op::SHUFFLE, &[half, lane])
                });
                self.builder.node(Op::BUILD_PAIR, int, &halves)
            } else {
                let dword = self.resize(bits, Type::I32, Op::ANYEXT);
                let moved = self.apply(Op::SHUFFLE, &[dword, lane]);
                self.resize(moved, int, Op::ZEXT)
            };
            self.reinterpret(moved, element)
        });
        let moved: Vec<_> = moved.collect();
        self.build_vector(ty, &moved)
    }

    /// A reduction or a scan. OpenCL requires all work-items of the sub-group to take part, so each
    /// lane below an active one is active too.
    fn fold(&mut self, extent: Extent, reduction: Op, mut value: NodeId) -> Option<NodeId> {
        let (ty, op) = (self.type_of(value), reduction.reduced()?);
        if extent == Extent::All && ty == Type::F32 {
            return Some(self.apply(reduction, &[value]));
        }
        if extent == Extent::All && ty.is_int() && ty.width() <= 32 {
            let dword = self.resize(
                value,
                Type::I32,
                extension(matches!(op, Op::SMIN | Op::SMAX)),
            );
            let folded = self.apply(reduction, &[dword]);
            return Some(self.resize(folded, ty, Op::ZEXT));
        }
        // Each step doubles the lanes that a value covers.
        for power in 0..self.context.target.widest_sub_group.ilog2() {
            let (exists, earlier) = self.of_earlier_lane(value, 1 << power);
            let folded = self.apply(op, &[earlier, value]);
            value = self.choose(exists, folded, value);
        }
        Some(match extent {
            Extent::UpToOwn => value,
            Extent::BeforeOwn => {
                let (exists, earlier) = self.of_earlier_lane(value, 1);
                let neutral = self.builder.constant(ty, neutral(op, ty));
                self.choose(exists, earlier, neutral)
            }
            Extent::All => {
                let size = self.sub_group_size();
                let last = self.apply_constant(Op::SUB, size, 1);
                self.of_lane(value, last)
            }
        })
    }

    /// Whether there is a lane `distance` before this one, and that lane's `value`.
    fn of_earlier_lane(&mut self, value: NodeId, distance: u128) -> (NodeId, NodeId) {
        let [lane, simd] = [Op::LANE_ID, Op::SIMD_SIZE].map(|op| self.work_item(op, None));
        let distance = self.builder.constant(Type::I32, distance);
        // The second test is a constant once the width is known, and may drop the whole step.
        let tests = [
            self.compare(Op::SETUGE, lane, distance),
            self.compare(Op::SETUGT, simd, distance),
        ];
        let source = self.apply(Op::USUBSAT, &[lane, distance]);
        (self.apply(Op::AND, &tests), self.of_lane(value, source))
    }
}

/// The identity of a reduction, which OpenCL gives for an empty scan.
pub fn neutral(op: Op, ty: Type) -> u128 {
    let float = |number| dagsel_runtime::eval::float_from_f64(ty, number);
    match op {
        Op::SMIN => ty.mask() >> 1,
        Op::SMAX => !(ty.mask() >> 1),
        Op::UMIN => ty.mask(),
        Op::FMINNUM => float(f64::INFINITY),
        Op::FMAXNUM => float(f64::NEG_INFINITY),
        _ => 0,
    }
}
