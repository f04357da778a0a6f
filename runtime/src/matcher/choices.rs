//! The places that a search can go back to.

use super::Pending;
use super::state::{Choice, Matcher, Retry, operand_index};

/// After so many dead ends at one root, nothing matches. Twenty nested swaps take a quarter.
const MAX_BACKTRACKS: u32 = 1 << 22;

impl Matcher {
    #[inline(always)]
    pub(super) fn forget_choices(&mut self) {
        (self.choice_count, self.patience) = (0, MAX_BACKTRACKS);
    }

    #[inline(always)]
    pub(super) fn leave_choice(&mut self, next: u32, retry: Retry) {
        let frame = self.frame;
        self.choices[self.choice_count] = Choice { frame, next, retry };
        self.choice_count = self.choice_count.wrapping_add(1);
    }

    /// Gives `first`, and leaves a choice to go to `other` instead.
    #[inline(always)]
    pub(super) fn go_on(&mut self, first: u32, other: u32) -> u32 {
        self.leave_choice(other, Retry::AsItWas);
        first
    }

    /// Restores the latest choice, and says where its code goes on.
    #[inline(always)]
    pub(super) fn go_back(&mut self) -> Option<u32> {
        self.choice_count = self.choice_count.checked_sub(1)?;
        self.patience = self.patience.checked_sub(1)?;
        let choice = &self.choices[self.choice_count];
        let next = choice.next;
        self.frame = choice.frame;
        if !matches!(choice.retry, Retry::AsItWas) {
            self.vary(choice.retry);
        }
        Some(next)
    }

    #[inline(never)]
    fn vary(&mut self, retry: Retry) {
        match retry {
            Retry::AsItWas => {}
            Retry::Swapped => {
                let [a, b] = [1, 2].map(|depth| self.frame.top.wrapping_sub(depth));
                (self.slots[a], self.slots[b]) = (self.slots[b], self.slots[a]);
            }
            Retry::InRegister { operand, node } => {
                self.operands[operand_index(operand)] = Pending::Node(node).pack();
            }
        }
    }
}
