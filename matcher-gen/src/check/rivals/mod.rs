//! Finds which rules of one root operation may overlap.
//!
//! Generated files have thousands of rules of one shape that differ only in a guard. Comparing
//! their [regions](Region) rules out nearly all pairs before any symbolic matching.

mod region;
mod subjects;

use std::ops::Range;

use super::symbolic::Entry;
use crate::rules::RuleSet;
pub use region::Region;
pub use subjects::Inputs;
use subjects::Subjects;

/// Rules are grouped by rank into blocks of this size. A block is skipped if its hull is disjoint
/// from a region.
const BLOCK: usize = 32;

pub struct Rivals<'a> {
    /// From the highest rank to the lowest.
    pub entries: &'a [Entry<'a>],
    regions: Vec<Region>,
    hulls: Vec<Region>,
}

impl<'a> Rivals<'a> {
    pub fn new(set: &RuleSet, entries: &'a [Entry<'a>], inputs: Inputs) -> Rivals<'a> {
        let mut subjects = Subjects::new(set, inputs);
        let region = |entry: &Entry| Region::of(entry, &subjects.number(entry));
        let regions: Vec<_> = entries.iter().map(region).collect();
        Rivals {
            entries,
            hulls: regions.chunks(BLOCK).map(Region::hull).collect(),
            regions,
        }
    }

    pub fn region(&self, position: usize) -> &Region {
        &self.regions[position]
    }

    /// The positions, in order, of the rules that may match an input in a region.
    pub fn meeting(&self, region: &Region, among: Range<usize>) -> impl Iterator<Item = usize> {
        let blocks = among.start / BLOCK..among.end.div_ceil(BLOCK);
        blocks
            .filter(|&block| self.hulls[block].meets(region))
            .flat_map(move |block| {
                among.start.max(block * BLOCK)..among.end.min((block + 1) * BLOCK)
            })
            .filter(|&position| self.regions[position].meets(region))
    }

    /// Like [`Self::meeting`], among the rules before `position`.
    pub fn before(&self, region: &Region, position: usize) -> impl Iterator<Item = &'a Entry<'a>> {
        let entries = self.entries;
        (self.meeting(region, 0..position)).map(move |it| &entries[it])
    }
}
