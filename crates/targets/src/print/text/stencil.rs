//! Most lines differ from an earlier one only in their numbers. The first such line evaluates its
//! templates and leaves a stencil, and the others fill that in.

use dagsel_runtime::ir::Type;
use dagsel_runtime::machine::{MachineInstruction, Opcode, Operand, Selected};
use rustc_hash::FxHashMap;

use super::line::{Hole, Line, OperandSet, memory_node, write_number};

/// The text of a line, with holes for the numbers of virtual registers and for immediates.
pub struct Stencil {
    /// Each text is followed by a stored operand. A constant there is read as the type.
    pieces: Vec<(Box<str>, usize, Type)>,
    end: Box<str>,
}

impl Stencil {
    /// Cuts the holes out of the text that `out` has from `start` on.
    fn new<'h>(out: &str, mut start: usize, holes: impl Iterator<Item = &'h Hole>) -> Stencil {
        let pieces = Vec::from_iter(holes.map(|hole| {
            let before = std::mem::replace(&mut start, hole.digits.end)..hole.digits.start;
            (out[before].into(), hole.operand, hole.ty)
        }));
        let end = out[start..].into();
        Stencil { pieces, end }
    }

    #[inline]
    pub fn write(&self, operands: &[Operand], out: &mut String) {
        for (text, operand, ty) in &self.pieces {
            *out += text;
            write_number(operands[*operand], *ty, out);
        }
        *out += &self.end;
    }
}

/// What the lines of one stencil have in common: the opcode, the access, whether they are part of a
/// call, the class of each virtual register, whether each immediate is zero, the immediates that
/// templates have computed with, and all other operands. A template that reads anything else makes
/// its line [unique](super::line::Line::mark_unique).
pub struct Key([u64; Key::HEAD + OperandSet::BITS as usize]);

impl Key {
    /// The number of words before those of the operands.
    const HEAD: usize = 4;

    pub fn new() -> Key {
        Key([0; _])
    }
}

/// The stencils of a file.
pub struct Stencils {
    known: FxHashMap<Box<[u64]>, Stencil>,
    /// For each instruction, the immediates that its templates have computed with so far.
    computed_with: Vec<OperandSet>,
}

impl Stencils {
    pub fn new(instruction_count: usize) -> Stencils {
        Stencils {
            known: FxHashMap::with_capacity_and_hasher(100, Default::default()),
            computed_with: vec![0; instruction_count],
        }
    }

    #[inline]
    pub fn get(
        &self,
        selected: &Selected,
        instruction: &MachineInstruction,
        key: &mut Key,
    ) -> Option<&Stencil> {
        self.known.get(self.key(selected, instruction, key)?)
    }

    /// Adds the stencil of a line that `out` has from `start` on, if others can share it.
    pub fn insert(&mut self, line: &Line, out: &str, start: usize) {
        let Line {
            selected,
            instruction,
            ..
        } = *line;
        if line.is_unique.get() {
            return;
        }
        if let Opcode::Target(id) = instruction.opcode {
            self.computed_with[id.index()] |= line.computed_with.get();
        }
        let mut key = Key::new();
        let Some(key) = self.key(selected, instruction, &mut key) else {
            return;
        };
        let (operands, exact) = (selected.code.operands(instruction), self.exact(instruction));
        let varies = |hole: &&Hole| match operands[hole.operand] {
            Operand::Immediate(bits) => bits != 0 && exact >> hole.operand & 1 == 0,
            _ => true,
        };
        let stencil = Stencil::new(out, start, line.holes.borrow().iter().filter(varies));
        self.known.insert(key.into(), stencil);
    }

    /// The immediates whose values the key has.
    fn exact(&self, instruction: &MachineInstruction) -> OperandSet {
        match instruction.opcode {
            Opcode::Target(id) => self.computed_with[id.index()],
            Opcode::Generic(_) => OperandSet::MAX,
        }
    }

    /// An instruction with very many operands has none.
    #[inline(always)]
    fn key<'k>(
        &self,
        selected: &Selected,
        instruction: &MachineInstruction,
        Key(words): &'k mut Key,
    ) -> Option<&'k [u64]> {
        let Selected { code, layout, .. } = selected;
        let is_call = !layout.calls.is_empty() && selected.call_site(instruction).is_some();
        let word = |tag: u64, id: u32| tag << 32 | u64::from(id);
        let opcode = match instruction.opcode {
            Opcode::Target(id) => word(0, id.0),
            Opcode::Generic(op) => word(1, op.0.into()),
        };
        let computed_with = self.exact(instruction);
        let operands = code.operands(instruction);
        let words = words.get_mut(..Key::HEAD + operands.len())?;
        let (mut exact, mut bit): (OperandSet, OperandSet) = (0, 1);
        for (slot, operand) in words[Key::HEAD..].iter_mut().zip(operands) {
            *slot = match *operand {
                Operand::Virtual(it) => code.register_class(it).map_or(2, |it| word(1, it.0)),
                Operand::Immediate(bits) if bits == 0 || computed_with & bit == 0 => {
                    (bits != 0).into()
                }
                Operand::Immediate(bits) => {
                    exact |= bit;
                    bits
                }
                _ => name_word(selected, *operand),
            };
            bit <<= 1;
        }
        words[..Key::HEAD].copy_from_slice(&[
            opcode << 2 | u64::from(is_call) << 1 | u64::from(returns_registers(selected)),
            word(code.results(instruction).len() as u64, exact),
            instruction.overridden,
            memory_node(selected, instruction).map_or(0, |it| {
                word(
                    it.payload,
                    u32::from(it.op.0) << 16 | u32::from(it.ty.code()),
                ) + 1
            }),
        ]);
        Some(words)
    }
}

/// Tells apart the operands that are no numbers.
#[cold]
fn name_word(selected: &Selected, operand: Operand) -> u64 {
    let (tag, id) = match operand {
        Operand::Physical(it) => (2, it.0),
        Operand::Block(it) => (3, it.0),
        Operand::Global(it) => (4, it.0),
        Operand::Slot(it) => (5 + u64::from(selected.layout.incoming == Some(it)), it.0),
        Operand::Virtual(_) | Operand::Immediate(_) => (0, 0),
    };
    tag << 32 | u64::from(id)
}

/// Whether the function's `ret` has implicit operands.
#[inline]
pub fn returns_registers(selected: &Selected) -> bool {
    (selected.layout.results.as_ref()).is_some_and(|it| it.registers().next().is_some())
}
