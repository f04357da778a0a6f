//! Replaces each vector operation that no rule takes with operations on shorter vectors that one
//! does, or else with one for each lane.
//!
//! Apart from those operations, a vector is then made only by `build_vector`, an argument, a load, a
//! call or a declared operation. It is read only by `extractelt` with a constant index, a store, a
//! call, a `ret` or a declared operation. A phi is a vector only if its type has arithmetic.

use dagsel_runtime::ir::{Builder, NewNode, NodeId, Op, OpClass, Type};

use crate::Settings;
use crate::bits::{Bits, Values, each_lane};
use crate::rebuild::Rebuild;

/// The replacement of a node that gives or takes a vector.
pub fn node(walk: &mut Rebuild, node: NodeId, settings: &Settings) -> Option<NodeId> {
    let old = walk.old;
    let (template, operands) = (old.template(node), walk.operands(node));
    let (ty, new) = (template.ty, &mut walk.new);
    let is_lanewise = match template.op.class() {
        OpClass::Lanewise | OpClass::Overflow | OpClass::Compare | OpClass::Convert => true,
        OpClass::Structure => old[old.operands(node)[0]].op.class() == OpClass::Overflow,
        _ => false,
    };
    let first = operands.first().map_or(ty, |it| new.type_of(*it));
    let lanes: Values = match template.op {
        op if is_lanewise => match longest_part(op, ty, first, settings) {
            Some(count) => in_parts(new, template, &operands, count),
            None => each_lane(ty, |lane| one_lane(new, template, &operands, lane)),
        },
        op if settings.has_vector_operation(op, ty, first)
            && !picks_known_lane(new, op, &operands) =>
        {
            whole(new, template, &operands)
        }
        Op::BUILD_VECTOR => operands,
        Op::EXTRACTELT => return extract(new, operands[0], operands[1]),
        Op::INSERTELT => insert(new, operands[0], operands[1], operands[2]),
        Op::BITCONVERT => {
            let scalars = new.lanes(operands[0]);
            each_lane(ty, |lane| {
                new.slice(&scalars, lane * ty.width(), ty.element())
            })
        }
        _ => whole(new, template, &operands),
    };
    Some(joined(new, ty, &lanes, settings))
}

/// A node that keeps its vectors whole.
pub fn unsplit(
    new: &mut Builder,
    node: NewNode,
    operands: &[NodeId],
    settings: &Settings,
) -> NodeId {
    let lanes = whole(new, node, operands);
    joined(new, node.ty, &lanes, settings)
}

fn joined(new: &mut Builder, ty: Type, lanes: &[NodeId], settings: &Settings) -> NodeId {
    match settings.computes_with(ty) {
        true => new.vector(ty, lanes),
        false => new.put_together(ty, lanes),
    }
}

/// Such a lane is often at hand as a scalar.
fn picks_known_lane(new: &Builder, op: Op, operands: &[NodeId]) -> bool {
    op == Op::EXTRACTELT && new.function().constant(operands[1]).is_some()
}

fn whole(new: &mut Builder, template: NewNode, operands: &[NodeId]) -> Values {
    let whole = |operand: &NodeId| {
        let lanes = new.lanes(*operand);
        new.vector(new.type_of(*operand), &lanes)
    };
    let operands: Values = operands.iter().map(whole).collect();
    let result = new.add(template, &operands);
    new.lanes(result)
}

/// `ty` with `count` lanes, unless it is a scalar.
fn shortened(ty: Type, count: u32) -> Type {
    let short = ty.element().with_lanes(count).filter(|_| ty.is_vector());
    short.unwrap_or(ty)
}

/// The most lanes at which a rule takes a lanewise operation, if they divide those of `ty`.
fn longest_part(op: Op, ty: Type, first: Type, settings: &Settings) -> Option<u32> {
    (2..=ty.lanes()).rev().find(|&count| {
        ty.lanes().is_multiple_of(count)
            && settings.has_vector_operation(op, shortened(ty, count), shortened(first, count))
    })
}

/// A lanewise operation, on `count` lanes at a time.
fn in_parts(new: &mut Builder, vector: NewNode, operands: &[NodeId], count: u32) -> Values {
    let (ty, mut lanes) = (shortened(vector.ty, count), Values::new());
    for start in (0..vector.ty.lanes()).step_by(count as usize) {
        let part = |operand: &NodeId| {
            let ty = shortened(new.type_of(*operand), count);
            let scalars = each_lane(ty, |lane| new.lane(*operand, start + lane));
            new.vector(ty, &scalars)
        };
        let parts: Values = operands.iter().map(part).collect();
        let result = new.add(NewNode { ty, ..vector }, &parts);
        lanes.extend(new.lanes(result));
    }
    lanes
}

/// A scalar operand, such as the condition of a `select`, serves every lane.
#[inline(always)]
fn one_lane(new: &mut Builder, vector: NewNode, operands: &[NodeId], lane: u32) -> NodeId {
    let ty = vector.ty.element();
    let node = NewNode { ty, ..vector };
    if let [a, b] = *operands {
        let scalars = [new.lane(a, lane), new.lane(b, lane)];
        return new.add(node, &scalars);
    }
    let mut scalars = [NodeId(0); 3];
    for (scalar, operand) in scalars.iter_mut().zip(operands) {
        *scalar = new.lane(*operand, lane);
    }
    new.add(node, &scalars[..operands.len()])
}

/// An index past the end gives poison, for which any lane will do.
fn extract(new: &mut Builder, vector: NodeId, index: NodeId) -> Option<NodeId> {
    if let Some(index) = new.function().constant(index) {
        return Some(new.lane(vector, index as u32 % new.type_of(vector).lanes()));
    }
    let lanes = new.lanes(vector).into_iter().map(Some).collect();
    new.select_by_bits(index, lanes)
}

fn insert(new: &mut Builder, vector: NodeId, element: NodeId, index: NodeId) -> Values {
    let (mut lanes, known) = (new.lanes(vector), new.function().constant(index));
    for (number, lane) in (0..).zip(lanes.as_mut_slice()) {
        *lane = match known {
            Some(known) if known == number => element,
            Some(_) => *lane,
            None => {
                let is_here = new.with_constant(Op::SETEQ, index, number.into());
                new.select(is_here, element, *lane)
            }
        };
    }
    lanes
}
