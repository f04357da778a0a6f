//! Prints selected code as the MIR that LLVM 22 has after `finalize-isel`.
//!
//! Mnemonics and operand lists come from the pattern file. The printer adds what MIR wants said:
//! live-in registers, copies between register classes, and what a load reads.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use dagsel_passes::Error;
use dagsel_runtime::description::{ClassId, Description, FieldKind, InstructionId};
use dagsel_runtime::ir::{BlockId, Cfg, Effects, Function, Module, Op, OpClass, Space, Type};
use dagsel_runtime::machine::{MachineInstruction, Opcode, Operand};

use super::abi::FRAME_START;
use super::buffer::Buffer;
use super::spelling::Spellings;
use super::stubs::{self, Name};
use super::syntax::{Piece, Source};
use crate::Selected;

/// Only for reserving memory.
const USUAL_LINE_LENGTH: usize = 128;

/// A MIR file for `llc -start-after=finalize-isel`. The code must have passed [`crate::verify`].
pub fn mir(
    description: &Description,
    module: &Module,
    functions: &[Selected],
) -> Result<String, Error> {
    let spellings = Spellings::new(description);
    let mut out = Buffer::default();
    stubs::write(&mut out, module, functions).expect("a string takes any text");
    let size: usize = functions
        .iter()
        .map(|it| it.code.instructions().len())
        .sum();
    out.reserve(size * USUAL_LINE_LENGTH);
    for selected in functions {
        let printer = Printer {
            description,
            module,
            spellings: &spellings,
            selected: *selected,
            classes: vec![None; selected.code.register_count()],
            live_ins: Vec::new(),
            out: &mut out,
            text: Buffer::default(),
        };
        printer.function()?;
    }
    Ok(out.into_string())
}

struct Printer<'a, 'd> {
    description: &'a Description,
    module: &'a Module,
    spellings: &'a Spellings<'d>,
    selected: Selected<'a>,
    /// The class of each virtual register that is defined so far, the printer's own included.
    classes: Vec<Option<ClassId>>,
    /// Each register that has a value on entry, and the virtual register that copies it.
    live_ins: Vec<(String, usize)>,
    out: &'a mut Buffer,
    /// The instruction at hand, without its results. It comes after the copies that it needs.
    text: Buffer,
}

macro_rules! emit {
    ($out:expr, $($format:tt)*) => {{
        let _ = write!($out, $($format)*);
    }};
}

impl Printer<'_, '_> {
    fn function(mut self) -> Result<(), Error> {
        let Selected { function, code, .. } = self.selected;
        let (start, last_exports) = (self.out.len(), self.last_exports());
        let mut operands = Vec::new();
        for block in code.blocks() {
            if block != BlockId(0) {
                block_header(self.out, function, block);
            }
            for (index, instruction) in code.block(block).iter().enumerate() {
                let is_last_export = || last_exports.contains(&(block, index));
                self.instruction(instruction, &mut operands, is_last_export)
                    .map_err(|why| Error::at(function, instruction.node, why))?;
            }
        }
        *self.out += "...\n";
        // Only now are the live-ins known.
        self.out.insert(start, &self.header());
        Ok(())
    }

    /// All that comes before the first instruction.
    fn header(&self) -> Buffer {
        let Selected {
            function, layout, ..
        } = self.selected;
        let mut header = Buffer::default();
        let out = &mut header;
        out.reserve(4 * USUAL_LINE_LENGTH);
        let name = stubs::yaml_string(&function.signature.name);
        emit!(out, "---\nname: {name}\ntracksRegLiveness: true\n");
        // llc reserves the frame's registers from the last live-in X channel on.
        let frame_start = layout.frame.addresses.first().map(|(_, address)| *address);
        let below_frame = frame_start
            .filter(|it| *it > FRAME_START)
            .map(|it| it / 4 - 1);
        if !self.live_ins.is_empty() || below_frame.is_some() {
            *out += "liveins:\n";
        }
        if let Some(register) = below_frame {
            emit!(out, "  - {{ reg: '$t{register}_x' }}\n");
        }
        for (register, copy) in &self.live_ins {
            emit!(out, "  - {{ reg: '{register}', virtual-reg: '%{copy}' }}\n");
        }
        if frame_start.is_some() {
            let size = layout.frame.size - FRAME_START;
            emit!(out, "stack:\n  - {{ id: 0, size: {size}, alignment: 4 }}\n");
        }
        *out += "body: |\n";
        block_header(out, function, BlockId(0));
        if !self.live_ins.is_empty() {
            let registers = self.live_ins.iter().map(|(name, _)| name.as_str());
            emit!(
                out,
                "    liveins: {}\n",
                Vec::from_iter(registers).join(", ")
            );
            for (register, copy) in &self.live_ins {
                *out += "    ";
                self.spellings.definition(out, *copy, self.classes[*copy]);
                emit!(out, " = COPY {register}\n");
            }
        }
        header
    }

    fn instruction(
        &mut self,
        instruction: &MachineInstruction,
        spread: &mut Vec<Operand>,
        is_last_export: impl Fn() -> bool,
    ) -> Result<(), String> {
        let (description, code) = (self.description, self.selected.code);
        let (results, inputs) = (code.results(instruction), code.inputs(instruction));
        self.text.truncate(0);
        match (instruction.opcode, inputs) {
            (Opcode::Target(id), _) => {
                self.target_instruction(id, instruction, spread, is_last_export)?
            }
            (Opcode::Generic(Op::ARG), [Operand::Immediate(index)]) => {
                let ty = self.selected.function[instruction.node].ty;
                let copy = self.live_in(format!("$t{index}_xyzw"), ty)?;
                emit!(self.text, "COPY %{copy}");
            }
            (Opcode::Generic(Op::PHI), _) => self.generic_instruction("PHI", " ", inputs)?,
            // There are no calls, so results only have to stay alive.
            (Opcode::Generic(Op::RET), _) => {
                self.generic_instruction("RETURN", " implicit ", inputs)?
            }
            (Opcode::Generic(op), _) => return Err(format!("no rule selects `{op:?}`")),
        }
        *self.out += "    ";
        for (index, result) in results.iter().enumerate() {
            let Operand::Virtual(register) = *result else {
                return Err("a result is not a virtual register".into());
            };
            let declared = match instruction.opcode {
                Opcode::Target(id) => Some(description[id].outputs[index].kind),
                Opcode::Generic(_) => None,
            };
            let class = Some(match declared {
                Some(FieldKind::Register(class)) => class,
                _ => self.class_of(code.register_type(register))?,
            });
            self.classes[register.index()] = class;
            self.spellings.definition(self.out, register.index(), class);
            match index + 1 < results.len() {
                true => *self.out += ", ",
                false => *self.out += " = ",
            }
        }
        self.text += "\n";
        self.out.append(&self.text, 0);
        Ok(())
    }

    fn generic_instruction(
        &mut self,
        mnemonic: &str,
        prefix: &str,
        inputs: &[Operand],
    ) -> Result<(), String> {
        self.text += mnemonic;
        for (index, input) in inputs.iter().enumerate() {
            if index > 0 {
                self.text += ",";
            }
            self.text += prefix;
            self.operand(*input)?;
        }
        Ok(())
    }

    fn target_instruction(
        &mut self,
        id: InstructionId,
        instruction: &MachineInstruction,
        spread: &mut Vec<Operand>,
        is_last_export: impl Fn() -> bool,
    ) -> Result<(), String> {
        let (described, format) = (&self.description[id], self.spellings.format(id)?);
        let code = self.selected.code;
        let mut operands = code.operands(instruction);
        if operands.len() < format.defaults.len() {
            // Most instructions have their defaults last, after all stored operands.
            let in_place = if instruction.overridden == 0 {
                format.first_default
            } else {
                0
            };
            spread.clear();
            if in_place == operands.len() {
                spread.extend_from_slice(operands);
                spread.extend(format.defaults[in_place..].iter().flatten());
            } else {
                spread.extend(code.with_defaults(instruction, format.defaults.iter().copied()));
            }
            operands = spread;
        }
        let no_encoding = || format!("a source of `{}` has no encoding", described.name);
        let mut literal = Operand::Immediate(0);
        for (before, piece) in &format.pieces {
            self.text.phrase(before);
            match *piece {
                Piece::Text(fixed) | Piece::Any(fixed) => self.text += fixed,
                Piece::Field(field) => self.field(operands[field], format.classes[field])?,
                Piece::Source(first) => {
                    match Source::read(operands, first).ok_or_else(no_encoding)? {
                        Source::Register(register) => self.operand(register)?,
                        Source::Inline(name) => self.text += name,
                        Source::Constant(_) => self.text += "$alu_const",
                        Source::Literal(value) => {
                            self.text += "$alu_literal_x";
                            literal = value;
                        }
                    }
                }
                Piece::Select(first) => {
                    match Source::read(operands, first).ok_or_else(no_encoding)? {
                        Source::Constant(select) => self.text.number(select as i64),
                        _ => self.text += "-1",
                    }
                }
                Piece::Literal => self.operand(literal)?,
                Piece::Export { opcode, .. } => {
                    (self.text).number(i64::from(opcode) + i64::from(is_last_export()));
                }
            }
        }
        self.text.phrase(&format.end);
        self.text.trim_end();
        if described.effects == Effects::Reads {
            self.memory_operand(instruction);
        }
        Ok(())
    }

    /// Without one, llc keeps an access in order with all others.
    fn memory_operand(&mut self, instruction: &MachineInstruction) {
        let node = &self.selected.function[instruction.node];
        if node.op.class() != OpClass::Load || node.effects == Effects::Ordered {
            return;
        }
        let bytes = node.op.narrow_access_size();
        let bits = bytes.map_or(node.ty.size_in_bits(), |bytes| 8 * bytes);
        let (kind, space) = match node.access().space {
            Space::GLOBAL => ("load", 1),
            Space::LOCAL => ("load", 3),
            Space::CONSTANT => ("dereferenceable invariant load", 4),
            Space::PARAM => ("dereferenceable invariant load", 7),
            _ => return,
        };
        self.text += " :: (";
        self.text += kind;
        self.text += " (s";
        self.text.number(bits.into());
        self.text += "), addrspace ";
        self.text.number(space);
        self.text += ")";
    }

    /// Writes an operand, after any copy that brings it into the field's class.
    #[inline(always)]
    fn field(&mut self, operand: Operand, class: Option<ClassId>) -> Result<(), String> {
        let start = self.text.len();
        self.operand(operand)?;
        let Some(class) = class else {
            return Ok(());
        };
        let is_in_class =
            matches!(operand, Operand::Virtual(it) if self.classes[it.index()] == Some(class));
        if is_in_class {
            return Ok(());
        }
        let copy = self.new_register(class);
        *self.out += "    ";
        self.spellings.definition(self.out, copy, Some(class));
        *self.out += " = COPY ";
        self.out.append(&self.text, start);
        *self.out += "\n";
        self.text.truncate(start);
        self.register(copy);
        Ok(())
    }

    #[inline(always)]
    fn operand(&mut self, operand: Operand) -> Result<(), String> {
        match operand {
            Operand::Virtual(register) => self.register(register.index()),
            Operand::Immediate(bits) => self.text.number((bits as i32).into()),
            _ => return self.named_operand(operand),
        }
        Ok(())
    }

    #[inline(never)]
    fn named_operand(&mut self, operand: Operand) -> Result<(), String> {
        match operand {
            Operand::Virtual(_) | Operand::Immediate(_) => return self.operand(operand),
            Operand::Physical(register) => {
                let register = &self.description[register];
                let name = ["$", &register.name.to_lowercase()].concat();
                if name.starts_with("$t") {
                    let copy = self.live_in(name, register.ty)?;
                    self.register(copy);
                } else {
                    self.text += &name;
                }
            }
            Operand::Block(block) => emit!(self.text, "%bb.{}", block.index()),
            Operand::Global(global) => {
                emit!(
                    self.text,
                    "{}",
                    Name(&self.module.globals[global.index()].name)
                );
            }
            Operand::Slot(_) => return Err("a stack slot has no address".into()),
        }
        Ok(())
    }

    fn live_in(&mut self, name: String, ty: Type) -> Result<usize, String> {
        if let Some((_, copy)) = self.live_ins.iter().find(|(known, _)| *known == name) {
            return Ok(*copy);
        }
        let copy = self.new_register(self.class_of(ty)?);
        self.live_ins.push((name, copy));
        Ok(copy)
    }

    fn class_of(&self, ty: Type) -> Result<ClassId, String> {
        let mut classes = self.description.classes.iter();
        let index = classes.position(|class| class.types.contains(&ty));
        (index.map(ClassId::new)).ok_or_else(|| format!("no register holds {ty}"))
    }

    fn new_register(&mut self, class: ClassId) -> usize {
        self.classes.push(Some(class));
        self.classes.len() - 1
    }

    #[inline(always)]
    fn register(&mut self, register: usize) {
        (self.spellings).register(&mut self.text, register, self.classes[register]);
    }

    fn export_type(&self, instruction: &MachineInstruction) -> Option<u64> {
        let Opcode::Target(id) = instruction.opcode else {
            return None;
        };
        let field = self.spellings.format(id).ok()?.export_type?;
        match self.description.operands(self.selected.code, instruction)[field] {
            Operand::Immediate(ty) => Some(ty),
            _ => None,
        }
    }

    /// The places of the exports that no other of their type may follow.
    fn last_exports(&self) -> BTreeSet<(BlockId, usize)> {
        let Selected { function, code, .. } = self.selected;
        let mut last_in_block = BTreeMap::new();
        for block in code.blocks() {
            for (index, instruction) in code.block(block).iter().enumerate() {
                if let Some(ty) = self.export_type(instruction) {
                    last_in_block.insert((block, ty), index);
                }
            }
        }
        let (cfg, mut followed) = (LazyCell::new(|| Cfg::new(function)), BTreeSet::new());
        let mut pending = Vec::from_iter(last_in_block.keys().copied());
        while let Some((block, ty)) = pending.pop() {
            let earlier = cfg.predecessors(block).iter().map(|it| (*it, ty));
            pending.extend(earlier.filter(|it| followed.insert(*it)));
        }
        let last = (last_in_block.into_iter()).filter(|(key, _)| !followed.contains(key));
        last.map(|((block, _), index)| (block, index)).collect()
    }
}

fn block_header(out: &mut Buffer, function: &Function, block: BlockId) {
    emit!(out, "  bb.{}:\n    successors:", block.index());
    for (index, successor) in BTreeSet::from_iter(function.successors(block))
        .iter()
        .enumerate()
    {
        let separator = if index > 0 { "," } else { "" };
        emit!(out, "{separator} %bb.{}", successor.index());
    }
    *out += "\n";
}
