//! Passes over loads, stores and stack slots.

pub mod alignment;
pub mod atomics;
pub mod bulk;
pub mod constants;
pub mod fences;
mod fields;
pub mod forward;
pub mod generic;
pub mod merge;
mod origins;
mod realign;
pub mod slots;
pub mod split;
mod ssa;

use dagsel_runtime::ir::{Access, Builder, Function, NewNode, NodeId, Op, Type};

use crate::bits::Bits;

/// An address, and how the memory there is accessed.
#[derive(Clone, Copy)]
struct Place {
    address: NodeId,
    access: Access,
}

impl Place {
    fn at(self, new: &mut Builder, offset: u64) -> Place {
        let address = match (offset, base_and_offset(new.function(), self.address)) {
            (0, _) => self.address,
            (_, (base, known)) => new.offset_by(Op::ADD, base, known.wrapping_add(offset)),
        };
        Place {
            address,
            access: self.access.at_offset(offset),
        }
    }

    fn load(self, new: &mut Builder, ty: Type) -> NodeId {
        new.load(ty, self.address, self.access)
    }

    fn store(self, new: &mut Builder, value: NodeId) -> NodeId {
        let store = NewNode::new(Op::STORE, Type::VOID).access(self.access);
        new.add(store, &[value, self.address])
    }
}

/// An address as a value plus a constant.
fn base_and_offset(function: &Function, address: NodeId) -> (NodeId, u64) {
    match (function[address].op, function.operands(address)) {
        (Op::ADD, &[base, offset]) => function
            .constant(offset)
            .map_or((address, 0), |offset| (base, offset)),
        _ => (address, 0),
    }
}

/// The address and the type of a plain load or store of bits.
fn plain_access(function: &Function, node: NodeId) -> Option<(NodeId, Type)> {
    let (address, ty) = match (function[node].op, function.operands(node)) {
        (Op::LOAD, &[address]) => (address, function[node].ty),
        (Op::STORE, &[value, address]) => (address, function[value].ty),
        _ => return None,
    };
    let is_bytes = ty.width().is_multiple_of(8) || !ty.is_vector();
    (function[node].access().is_plain() && !ty.is_opaque() && is_bytes).then_some((address, ty))
}
