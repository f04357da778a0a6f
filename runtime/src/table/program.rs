//! The section of one phase.

use super::code::MAX_CODE;
use super::reader::{Reader, fixed};
use crate::description::RuleId;
use crate::ir::{Op, Type};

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

/// Identifies the rule that matched, at no cost to the interpreter. It is a position in a phase's
/// code, counted from the end: just after the head (and any escape) of the rule's first `Begin`, or
/// else of its last step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site(pub u32);

/// How to call an operand form.
///
/// Most operands are *plain*: they match only an alternative that gives the value as one output
/// and 0 as the others. The entry says so without running any code.
#[derive(Clone, Copy, Debug)]
pub struct FormEntry<'a>(&'a [u8; FormEntry::LENGTH]);

impl FormEntry<'_> {
    pub const LENGTH: usize = 16;
    /// No value of a form with more outputs is plain.
    pub const MOST_PLAIN_OUTPUTS: usize = 6;

    #[inline(always)]
    fn field<const N: usize>(self, start: usize) -> [u8; N] {
        core::array::from_fn(|index| self.0[start + index])
    }

    /// The [bits](Op::screen_bit) of the operations that may not be plain.
    #[inline(always)]
    pub fn special(self) -> u64 {
        u64::from_le_bytes(self.field(0))
    }

    /// The start of the form's code, counted from the end.
    #[inline(always)]
    pub fn start(self) -> u32 {
        u32::from_le_bytes(self.field(8))
    }

    /// A constant of this type has two matches: first as an immediate in the plain value's output,
    /// and then as a plain value. If the form treats no constants so, this is a type that no value
    /// has.
    #[inline(always)]
    pub fn constant_type(self) -> Type {
        Type::from_valid_code(u16::from_le_bytes(self.field(12)))
    }

    #[inline(always)]
    pub fn output_count(self) -> u8 {
        self.0[14]
    }

    /// The output that a plain value becomes.
    #[inline(always)]
    pub fn value_index(self) -> u8 {
        self.0[15]
    }
}

/// The code of one phase.
#[derive(Clone, Copy, Debug)]
pub struct Program<'a> {
    pub(super) size: usize,
    forms: &'a [[u8; FormEntry::LENGTH]],
    /// For each generic and each declared operation, how far from the end its code starts, or 0.
    entries: [&'a [u8]; 2],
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
            forms: reader.section()?.as_chunks().0,
            entries: [reader.section()?, reader.section()?],
            expressions: reader.section()?,
            code: reader.section()?,
            sites: sites.as_chunks().0,
        };
        let fits = program.size < MAX_CODE as usize;
        (fits && (1..=4).contains(&program.entry_width)).then_some(program)
    }

    #[inline(always)]
    pub fn form(&self, form: usize) -> Option<FormEntry<'a>> {
        self.forms.get(form).map(FormEntry)
    }

    /// Converts an offset from the end of the code into a position.
    #[inline(always)]
    pub fn position(&self, remaining: u32) -> u32 {
        (self.code.len() as u32).wrapping_sub(remaining)
    }

    #[inline(always)]
    pub fn site(&self, position: u32) -> Site {
        Site(self.position(position))
    }

    /// The start of the rules for a root operation, counted from the end of the code.
    #[inline(always)]
    pub fn root(&self, op: Op) -> Option<u32> {
        let start = match op.declared_index() {
            None => fixed(self.entries[0], self.entry_width, op.0.into()),
            Some(index) => fixed(self.entries[1], self.entry_width, index),
        };
        start.map(|start| start as u32).filter(|start| *start != 0)
    }

    pub fn has_rules(&self) -> bool {
        self.entries.iter().any(|list| !list.is_empty())
    }

    /// The operations that are the root of some rule.
    pub fn roots(&self) -> impl Iterator<Item = Op> {
        let declared = (self.entries[1].len() / self.entry_width).min(Op::MAX_DECLARED);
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
