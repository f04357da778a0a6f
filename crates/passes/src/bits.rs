//! Takes values apart and puts them together, with scalar operations only.
//!
//! Each step looks through the step that undoes it, so a value that one pass packs and another
//! unpacks costs nothing. Lane 0 and the lowest address hold the lowest bits.

use dagsel_runtime::ir::{Builder, Flags, Function, NewNode, NodeId, Op, OpClass, Type};
use smallvec::SmallVec;

/// The operands of a node, or the lanes of a value.
pub type Values = SmallVec<[NodeId; 16]>;

/// The integer of `width` bits, which the caller took from other types.
pub fn int(width: u32) -> Type {
    Type::int(width).expect("no scalar is wider than the widest integer")
}

/// How many values of type `part` stand for one of type `whole`.
pub fn part_count(whole: Type, part: Type) -> u32 {
    match whole == part {
        true => 1,
        false => whole.size_in_bits().div_ceil(part.size_in_bits()),
    }
}

/// A value for each lane of a type.
#[inline]
pub fn each_lane(ty: Type, mut make: impl FnMut(u32) -> NodeId) -> Values {
    let mut lanes = Values::new();
    for index in 0..ty.lanes() {
        lanes.push(make(index));
    }
    lanes
}

/// Shorthands on a [`Builder`].
pub trait Bits {
    fn type_of(&self, value: NodeId) -> Type;

    /// An operation whose type is that of `a`.
    fn binary(&mut self, op: Op, a: NodeId, b: NodeId) -> NodeId;

    /// An operation of `a` and a constant, which for all callers leaves `a` as it is if it is zero.
    fn offset_by(&mut self, op: Op, a: NodeId, constant: u64) -> NodeId;

    /// An operation of `a` and a constant of its type.
    fn with_constant(&mut self, op: Op, a: NodeId, constant: u128) -> NodeId;

    fn select(&mut self, condition: NodeId, yes: NodeId, no: NodeId) -> NodeId;

    /// The entry of `table` that the low bits of `index` pick, by a tree of selects. An index past
    /// the table, or at a hole, picks any entry.
    fn select_by_bits(&mut self, index: NodeId, table: Vec<Option<NodeId>>) -> Option<NodeId>;

    /// An integer as one of another width, truncated or else extended with `extend`.
    fn resize(&mut self, extend: Op, value: NodeId, ty: Type) -> NodeId;

    /// A scalar's bits as another scalar type of its size.
    fn reinterpret(&mut self, value: NodeId, ty: Type) -> NodeId;

    fn lane(&mut self, vector: NodeId, index: u32) -> NodeId;

    /// A scalar is its own one lane.
    fn lanes(&mut self, value: NodeId) -> Values;

    /// The inverse of `lanes`.
    fn vector(&mut self, ty: Type, lanes: &[NodeId]) -> NodeId;

    /// A value of type `ty` from the bits of `scalars`, starting at bit `start`. Bits past their
    /// end are zero.
    fn slice(&mut self, scalars: &[NodeId], start: u32, ty: Type) -> NodeId;

    /// The [`part_count`] values that stand for `value`. Bits past its end are anything.
    fn take_apart(&mut self, value: NodeId, part: Type) -> Vec<NodeId>;

    /// The inverse of `take_apart`.
    fn put_together(&mut self, ty: Type, parts: &[NodeId]) -> NodeId;
}

impl Bits for Builder {
    #[inline]
    fn type_of(&self, value: NodeId) -> Type {
        self.function()[value].ty
    }

    fn binary(&mut self, op: Op, a: NodeId, b: NodeId) -> NodeId {
        let ty = match op.class() {
            OpClass::Compare => Type::I1,
            _ => self.type_of(a),
        };
        self.node(op, ty, &[a, b])
    }

    fn offset_by(&mut self, op: Op, a: NodeId, constant: u64) -> NodeId {
        match constant {
            0 => a,
            _ => self.with_constant(op, a, constant.into()),
        }
    }

    fn with_constant(&mut self, op: Op, a: NodeId, constant: u128) -> NodeId {
        let constant = self.constant(self.type_of(a), constant);
        self.binary(op, a, constant)
    }

    fn select(&mut self, condition: NodeId, yes: NodeId, no: NodeId) -> NodeId {
        match self.function().constant(condition) {
            Some(0) => no,
            None if yes != no => self.node(Op::SELECT, self.type_of(yes), &[condition, yes, no]),
            _ => yes,
        }
    }

    fn select_by_bits(&mut self, index: NodeId, mut table: Vec<Option<NodeId>>) -> Option<NodeId> {
        let mut bit = 1;
        while table.len() > 1 {
            let masked = self.with_constant(Op::AND, index, bit);
            let is_clear = self.with_constant(Op::SETEQ, masked, 0);
            let pick = |pair: &[Option<NodeId>]| {
                (pair.iter().flatten().copied())
                    .reduce(|even, odd| self.select(is_clear, even, odd))
            };
            table = table.chunks(2).map(pick).collect();
            bit <<= 1;
        }
        table.pop().flatten()
    }

    fn resize(&mut self, extend: Op, mut value: NodeId, ty: Type) -> NodeId {
        let function = self.function();
        if function[value].op == Op::TRUNC
            && (extend == Op::ANYEXT || ty.width() < function[value].ty.width())
        {
            value = function.operands(value)[0];
        }
        match function[value].ty.width() {
            width if width > ty.width() => self.node(Op::TRUNC, ty, &[value]),
            width if width < ty.width() => self.node(extend, ty, &[value]),
            _ => value,
        }
    }

    fn reinterpret(&mut self, value: NodeId, ty: Type) -> NodeId {
        let function = self.function();
        match (function[value].op, function.operands(value)) {
            _ if function[value].ty == ty => value,
            (Op::BITCONVERT, &[source]) if function[source].ty == ty => source,
            _ => self.node(Op::BITCONVERT, ty, &[value]),
        }
    }

    #[inline(always)]
    fn lane(&mut self, vector: NodeId, index: u32) -> NodeId {
        let ty = self.type_of(vector);
        match self.function()[vector].op {
            Op::BUILD_VECTOR => self.function().operands(vector)[index as usize],
            _ if !ty.is_vector() => vector,
            _ => extract_lane(self, vector, index),
        }
    }

    fn lanes(&mut self, value: NodeId) -> Values {
        match self.function()[value].op {
            Op::BUILD_VECTOR => Values::from_slice(self.function().operands(value)),
            _ => each_lane(self.type_of(value), |index| self.lane(value, index)),
        }
    }

    fn vector(&mut self, ty: Type, lanes: &[NodeId]) -> NodeId {
        let function = self.function();
        let source =
            |(index, lane): (u64, &NodeId)| match (function[*lane].op, function.operands(*lane)) {
                (Op::EXTRACTELT, &[vector, at]) if function.constant(at) == Some(index) => {
                    Some(vector)
                }
                _ => None,
            };
        let mut sources = (0..).zip(lanes).map(source);
        match sources.next().flatten() {
            _ if !ty.is_vector() => lanes[0],
            Some(whole)
                if function[whole].ty == ty && sources.all(|other| other == Some(whole)) =>
            {
                whole
            }
            _ => self.node(Op::BUILD_VECTOR, ty, lanes),
        }
    }

    fn slice(&mut self, scalars: &[NodeId], start: u32, ty: Type) -> NodeId {
        let mut lane = |lane| {
            let bits = integer_slice(self, scalars, start + lane * ty.width(), ty.width());
            self.reinterpret(bits, ty.element())
        };
        if !ty.is_vector() {
            return lane(0);
        }
        let lanes = each_lane(ty, lane);
        self.vector(ty, &lanes)
    }

    fn take_apart(&mut self, value: NodeId, part: Type) -> Vec<NodeId> {
        let ty = self.type_of(value);
        if ty == part {
            return vec![value];
        }
        if ty.is_vector() {
            let lanes = self.lanes(value);
            let parts = lanes.chunks(part.lanes() as usize);
            return parts.map(|lanes| self.vector(part, lanes)).collect();
        }
        let count = part_count(ty, part);
        let bits = self.reinterpret(value, ty.to_int());
        let bits = self.resize(Op::ANYEXT, bits, int(count * part.width()));
        (0..count)
            .map(|index| self.slice(&[bits], index * part.width(), part))
            .collect()
    }

    fn put_together(&mut self, ty: Type, parts: &[NodeId]) -> NodeId {
        match *parts {
            [whole] if self.type_of(whole) == ty => whole,
            [first, ..] if self.type_of(first).is_vector() => {
                let lanes: Values = parts.iter().flat_map(|it| self.lanes(*it)).collect();
                self.node(Op::BUILD_VECTOR, ty, &lanes)
            }
            _ if ty.is_vector() => self.node(Op::BUILD_VECTOR, ty, parts),
            _ => self.slice(parts, 0, ty),
        }
    }
}

#[inline(never)]
fn extract_lane(builder: &mut Builder, vector: NodeId, index: u32) -> NodeId {
    let index = builder.constant(Type::I32, index.into());
    let ty = builder.type_of(vector).element();
    builder.node(Op::EXTRACTELT, ty, &[vector, index])
}

/// Consecutive bits of a scalar.
#[derive(Clone, Copy)]
struct Field {
    source: NodeId,
    start: u32,
    width: u32,
}

impl Field {
    /// The same bits, in the value that `source` was cut from or in the part that it was made of.
    fn traced(mut self, function: &Function) -> Field {
        // Passes cut and join in few steps. The bound keeps an input's long chain from costing more.
        for _ in 0..8 {
            let (node, operands) = (&function[self.source], function.operands(self.source));
            let Some(&first) = operands
                .first()
                .filter(|first| !function[**first].ty.is_vector())
            else {
                break;
            };
            let (inner, start) = (function[first].ty.width(), self.start);
            let amount = operands
                .get(1)
                .and_then(|amount| function.constant(*amount));
            let (source, start) = match (node.op, amount) {
                (
                    Op::TRUNC | Op::LOW_HALF | Op::BITCONVERT | Op::ZEXT | Op::SEXT | Op::ANYEXT,
                    _,
                ) => (first, start),
                (Op::HIGH_HALF, _) => (first, start + node.ty.width()),
                (Op::SRL, Some(amount @ 0..128)) => (first, start + amount as u32),
                (Op::BUILD_PAIR, _) if start < inner => (first, start),
                (Op::BUILD_PAIR, _) => (operands[1], start - inner),
                _ => break,
            };
            if start + self.width > inner {
                break;
            }
            (self.source, self.start) = (source, start);
        }
        self
    }

    fn extract(self, builder: &mut Builder) -> NodeId {
        let Field {
            source,
            mut start,
            width,
        } = self;
        let mut bits = builder.reinterpret(source, builder.type_of(source).to_int());
        while let ty @ (Type::I64 | Type::I128) = builder.type_of(bits) {
            let half = ty.width() / 2;
            let op = match start / half {
                _ if start % half + width > half => break,
                0 => Op::LOW_HALF,
                _ => Op::HIGH_HALF,
            };
            (bits, start) = (builder.node(op, int(half), &[bits]), start % half);
        }
        let shifted = builder.offset_by(Op::SRL, bits, start.into());
        builder.resize(Op::ZEXT, shifted, int(width))
    }
}

/// Recurses only from 128 bits to 64 and to 32.
fn integer_slice(builder: &mut Builder, scalars: &[NodeId], start: u32, width: u32) -> NodeId {
    let mut fields = SmallVec::<[Field; 4]>::new();
    let mut position = 0;
    for &source in scalars {
        let end = position + builder.type_of(source).width();
        if end <= start {
            position = end;
            continue;
        }
        let (from, to) = (start.max(position), end.min(start + width));
        if (from, to, to - position) == (position, end, width) {
            return builder.reinterpret(source, int(width));
        }
        if from < to {
            let field = Field {
                source,
                start: from - position,
                width: to - from,
            };
            let field = field.traced(builder.function());
            match fields.last_mut() {
                Some(last)
                    if (last.source, last.start + last.width) == (field.source, field.start) =>
                {
                    last.width += field.width;
                }
                _ => fields.push(field),
            }
        }
        if end >= start + width {
            break;
        }
        position = end;
    }
    let container = int(width.next_power_of_two().max(32));
    let joined = match fields[..] {
        [] => builder.constant(container, 0),
        [field] => field.extract(builder),
        _ if container != Type::I32 => {
            let half = container.width() / 2;
            let halves =
                [start, start + half].map(|start| integer_slice(builder, scalars, start, half));
            builder.node(Op::BUILD_PAIR, container, &halves)
        }
        _ => {
            let (mut word, mut filled) = (None, 0);
            for field in fields {
                let bits = field.extract(builder);
                let bits = builder.resize(Op::ZEXT, bits, container);
                let placed = builder.offset_by(Op::SHL, bits, filled);
                let or = NewNode::new(Op::OR, container).flags(Flags::DISJOINT);
                word = Some(word.map_or(placed, |word| builder.add(or, &[word, placed])));
                filled += u64::from(field.width);
            }
            word.expect("there are several fields")
        }
    };
    builder.resize(Op::ZEXT, joined, int(width))
}
