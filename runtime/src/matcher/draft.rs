//! The instructions that a `Pat` drafts while it is still matching.

use super::state::{Draft, Frame, Matcher, Operands, Retry, Slot, operand_index};
use super::{Pending, Search};
use crate::description::{InstructionId, RegisterId};
use crate::graph::Graph;
use crate::ir::{Op, Type};
use crate::machine::Operand;
use crate::table::code::Reference;
use crate::table::{Cursor, FormEntry, Reader, Site};

impl Matcher {
    /// The instructions of the `Pat` that has matched.
    #[inline(always)]
    pub fn drafts(&self) -> &[Draft] {
        &self.drafts.0[..self.frame.draft_count.into()]
    }

    /// Their operands, and then any results.
    #[inline(always)]
    pub fn operands(&self) -> &[Operand] {
        &self.operands[..operand_index(self.frame.operand_count)]
    }

    #[inline(always)]
    pub(super) fn last_draft(&mut self) -> &mut Draft {
        &mut self.drafts[self.frame.draft_count.wrapping_sub(1)]
    }

    /// Starts an instruction, with a first result if there is a type for it.
    #[inline(always)]
    pub(super) fn begin<G>(
        &mut self,
        search: &Search<G>,
        step: &mut Cursor,
        result: Option<Type>,
    ) -> bool {
        let (site, instruction) = (Site(step.remaining()), step.short() as u32);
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
        (frame.draft_count, frame.special_forms) = (frame.draft_count.wrapping_add(1), 0);
        if let Some(ty) = result {
            self.define(ty);
        }
        instruction < search.table.counts.instructions
    }

    #[inline(always)]
    pub(super) fn define(&mut self, ty: Type) {
        let position = self.frame.operand_count;
        self.operands[operand_index(position)] = Pending::Definition(ty).pack();
        self.frame.operand_count = position.wrapping_add(1);
        let draft = self.last_draft();
        draft.result_count = draft.result_count.wrapping_add(1);
        self.add_slot(Slot::made(Slot::TEMPORARY, ty, position.into()));
    }

    #[inline(always)]
    pub(super) fn end(&mut self) {
        let draft = &mut self.drafts[self.frame.draft_count.wrapping_sub(1)];
        draft.end_operand = self.frame.operand_count;
        self.choice_count = draft.choice_count;
        self.frame.top = draft.first_slot.wrapping_add(draft.result_count);
    }

    /// Whether the instruction's guard holds, given that it does with one special form.
    #[inline(always)]
    pub(super) fn fits<G: Graph>(&mut self, search: &Search<G>, guard: u64) -> bool {
        self.frame.special_forms < 2 || self.holds(search, guard)
    }

    /// Reads a step's list of references into operands.
    #[inline(always)]
    pub(super) fn push_operands<G>(&mut self, search: &Search<G>, step: &mut Cursor) -> bool {
        let (first, count) = (self.frame.operand_count, step.small() as u8);
        self.frame.operand_count = first.wrapping_add(count.into());
        step.list(
            #[inline(always)]
            |references| {
                for position in first..self.frame.operand_count {
                    if !self.write_operand(search, position, references) {
                        return false;
                    }
                }
                true
            },
        )
    }

    #[inline(always)]
    fn write_operand<G>(&mut self, search: &Search<G>, position: u16, code: &mut Reader) -> bool {
        let (reference, operand) = (code.number(), &mut self.operands[operand_index(position)]);
        let (kind, number) = (Reference::from_low_bits(reference as u8), reference >> 2);
        if kind == Reference::Number {
            *operand = Operand::Immediate(number);
            return true;
        }
        let slot = &self.slots[self.frame.base.wrapping_add(number as u8)];
        match kind {
            Reference::Immediate => slot.immediate(operand),
            Reference::Value => slot.value(search.root, position, operand),
            _ => {
                *operand = Operand::Physical(RegisterId(number as u32));
                number < search.table.counts.registers.into()
            }
        }
    }

    /// Pushes the outputs of a plain value, or else enters the form. Says where the code goes on.
    #[inline(always)]
    pub(super) fn call_form<G>(
        &mut self,
        search: &Search<G>,
        slot: u8,
        is_shared: bool,
        mut step: Cursor,
    ) -> Option<u32> {
        let Some(form) = search.program.form(step.number() as usize) else {
            return self.go_back();
        };
        let (value, next) = (&self.slots[slot], step.position());
        let limit = self.frame.top.wrapping_add(form.slot_count);
        if form.special & value.op.screen_bit() == 0 {
            let operand = push_zeros(&mut self.operands, &mut self.frame, form, limit);
            let is_written = value.value(
                search.root,
                operand,
                &mut self.operands[operand_index(operand)],
            );
            return if is_written {
                Some(next)
            } else {
                self.go_back()
            };
        }
        if (value.op, value.ty) == (Op::CONSTANT, form.constant_type) {
            let operand = push_zeros(&mut self.operands, &mut self.frame, form, limit);
            self.operands[operand_index(operand)] = Operand::Immediate(value.bits);
            let node = value.node;
            if node < search.root {
                self.leave_choice(next, Retry::InRegister { operand, node });
            }
            self.frame.special_forms = self.frame.special_forms.wrapping_add(1);
            return Some(next);
        }
        let (value, frame) = (*value, &mut self.frame);
        if frame.caller != 0 {
            return self.go_back();
        }
        (frame.caller, frame.base, frame.limit) = (next, frame.top, limit);
        (frame.is_shared, frame.special_forms) = (is_shared, frame.special_forms.wrapping_add(1));
        self.add_slot(value);
        Some(search.program.position(form.start))
    }

    /// Says where the caller goes on.
    #[inline(always)]
    pub(super) fn leave_form(&mut self) -> Option<u32> {
        let frame = &mut self.frame;
        (frame.base, frame.top) = (0, frame.limit);
        match core::mem::take(&mut frame.caller) {
            0 => self.go_back(),
            caller => Some(caller),
        }
    }

    /// Moves the last operands into slots.
    #[inline(never)]
    pub(super) fn bind_outputs<G: Graph>(&mut self, search: &Search<G>, count: u64) -> Option<()> {
        let end = self.frame.operand_count;
        self.frame.operand_count = end.checked_sub(count as u16)?;
        for position in self.frame.operand_count..end {
            let operand = self.operands[operand_index(position)];
            self.add_slot(Slot::holding(search.graph, search.root, operand)?);
        }
        Some(())
    }
}

/// Pushes zeros for a form's outputs, and gives the position of the one that is the value.
#[inline(always)]
fn push_zeros(operands: &mut Operands, frame: &mut Frame, form: FormEntry, top: u8) -> u16 {
    const ZERO: Operand = Operand::Immediate(0);
    let (first, count) = (frame.operand_count, form.output_count);
    let outputs = &mut operands[operand_index(first)..][..256];
    (outputs[0], outputs[1]) = (ZERO, ZERO);
    if count > 2 {
        outputs[2..count.into()].fill(ZERO);
    }
    (frame.operand_count, frame.top) = (first.wrapping_add(count.into()), top);
    first.wrapping_add(form.value_index.into())
}
