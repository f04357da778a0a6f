//! The state of the matcher during one search.
//!
//! Every array has a fixed size and is indexed by a byte or under a mask, so no step checks a bound.
//! The table compiler rejects rules whose indices would wrap around.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::by_byte::ByByte;
use super::queries::QueryLog;
use super::slot::Slot;
use super::tile::Read;
use crate::description::InstructionId;
use crate::ir::NodeId;
use crate::machine::{MachineInstruction, Operand};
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

/// What has matched the ordered node before the root.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum EffectFold {
    #[default]
    None,
    /// The `Pat`'s left side. Its right side performs the effect or reads the value, but not both.
    ByRule,
    /// An operand form, whatever else the `Pat` reads.
    ByForm,
}

/// The part of the matcher's state that backtracking restores.
///
/// No `u16` starts a word. The compiler would load that word, and stall on the narrower store.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub(crate) struct Frame {
    /// The return address inside a form, and 0 outside.
    pub caller: u32,
    /// How many instructions have ended.
    pub instruction_count: u8,
    pub swap_count: u8,
    pub operand_count: u16,
    /// The index of the frame's slot 0.
    pub base: u8,
    /// The first free slot.
    pub top: u8,
    pub read_count: u16,
    /// Within a form, whether the rule uses its value again.
    pub is_shared: bool,
    pub effect: EffectFold,
    /// An upper bound on the last instruction's forms that are not plain.
    pub special_forms: u16,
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
    /// Later steps may have overwritten the form's outputs, so it gives them all again.
    InRegister(Outputs, NodeId),
}

/// How many outputs a form has, and which of them a plain value becomes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outputs {
    pub count: u8,
    pub value_index: u8,
}

/// A position among the operands or the reads. The modulus saves a bounds check.
#[inline]
pub(super) fn wrapped(position: u16) -> usize {
    usize::from(position) % MAX_PIECES
}

/// Memory that is reused from root to root. After a match it holds the rule's slots and its tile.
#[derive(Debug, Default)]
#[repr(C)]
pub(crate) struct Matcher {
    pub slots: ByByte<Slot>,
    pub frame: Frame,
    pub has_matched: bool,
    /// The instruction that began last.
    pub draft: Draft,
    /// That of a `Rewrite` step or of the first instruction, which identifies the rule.
    pub site: Site,
    pub first_result: u16,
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
    /// Those beyond the frame's count are left over.
    pub instructions: Vec<MachineInstruction>,
    pub operands: Buffer<Operand>,
    pub reads: Buffer<Read>,
    pub evaluation: Evaluation,
    pub stack: Vec<u128>,
    pub shared_values: Vec<Option<u128>>,
}

/// The 256 extra entries let a form write its outputs without a bounds check.
#[derive(Debug)]
pub(crate) struct Buffer<T>(pub Box<[T; MAX_PIECES + 256]>);

impl<T: Clone + Default> Default for Buffer<T> {
    fn default() -> Self {
        let list = alloc::vec![T::default(); MAX_PIECES + 256];
        Buffer(list.try_into().ok().expect("it has that length"))
    }
}
