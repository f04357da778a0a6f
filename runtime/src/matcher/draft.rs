//! The instructions that a `Pat` drafts while it is still matching.

use super::state::{Draft, Matcher, Slot};
use super::{Pending, Search};
use crate::description::{InstructionId, RegisterId};
use crate::graph::Graph;
use crate::ir::{Op, Type};
use crate::machine::Operand;
use crate::table::code::{MAX_OPERANDS, Reference};
use crate::table::{FormEntry, Reader, Site};

/// Where a count of operands ends, in [`Matcher::operands`].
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
    pub fn operands(&self) -> &[Operand] {
        &self.operands[..index(self.frame.operand_count)]
    }

    #[inline(always)]
    pub(super) fn last_draft(&mut self) -> &mut Draft {
        &mut self.drafts[self.frame.draft_count.wrapping_sub(1)]
    }

    /// An operand of the last instruction.
    #[inline(always)]
    pub(super) fn field(&self, number: u16) -> Operand {
        let draft = &self.drafts[self.frame.draft_count.wrapping_sub(1)];
        self.operands[index(draft.first_operand.wrapping_add(number))]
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
            first_operand: frame.operand_count,
            end_operand: 0,
            result_count: 0,
            first_slot: frame.top,
            choice_count: self.choice_count,
        };
        (frame.draft_count, self.special_forms) = (frame.draft_count.wrapping_add(1), 0);
        true
    }

    #[inline(always)]
    pub(super) fn define(&mut self, ty: Type) -> bool {
        let position = self.frame.operand_count;
        self.operands[index(position)] = Pending::Definition(ty).pack();
        self.frame.operand_count = position.wrapping_add(1);
        let draft = self.last_draft();
        draft.result_count = draft.result_count.wrapping_add(1);
        self.add_slot(Slot::made(Slot::TEMPORARY, ty, position.into()))
    }

    #[inline(always)]
    pub(super) fn end(&mut self) -> bool {
        let draft = &mut self.drafts[self.frame.draft_count.wrapping_sub(1)];
        draft.end_operand = self.frame.operand_count;
        self.choice_count = draft.choice_count;
        self.frame.top = draft.first_slot.wrapping_add(draft.result_count);
        true
    }

    /// Reads a list of references into operands.
    #[inline(always)]
    pub(super) fn push_operands<G>(
        &mut self,
        search: &Search<G>,
        count: u8,
        code: &mut Reader,
    ) -> bool {
        let (first, base) = (self.frame.operand_count, self.frame.base);
        self.frame.operand_count = first.wrapping_add(count.into());
        for position in first..self.frame.operand_count {
            let (reference, operand) = (code.number(), &mut self.operands[index(position)]);
            let number = reference >> 2;
            let kind = Reference::from_low_bits(reference as u8);
            if kind == Reference::Number {
                *operand = Operand::Immediate(number);
                continue;
            }
            let slot = &self.slots[base.wrapping_add(number as u8)];
            let is_written = match kind {
                Reference::Immediate => slot.immediate(operand),
                Reference::Value => slot.value(search.root, position, operand),
                _ => {
                    *operand = Operand::Physical(RegisterId(number as u32));
                    number < search.table.counts.registers.into()
                }
            };
            if !is_written {
                return false;
            }
        }
        true
    }

    /// Pushes the outputs of a plain value, or else goes to the form's code.
    #[inline(always)]
    pub(super) fn call_form<'a, G>(
        &mut self,
        search: &Search<'a, G>,
        slot: u8,
        is_shared: bool,
        code: &mut Reader<'a>,
    ) -> bool {
        let (value, frame) = (self.slots[slot], &mut self.frame);
        let (Some(form), 0) = (search.program.form(code.number() as usize), frame.caller) else {
            return false;
        };
        let limit = frame.top.wrapping_add(form.slot_count);
        if form.special & value.op.screen_bit() == 0 {
            let position = frame.operand_count.wrapping_add(form.value_index.into());
            return value.value(search.root, position, self.push_plain(form, limit));
        }
        (frame.caller, frame.base, frame.limit) = (code.remaining(), frame.top, limit);
        (frame.is_shared, self.special_forms) = (is_shared, self.special_forms.saturating_add(1));
        self.add_slot(value);
        if (value.op, value.ty) == (Op::CONSTANT, form.constant_type) {
            self.leave_choice(form.start, false);
            (self.frame.caller, self.frame.base) = (0, 0);
            *self.push_plain(form, limit) = Operand::Immediate(value.bits);
        } else {
            *code = Reader::from_end(search.program.code, form.start);
        }
        true
    }

    /// Pushes zeros for a form's outputs, and gives the one that is the value.
    #[inline(always)]
    fn push_plain(&mut self, form: FormEntry, top: u8) -> &mut Operand {
        let frame = &mut self.frame;
        let outputs = &mut self.operands[index(frame.operand_count)..][..256];
        outputs[..4].fill(Operand::Immediate(0));
        if form.output_count > 4 {
            outputs[4..form.output_count.into()].fill(Operand::Immediate(0));
        }
        frame.operand_count = frame.operand_count.wrapping_add(form.output_count.into());
        frame.top = top;
        &mut outputs[usize::from(form.value_index)]
    }

    /// Moves the last operands into slots.
    #[inline(never)]
    pub(super) fn bind_outputs<G: Graph>(&mut self, search: &Search<G>, count: u64) -> Option<()> {
        let end = self.frame.operand_count;
        self.frame.operand_count = end.checked_sub(count as u16)?;
        for position in self.frame.operand_count..end {
            let operand = self.operands[index(position)];
            self.add_slot(Slot::holding(search.graph, search.root, operand)?);
        }
        Some(())
    }
}
