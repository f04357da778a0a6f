//! The state of the matcher during one search.
//!
//! Every array has a fixed size and is indexed by a byte or under a mask, so no step checks a bound.
//! The table compiler rejects rules whose indices would wrap around.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::Piece;
use super::by_byte::ByByte;
use super::queries::QueryLog;
use super::search::Match;
use super::slot::Slot;
use crate::description::InstructionId;
use crate::ir::NodeId;
use crate::table::Site;
use crate::table::code::MAX_PIECES;

/// The state of the expression evaluator, apart from its accumulator.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Evaluation {
    pub is_poison: bool,
    pub shared_count: u32,
}

/// The instruction that is being built.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Draft {
    /// The frame at its `Begin` step, which tells where its operands start.
    pub start: Frame,
    pub instruction: InstructionId,
    pub overridden: u64,
    pub result_count: u8,
    /// The number of choice points that remain when the instruction ends.
    pub choice_count: u8,
}

/// The part of the matcher's state that backtracking restores.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Frame {
    /// The return address inside a form, and 0 outside.
    pub caller: u32,
    pub piece_count: u16,
    /// Whether an instruction has ended.
    pub has_instruction: bool,
    pub swap_count: u8,
    /// The index of the frame's slot 0.
    pub base: u8,
    /// The first free slot.
    pub top: u8,
    /// Within a form, whether the rule uses its value again.
    pub is_shared: bool,
    /// Whether the rule has folded the ordered node before its root.
    pub folds_effect: bool,
    /// An upper bound on the last instruction's forms that are not plain.
    pub special_forms: u32,
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
pub(crate) struct Choice {
    pub frame: Frame,
    /// The position to resume at.
    pub next: u32,
    pub retry: Retry,
}

/// What the matcher changes when it resumes at a choice point.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Retry {
    #[default]
    Unchanged,
    /// This slot and the next change places.
    Swapped(u8),
    /// A constant that a form gave as an immediate is passed in a register instead.
    InRegister { piece: u16, node: NodeId },
}

/// The index into [`Matcher::pieces`] that follows `count` pieces. The modulus saves a bounds
/// check.
#[inline]
pub(super) fn piece_index(count: u16) -> usize {
    usize::from(count) % MAX_PIECES
}

/// Memory that is reused from root to root. After a match it holds the rule's slots and pieces.
#[derive(Debug, Default)]
#[repr(C)]
pub(crate) struct Matcher {
    pub slots: ByByte<Slot>,
    pub frame: Frame,
    pub found: Option<Match>,
    /// The instruction that began last.
    pub draft: Draft,
    /// The site of the first instruction, which identifies the rule.
    pub first_site: Site,
    pub choice_count: u8,
    /// How many more times this search may backtrack.
    pub backtracks_left: u32,
    /// An upper bound on how many levels below their roots the searches have looked.
    pub depth: u32,
    /// The nodes whose use counts or flags the searches have read.
    pub use_reads: Vec<NodeId>,
    pub queries: QueryLog,
    pub choices: ByByte<Choice>,
    /// The slots that were swapped with the next one, so that backtracking can undo that.
    pub swaps: ByByte<u8>,
    pub pieces: Pieces,
    pub evaluation: Evaluation,
    pub stack: Vec<u128>,
    pub shared_values: Vec<Option<u128>>,
}

/// The 256 extra entries let a form write its outputs without a bounds check.
#[derive(Debug)]
pub(crate) struct Pieces(pub Box<[Piece; MAX_PIECES + 256]>);

impl Default for Pieces {
    fn default() -> Pieces {
        Pieces((alloc::vec![Piece::ZERO; MAX_PIECES + 256].try_into()).expect("it has that length"))
    }
}
