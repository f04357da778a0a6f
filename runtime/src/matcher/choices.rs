//! The matcher's choice points, and backtracking to them.

use super::dispatch::STOP;
use super::state::{Choice, Matcher, Retry};

/// A search fails after this many backtracks at one root. Twenty nested swaps use a quarter of
/// them.
const MAX_BACKTRACKS: u32 = 1 << 22;

impl Matcher {
    #[inline(always)]
    pub(super) fn forget_choices(&mut self) {
        (self.choice_count, self.backtracks_left) = (0, MAX_BACKTRACKS);
    }

    #[inline(always)]
    pub(super) fn push_choice(&mut self, next: u32, retry: Retry) {
        self.push_choice_if(true, next, retry);
    }

    /// This and [`Matcher::swap_if`] do not branch, since no CPU could predict their conditions.
    #[inline(always)]
    pub(super) fn push_choice_if(&mut self, is_wanted: bool, next: u32, retry: Retry) {
        let frame = self.frame;
        self.choices[self.choice_count] = Choice { frame, next, retry };
        self.choice_count = self.choice_count.wrapping_add(is_wanted.into());
    }

    /// Pushes a choice point that resumes at `other`, and returns `first`.
    #[inline(always)]
    pub(super) fn fork(&mut self, first: u32, other: u32) -> u32 {
        self.push_choice(other, Retry::Unchanged);
        first
    }

    /// Pops the latest choice point, restores its state, and returns the position to resume at.
    #[inline(never)]
    pub(super) fn backtrack(&mut self) -> u32 {
        if self.choice_count == 0 || self.backtracks_left == 0 {
            return STOP;
        }
        (self.choice_count, self.backtracks_left) =
            (self.choice_count - 1, self.backtracks_left - 1);
        let swap_count = self.frame.swap_count;
        self.frame = self.choices[self.choice_count].frame;
        for index in (self.frame.swap_count..swap_count).rev() {
            self.exchange(self.swaps[index], 1);
        }
        let Choice { next, retry, .. } = self.choices[self.choice_count];
        match retry {
            Retry::Unchanged => {}
            Retry::Swapped(slot) => self.swap_if(true, slot),
            Retry::InRegister(outputs, node) => self.give_register(outputs, node),
        }
        next
    }

    /// Swaps a slot with the next one. Backtracking undoes the swap.
    #[inline(always)]
    pub(super) fn swap_if(&mut self, is_wanted: bool, slot: u8) {
        self.swaps[self.frame.swap_count] = slot;
        self.frame.swap_count = self.frame.swap_count.wrapping_add(is_wanted.into());
        self.exchange(slot, is_wanted.into());
    }

    #[inline(always)]
    fn exchange(&mut self, slot: u8, distance: u8) {
        let other = slot.wrapping_add(distance);
        (self.slots[slot], self.slots[other]) = (self.slots[other], self.slots[slot]);
    }
}
