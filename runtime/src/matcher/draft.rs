//! The instructions that a `Pat` drafts while it is still matching.

use super::Search;
use super::state::{Draft, Matcher, Piece};
use crate::description::RegisterId;
use crate::ir::Type;
use crate::machine::{Opcode, Operand};
use crate::table::code::Reference;
use crate::table::{Reader, Site};

impl Matcher {
    #[inline(always)]
    pub fn begin(&mut self, opcode: Opcode, site: Site, first_slot: u8) {
        self.drafts.push(Draft {
            opcode,
            site,
            overridden: 0,
            first_piece: self.pieces.len() as u32,
            end_piece: self.pieces.len() as u32,
            result_count: 0,
            first_slot,
            choice_count: self.choices.len() as u32,
        });
    }

    #[inline(always)]
    pub fn define(&mut self, slot: u8, ty: Type) -> Option<()> {
        self.pieces.push(Piece::Definition(slot, ty));
        let draft = self.drafts.last_mut()?;
        draft.result_count = draft.result_count.wrapping_add(1);
        Some(())
    }

    /// Gives the first slot of the instruction's results, and their number.
    #[inline(always)]
    pub fn end(&mut self) -> Option<(u8, u8)> {
        let draft = self.drafts.last_mut()?;
        draft.end_piece = self.pieces.len() as u32;
        self.choices.truncate(draft.choice_count as usize);
        Some((draft.first_slot, draft.result_count))
    }

    /// Reads a list of references into pieces, and gives their number.
    #[inline(always)]
    pub(super) fn push_operands<G, F>(
        &mut self,
        search: &Search<G, F>,
        base: u8,
        head: u8,
        code: &mut Reader,
    ) -> Option<u8> {
        let count = code.small(head) as u8;
        for _ in 0..count {
            let reference = code.number();
            let number = reference >> 2;
            let slot = &self.slots[base.wrapping_add(number as u8)];
            let piece = match Reference::from_byte(reference as u8 & 3) {
                Reference::Number => Piece::Fixed(Operand::Immediate(number)),
                Reference::Value => slot.value(search.root)?,
                Reference::Immediate => slot.immediate()?,
                Reference::Physical if number >= search.table.counts.registers.into() => {
                    return None;
                }
                Reference::Physical => Piece::Fixed(Operand::Physical(RegisterId(number as u32))),
            };
            self.pieces.push(piece);
        }
        Some(count)
    }
}
