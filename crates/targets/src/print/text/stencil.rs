//! Most lines differ from an earlier one only in the numbers of their virtual registers. The first
//! such line evaluates its templates and leaves a stencil, and the others fill that in.

use dagsel_runtime::machine::{MachineInstruction, Opcode, Operand, Selected};

use super::line::{Hole, Load};

/// The text of a line, without the numbers of its virtual registers.
pub struct Stencil {
    /// Each text is followed by the number of a stored operand.
    pieces: Vec<(Box<str>, usize)>,
    end: Box<str>,
}

impl Stencil {
    /// Cuts the holes out of the line that `out` has from `start` on.
    pub fn new(out: &str, mut start: usize, holes: &[Hole]) -> Stencil {
        let pieces = Vec::from_iter(holes.iter().map(|hole| {
            let before = std::mem::replace(&mut start, hole.digits.end)..hole.digits.start;
            (out[before].into(), hole.operand)
        }));
        let end = out[start..].into();
        Stencil { pieces, end }
    }

    pub fn write(&self, operands: &[Operand], out: &mut String) {
        for (text, operand) in &self.pieces {
            *out += text;
            if let Operand::Virtual(register) = operands[*operand] {
                *out += itoa::Buffer::new().format(register.0);
            }
        }
        *out += &self.end;
    }
}

/// What the lines of one stencil have in common. A template that reads anything else must call
/// [`Line::mark_unique`](super::line::Line::mark_unique).
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Key(Vec<u64>);

impl Key {
    /// Becomes the key of an instruction, if that has one.
    pub fn set(&mut self, selected: &Selected, instruction: &MachineInstruction) -> Option<&Key> {
        let Selected { code, layout, .. } = selected;
        let operands = code.operands(instruction);
        let is_call = !layout.calls.is_empty() && selected.call_site(instruction).is_some();
        if is_call || operands.len() > u32::BITS as usize {
            return None;
        }
        let word = |tag: u64, id: u32| tag << 32 | u64::from(id);
        let mut immediates = 0;
        self.0.clear();
        self.0.extend(operands.iter().map(|operand| {
            immediates <<= 1;
            match *operand {
                Operand::Immediate(bits) => {
                    immediates |= 1;
                    bits
                }
                Operand::Virtual(it) => code.register_class(it).map_or(0, |it| word(1, it.0)),
                Operand::Physical(it) => word(2, it.0),
                Operand::Block(it) => word(3, it.0),
                Operand::Global(it) => word(4, it.0),
                Operand::Slot(it) => word(5 + u64::from(layout.incoming == Some(it)), it.0),
            }
        }));
        let opcode = match instruction.opcode {
            Opcode::Target(id) => word(0, id.0),
            Opcode::Generic(op) => word(1, op.0.into()),
        };
        let load = Load::of(selected, instruction).map_or(0, |Load { access, bytes }| {
            word(access.to_payload(), bytes) + 1
        });
        self.0.extend([
            opcode << 1 | u64::from(returns_registers(selected)),
            word(code.results(instruction).len() as u64, immediates),
            instruction.overridden,
            load,
        ]);
        Some(self)
    }
}

/// Whether the function's `ret` has implicit operands.
pub fn returns_registers(selected: &Selected) -> bool {
    (selected.layout.results.as_ref()).is_some_and(|it| it.registers().next().is_some())
}
