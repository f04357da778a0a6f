//! Builds the instructions of a `Pat` while it is still matching. Backtracking discards them.

use super::search::Search;
use super::slot::Slot;
use super::state::{Draft, Frame, Matcher, wrapped};
use super::tile::{Read, Tile, unnumbered};
use crate::description::{InstructionId, RegisterId};
use crate::graph::Graph;
use crate::ir::{NodeId, Op, Type};
use crate::machine::{MachineInstruction, Opcode, Operand, VirtualRegister};
use crate::table::code::Reference;
use crate::table::{Cursor, Site};

impl Matcher {
    /// What the `Pat` that has matched makes.
    #[inline(always)]
    pub fn tile(&self) -> Tile<'_> {
        let instructions = self.instructions.get(..self.frame.instruction_count.into());
        Tile {
            site: self.site,
            first_result: self.first_result,
            operands: self.operands.0[..wrapped(self.frame.operand_count)].into(),
            reads: self.reads.0[..wrapped(self.frame.read_count)].into(),
            instructions: instructions.unwrap_or_default().into(),
        }
    }

    #[inline(always)]
    fn add_operand(&mut self, operand: Operand) {
        let position = self.frame.operand_count;
        self.operands.0[wrapped(position)] = operand;
        self.frame.operand_count = position.wrapping_add(1);
    }

    /// Records a [`Read`], and returns its operand.
    #[inline(always)]
    pub(super) fn read(&mut self, position: u16, node: NodeId, definition: u16) -> Operand {
        self.reads.0[wrapped(self.frame.read_count)] = Read {
            position,
            definition,
            node,
        };
        self.frame.read_count = self.frame.read_count.wrapping_add(1);
        Operand::Virtual(VirtualRegister(node.0))
    }

    /// Starts an instruction. If a type is given, the instruction gets a first result of that type.
    #[inline(always)]
    pub(super) fn begin<G>(
        &mut self,
        search: &Search<G>,
        step: &mut Cursor,
        result: Option<Type>,
    ) -> bool {
        if self.frame.instruction_count == 0 {
            self.site = search.site(step);
        }
        let id = InstructionId(step.short() as u32);
        if id.0 >= search.table.counts.instructions {
            return false;
        }
        self.draft = Draft {
            start: self.frame,
            instruction: id,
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
        self.add_operand(unnumbered(ty));
        self.draft.result_count = self.draft.result_count.wrapping_add(1);
    }

    /// Appends the operands that a step refers to, and returns the position of the next step.
    #[inline(always)]
    pub(super) fn push_operands<G>(&mut self, search: &Search<G>, mut step: Cursor) -> Option<u32> {
        for _ in 0..step.small() as u8 {
            let reference = step.near();
            let (kind, number) = (Reference::from_low_bits(reference as u8), reference >> 2);
            let slot = self.slot(number);
            // `&` keeps these from becoming one jump on the kind, which is hard to predict.
            let operand = if (kind == Reference::Value) & (slot.node < search.root) {
                self.read(self.frame.operand_count, slot.node, 0)
            } else if (kind == Reference::Immediate) & (slot.op == Op::CONSTANT) {
                Operand::Immediate(slot.bits)
            } else {
                self.other_operand(search, kind, number)?
            };
            self.add_operand(operand);
        }
        Some(step.position())
    }

    /// An operand that is neither an input's register nor a matched constant.
    #[inline(never)]
    fn other_operand<G>(
        &mut self,
        search: &Search<G>,
        kind: Reference,
        number: u64,
    ) -> Option<Operand> {
        let slot = self.slot(number);
        match kind {
            Reference::Value if slot.op == Slot::TEMPORARY => {
                Some(self.read(self.frame.operand_count, search.root, slot.bits as u16))
            }
            // The root and a computed constant have no register. An output of a form, which has
            // no type, keeps its kind of operand.
            Reference::Value if slot.ty != Type::VOID => None,
            Reference::Value | Reference::Immediate => slot.immediate(),
            Reference::Number => Some(Operand::Immediate(number)),
            Reference::Physical => (number < search.table.counts.registers.into())
                .then_some(Operand::Physical(RegisterId(number as u32))),
        }
    }

    /// Whether the instruction's guard holds. The guard is known to hold if at most one operand
    /// form is not plain, and is then skipped.
    #[inline(always)]
    pub(super) fn fits<G: Graph>(&mut self, search: &Search<G>, guard: u64) -> bool {
        self.frame.special_forms < 2 || self.holds(search, guard)
    }

    /// Ends the instruction. Its results are those of the `Pat` so far.
    #[inline(always)]
    pub(super) fn close(&mut self) {
        let (draft, earlier) = (&self.draft, self.frame.instruction_count);
        let first_operand = draft.start.operand_count;
        self.instructions.truncate(earlier.into());
        self.instructions.push(MachineInstruction {
            site: Some(self.site),
            overridden: draft.overridden,
            result_count: draft.result_count,
            first_operand: first_operand.into(),
            operand_count: self.frame.operand_count.wrapping_sub(first_operand).into(),
            ..MachineInstruction::new(Opcode::Target(draft.instruction), NodeId(0))
        });
        self.frame.instruction_count = earlier.wrapping_add(1);
        self.first_result = first_operand;
    }

    /// Ends an instruction that is not the last, and puts its results into slots.
    #[inline(always)]
    pub(super) fn end(&mut self) {
        self.close();
        // A damaged table may end what an earlier search began.
        self.choice_count = self.choice_count.min(self.draft.choice_count);
        self.frame = Frame {
            operand_count: self.frame.operand_count,
            read_count: self.frame.read_count,
            instruction_count: self.frame.instruction_count,
            effect: self.frame.effect,
            ..self.draft.start
        };
        for index in 0..self.draft.result_count.into() {
            let position = self.first_result.wrapping_add(index);
            if let Operand::Virtual(code) = self.operands.0[wrapped(position)] {
                let ty = Type::from_table(code.0.into());
                self.add_slot(Slot::made(Slot::TEMPORARY, ty, position.into()));
            }
        }
    }

    /// Ends a `Pat` whose results are its last `count` operands.
    #[inline(always)]
    pub(super) fn accept(&mut self, site: Site, count: u8) -> Option<u32> {
        self.first_result = self.frame.operand_count.wrapping_sub(count.into());
        if self.frame.instruction_count == 0 {
            self.site = site;
        }
        self.finish()
    }

    /// Ends the search, unless a damaged table has left an instruction without its operands.
    #[inline(always)]
    pub(super) fn finish(&mut self) -> Option<u32> {
        let tile = self.tile();
        let is_whole = |it: &MachineInstruction| {
            u32::from(it.result_count) <= it.operand_count
                && it.first_operand + it.operand_count <= tile.operands.len() as u32
        };
        let is_sound = tile.instructions.iter().all(is_whole);
        is_sound.then(|| self.stop())
    }
}
