//! Builds the instructions of a `Pat` while it is still matching. Backtracking discards them.

use super::Piece;
use super::search::{Match, Search};
use super::slot::Slot;
use super::state::{Draft, Frame, Matcher, piece_index};
use crate::description::{InstructionId, RegisterId};
use crate::graph::Graph;
use crate::ir::Type;
use crate::operand::Operand;
use crate::table::code::Reference;
use crate::table::{Cursor, Site};

impl Matcher {
    /// The instructions of the `Pat` that has matched, and then any other results.
    #[inline(always)]
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces.0[..piece_index(self.frame.piece_count)]
    }

    #[inline(always)]
    fn add_piece(&mut self, piece: Piece) {
        self.pieces.0[piece_index(self.frame.piece_count)] = piece;
        self.frame.piece_count = self.frame.piece_count.wrapping_add(1);
    }

    /// Starts an instruction. If a type is given, the instruction gets a first result of that type.
    #[inline(always)]
    pub(super) fn begin<G>(
        &mut self,
        search: &Search<G>,
        step: &mut Cursor,
        result: Option<Type>,
    ) -> bool {
        if !self.frame.has_instruction {
            self.first_site = search.site(step);
        }
        let instruction = step.short() as u32;
        if instruction >= search.table.counts.instructions {
            return false;
        }
        self.draft = Draft {
            start: self.frame,
            instruction: InstructionId(instruction),
            overridden: 0,
            result_count: 0,
            choice_count: self.choice_count,
        };
        self.frame.special_forms = 0;
        if let Some(ty) = result {
            self.define(ty);
        }
        true
    }

    #[inline(always)]
    pub(super) fn define(&mut self, ty: Type) {
        self.add_piece(Piece::Result(ty));
        self.draft.result_count = self.draft.result_count.wrapping_add(1);
    }

    /// Appends the operands that a step refers to, and returns the position of the next step.
    #[inline(always)]
    pub(super) fn push_operands<G>(&mut self, search: &Search<G>, mut step: Cursor) -> Option<u32> {
        for _ in 0..step.small() as u8 {
            let reference = step.near();
            let number = reference >> 2;
            match Reference::from_low_bits(reference as u8) {
                Reference::Value => self.add_piece(self.slot(number).value(search.root)?),
                Reference::Immediate => self.add_piece(self.slot(number).immediate()?),
                Reference::Number => self.add_piece(Piece::Operand(Operand::Immediate(number))),
                Reference::Physical if number >= search.table.counts.registers.into() => {
                    return None;
                }
                Reference::Physical => {
                    self.add_piece(Piece::Operand(Operand::Physical(RegisterId(number as u32))))
                }
            }
        }
        Some(step.position())
    }

    /// Whether the instruction's guard holds. The guard is known to hold if at most one operand
    /// form is not plain, and is then skipped.
    #[inline(always)]
    pub(super) fn fits<G: Graph>(&mut self, search: &Search<G>, guard: u64) -> bool {
        self.frame.special_forms < 2 || self.holds(search, guard)
    }

    /// Ends the instruction, and returns the position of its first operand.
    #[inline(always)]
    fn close(&mut self) -> u16 {
        self.add_piece(Piece::Instruction {
            id: self.draft.instruction,
            overridden: self.draft.overridden,
        });
        self.draft.start.piece_count
    }

    #[inline(always)]
    pub(super) fn end(&mut self) {
        let (first, start) = (self.close(), self.draft.start);
        self.choice_count = self.draft.choice_count;
        self.frame = Frame {
            piece_count: self.frame.piece_count,
            has_instruction: true,
            folds_effect: self.frame.folds_effect,
            ..start
        };
        for index in 0..self.draft.result_count.into() {
            let position = first.wrapping_add(index);
            if let Piece::Result(ty) = self.pieces.0[piece_index(position)] {
                self.add_slot(Slot::made(Slot::TEMPORARY, ty, position.into()));
            }
        }
    }

    /// The results of the `Pat` are those of its last instruction.
    #[inline(always)]
    pub(super) fn finish(&mut self) -> Match {
        Match::Pat(self.first_site, self.close())
    }

    /// Ends a `Pat` whose results are its last `count` operands.
    #[inline(always)]
    pub(super) fn accept(&self, site: Site, count: u8) -> Match {
        let first_result = self.frame.piece_count.wrapping_sub(count.into());
        match self.frame.has_instruction {
            true => Match::Pat(self.first_site, first_result),
            false => Match::Pat(site, first_result),
        }
    }
}
