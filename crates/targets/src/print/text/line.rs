//! An instruction and its operands, as templates see them.

use std::cell::{Cell, RefCell};
use std::ops::Range;

use dagsel_runtime::description::{Description, Field, InstructionId};
use dagsel_runtime::ir::{BlockId, Node, Op, Type};
use dagsel_runtime::layout::CallSite;
use dagsel_runtime::machine::{MachineInstruction, Operand, Selected};
use dagsel_runtime::template::{self, Piece};

use crate::print::styles;

/// Bit `n` stands for the `n`th stored operand.
pub type OperandSet = u32;

/// A block, and an index among its instructions.
pub type Position = (BlockId, usize);

/// An instruction that is being written.
pub struct Line<'s, 'a> {
    pub selected: &'s Selected<'s>,
    pub instruction: &'s MachineInstruction,
    pub position: Position,
    /// Absent if no rule has selected it.
    pub shape: Option<&'s Shape<'a>>,
    /// One for each field.
    pub operands: &'s [Operand],
    pub holes: &'s RefCell<Vec<Hole>>,
    pub is_unique: Cell<bool>,
    /// The immediates of which the text shows more than a hole and whether they are zero.
    pub computed_with: Cell<OperandSet>,
    /// Whether a template has used a name that a virtual register does not have.
    pub has_looked_around: Cell<bool>,
}

/// A place where a line has an immediate, or the number of a virtual register.
pub struct Hole {
    /// A range of the output.
    pub digits: Range<usize>,
    /// An index among the stored operands.
    pub operand: usize,
    pub ty: Type,
}

impl<'s> Line<'s, '_> {
    pub fn field_type(&self, field: usize) -> Type {
        self.shape.map_or(Type::I64, |it| it.fields[field].ty)
    }

    /// The index of a field among the stored operands, unless it has its default.
    fn stored(&self, field: usize) -> Option<usize> {
        let Some(shape) = self.shape.filter(|it| field >= it.first_default) else {
            return Some(field);
        };
        let (mut overridden, mut stored, mut is_stored) =
            (self.instruction.overridden, shape.first_default, false);
        for field in &shape.fields[shape.first_default..=field] {
            is_stored = field.default.is_none() || overridden & 1 != 0;
            overridden >>= u32::from(field.default.is_some());
            stored += usize::from(is_stored);
        }
        is_stored.then(|| stored - 1)
    }

    /// Says that the text depends on more than the line's [`Key`](super::stencil::Key).
    pub fn mark_unique(&self) {
        self.is_unique.set(true);
    }

    /// The call that it is part of, for a template that reads the call.
    pub fn call_site(&self) -> Option<&'s CallSite> {
        (self.selected.call_site(self.instruction)).inspect(|_| self.mark_unique())
    }

    /// The number of the virtual register in a field, for a template that computes with it.
    pub fn register_number(&self, field: usize) -> u32 {
        self.mark_unique();
        match self.operands[field] {
            Operand::Virtual(register) => register.0,
            _ => 0,
        }
    }

    /// Some fields, for a template that computes with their immediates.
    pub fn immediates(&self, fields: Range<usize>) -> &[Operand] {
        (fields.clone().filter_map(|it| self.stored(it))).for_each(|it| self.compute_with(it));
        &self.operands[fields]
    }

    fn compute_with(&self, stored: usize) {
        let bit = OperandSet::checked_shl(1, stored as u32).unwrap_or(0);
        self.computed_with.update(|it| it | bit);
    }

    /// Writes an immediate, or the number of a virtual register, in no style.
    pub fn write_hole(&self, field: usize, ty: Type, out: &mut String) {
        let start = out.len();
        write_number(self.operands[field], ty, out);
        if let Some(operand) = self.stored(field) {
            let digits = start..out.len();
            self.holes.borrow_mut().push(Hole {
                digits,
                operand,
                ty,
            });
        }
    }

    /// Removes the holes from `start` on, whose text was written only to be tested. It is never
    /// empty, but a comparison reads its numbers.
    pub fn remove_holes(&self, start: usize, is_compared: bool) {
        let mut holes = self.holes.borrow_mut();
        while let Some(Hole { operand, .. }) = holes.pop_if(|it| it.digits.start >= start) {
            match self.selected.code.operands(self.instruction)[operand] {
                _ if !is_compared => {}
                Operand::Immediate(_) => self.compute_with(operand),
                _ => self.mark_unique(),
            }
        }
    }
}

/// What all lines of one instruction share.
pub struct Shape<'a> {
    pub id: InstructionId,
    pub template: Option<Vec<Piece<'a>>>,
    pub fields: Vec<&'a Field>,
    /// How many fields come before the first one with a default.
    pub first_default: usize,
}

impl<'a> Shape<'a> {
    /// `field` names the field that has the instruction's template.
    pub fn new(
        description: &'a Description,
        id: InstructionId,
        field: Option<&str>,
    ) -> Result<Shape<'a>, String> {
        let text = field.and_then(|field| description[id].template(field));
        let template = text.map(|text| template::parse_for(text, description, id));
        let mut fields = Vec::with_capacity(16);
        description.fields(id).for_each(|it| fields.push(it));
        Ok(Shape {
            id,
            template: template.transpose()?,
            first_default: fields.iter().take_while(|it| it.default.is_none()).count(),
            fields,
        })
    }
}

/// The node that an instruction was selected for, if that is an access, a fence or a barrier.
#[inline]
pub fn memory_node<'a>(
    selected: &Selected<'a>,
    instruction: &MachineInstruction,
) -> Option<&'a Node> {
    let node = selected.function.node_list().get(instruction.node.index());
    node.filter(|it| it.op.address_index().is_some() || matches!(it.op, Op::FENCE | Op::BARRIER))
}

/// Writes what stands in a hole.
#[inline]
pub fn write_number(operand: Operand, ty: Type, out: &mut String) {
    match operand {
        Operand::Virtual(register) => styles::decimal(out, register.0),
        Operand::Immediate(bits) => styles::constant(out, bits.into(), ty, ""),
        _ => {}
    }
}
