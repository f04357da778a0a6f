//! Moves values to and from the places that a calling convention gives them.
//!
//! It works bit by bit and shares no code with the pass that lowers calls, whose work it judges.

use dagsel_runtime::description::Description;
use dagsel_runtime::ir::{Extension, Op, Space, Type};
use dagsel_runtime::layout::{Location, Passing, Place};

use super::registers::Registers;
use crate::evaluate::{Evaluator, Fault};
use crate::simulate::work_item::{WorkItem, without_poison};
use crate::value::Value;

/// Puts each value in its places. `stack` is the stack pointer at the call.
pub(super) fn send(
    description: &Description,
    (passing, values): (&Passing, &[Value]),
    (registers, stack): (&mut Registers, u64),
    item: &mut WorkItem<'_>,
) -> Result<(), Fault> {
    if !values
        .iter()
        .map(Value::ty)
        .eq(passing.types.iter().copied())
    {
        return Err(Fault::Undefined(
            "the calling convention was applied to other types".into(),
        ));
    }
    for location in &passing.locations {
        let value = without_poison(values[location.value].clone());
        let piece = from_bits(location.ty, |at| {
            let unspecified = item.image.unspecified_bits >> (at % 128) & 1 != 0;
            extended_bit(&value, location, at).unwrap_or(unspecified)
        });
        match location.place {
            Place::Register(register) => registers.write(description, register, piece),
            Place::Stack(offset) => {
                let address = Value::new(Type::I64, (stack + u64::from(offset)).into());
                item.store(Space::PRIVATE, &address, &piece)?
            }
        }
    }
    Ok(())
}

/// Reads each value from its places, which must be extended as the convention says. `role` is
/// "argument" or "result".
pub(super) fn receive(
    description: &Description,
    (passing, role): (&Passing, &str),
    (registers, stack): (&Registers, u64),
    item: &mut WorkItem<'_>,
) -> Result<Vec<Value>, Fault> {
    let mut pieces = vec![Vec::new(); passing.types.len()];
    for location in &passing.locations {
        let piece = match location.place {
            Place::Register(register) => {
                let held = registers.read(description, register)?;
                Evaluator::new(description).read_as(held, location.ty, item)
            }
            Place::Stack(offset) => {
                let address = Value::new(Type::I64, (stack + u64::from(offset)).into());
                item.load(Space::PRIVATE, &address, location.ty)?
            }
        };
        pieces[location.value].push((location, without_poison(piece)));
    }
    let whole = |(index, pieces): (usize, &Vec<(&Location, Value)>)| {
        let value = from_bits(passing.types[index], |at| {
            let found = pieces.iter().rfind(|(it, _)| it.first_bit <= at);
            found.is_some_and(|(location, piece)| bit(piece, at - location.first_bit))
        });
        for (location, piece) in pieces {
            let differs = |at| extended_bit(&value, location, at) == Some(!bit(piece, at));
            if (0..location.ty.size_in_bits()).any(differs) {
                let (number, name) = (index + 1, Extension::name_of(location.extension));
                return Err(Fault::Undefined(format!(
                    "{role} {number} is a `{name}` {}, but its place holds {piece}",
                    value.ty()
                )));
            }
        }
        Ok(value)
    };
    pieces.iter().enumerate().map(whole).collect()
}

/// What bit `at` of a location holds of `value`, unless it is unspecified.
fn extended_bit(value: &Value, location: &Location, at: u32) -> Option<bool> {
    let (ty, at) = (value.ty(), location.first_bit + at);
    match location.extension {
        _ if at < ty.size_in_bits() => Some(bit(value, at)),
        _ if !ty.is_int() || ty.is_vector() => None,
        Op::ZEXT => Some(false),
        Op::SEXT => Some(bit(value, ty.width() - 1)),
        _ => None,
    }
}

fn bit(value: &Value, at: u32) -> bool {
    let width = value.ty().width().max(1);
    (value.lane(at / width)).is_some_and(|bits| bits >> (at % width) & 1 != 0)
}

fn from_bits(ty: Type, bit: impl Fn(u32) -> bool) -> Value {
    let width = ty.width();
    Value::from_fn(ty, |lane| {
        Some((0..width).fold(0, |bits, at| {
            bits | u128::from(bit(lane * width + at)) << at
        }))
    })
}
