//! The instructions that a `Pat` drafts while it is still matching.

use super::Search;
use super::state::{Draft, Matcher, Piece, Slot};
use crate::description::{InstructionId, RegisterId};
use crate::graph::Graph;
use crate::ir::Type;
use crate::machine::Operand;
use crate::table::code::{MAX_OPERANDS, Reference};
use crate::table::{FormEntry, Reader, Site};

/// Where a count of pieces ends, in [`Matcher::pieces`].
#[inline(always)]
fn index(count: u16) -> usize {
    usize::from(count) % MAX_OPERANDS
}

impl Matcher {
    /// The instructions of the `Pat` that has matched.
    #[inline(always)]
    pub fn drafts(&self) -> &[Draft] {
        &self.drafts.0[..self.frame.draft_count.into()]
    }

    /// Their operands, and then any results.
    #[inline(always)]
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces[..index(self.frame.piece_count)]
    }

    #[inline(always)]
    pub(super) fn last_draft(&mut self) -> &mut Draft {
        &mut self.drafts[self.frame.draft_count.wrapping_sub(1)]
    }

    /// An operand of the last instruction.
    #[inline(always)]
    pub(super) fn field(&self, number: u16) -> Piece {
        let draft = &self.drafts[self.frame.draft_count.wrapping_sub(1)];
        self.pieces[index(draft.first_piece.wrapping_add(number))]
    }

    #[inline(always)]
    pub(super) fn begin<G>(&mut self, search: &Search<G>, head: u8, code: &mut Reader) -> bool {
        let (site, instruction) = (Site(code.remaining()), code.short(head) as u32);
        if instruction >= search.table.counts.instructions {
            return false;
        }
        let frame = &mut self.frame;
        self.drafts[frame.draft_count] = Draft {
            instruction: InstructionId(instruction),
            site,
            overridden: 0,
            first_piece: frame.piece_count,
            end_piece: 0,
            result_count: 0,
            first_slot: frame.top,
            choice_count: self.choice_count,
        };
        (frame.draft_count, self.special_forms) = (frame.draft_count.wrapping_add(1), 0);
        true
    }

    #[inline(always)]
    pub(super) fn define(&mut self, ty: Type) -> bool {
        let position = self.frame.piece_count;
        self.pieces[index(position)] = Piece::Definition(ty);
        self.frame.piece_count = position.wrapping_add(1);
        let draft = self.last_draft();
        draft.result_count = draft.result_count.wrapping_add(1);
        self.add_slot(Slot::made(Slot::TEMPORARY, ty, position.into()))
    }

    #[inline(always)]
    pub(super) fn end(&mut self) -> bool {
        let draft = &mut self.drafts[self.frame.draft_count.wrapping_sub(1)];
        draft.end_piece = self.frame.piece_count;
        self.choice_count = draft.choice_count;
        self.frame.top = draft.first_slot.wrapping_add(draft.result_count);
        true
    }

    /// Reads a list of references into pieces, and gives their number.
    #[inline(always)]
    pub(super) fn push_operands<G>(
        &mut self,
        search: &Search<G>,
        head: u8,
        code: &mut Reader,
    ) -> Option<u8> {
        let count = code.small(head) as u8;
        for piece in &mut self.pieces[index(self.frame.piece_count)..][..count.into()] {
            let reference = code.number();
            let number = reference >> 2;
            let slot = || &self.slots[self.frame.base.wrapping_add(number as u8)];
            let kind = Reference::from_low_bits(reference as u8);
            if kind == Reference::Number {
                *piece = Piece::number(number);
            } else if kind == Reference::Immediate {
                *piece = slot().immediate()?;
            } else if kind == Reference::Value {
                *piece = slot().value(search.root)?;
            } else if number < search.table.counts.registers.into() {
                *piece = Piece::Fixed(Operand::Physical(RegisterId(number as u32)));
            } else {
                return None;
            }
        }
        self.frame.piece_count = self.frame.piece_count.wrapping_add(count.into());
        Some(count)
    }

    /// Pushes the outputs of a plain value, or else goes to the form's code.
    #[inline(always)]
    pub(super) fn call_form<'a, G>(
        &mut self,
        search: &Search<'a, G>,
        value: Slot,
        is_shared: bool,
        code: &mut Reader<'a>,
    ) -> bool {
        let frame = &mut self.frame;
        let (Some(form), 0) = (search.program.form(code.number() as usize), frame.caller) else {
            return false;
        };
        let limit = frame.top.wrapping_add(form.slot_count);
        if form.special & FormEntry::bit(value.op) == 0
            && let Some(piece) = value.value(search.root)
        {
            let outputs = &mut self.pieces[index(frame.piece_count)..];
            let zeros = outputs[..form.output_count.into()].chunks(4).count();
            for chunk in outputs.as_chunks_mut::<4>().0.iter_mut().take(zeros) {
                *chunk = [Piece::number(0); 4];
            }
            outputs[usize::from(form.value_index)] = piece;
            frame.piece_count = frame.piece_count.wrapping_add(form.output_count.into());
            frame.top = limit;
            return true;
        }
        (frame.caller, frame.base, frame.limit) = (code.remaining(), frame.top, limit);
        (frame.is_shared, self.special_forms) = (is_shared, self.special_forms.saturating_add(1));
        *code = Reader::from_end(search.program.code, form.start);
        self.add_slot(value)
    }

    /// Moves the last pieces into slots.
    #[inline(never)]
    pub(super) fn bind_outputs<G: Graph>(&mut self, search: &Search<G>, count: u64) -> Option<()> {
        let end = self.frame.piece_count;
        self.frame.piece_count = end.checked_sub(count as u16)?;
        for position in self.frame.piece_count..end {
            let piece = self.pieces[index(position)];
            self.add_slot(Slot::holding(search.graph, search.root, piece)?);
        }
        Some(())
    }
}
