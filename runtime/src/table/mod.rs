//! The table: a checked header, and sections that are read in place.
//!
//! No bytes can make the interpreter panic or loop, so loading checks only the version, the
//! checksum and the sections' lengths. The layout is in `docs/table-format.md`.

mod cases;
#[doc(hidden)]
pub mod code;
mod costs;
mod cursor;
mod details;
#[doc(hidden)]
pub mod legality;
mod program;
mod reader;
mod screen;

use core::fmt;

use crate::description::ProcessorId;
use crate::graph::Graph;
#[doc(hidden)]
pub use cases::{FewCases, SortedCases};
pub(crate) use costs::Costs;
#[doc(hidden)]
pub use costs::USUAL_COST;
#[doc(hidden)]
pub use cursor::Cursor;
pub(crate) use cursor::{Window, window};
use legality::Legality;
#[doc(hidden)]
pub use program::{FormEntry, Program};
pub use program::{Phase, Site};
#[doc(hidden)]
pub use reader::Reader;

pub const MAGIC: [u8; 6] = *b"dagsel";
pub const VERSION: u16 = 4;

/// A compiled Rust block. Each argument is a constant's bits or a node's number.
pub type Hook = fn(&dyn Graph, &[u64]) -> u64;

/// The rules of a target, for all its processors.
#[derive(Clone, Copy, Debug)]
pub struct Table<'a> {
    bytes: &'a [u8],
    pub(crate) counts: Counts,
    pub(crate) hooks: &'a [Hook],
    /// Each processor's name, after its length.
    names: &'a [u8],
    /// For each processor, a bit for each condition.
    conditions: &'a [u8],
    defaults: &'a [u8],
    costs: &'a [u8],
    programs: [Program<'a>; 3],
    description: &'a [u8],
    /// Whether selection needs the description, to [constrain](crate::constrain) its code.
    pub(crate) has_constraints: bool,
    pub(crate) legality: Legality<'a>,
    /// The same section, if it needs no check and no copy.
    embedded_description: Option<&'static [u8]>,
}

/// How many ids of each kind the code may name.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Counts {
    pub processors: u32,
    pub instructions: u32,
    pub registers: u32,
    pub hooks: u32,
}

impl Table<'static> {
    /// A table that the build has put into the program, and that is trusted like the program's
    /// code. Only its header is read: the checksum is skipped, and the entries of its
    /// [description](Table::description) are decoded as they are used, with a panic on damage.
    pub fn embedded(bytes: &'static [u8]) -> Result<Table<'static>, TableError> {
        let (_, body) = checksum_and_body(bytes)?;
        let table = Self::read(bytes, body).ok_or(TableError::Damaged)?;
        Ok(Table {
            embedded_description: Some(table.description),
            ..table
        })
    }
}

impl<'a> Table<'a> {
    /// Checks a table's bytes. Nothing is copied.
    pub fn new(bytes: &'a [u8]) -> Result<Table<'a>, TableError> {
        let (checksum, body) = checksum_and_body(bytes)?;
        if checksum != crc32fast::hash(body) {
            return Err(TableError::Damaged);
        }
        Self::read(bytes, body).ok_or(TableError::Damaged)
    }

    fn read(bytes: &'a [u8], body: &'a [u8]) -> Option<Table<'a>> {
        let reader = &mut Reader::new(body, 0);
        let [processors, instructions, registers, hooks] = [(); 4].map(|()| reader.number() as u32);
        let program = |reader: &mut Reader<'a>| Program::read(reader.section()?, reader.section()?);
        let table = Table {
            bytes,
            counts: Counts {
                processors,
                instructions,
                registers,
                hooks,
            },
            hooks: &[],
            names: reader.section()?,
            conditions: reader.section()?,
            defaults: reader.section()?,
            costs: reader.section()?,
            programs: [program(reader)?, program(reader)?, program(reader)?],
            description: reader.section()?,
            // Older tables end here, and a reader gives zeros past the end.
            has_constraints: reader.byte() != 0,
            legality: Legality::read(reader.section().unwrap_or_default()),
            embedded_description: None,
        };
        (reader.remaining() == 0 && table.processors().count() == processors as usize)
            .then_some(table)
    }

    /// Gives the table its Rust blocks, as a generated module does.
    #[must_use]
    pub fn with_hooks(self, hooks: &'a [Hook]) -> Table<'a> {
        Table { hooks, ..self }
    }

    pub fn as_bytes(&self) -> &'a [u8] {
        self.bytes
    }

    #[inline]
    #[doc(hidden)]
    pub fn program(&self, phase: Phase) -> &Program<'a> {
        &self.programs[phase as usize]
    }

    /// The bytes that a phase needs. Selection also counts default operands, costs and processor sets,
    /// and expansion the legality section.
    pub fn size(&self, phase: Phase) -> usize {
        let shared = match phase {
            Phase::Select => self.conditions.len() + self.defaults.len() + self.costs.len(),
            Phase::Combine => 0,
            Phase::Expand => self.legality.size,
        };
        self.program(phase).size + shared
    }

    /// The processors' names, in the order of their ids.
    pub fn processors(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let mut reader = Reader::new(self.names, 0);
        core::iter::from_fn(move || str::from_utf8(reader.section()?).ok())
    }

    /// What a [`Step::Processor`](code::Step::Processor) tests.
    #[doc(hidden)]
    pub fn conditions(&self, processor: ProcessorId) -> Conditions<'a> {
        let length = self.conditions.len() / (self.counts.processors as usize).max(1);
        let row = self.conditions.chunks(length.max(1)).nth(processor.index());
        Conditions(row.unwrap_or_default())
    }
}

fn checksum_and_body(bytes: &[u8]) -> Result<(u32, &[u8]), TableError> {
    let rest = bytes.strip_prefix(&MAGIC).ok_or(TableError::NotATable)?;
    let (version, rest) = rest.split_first_chunk().ok_or(TableError::Damaged)?;
    let version = u16::from_le_bytes(*version);
    // Each version only adds to the one before.
    if !(1..=VERSION).contains(&version) {
        return Err(TableError::Version(version));
    }
    let (checksum, body) = rest.split_first_chunk().ok_or(TableError::Damaged)?;
    Ok((u32::from_le_bytes(*checksum), body))
}

/// For each set of processors that a table names, whether a certain one is in it.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Conditions<'a>(&'a [u8]);

impl Conditions<'_> {
    #[inline(always)]
    pub fn has(self, condition: u64) -> bool {
        let bits = self.0.get(condition as usize / 8);
        bits.is_some_and(|bits| u32::from(*bits) & 1 << (condition % 8) != 0)
    }
}

/// Why bytes cannot be used as a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TableError {
    NotATable,
    /// It has this format version, which this dagsel does not read.
    Version(u16),
    Damaged,
    /// Its names and semantics were left out.
    Stripped,
    UnknownProcessor,
    /// It has Rust blocks, and was not loaded through its generated module.
    MissingHooks,
}

impl fmt::Display for TableError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            TableError::NotATable => "this is not a dagsel table",
            TableError::Version(found) => {
                return write!(
                    f,
                    "the table has format version {found}, and this dagsel reads versions up to {VERSION}"
                );
            }
            TableError::Damaged => "the table is truncated or damaged",
            TableError::Stripped => "the table was made without its names and semantics",
            TableError::UnknownProcessor => "the table has no such processor",
            TableError::MissingHooks => {
                "the rules have Rust blocks, which work only in a table generated as Rust"
            }
        })
    }
}

impl core::error::Error for TableError {}
