//! The section of one phase.

use super::reader::{Reader, fixed};
use crate::description::RuleId;
use crate::ir::Op;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Select,
    Combine,
    Expand,
}

impl Phase {
    /// In the order of their sections.
    pub const ALL: [Phase; 3] = [Phase::Select, Phase::Combine, Phase::Expand];

    pub fn name(self) -> &'static str {
        ["select", "combine", "expand"][self as usize]
    }
}

/// The place in a phase's code at which a rule has matched: just after the head of its first
/// `Begin`, or else of its last step. It names the rule at no cost to the interpreter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site(pub u32);

/// The code of one phase.
#[derive(Clone, Copy, Debug)]
pub struct Program<'a> {
    pub(super) size: usize,
    /// Lists of where the code of each form, generic operation and declared operation starts, or 0.
    entries: [&'a [u8]; 3],
    entry_width: usize,
    pub code: &'a [u8],
    pub expressions: &'a [u8],
    /// A site and a rule, as two `u32`s, sorted by site.
    pub(super) sites: &'a [[u8; 8]],
}

impl<'a> Program<'a> {
    pub(super) fn read(section: &'a [u8], sites: &'a [u8]) -> Option<Program<'a>> {
        let reader = &mut Reader::new(section, 0);
        let program = Program {
            size: section.len(),
            entry_width: reader.byte().into(),
            entries: [reader.section()?, reader.section()?, reader.section()?],
            expressions: reader.section()?,
            code: reader.section()?,
            sites: sites.as_chunks().0,
        };
        (1..=4).contains(&program.entry_width).then_some(program)
    }

    #[inline(always)]
    fn entry(&self, list: usize, index: usize) -> Option<usize> {
        let position = fixed(self.entries[list], self.entry_width, index)?;
        (position != 0).then_some(position as usize)
    }

    /// Where a form starts, with a byte that says how many slots it takes.
    #[inline(always)]
    pub fn form(&self, form: usize) -> Option<usize> {
        self.entry(0, form)
    }

    /// Where the rules for a root operation start.
    #[inline(always)]
    pub fn root(&self, op: Op) -> Option<usize> {
        match op.declared_index() {
            None => self.entry(1, op.0.into()),
            Some(index) => self.entry(2, index),
        }
    }

    pub fn form_count(&self) -> usize {
        self.entries[0].len() / self.entry_width
    }

    /// The operations that are the root of some rule.
    pub fn roots(&self) -> impl Iterator<Item = Op> {
        let declared = (self.entries[2].len() / self.entry_width).min(Op::MAX_DECLARED);
        let ops = Op::all_generic().chain((0..declared).map(Op::declared));
        ops.filter(|op| self.root(*op).is_some())
    }

    /// The rule that matches at a site, unless the table was stripped.
    pub fn rule(&self, site: Site) -> Option<RuleId> {
        let index = (self.sites).binary_search_by_key(&site, |entry| Self::site_entry(entry).0);
        Some(Self::site_entry(&self.sites[index.ok()?]).1)
    }

    pub(super) fn site_entry(entry: &[u8; 8]) -> (Site, RuleId) {
        let both = u64::from_le_bytes(*entry);
        (Site(both as u32), RuleId((both >> 32) as u32))
    }
}
