//! Why a value is still an expression when it has to be known.
//!
//! An operator that cannot fold is not an error at first, since its value may never be needed. So
//! this module is what diagnoses a number that is too large for its field, or an index past the end
//! of a list.

use super::Evaluator;
use crate::Fallible;
use crate::store::{Head, Op, RecordData, RecordId, ValueId};

impl Evaluator {
    /// Fails unless every field of a def is known, is marked `field`, or is bits of other fields.
    pub(super) fn check_resolved(&self, record: RecordId) -> Fallible<()> {
        let data = &self.store[record];
        for field in data.fields.iter().filter(|field| !field.is_marked) {
            if let Some(value) = self.unresolved_part(field.value, data) {
                let (name, cause) = (self.store.text(field.name), self.cause(value, Some(record)));
                return Err(
                    self.error(field.place, format!("field `{name}` has no value: {cause}"))
                );
            }
        }
        Ok(())
    }

    fn unresolved_part(&self, value: ValueId, record: &RecordData) -> Option<ValueId> {
        let store = &self.store;
        let is_bit_of_field = |bit: ValueId| {
            let source = match store[bit].head {
                Head::BitOf(_) => store.operands(bit)[0],
                _ => bit,
            };
            matches!(store[source].head, Head::Variable(name) if record.field(name).is_some())
        };
        match store[value].head {
            _ if store[value].is_concrete => None,
            Head::Bits => (store.operands(value).iter().copied())
                .find(|&bit| !store[bit].is_concrete && !is_bit_of_field(bit)),
            _ => Some(value),
        }
    }

    /// Describes the innermost subexpression that keeps `value` from being resolved.
    pub(super) fn cause(&self, value: ValueId, record: Option<RecordId>) -> String {
        let store = &self.store;
        let parts = std::iter::successors(Some(value), |&it| self.awaited(it));
        let pairs = parts.clone().zip(parts.clone().skip(1));
        let in_bits = pairs.filter(|&(whole, _)| store[whole].head == Head::Bits);
        let bit = in_bits.last().map_or(value, |(_, bit)| bit);
        let value = parts.last().unwrap_or(value);
        let shown = store.quote(value);
        match (store[value].head, store.operands(value)) {
            (Head::Variable(name), _) => match record.and_then(|it| store[it].field(name)) {
                Some(field) if field.value == ValueId::UNSET => format!("{shown} is unset"),
                // The field has a value, but a bit that would come out as `?` is left as written.
                Some(field) if !store.uses_variable(field.value, value) => {
                    format!("{} is unset", store.quote(bit))
                }
                _ => format!("{shown} depends on itself"),
            },
            (Head::AnonymousName(_), _) => {
                "an anonymous record's `NAME` is not known yet".to_owned()
            }
            (Head::Op(Op::Cast, ty), &[from]) => {
                format!(
                    "{} does not convert to `{}`",
                    store.quote(from),
                    store.show_type(ty)
                )
            }
            (Head::Op(Op::Element | Op::Slice, _), &[list, index])
                if let Some(list) = store.as_list(list) =>
            {
                format!(
                    "{} is outside a list of length {}",
                    store.quote(index),
                    list.len()
                )
            }
            (Head::Op(..), _) => format!("{shown} has an operand of the wrong type"),
            _ => format!("{shown} is not known"),
        }
    }

    /// The operand that an expression waits for.
    fn awaited(&self, value: ValueId) -> Option<ValueId> {
        let operands = self.store.operands(value);
        let needed = match self.store[value].head {
            Head::Op(Op::If | Op::Cond, _) => &operands[..1],
            Head::Op(Op::Foreach | Op::Filter | Op::Foldl, _) => &operands[1..2],
            _ => operands,
        };
        needed
            .iter()
            .copied()
            .find(|&it| !self.store[it].is_concrete)
    }
}
