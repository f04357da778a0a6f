//! Calls operand forms (`ComplexPattern`s) as subroutines.

use super::search::Search;
use super::slot::Slot;
use super::state::{Matcher, Outputs, Retry, wrapped};
use crate::graph::Graph;
use crate::ir::{NodeId, Op};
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
        let outputs = Outputs {
            count: form.output_count(),
            value_index: form.value_index(),
        };
        if !is_special && node < search.root {
            self.give_register(outputs, node);
            return Some(next);
        }
        self.frame.special_forms = self.frame.special_forms.wrapping_add(1);
        if (value.op, value.ty) == (Op::CONSTANT, form.constant_type()) {
            let bits = value.bits;
            if node < search.root {
                self.push_choice(next, Retry::InRegister(outputs, node));
            }
            self.give_plain(outputs, Operand::Immediate(bits));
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

    /// Appends the outputs for a plain value: the value itself and zeros.
    #[inline(always)]
    fn give_plain(&mut self, outputs: Outputs, value: Operand) {
        let first = self.frame.operand_count;
        let operands = &mut self.operands.0[wrapped(first)..][..256];
        operands[..FormEntry::MOST_PLAIN_OUTPUTS].fill(Operand::Immediate(0));
        operands[usize::from(outputs.value_index)] = value;
        self.frame.operand_count = first.wrapping_add(outputs.count.into());
    }

    #[inline(always)]
    pub(super) fn give_register(&mut self, outputs: Outputs, node: NodeId) {
        let position = (self.frame.operand_count).wrapping_add(outputs.value_index.into());
        let register = self.read(position, node, 0);
        self.give_plain(outputs, register);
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
        let end = self.frame.operand_count;
        let start = end.checked_sub(count.into())?;
        (self.frame.top, self.frame.operand_count) = (first, start);
        let reads = self.reads.0[..wrapped(self.frame.read_count)].iter();
        self.frame.read_count = reads.take_while(|it| it.position < start).count() as u16;
        for position in start..end {
            let operand = self.operands.0[wrapped(position)];
            self.add_slot(Slot::of_operand(search.graph, operand, search.root)?);
        }
        Some(())
    }
}
