//! Searches for errors within the bounds of the left side's approximate operations that make its
//! result equal the right side's.

use dagsel_model::accuracy::position;

use super::Search;
use crate::formula::{Assignment, Entry};

/// For this many of the last operations, the search retries with the other end of the bisection's
/// final interval.
const RETRIED: usize = 4;

impl Search<'_> {
    /// Finds an error for each of `steps` in turn, by bisection between its bounds. That works if
    /// the result is monotonic in each error.
    pub(super) fn settle_errors(&mut self, trial: &mut Assignment, steps: &[&Entry]) -> bool {
        let is_allowed = trial.holds(self.obligation.is_allowed);
        let (false, [step, later @ ..]) = (is_allowed, steps) else {
            return is_allowed;
        };
        let (ty, most) = (step.ty, (step.ty.mask() >> 1) as i128);
        let [low, high, from] = [0, 1, 2].map(|at| trial.value(step.operands[at]));
        let miss_at = |search: &mut Self, trial: &mut Assignment, error: i128| {
            later
                .iter()
                .for_each(|it| trial.values[it.operands[3].index()] = 0);
            trial.values[step.operands[3].index()] = error as u128 & ty.mask();
            search.evaluate_choices(trial);
            (search.miss(trial), error)
        };
        let errors =
            [low, high].map(|it| (position(ty, it) - position(ty, from)).clamp(-most, most));
        let [mut a, mut b] = errors.map(|it| miss_at(self, trial, it));
        while (a.0 < 0) != (b.0 < 0) && b.1 - a.1 > 1 {
            match miss_at(self, trial, a.1.midpoint(b.1)) {
                middle if (middle.0 < 0) == (a.0 < 0) => a = middle,
                middle => b = middle,
            }
        }
        let nearest_first = if a.0.abs() <= b.0.abs() {
            [a, b]
        } else {
            [b, a]
        };
        let mut tried = nearest_first[..1 + usize::from(later.len() < RETRIED)].iter();
        tried.any(|&(_, error)| {
            miss_at(self, trial, error);
            self.settle_errors(trial, later)
        })
    }

    /// By how many floats the left side's results lie above the right side's.
    fn miss(&self, trial: &Assignment) -> i128 {
        let lanes = self
            .obligation
            .free
            .lanes()
            .zip(self.obligation.right.lanes());
        let misses = lanes.map(|(left, right)| {
            let ty = self.obligation.entries[left.bits.index()].ty;
            position(ty, trial.value(left.bits)) - position(ty, trial.value(right.bits))
        });
        misses.fold(0, i128::saturating_add)
    }
}
