//! Turns a failing sample into a counterexample, unless some choice of the left side's unspecified
//! bits makes the sample pass.

use dagsel_runtime::ir::Type;

use super::{Finding, Search};
use crate::formula::{Assignment, Entry, Function, Kind, Role};
use crate::obligation::Obligation;

impl Search<'_> {
    pub(super) fn refutation(&self, assignment: &Assignment) -> Finding {
        match self.replay(assignment).counterexample() {
            Some(counterexample) => Finding::Refuted(Box::new(counterexample)),
            None => Finding::Unmodelled(
                "it fails on an input for which the evaluator sees no fault".to_owned(),
            ),
        }
    }

    /// Shrinks a counterexample, by setting inputs to 0 or 1 where it still fails.
    pub(super) fn simplest(&mut self, mut assignment: Assignment) -> Assignment {
        let entries = &self.obligation.entries;
        let unknowns = entries
            .iter()
            .enumerate()
            .filter(|it| matches!(it.1.kind, Kind::Unknown(_)));
        for (index, _) in unknowns.take(64) {
            for bits in 0..assignment.values[index].min(2) {
                let mut simpler = assignment.clone();
                simpler.values[index] = bits;
                simpler.evaluate(entries);
                let fails =
                    simpler.holds(self.obligation.fails) && !simpler.holds(self.obligation.is_near);
                if fails && !self.can_be_allowed(&simpler) {
                    assignment = simpler;
                    break;
                }
            }
        }
        assignment
    }

    /// Searches for unspecified bits and errors of the left side under which the right side refines
    /// it on this sample.
    pub(super) fn can_be_allowed(&mut self, assignment: &Assignment) -> bool {
        let entries = &self.obligation.entries;
        let is_choice = |(_, entry): &(usize, &Entry)| entry.kind == Kind::Unknown(Role::Choice);
        let choices = Vec::from_iter(entries.iter().enumerate().filter(is_choice));
        let steps = Vec::from_iter(entries.iter().filter(|it| {
            it.kind == Kind::Apply(Function::Step)
                && entries[it.operands[3].index()].kind == Kind::Unknown(Role::ChosenError)
        }));
        let mut trial = assignment.clone();
        for attempt in 0..if choices.is_empty() { 1 } else { 64 } {
            for &(index, entry) in &choices {
                let bits = match attempt {
                    0 => u128::MAX,
                    1 => 0,
                    _ if entry.ty == Type::I1 => self.sampler.value(Type::I8, Role::Alignment),
                    _ => self.sampler.value(entry.ty, Role::Unspecified),
                };
                trial.values[index] = bits & entry.ty.mask();
            }
            steps
                .iter()
                .for_each(|it| trial.values[it.operands[3].index()] = 0);
            self.evaluate_choices(&mut trial);
            if attempt < 4 && steps.is_empty() {
                self.settle_bits(&mut trial, &choices);
            }
            if self.settle_errors(&mut trial, &steps) {
                return true;
            }
        }
        false
    }

    /// Hill climbing: flips each chosen bit from the lowest up, and keeps the flip if more low bits
    /// of the two sides' first results then agree.
    fn settle_bits(&mut self, trial: &mut Assignment, choices: &[(usize, &Entry)]) {
        let Obligation {
            is_allowed,
            free,
            right,
            ..
        } = self.obligation;
        let agreement = |it: &Assignment| {
            let first = free.lanes().zip(right.lanes()).next();
            let difference = first.map_or(1, |(a, b)| it.value(a.bits) ^ it.value(b.bits));
            (it.holds(*is_allowed), difference.trailing_zeros())
        };
        let mut best = agreement(trial);
        for bit in 0..128 {
            for &(index, _) in choices.iter().filter(|it| bit < it.1.ty.width()) {
                if best.0 {
                    return;
                }
                trial.values[index] ^= 1 << bit;
                self.evaluate_choices(trial);
                match agreement(trial) {
                    better if better > best => best = better,
                    _ => trial.values[index] ^= 1 << bit,
                }
            }
        }
        self.evaluate_choices(trial);
    }

    /// Re-evaluates the nodes that depend on the left side's choices.
    pub(super) fn evaluate_choices(&mut self, trial: &mut Assignment) {
        let entries = &self.obligation.entries;
        let chosen = self.chosen.get_or_insert_with(|| {
            let mut is_chosen = Vec::with_capacity(entries.len());
            for entry in entries {
                is_chosen.push(
                    matches!(entry.kind, Kind::Unknown(Role::Choice | Role::ChosenError))
                        || entry.operands.iter().any(|it| is_chosen[it.index()]),
                );
            }
            (0..entries.len()).filter(|&it| is_chosen[it]).collect()
        });
        for &index in chosen.iter() {
            trial.evaluate_node(entries, index);
        }
        self.work += chosen.len();
    }
}
