//! Calls operand forms (`ComplexPattern`s) as subroutines.

use super::Piece;
use super::search::Search;
use super::state::{Matcher, Retry, piece_index};
use crate::graph::Graph;
use crate::ir::Op;
use crate::operand::Operand;
use crate::table::FormEntry;

impl Matcher {
    /// Calls a form, and returns the next position. A plain value gets its outputs without running
    /// the form's code.
    #[inline(always)]
    pub(super) fn call_form<G>(
        &mut self,
        search: &Search<G>,
        [slot, form]: [u64; 2],
        is_shared: bool,
        next: u32,
    ) -> Option<u32> {
        let (form, value) = (search.program.form(form as usize)?, &self.slots[slot as u8]);
        let (node, is_special) = (value.node, form.special() & value.op.screen_bit() != 0);
        if !is_special && node < search.root {
            self.give_plain(form, Piece::Input(node));
            return Some(next);
        }
        self.frame.special_forms = self.frame.special_forms.wrapping_add(1);
        if (value.op, value.ty) == (Op::CONSTANT, form.constant_type()) {
            let piece = self.give_plain(form, Piece::Operand(Operand::Immediate(value.bits)));
            if node < search.root {
                self.push_choice(next, Retry::InRegister { piece, node });
            }
            return Some(next);
        }
        let (value, frame) = (*value, &mut self.frame);
        if frame.caller != 0 {
            return None;
        }
        (frame.caller, frame.base, frame.is_shared) = (next, frame.top, is_shared);
        self.add_slot(value);
        Some(search.program.position(form.start()))
    }

    /// Appends the outputs for a plain value: the value itself and zeros. Returns the position of
    /// the value.
    #[inline(always)]
    fn give_plain(&mut self, form: FormEntry, value: Piece) -> u16 {
        let first = self.frame.piece_count;
        let outputs = &mut self.pieces.0[piece_index(first)..][..256];
        outputs[..FormEntry::MOST_PLAIN_OUTPUTS]
            .copy_from_slice(&[Piece::ZERO; FormEntry::MOST_PLAIN_OUTPUTS]);
        outputs[usize::from(form.value_index())] = value;
        self.frame.piece_count = first.wrapping_add(form.output_count().into());
        first.wrapping_add(form.value_index().into())
    }

    /// Returns from a form, with the position at which the caller resumes.
    #[inline(always)]
    pub(super) fn leave_form(&mut self) -> Option<u32> {
        self.frame.base = 0;
        Some(core::mem::take(&mut self.frame.caller)).filter(|caller| *caller != 0)
    }

    /// Moves the last operands into the slots from `first` on.
    #[inline(never)]
    pub(super) fn bind_outputs<G: Graph>(
        &mut self,
        search: &Search<G>,
        first: u8,
        count: u8,
    ) -> Option<()> {
        self.frame.top = first;
        let end = self.frame.piece_count;
        self.frame.piece_count = end.checked_sub(count.into())?;
        for position in self.frame.piece_count..end {
            let operand = self.pieces.0[piece_index(position)];
            self.add_slot(operand.to_slot(search.graph, search.root)?);
        }
        Some(())
    }
}
