//! Checks a formula against the evaluator, since a proof is only as good as the formula.

use std::collections::BTreeMap;

use dagsel_runtime::eval::float_to_f64;
use dagsel_runtime::ir::{Op, Type};

use super::{Replay, Run};
use crate::formula::{Assignment, Entry, Kind, Role};
use crate::obligation::Obligation;
use crate::refine::Behaviour;

/// The sample with its unspecified bits set to zero, as the evaluator sets them. `None` if the
/// formula and the evaluator may still differ, in a NaN's payload or in a choice between two
/// results.
pub(crate) fn settled(obligation: &Obligation, sample: &Assignment) -> Option<Assignment> {
    let (entries, mut sample) = (&obligation.entries, sample.clone());
    for (entry, value) in entries.iter().zip(&mut sample.values) {
        match entry.kind {
            Kind::Unknown(Role::Unspecified) if entry.ty == Type::I1 => return None,
            Kind::Unknown(Role::Unspecified | Role::Error) => *value = 0,
            _ => {}
        }
    }
    sample.evaluate(entries);
    let makes_nan = |(entry, &bits): (&Entry, &u128)| match entry.kind {
        Kind::Operation(Op::BITCONVERT | Op::SELECT | Op::FNEG | Op::FABS | Op::FCOPYSIGN) => false,
        Kind::Operation(_) => entry.ty.is_float() && float_to_f64(entry.ty, bits).is_nan(),
        _ => false,
    };
    let has_nan = entries.iter().zip(&sample.values).any(makes_nan);
    (sample.holds(obligation.matters) && !has_nan).then_some(sample)
}

impl Replay<'_> {
    /// Whether the rule matches a [`settled`] sample, and both sides do what the formula says.
    pub fn agrees(&self) -> bool {
        let variables = self.variables();
        self.left(&variables).is_some_and(|left| {
            let right = self.right(&variables, &left, 0);
            self.is_as_modelled(&left, &self.obligation.left)
                && right.is_some_and(|right| self.is_as_modelled(&right, &self.obligation.right))
        })
    }

    fn is_as_modelled(&self, run: &Run, Behaviour { results, effects }: &Behaviour) -> bool {
        let it = self.assignment;
        if it.holds(effects.is_undefined) || run.fault.is_some() {
            return it.holds(effects.is_undefined) == run.fault.is_some();
        }
        let mut written = BTreeMap::new();
        for access in effects
            .accesses
            .iter()
            .filter(|access| it.holds(access.happens))
        {
            let mask = self.obligation.entries[access.address.index()].ty.mask();
            for (offset, byte) in (0..).zip(&access.written) {
                let address = it.value(access.address).wrapping_add(offset) & mask;
                let byte = (!it.holds(byte.is_poison)).then(|| it.value(byte.bits) as u8);
                written.insert((access.place.space, address), byte);
            }
        }
        let seen = run.world.written.iter();
        let seen: BTreeMap<_, _> = seen
            .map(|(&(space, _, at), &byte)| ((space, at), byte))
            .collect();
        let target = it
            .holds(effects.has_jumped)
            .then(|| it.value(effects.target));
        let results: Vec<_> = results.iter().map(|result| result.concrete(it)).collect();
        results == run.results && written == seen && target == run.world.target
    }
}
