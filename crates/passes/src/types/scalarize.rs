//! Replaces operations on vectors with one for each lane.
//!
//! Afterwards a vector is made only by `build_vector`, an argument, a load, a call or a declared
//! operation. It is read only by `extractelt` with a constant index, a store, a call, a `ret` or a
//! declared operation. No vector is carried from block to block, unless it is passed on whole.

use dagsel_runtime::ir::{Builder, Function, NewNode, NodeId, Op, OpClass, Type};

use crate::bits::{Bits, Values, each_lane};
use crate::rebuild::{Rebuild, any_node};

pub fn run(old: &Function) -> Option<Function> {
    any_node(old, |_, ty| ty.is_vector()).then(|| {
        Rebuild::new(old)
            .splitting_phis(&Type::element)
            .map(scalarize)
    })
}

fn scalarize(walk: &mut Rebuild, node: NodeId) -> Option<NodeId> {
    let old = walk.old;
    let is_vector = |node: &NodeId| old[*node].ty.is_vector();
    if !is_vector(&node) && !old.operands(node).iter().any(is_vector) {
        return None;
    }
    let (template, operands) = (old.template(node), walk.operands(node));
    let (ty, new) = (template.ty, &mut walk.new);
    let is_lanewise = match template.op.class() {
        OpClass::Lanewise | OpClass::Overflow | OpClass::Compare | OpClass::Convert => true,
        OpClass::Structure => old[old.operands(node)[0]].op.class() == OpClass::Overflow,
        _ => false,
    };
    let lanes: Values = match template.op {
        _ if is_lanewise => each_lane(ty, |lane| one_lane(new, template, &operands, lane)),
        Op::BUILD_VECTOR => operands,
        Op::EXTRACTELT => return extract(new, operands[0], operands[1]),
        Op::INSERTELT => insert(new, operands[0], operands[1], operands[2]),
        Op::BITCONVERT => {
            let scalars = new.lanes(operands[0]);
            each_lane(ty, |lane| {
                new.slice(&scalars, lane * ty.width(), ty.element())
            })
        }
        _ => {
            let whole = |operand: &NodeId| {
                let lanes = new.lanes(*operand);
                new.vector(new.type_of(*operand), &lanes)
            };
            let operands: Values = operands.iter().map(whole).collect();
            let result = new.add(template, &operands);
            new.lanes(result)
        }
    };
    Some(new.put_together(ty, &lanes))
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
