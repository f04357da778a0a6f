//! Prints selected code as the MIR that LLVM 22 has after `finalize-isel`.
//!
//! Mnemonics and operand lists come from the pattern file. The printer adds what MIR wants said:
//! live-in registers, copies between register classes, and what a load reads.

use std::collections::BTreeSet;
use std::fmt::Write;

use dagsel_passes::Error;
use dagsel_runtime::description::{ClassId, Description, FieldKind, InstructionId};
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

/// A MIR file for `llc -start-after=finalize-isel`. The code must have passed [`crate::verify`].
pub fn mir(
    description: &Description,
    module: &Module,
    functions: &[Selected],
) -> Result<String, Error> {
    let formats = (0..description.instructions.len())
        .map(|index| syntax::parse(description, InstructionId::new(index)))
        .collect::<Result<Vec<_>, _>>()
        .map_err(Error::in_patterns)?;
    let mut out = String::new();
    stubs::write(&mut out, module, functions).expect("a string takes any text");
    for selected in functions {
        let printer = Printer {
            description,
            module,
            formats: &formats,
            selected: *selected,
            classes: vec![None; selected.code.register_count()],
            live_ins: Vec::new(),
            body: String::new(),
        };
        out += &printer.function()?;
    }
    Ok(out)
}

struct Printer<'a> {
    description: &'a Description,
    module: &'a Module,
    formats: &'a [Vec<Piece<'a>>],
    selected: Selected<'a>,
    /// The class of each virtual register that is defined so far, the printer's own included.
    classes: Vec<Option<ClassId>>,
    /// Each register that has a value on entry, and the virtual register that copies it.
    live_ins: Vec<(String, usize)>,
    body: String,
}

macro_rules! emit {
    ($out:expr, $($format:tt)*) => {{
        let _ = write!($out, $($format)*);
    }};
}

impl Printer<'_> {
    fn function(mut self) -> Result<String, Error> {
        let Selected {
            function,
            code,
            layout,
            ..
        } = self.selected;
        let mut blocks = Vec::new();
        for (block, mut later) in code.blocks().zip(self.exports_after_blocks()) {
            let instructions = code.block(block);
            let mut is_last_export: Vec<bool> = (instructions.iter().rev())
                .map(|it| self.export_type(it).is_some_and(|ty| later.insert(ty)))
                .collect();
            for instruction in instructions {
                self.instruction(instruction, is_last_export.pop() == Some(true))
                    .map_err(|why| Error::at(function, instruction.node, why))?;
            }
            blocks.push(std::mem::take(&mut self.body));
        }

        let name = stubs::yaml_string(&function.signature.name);
        let mut out = format!("---\nname: {name}\ntracksRegLiveness: true\n");
        // llc reserves the frame's registers from the last live-in X channel on.
        let frame_start = layout.frame.addresses.first().map(|(_, address)| *address);
        let below_frame = frame_start
            .filter(|it| *it > FRAME_START)
            .map(|it| it / 4 - 1);
        if !self.live_ins.is_empty() || below_frame.is_some() {
            out += "liveins:\n";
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
        out += "body: |\n";
        for (block, text) in code.blocks().zip(blocks) {
            self.block_header(&mut out, block);
            out += &text;
        }
        Ok(out + "...\n")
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
                emit!(out, "    {} = COPY {register}\n", self.definition(*copy));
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
        let text = match (instruction.opcode, inputs) {
            (Opcode::Target(id), _) => self.target_instruction(id, instruction, is_last_export)?,
            (Opcode::Generic(Op::ARG), [Operand::Immediate(index)]) => {
                let ty = self.selected.function[instruction.node].ty;
                format!("COPY %{}", self.live_in(format!("$t{index}_xyzw"), ty)?)
            }
            (Opcode::Generic(Op::PHI), _) => format!("PHI {}", self.operands(inputs)?.join(", ")),
            // There are no calls, so results only have to stay alive.
            (Opcode::Generic(Op::RET), _) => {
                let results = self.operands(inputs)?.into_iter();
                let results = results.map(|result| format!(" implicit {result}"));
                format!("RETURN{}", Vec::from_iter(results).join(","))
            }
            (Opcode::Generic(op), _) => return Err(format!("no rule selects `{op:?}`")),
        };
        let mut definitions = Vec::new();
        for (index, result) in results.iter().enumerate() {
            let Operand::Virtual(register) = *result else {
                return Err("a result is not a virtual register".into());
            };
            let declared = match instruction.opcode {
                Opcode::Target(id) => Some(description[id].outputs[index].kind),
                Opcode::Generic(_) => None,
            };
            self.classes[register.index()] = Some(match declared {
                Some(FieldKind::Register(class)) => class,
                _ => self.class_of(code.register_type(register))?,
            });
            definitions.push(self.definition(register.index()));
        }
        let equals = if definitions.is_empty() { "" } else { " = " };
        emit!(self.body, "    {}{equals}{text}\n", definitions.join(", "));
        Ok(())
    }

    fn target_instruction(
        &mut self,
        id: InstructionId,
        instruction: &MachineInstruction,
        is_last_export: bool,
    ) -> Result<String, String> {
        let (description, pieces) = (self.description, &self.formats[id.index()]);
        let operands = description.operands(self.selected.code, instruction);
        let kinds: Vec<_> = description.fields(id).map(|field| field.kind).collect();
        let source = |first: usize| {
            Source::read(&operands, first)
                .ok_or_else(|| format!("a source of `{}` has no encoding", description[id].name))
        };
        let mut text = format!("{} ", description[id].mnemonic);
        let mut literal = Operand::Immediate(0);
        for piece in pieces {
            match *piece {
                Piece::Text(verbatim) | Piece::Any(verbatim) => text += verbatim,
                Piece::Field(field) => text += &self.field(operands[field], kinds[field])?,
                Piece::Source(first) => match source(first)? {
                    Source::Register(register) => text += &self.operand(register)?,
                    Source::Inline(name) => text += name,
                    Source::Constant(_) => text += "$alu_const",
                    Source::Literal(value) => {
                        text += "$alu_literal_x";
                        literal = value;
                    }
                },
                Piece::Select(first) => match source(first)? {
                    Source::Constant(select) => emit!(text, "{select}"),
                    _ => text += "-1",
                },
                Piece::Literal => text += &self.operand(literal)?,
                Piece::Export { opcode, .. } => {
                    emit!(text, "{}", u64::from(opcode) + u64::from(is_last_export));
                }
            }
        }
        text.truncate(text.trim_end().len());
        if description[id].effects == Effects::Reads {
            text.extend(self.memory_operand(instruction));
        }
        Ok(text)
    }

    /// Without one, llc keeps an access in order with all others.
    fn memory_operand(&self, instruction: &MachineInstruction) -> Option<String> {
        let node = &self.selected.function[instruction.node];
        if node.op.class() != OpClass::Load || node.effects == Effects::Ordered {
            return None;
        }
        let bytes = node.op.narrow_access_size();
        let bits = bytes.map_or(node.ty.size_in_bits(), |bytes| 8 * bytes);
        let (kind, space) = match node.access().space {
            Space::GLOBAL => ("load", 1),
            Space::LOCAL => ("load", 3),
            Space::CONSTANT => ("dereferenceable invariant load", 4),
            Space::PARAM => ("dereferenceable invariant load", 7),
            _ => return None,
        };
        Some(format!(" :: ({kind} (s{bits}), addrspace {space})"))
    }

    /// An operand, after any copy that brings it into the field's class.
    fn field(&mut self, operand: Operand, kind: FieldKind) -> Result<String, String> {
        let text = self.operand(operand)?;
        let FieldKind::Register(class) = kind else {
            return Ok(text);
        };
        let is_in_class =
            matches!(operand, Operand::Virtual(it) if self.classes[it.index()] == Some(class));
        if is_in_class || self.description[class].name == ANY_CHANNEL {
            return Ok(text);
        }
        let copy = self.new_register(class);
        let definition = self.definition(copy);
        emit!(self.body, "    {definition} = COPY {text}\n");
        Ok(self.register(copy))
    }

    fn operands(&mut self, operands: &[Operand]) -> Result<Vec<String>, String> {
        operands.iter().map(|it| self.operand(*it)).collect()
    }

    fn operand(&mut self, operand: Operand) -> Result<String, String> {
        Ok(match operand {
            Operand::Virtual(register) => self.register(register.index()),
            Operand::Physical(register) => {
                let register = &self.description[register];
                let name = format!("${}", register.name.to_lowercase());
                if !name.starts_with("$t") {
                    return Ok(name);
                }
                format!("%{}", self.live_in(name, register.ty)?)
            }
            Operand::Immediate(bits) => (bits as i32).to_string(),
            Operand::Block(block) => format!("%bb.{}", block.index()),
            Operand::Global(global) => Name(&self.module.globals[global.index()].name).to_string(),
            Operand::Slot(_) => return Err("a stack slot has no address".into()),
        })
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

    fn class_name(&self, register: usize) -> Option<&str> {
        self.classes[register].map(|class| self.description[class].name.as_str())
    }

    fn register(&self, register: usize) -> String {
        match self.class_name(register) {
            Some(PREDICATE) => "$predicate_bit".into(),
            _ => format!("%{register}"),
        }
    }

    fn definition(&self, register: usize) -> String {
        match self.class_name(register) {
            Some(PREDICATE) | None => self.register(register),
            Some(class) => format!("%{register}:{}", class.to_lowercase()),
        }
    }

    fn export_type(&self, instruction: &MachineInstruction) -> Option<u64> {
        let Opcode::Target(id) = instruction.opcode else {
            return None;
        };
        let field = self.formats[id.index()].iter().find_map(|it| match it {
            Piece::Export { type_field, .. } => Some(*type_field),
            _ => None,
        })?;
        match self.description.operands(self.selected.code, instruction)[field] {
            Operand::Immediate(ty) => Some(ty),
            _ => None,
        }
    }

    /// For each block, the types of the exports that may follow it.
    fn exports_after_blocks(&self) -> Vec<BTreeSet<u64>> {
        let Selected { function, code, .. } = self.selected;
        let cfg = Cfg::new(function);
        let mut after = vec![BTreeSet::new(); code.blocks().len()];
        let mut pending = Vec::new();
        for block in code.blocks() {
            let types = code
                .block(block)
                .iter()
                .filter_map(|it| self.export_type(it));
            pending.extend(types.map(|ty| (block, ty)));
        }
        while let Some((block, ty)) = pending.pop() {
            let predecessors = cfg.predecessors(block).iter();
            let news = predecessors.filter(|it| after[it.index()].insert(ty));
            pending.extend(news.map(|predecessor| (*predecessor, ty)));
        }
        after
    }
}
