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

/// The place in a phase's code at which a rule has matched: just after the head of its first
/// `Begin`, or else of its last step, counted from the end. It names the rule at no cost to the interpreter.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Site(pub u32);

/// How to call an operand form.
///
/// Most operands are *plain*: they match only an alternative that gives the value as one output
/// and 0 as the others. The entry says so without running any code.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FormEntry {
    /// The [bits](Op::screen_bit) of the operations that may not be plain.
    pub special: u64,
    /// How far from the end its code starts.
    pub start: u32,
    /// A constant of this type matches first as if it were plain but for giving an immediate, and
    /// then only as plain.
    pub constant_type: Type,
    /// The slots that a call takes.
    pub slot_count: u8,
    pub output_count: u8,
    /// The output that a plain value becomes.
    pub value_index: u8,
}

impl FormEntry {
    pub const LENGTH: usize = 17;

    pub fn to_bytes(self) -> [u8; FormEntry::LENGTH] {
        let mut bytes = [0; FormEntry::LENGTH];
        bytes[..8].copy_from_slice(&self.special.to_le_bytes());
        bytes[8..12].copy_from_slice(&self.start.to_le_bytes());
        bytes[12..14].copy_from_slice(&self.constant_type.code().to_le_bytes());
        bytes[14..].copy_from_slice(&[self.slot_count, self.output_count, self.value_index]);
        bytes
    }

    #[inline(always)]
    fn from_bytes(bytes: &[u8; FormEntry::LENGTH]) -> FormEntry {
        let [
            special @ ..,
            a,
            b,
            c,
            d,
            low,
            high,
            slot_count,
            output_count,
            value_index,
        ] = *bytes;
        FormEntry {
            special: u64::from_le_bytes(special),
            start: u32::from_le_bytes([a, b, c, d]),
            constant_type: Type::from_valid_code(u16::from_le_bytes([low, high])),
            slot_count,
            output_count,
            value_index,
        }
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
    pub fn form(&self, form: usize) -> Option<FormEntry> {
        self.forms.get(form).map(FormEntry::from_bytes)
    }

    /// The position in the code that is so far from its end.
    #[inline(always)]
    pub fn position(&self, remaining: u32) -> u32 {
        (self.code.len() as u32).wrapping_sub(remaining)
    }

    /// How far from the end the rules for a root operation start.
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
