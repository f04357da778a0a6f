//! The edges that leave loops, during one sweep over the blocks.
//!
//! An edge may leave any number of loops at once. It is noted only once, and each loop asks about
//! the edges from within it at its last block. So a deep nest costs no more than a row of loops.

use alloc::collections::{BTreeSet, BinaryHeap};
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::ops::Range;

/// A loop goes by its first block.
pub(super) struct Exits {
    /// For each loop, where its edges lead. An inner loop hands its own on when it ends.
    targets: Vec<BTreeSet<usize>>,
    /// The source and the target of each edge that [`Exits::take_targets`] has not given.
    untaken: Vec<(usize, usize)>,
    /// The start, the end and the source of each parting that is still ahead.
    ahead: BinaryHeap<Reverse<(usize, usize, usize)>>,
    /// The source and the end of each that has started.
    started: BinaryHeap<(usize, usize)>,
}

impl Exits {
    pub fn new(blocks: usize) -> Exits {
        Exits {
            targets: alloc::vec![BTreeSet::new(); blocks],
            untaken: Vec::new(),
            ahead: BinaryHeap::new(),
            started: BinaryHeap::new(),
        }
    }

    pub fn add_edge(&mut self, innermost: usize, source: usize, target: usize) {
        self.targets[innermost].insert(target);
        self.untaken.push((source, target));
    }

    /// Lanes may leave at different times each loop around `source` that ends at one of `lasts`.
    pub fn add_parting(&mut self, source: usize, lasts: Range<usize>) {
        self.ahead.push(Reverse((lasts.start, lasts.end, source)));
    }

    /// Whether that holds of the loop that ends now.
    pub fn are_uneven(&mut self, first: usize, last: usize) -> bool {
        while let Some(&Reverse((start, end, source))) = self.ahead.peek()
            && start <= last
        {
            self.ahead.pop();
            self.started.push((source, end));
        }
        while self.started.peek().is_some_and(|(_, end)| *end <= last) {
            self.started.pop();
        }
        self.started
            .peek()
            .is_some_and(|(source, _)| *source >= first)
    }

    /// The blocks that the loop which ends now is left for, but for those that were taken before.
    pub fn take_targets(&mut self, first: usize, last: usize) -> impl Iterator<Item = usize> {
        let before = self.untaken.partition_point(|(source, _)| *source < first);
        let targets = self.untaken.drain(before..).map(|(_, target)| target);
        targets.filter(move |target| *target > last)
    }

    /// Ends a loop, and gives the range from the nearest block that it is left for to the farthest.
    pub fn close(&mut self, first: usize, last: usize, outer: Option<usize>) -> Range<usize> {
        let mut own = core::mem::take(&mut self.targets[first]);
        let mut beyond = own.range(last + 1..).copied();
        let span = (beyond.next()).map_or(0..0, |it| it..beyond.next_back().unwrap_or(it));
        if let Some(outer) = outer.map(|outer| &mut self.targets[outer]) {
            // The smaller set moves, so no target moves often.
            if outer.len() < own.len() {
                core::mem::swap(outer, &mut own);
            }
            outer.extend(own);
        }
        span
    }
}
