//! Prints selected code as the MIR that LLVM 22 has after `finalize-isel`.
//!
//! Mnemonics and operand lists come from the pattern file. The printer adds what MIR wants said:
//! live-in registers, copies between register classes, and what a load reads.

use std::cell::{LazyCell, OnceCell};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use dagsel_passes::Error;
use dagsel_runtime::description::{ClassId, Description, Field, FieldKind, InstructionId};
use dagsel_runtime::ir::{BlockId, Cfg, Effects, Module, Op, OpClass, Space, Type};
use dagsel_runtime::machine::{MachineInstruction, Opcode, Operand};

use super::abi::FRAME_START;
use super::stubs::{self, Name};
use super::syntax::{self, Piece, Source};
use crate::Selected;

/// It holds every other class of scalars.
const ANY_CHANNEL: &str = "R600_Reg32";
/// Its one register is named outright.
const PREDICATE: &str = "R600_Predicate_Bit";

/// Only for reserving memory.
const USUAL_LINE_LENGTH: usize = 128;

/// A MIR file for `llc -start-after=finalize-isel`. The code must have passed [`crate::verify`].
pub fn mir(
    description: &Description,
    module: &Module,
    functions: &[Selected],
) -> Result<String, Error> {
    let spellings = Spellings {
        description,
        formats: Vec::from_iter((0..description.instructions.len()).map(|_| OnceCell::new())),
        classes: (description.classes.iter())
            .map(|it| it.name.to_lowercase())
            .collect(),
    };
    let mut out = String::new();
    stubs::write(&mut out, module, functions).expect("a string takes any text");
    let size: usize = functions
        .iter()
        .map(|it| it.code.instructions().len())
        .sum();
    out.reserve(size * USUAL_LINE_LENGTH);
    let mut body = String::new();
    for selected in functions {
        let printer = Printer {
            description,
            module,
            spellings: &spellings,
            selected: *selected,
            classes: vec![None; selected.code.register_count()],
            live_ins: Vec::new(),
            body: &mut body,
            operands: Vec::new(),
            text: String::with_capacity(USUAL_LINE_LENGTH),
        };
        printer.function(&mut out)?;
    }
    Ok(out)
}

/// What all functions share.
struct Spellings<'a> {
    description: &'a Description,
    /// For each instruction, once it is printed.
    formats: Vec<OnceCell<Result<Format<'a>, String>>>,
    /// The name of each class.
    classes: Vec<String>,
}

struct Format<'a> {
    fields: Vec<&'a Field>,
    pieces: Vec<Piece<'a>>,
    /// The field that has an export's type.
    export_type: Option<usize>,
}

impl<'a> Spellings<'a> {
    fn format(&self, id: InstructionId) -> Result<&Format<'a>, String> {
        let format = self.formats[id.index()].get_or_init(|| {
            let pieces = syntax::parse(self.description, id)?;
            Ok(Format {
                fields: self.description.fields(id).collect(),
                export_type: pieces.iter().find_map(|piece| match piece {
                    Piece::Export { type_field, .. } => Some(*type_field),
                    _ => None,
                }),
                pieces,
            })
        });
        format.as_ref().map_err(String::clone)
    }

    fn is_predicate(&self, class: ClassId) -> bool {
        self.description[class].name == PREDICATE
    }

    fn register(&self, out: &mut String, register: usize, class: Option<ClassId>) {
        if class.is_some_and(|class| self.is_predicate(class)) {
            *out += "$predicate_bit";
        } else {
            out.push('%');
            number(out, register as u32);
        }
    }

    fn definition(&self, out: &mut String, register: usize, class: Option<ClassId>) {
        self.register(out, register, class);
        if let Some(class) = class.filter(|class| !self.is_predicate(*class)) {
            out.push(':');
            *out += &self.classes[class.index()];
        }
    }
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
    /// The instructions of all blocks. They come after the live-ins, which they decide.
    body: &'a mut String,
    /// Those of the instruction at hand, one for each field.
    operands: Vec<Operand>,
    /// The instruction at hand, without its results. It comes after the copies that it needs.
    text: String,
}

macro_rules! emit {
    ($out:expr, $($format:tt)*) => {{
        let _ = write!($out, $($format)*);
    }};
}

impl Printer<'_, '_> {
    fn function(mut self, out: &mut String) -> Result<(), Error> {
        let Selected {
            function,
            code,
            layout,
            ..
        } = self.selected;
        self.body.clear();
        let mut blocks = Vec::new();
        let last_exports = self.last_exports();
        for block in code.blocks() {
            let start = self.body.len();
            for (index, instruction) in code.block(block).iter().enumerate() {
                self.instruction(instruction, last_exports.contains(&(block, index)))
                    .map_err(|why| Error::at(function, instruction.node, why))?;
            }
            blocks.push(start..self.body.len());
        }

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
        for (block, text) in code.blocks().zip(blocks) {
            self.block_header(out, block);
            *out += &self.body[text];
        }
        *out += "...\n";
        Ok(())
    }

    fn block_header(&self, out: &mut String, block: BlockId) {
        let successors: BTreeSet<_> = self.selected.function.successors(block).collect();
        let successors = successors.iter().map(|it| format!(" %bb.{}", it.index()));
        let successors = Vec::from_iter(successors).join(",");
        emit!(
            out,
            "  bb.{}:\n    successors:{successors}\n",
            block.index()
        );
        if block.index() == 0 && !self.live_ins.is_empty() {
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
    }

    fn instruction(
        &mut self,
        instruction: &MachineInstruction,
        is_last_export: bool,
    ) -> Result<(), String> {
        let (description, code) = (self.description, self.selected.code);
        let (results, inputs) = (code.results(instruction), code.inputs(instruction));
        self.text.clear();
        match (instruction.opcode, inputs) {
            (Opcode::Target(id), _) => self.target_instruction(id, instruction, is_last_export)?,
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
        *self.body += "    ";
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
            self.spellings
                .definition(self.body, register.index(), class);
            *self.body += if index + 1 < results.len() {
                ", "
            } else {
                " = "
            };
        }
        *self.body += &self.text;
        self.body.push('\n');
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
                self.text.push(',');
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
        is_last_export: bool,
    ) -> Result<(), String> {
        let (described, format) = (&self.description[id], self.spellings.format(id)?);
        let defaults = format.fields.iter().map(|field| field.default);
        self.operands.clear();
        (self.operands).extend(self.selected.code.with_defaults(instruction, defaults));
        let source = |operands: &[Operand], first: usize| {
            Source::read(operands, first)
                .ok_or_else(|| format!("a source of `{}` has no encoding", described.name))
        };
        self.text += &described.mnemonic;
        self.text.push(' ');
        let mut literal = Operand::Immediate(0);
        for piece in &format.pieces {
            match *piece {
                Piece::Text(verbatim) | Piece::Any(verbatim) => self.text += verbatim,
                Piece::Field(field) => {
                    self.field(self.operands[field], format.fields[field].kind)?
                }
                Piece::Source(first) => match source(&self.operands, first)? {
                    Source::Register(register) => self.operand(register)?,
                    Source::Inline(name) => self.text += name,
                    Source::Constant(_) => self.text += "$alu_const",
                    Source::Literal(value) => {
                        self.text += "$alu_literal_x";
                        literal = value;
                    }
                },
                Piece::Select(first) => match source(&self.operands, first)? {
                    Source::Constant(select) => number(&mut self.text, select),
                    _ => self.text += "-1",
                },
                Piece::Literal => self.operand(literal)?,
                Piece::Export { opcode, .. } => {
                    number(
                        &mut self.text,
                        u64::from(opcode) + u64::from(is_last_export),
                    );
                }
            }
        }
        self.text.truncate(self.text.trim_ascii_end().len());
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
        emit!(self.text, " :: ({kind} (s{bits}), addrspace {space})");
    }

    /// Writes an operand, after any copy that brings it into the field's class.
    fn field(&mut self, operand: Operand, kind: FieldKind) -> Result<(), String> {
        let start = self.text.len();
        self.operand(operand)?;
        let FieldKind::Register(class) = kind else {
            return Ok(());
        };
        let is_in_class =
            matches!(operand, Operand::Virtual(it) if self.classes[it.index()] == Some(class));
        if is_in_class || self.description[class].name == ANY_CHANNEL {
            return Ok(());
        }
        let copy = self.new_register(class);
        *self.body += "    ";
        self.spellings.definition(self.body, copy, Some(class));
        self.body.extend([" = COPY ", &self.text[start..], "\n"]);
        self.text.truncate(start);
        self.register(copy);
        Ok(())
    }

    fn operand(&mut self, operand: Operand) -> Result<(), String> {
        match operand {
            Operand::Virtual(register) => self.register(register.index()),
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
            Operand::Immediate(digit @ 0..10) => self.text.push((b'0' + digit as u8).into()),
            Operand::Immediate(bits) => number(&mut self.text, bits as i32),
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

/// It costs a fraction of `write!`.
fn number(out: &mut String, number: impl itoa::Integer) {
    *out += itoa::Buffer::new().format(number);
}
