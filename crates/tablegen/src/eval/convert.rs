//! Implicit conversions between types.

use super::Evaluator;
use crate::store::{Head, Op, Operands, Place, Type, TypeId, ValueId};

impl Evaluator {
    /// The value as one of type `to`, if that can be done now.
    pub(super) fn convert(&mut self, value: ValueId, to: TypeId) -> Option<ValueId> {
        let store = &mut self.store;
        let (head, from) = (store[value].head, store[value].ty);
        if from == to {
            return Some(value);
        }
        match (head, store.ty(to)) {
            (Head::Unset, _) => Some(value),
            (Head::Bit(_) | Head::Bits, Type::Int) => Some(store.int(store.as_number(value)?)),
            (Head::Int(number @ (0 | 1)), Type::Bit) => Some(ValueId::bit(number == 1)),
            (Head::Int(number), &Type::Bits(width)) => fits(number, width).then(|| {
                let bits: Operands = (0..width).map(|index| store.bit_of(value, index)).collect();
                store.bits(&bits)
            }),
            (Head::Bits, Type::Bit) => match store.operands(value) {
                &[only] => Some(only),
                _ => None,
            },
            (Head::List, &Type::List(element_type)) => {
                let mut elements = Operands::from_slice(store.operands(value));
                for element in &mut elements {
                    *element = self.convert(*element, element_type)?;
                }
                let is_unchanged = elements[..] == *self.store.operands(value);
                Some(if is_unchanged {
                    value
                } else {
                    self.store.list(to, &elements)
                })
            }
            (_, Type::Bits(1)) if from == TypeId::BIT => Some(store.bits(&[value])),
            _ => store.is_subtype(from, to).then_some(value),
        }
    }

    /// Converts the value to type `to`. If that can only be checked once the value is resolved,
    /// wraps it in a `!cast`.
    pub fn coerce(&mut self, value: ValueId, to: TypeId) -> Option<ValueId> {
        let from = self.store[value].ty;
        if self.store.is_subtype(from, to) {
            return Some(value);
        }
        self.convert(value, to).or_else(|| {
            let cast = Head::Op(Op::Cast, to);
            (self.store.is_convertible(from, to))
                .then(|| self.store.value(cast, to, Place::default(), &[value]))
        })
    }

    /// Converts the value for a field of type `to`. A `bits` value is expanded so that each bit can
    /// be set.
    pub fn coerce_for_field(&mut self, value: ValueId, to: TypeId) -> Option<ValueId> {
        let value = self.coerce(value, to)?;
        match self.store.width(to) {
            Some(width) if self.store[value].head != Head::Bits => {
                let bits: Operands = (0..width).map(|it| self.store.bit_of(value, it)).collect();
                Some(self.store.bits(&bits))
            }
            _ => Some(value),
        }
    }
}

/// Whether a number fits in `width` bits, as a signed or as an unsigned one.
fn fits(number: i64, width: usize) -> bool {
    width >= 64 || number >> width == 0 || (width > 0 && number >> (width - 1) == -1)
}
