//! Replaces operations on vectors with one for each lane.
//!
//! Afterwards a vector is made only by `build_vector`, an argument, a load, a call or a declared
//! operation. It is read only by `extractelt` with a constant index, a store, a call, a `ret` or a
//! declared operation. No vector is carried from block to block, unless it is passed on whole.

use dagsel_runtime::ir::{Builder, Function, NewNode, NodeId, Op, OpClass, Type};

use crate::bits::{Bits, Values};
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
        _ if is_lanewise => (0..ty.lanes())
            .map(|lane| one_lane(new, template, &operands, lane))
            .collect(),
        Op::BUILD_VECTOR => operands,
        Op::EXTRACTELT => return extract(new, operands[0], operands[1]),
        Op::INSERTELT => insert(new, operands[0], operands[1], operands[2]),
        Op::BITCONVERT => {
            let scalars = new.lanes(operands[0]);
            (0..ty.lanes())
                .map(|lane| new.slice(&scalars, lane * ty.width(), ty.element()))
                .collect()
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
fn one_lane(new: &mut Builder, vector: NewNode, operands: &[NodeId], lane: u32) -> NodeId {
    let mut scalars = [NodeId(0); 3];
    for (scalar, operand) in scalars.iter_mut().zip(operands) {
        *scalar = new.lane(*operand, lane);
    }
    let ty = vector.ty.element();
    new.add(NewNode { ty, ..vector }, &scalars[..operands.len()])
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
    let (lanes, known) = (new.lanes(vector), new.function().constant(index));
    let pick = |(number, lane): (u64, NodeId)| match known {
        Some(known) if known == number => element,
        Some(_) => lane,
        None => {
            let is_here = new.with_constant(Op::SETEQ, index, number.into());
            new.select(is_here, element, lane)
        }
    };
    (0..).zip(lanes).map(pick).collect()
}
