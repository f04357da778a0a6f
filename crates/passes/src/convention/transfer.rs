//! Moves values to and from the places that a calling convention gives them.

use dagsel_runtime::description::RegisterId;
use dagsel_runtime::ir::{
    Access, Builder, Extension, NewNode, NodeId, Op, RegisterRead, Space, Type,
};
use dagsel_runtime::layout::{Location, Passing, Place};

use crate::bits::{Bits, int};

/// The stack at a call: the address of its first argument, and how that is aligned.
#[derive(Clone, Copy)]
pub struct StackArea {
    pub address: NodeId,
    pub align: u32,
    pub space: Space,
}

impl StackArea {
    fn at(self, new: &mut Builder, offset: u32) -> (NodeId, Access) {
        let access = Access::new(self.space, self.align.into()).at_offset(offset.into());
        (new.offset_by(Op::ADD, self.address, offset.into()), access)
    }
}

/// What each location holds of `values`.
pub fn pieces(new: &mut Builder, passing: &Passing, values: &[NodeId]) -> Vec<NodeId> {
    let piece = |location: &Location| {
        let (mut value, ty) = (values[location.value], passing.types[location.value]);
        if ty == location.ty {
            return value;
        }
        let end = location.first_bit + location.ty.size_in_bits();
        if ty.is_scalar_int() && ty.width() < end && end <= Type::MAX_WIDTH {
            value = new.resize(location.extension, value, int(end));
        }
        let lanes = new.lanes(value);
        new.slice(&lanes, location.first_bit, location.ty)
    };
    passing.locations.iter().map(piece).collect()
}

/// Puts the [`pieces`] in their places, those on the stack first.
pub fn send(new: &mut Builder, passing: &Passing, pieces: &[NodeId], stack: Option<StackArea>) {
    for (location, piece) in passing.locations.iter().zip(pieces) {
        if let (Place::Stack(offset), Some(stack)) = (location.place, stack) {
            let (address, access) = stack.at(new, offset);
            new.store(*piece, address, access);
        }
    }
    for (location, piece) in passing.locations.iter().zip(pieces) {
        if let Place::Register(register) = location.place {
            new.add(
                NewNode::new(Op::COPY_TO_REG, Type::VOID).payload(register.0.into()),
                &[*piece],
            );
        }
    }
}

pub fn read_register(new: &mut Builder, ty: Type, register: RegisterId) -> NodeId {
    let read = RegisterRead {
        register: register.0,
        extension: None,
        is_uniform: false,
    };
    new.add(
        NewNode::new(Op::COPY_FROM_REG, ty).payload(read.to_payload()),
        &[],
    )
}

/// Reads the values that are wanted. All registers are copied before anything can overwrite one.
pub fn receive(
    new: &mut Builder,
    passing: &Passing,
    is_wanted: impl Fn(usize) -> bool,
    stack: impl FnOnce(&mut Builder) -> Option<StackArea>,
    is_uniform: bool,
) -> Vec<Option<NodeId>> {
    let locations = Vec::from_iter(passing.locations.iter().filter(|it| is_wanted(it.value)));
    let copy = |location: &&Location| {
        let Place::Register(register) = location.place else {
            return None;
        };
        let (op, from) = (location.extension, passing.types[location.value]);
        let extension = Some(Extension { op, from }).filter(|it| it.fits(location.ty));
        let read = RegisterRead {
            register: register.0,
            extension,
            is_uniform,
        };
        Some(new.add(
            NewNode::new(Op::COPY_FROM_REG, location.ty).payload(read.to_payload()),
            &[],
        ))
    };
    let copies: Vec<_> = locations.iter().map(copy).collect();
    let stack = copies.contains(&None).then(|| stack(new)).flatten();
    let mut pieces = vec![Vec::new(); passing.types.len()];
    for (index, (location, copy)) in locations.iter().zip(copies).enumerate() {
        let piece = match (location.place, stack) {
            (Place::Stack(offset), Some(stack)) => {
                let (address, access) = stack.at(new, offset);
                Some(new.load(location.ty, address, access))
            }
            _ => copy,
        };
        // A piece that was widened after a split holds only the bits up to the next one.
        let next = locations
            .get(index + 1)
            .filter(|it| it.value == location.value);
        let width = next.map(|it| it.first_bit - location.first_bit);
        pieces[location.value].extend(match width {
            Some(width) if width < location.ty.size_in_bits() => {
                piece.map(|it| new.slice(&[it], 0, int(width)))
            }
            _ => piece,
        });
    }
    let whole = |(pieces, ty): (&Vec<NodeId>, &Type)| match pieces[..] {
        [] => None,
        [only] if new.type_of(only) == *ty => Some(only),
        _ => {
            let lanes = Vec::from_iter(pieces.iter().flat_map(|it| new.lanes(*it)));
            Some(new.slice(&lanes, 0, *ty))
        }
    };
    pieces.iter().zip(&passing.types).map(whole).collect()
}
