//! Tracks the exit edges of loops, during one sweep over the blocks.
//!
//! An edge may leave any number of loops at once. It is recorded only once, and each loop looks at
//! the edges from within it when the sweep reaches its last block. So a deep loop nest costs no
//! more than a sequence of loops.

use alloc::collections::{BTreeSet, BinaryHeap};
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::ops::Range;

/// A loop is identified by its first block.
pub(super) struct Exits {
    /// For each loop, the targets of its exit edges. An inner loop passes its targets to the outer
    /// one when it ends.
    targets: Vec<BTreeSet<usize>>,
    /// The source and the target of each edge that [`Exits::take_targets`] has not returned yet.
    untaken: Vec<(usize, usize)>,
    /// The start, the end and the source of each divergent range that the sweep has not reached.
    ahead: BinaryHeap<Reverse<(usize, usize, usize)>>,
    /// The source and the end of each divergent range that the sweep has entered.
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

    /// Records a divergent range: lanes may leave in different iterations each loop around `source`
    /// whose last block is in `lasts`.
    pub fn add_parting(&mut self, source: usize, lasts: Range<usize>) {
        self.ahead.push(Reverse((lasts.start, lasts.end, source)));
    }

    /// Whether lanes may leave the loop that ends now in different iterations.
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

    /// The exit targets of the loop that ends now, except those that an earlier call returned.
    pub fn take_targets(&mut self, first: usize, last: usize) -> impl Iterator<Item = usize> {
        let before = self.untaken.partition_point(|(source, _)| *source < first);
        let targets = self.untaken.drain(before..).map(|(_, target)| target);
        targets.filter(move |target| *target > last)
    }

    /// Ends a loop, and returns the range from its nearest exit target to its farthest.
    pub fn close(&mut self, first: usize, last: usize, outer: Option<usize>) -> Range<usize> {
        let mut own = core::mem::take(&mut self.targets[first]);
        let mut beyond = own.range(last + 1..).copied();
        let span = (beyond.next()).map_or(0..0, |it| it..beyond.next_back().unwrap_or(it));
        if let Some(outer) = outer.map(|outer| &mut self.targets[outer]) {
            // Merging the smaller set into the larger keeps the total cost low.
            if outer.len() < own.len() {
                core::mem::swap(outer, &mut own);
            }
            outer.extend(own);
        }
        span
    }
}
