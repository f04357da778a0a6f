//! Checks selected code against the description of its instructions.
//!
//! It shares no code with the interpreter, whose work it judges.

mod checklist;
mod flowchart;

use dagsel_passes::{Cause, Error};
use dagsel_runtime::description::{
    ClassId, Description, FieldKind, InstructionId, ProcessorId, RegisterId, Semantics,
};
use dagsel_runtime::ir::{Function, Op, Type};
use dagsel_runtime::machine::{
    MachineFunction, MachineInstruction, Opcode, Operand, VirtualRegister,
};
use dagsel_runtime::term::TermKind;

pub(crate) use self::checklist::Checklists;
use self::checklist::{Checklist, FieldCheck};

/// Checks that `processor` has each instruction of `code`, that its operands are of the right kinds
/// and classes and can be encoded together, and that each register is defined: once, unless the
/// passes for lanes have made variables.
pub fn verify(
    description: &Description,
    processor: ProcessorId,
    function: &Function,
    code: &MachineFunction,
) -> Result<(), Error> {
    let checklists = Checklists::new(description);
    verify_with((description, &checklists), processor, function, code)
}

/// Like [`verify`], with checklists that serve for many functions.
#[inline(never)]
pub(crate) fn verify_with(
    (description, checklists): (&Description, &Checklists),
    processor: ProcessorId,
    function: &Function,
    code: &MachineFunction,
) -> Result<(), Error> {
    let mut registers = vec![Usage::default(); code.register_count()];
    for instruction in code.instructions() {
        for result in code.results(instruction) {
            if let Operand::Virtual(register) = result
                && let Some(usage) = registers.get_mut(register.index())
            {
                usage.definitions += 1;
            }
        }
    }
    let mut verifier = Verifier {
        description,
        processor,
        code,
        registers,
        checklists,
        tracks_physical: false,
        defined: Vec::new(),
    };
    let has_pinned = description.classes.iter().any(|it| it.pinned().is_some());
    for block in code.blocks() {
        verifier.defined.clear();
        for instruction in code.block(block) {
            let mut checked = verifier.instruction(instruction);
            if verifier.tracks_physical && has_pinned && checked.is_ok() {
                checked = verifier.physical_registers(instruction);
                verifier.tracks_physical = !verifier.defined.is_empty();
            }
            checked.map_err(|fault| {
                // An operand that does not exist explains any other fault.
                let fault = verifier.all_exist(instruction).err().unwrap_or(fault);
                let name = description.opcode_name(instruction.opcode);
                let message = format!("the selected `{name}` is ill-formed: {fault}");
                Error::at(function, instruction.node, message).because(Cause::BadOutput)
            })?;
        }
    }
    Ok(())
}

struct Verifier<'a> {
    description: &'a Description,
    processor: ProcessorId,
    code: &'a MachineFunction,
    registers: Vec<Usage>,
    checklists: &'a Checklists,
    /// Whether the instruction names a physical register, or may overwrite one of `defined`.
    tracks_physical: bool,
    /// The physical registers that hold a value which this block has put there.
    defined: Vec<RegisterId>,
}

/// What is known about a virtual register.
#[derive(Clone, Copy, Default)]
struct Usage {
    /// How many instructions define it.
    definitions: u32,
    /// The class of the last field that it passed all checks in. Most fields that name a register
    /// have the same class.
    accepted: Option<ClassId>,
}

impl Verifier<'_> {
    fn instruction(&mut self, instruction: &MachineInstruction) -> Result<(), String> {
        match instruction.opcode {
            Opcode::Target(id) => self.target_instruction(id, instruction),
            Opcode::Generic(
                Op::ARG | Op::PHI | Op::BR | Op::BRCOND | Op::RET | Op::UNREACHABLE | Op::BR_TABLE,
            ) => self.all_exist(instruction),
            Opcode::Generic(Op::COPY) => self
                .all_exist(instruction)
                .and_then(|()| self.copy(instruction)),
            Opcode::Generic(_) => Err("it is no instruction".into()),
        }
    }

    fn copy(&self, instruction: &MachineInstruction) -> Result<(), String> {
        let class = |operand: &Operand| match operand {
            Operand::Virtual(register) => self
                .code
                .register_class(*register)
                .map(|it| &self.description[it]),
            _ => None,
        };
        match (
            self.code.results(instruction),
            self.code.inputs(instruction),
        ) {
            ([to], [from]) => match (class(to), class(from)) {
                (Some(to), Some(from)) if to.storage.bank != from.storage.bank => Err(format!(
                    "{} and {} are in different banks",
                    from.name, to.name
                )),
                _ => Ok(()),
            },
            _ => Err("it takes one operand and has one result".into()),
        }
    }

    /// Checks that an instruction reads a pinned register only while that holds a value.
    fn physical_registers(&mut self, instruction: &MachineInstruction) -> Result<(), String> {
        let description = self.description;
        if let Opcode::Target(id) = instruction.opcode {
            for (index, input) in self.code.inputs(instruction).iter().enumerate() {
                if let Operand::Physical(register) = *input
                    && description[register].semantics.is_none()
                    && !self.defined.contains(&register)
                    && let Some(field) = description
                        .stored_inputs(id, instruction.overridden)
                        .nth(index)
                    && matches!(field.kind, FieldKind::Register(class) if description[class].pinned().is_some())
                {
                    let name = &description[register].name;
                    return Err(format!(
                        "it reads {name}, which is not set or has been overwritten"
                    ));
                }
            }
            let clobbered = &description[id].constraints.defs;
            (self.defined).retain(|it| !clobbered.iter().any(|def| description.overlap(*def, *it)));
        }
        for result in self.code.results(instruction) {
            if let Operand::Physical(register) = *result {
                self.defined
                    .retain(|it| !description.overlap(register, *it));
                self.defined.push(register);
            }
        }
        Ok(())
    }

    fn all_exist(&mut self, instruction: &MachineInstruction) -> Result<(), String> {
        for operand in self.code.operands(instruction) {
            match *operand {
                Operand::Virtual(register) if !self.is_defined(register) => {
                    let count = self
                        .registers
                        .get(register.index())
                        .map_or(0, |it| it.definitions);
                    return Err(format!("%{} has {count} definitions", register.index()));
                }
                Operand::Block(block) if block.index() >= self.code.blocks().len() => {
                    return Err(format!("there is no block {}", block.index()));
                }
                Operand::Physical(_) => self.tracks_physical = true,
                _ => {}
            }
        }
        Ok(())
    }

    fn is_defined(&self, register: VirtualRegister) -> bool {
        (self.registers.get(register.index())).is_some_and(|it| {
            it.definitions == 1 || it.definitions > 1 && self.code.lanes.is_some()
        })
    }

    fn target_instruction(
        &mut self,
        id: InstructionId,
        instruction: &MachineInstruction,
    ) -> Result<(), String> {
        let (description, code) = (self.description, self.code);
        let checklist = self.checklists.get(description, id, self.processor);
        if checklist.processor != Some(self.processor)
            && !description[id].processors.contains(&self.processor)
        {
            let processor = &description[self.processor].name;
            return Err(format!("{processor} does not have it"));
        }
        let (results, outputs) = (code.results(instruction).len(), checklist.results);
        if results != outputs {
            return Err(format!("it has {results} results, not {outputs}"));
        }
        let stored = code.operands(instruction);
        if instruction.overridden == 0
            && checklist.has_harmless_defaults
            && stored.len() == checklist.required
        {
            return self.fields(id, checklist, stored);
        }
        let expected = checklist.required + instruction.overridden.count_ones() as usize;
        if stored.len() != expected {
            return Err(format!("it has {} operands, not {expected}", stored.len()));
        }
        self.all_exist(instruction)?;
        let defaults = checklist.fields.iter().map(|field| field.default);
        let mut filled = Vec::with_capacity(checklist.fields.len());
        filled.extend(code.with_defaults(instruction, defaults));
        filled.resize(checklist.fields.len(), Operand::Immediate(0));
        self.fields(id, checklist, &filled)
    }

    /// Checks each operand in its field, and then the guard.
    #[inline(always)]
    fn fields(
        &mut self,
        id: InstructionId,
        checklist: &Checklist,
        operands: &[Operand],
    ) -> Result<(), String> {
        for (field, operand) in checklist.fields.iter().zip(operands) {
            let checked = match *operand {
                Operand::Immediate(bits) if field.takes(bits) => continue,
                Operand::Virtual(register) if let Some(class) = field.class => {
                    self.virtual_register(register, class)
                }
                _ => self.other_operand(field, operand),
            };
            if let Err(misfit) = checked {
                let index = checklist.fields.element_offset(field);
                return Err(self.describe(misfit, id, index));
            }
        }
        let holds = !checklist.has_guard
            || match &checklist.flowchart {
                Some(flowchart) => flowchart.holds(operands),
                None => (self.description[id].guard.iter()).all(|it| holds(it, operands)),
            };
        match holds {
            true => Ok(()),
            false => Err("its operands cannot be encoded together".into()),
        }
    }

    #[inline(always)]
    fn virtual_register(
        &mut self,
        register: VirtualRegister,
        class: ClassId,
    ) -> Result<(), Misfit> {
        if (self.registers.get(register.index())).is_some_and(|it| it.accepted == Some(class)) {
            return Ok(());
        }
        if !self.is_defined(register) {
            return Err(Misfit::Kind);
        }
        match self.code.register_class(register) {
            Some(own) if own != class && !self.description.is_within(own, class) => {
                return Err(Misfit::Outside(class));
            }
            _ => self.class(class, self.code.register_type(register))?,
        }
        self.registers[register.index()].accepted = Some(class);
        Ok(())
    }

    #[inline(never)]
    fn other_operand(&mut self, field: &FieldCheck, operand: &Operand) -> Result<(), Misfit> {
        use FieldKind::{Block, Immediate, Register, RegisterOrImmediate};
        match (field.kind, *operand) {
            (Register(class) | RegisterOrImmediate(class), Operand::Physical(register)) => {
                self.tracks_physical = true;
                match &self.description[class].storage.members[..] {
                    [] => self.class(class, self.description[register].ty),
                    members if members.contains(&register) => Ok(()),
                    _ => Err(Misfit::Outside(class)),
                }
            }
            (Immediate, Operand::Physical(_)) if field.default.is_some() => {
                self.tracks_physical = true;
                Ok(())
            }
            (Immediate, Operand::Immediate(bits)) => Err(Misfit::Size(bits)),
            (Immediate | RegisterOrImmediate(_), Operand::Global(_) | Operand::Slot(_)) => Ok(()),
            (Block, Operand::Block(block)) if block.index() < self.code.blocks().len() => Ok(()),
            _ => Err(Misfit::Kind),
        }
    }

    fn class(&self, class: ClassId, ty: Type) -> Result<(), Misfit> {
        // On so short a list, `contains` spends its time preparing for a long one.
        match self.description[class].types.iter().find(|it| **it == ty) {
            Some(_) => Ok(()),
            None => Err(Misfit::Class(class, ty)),
        }
    }

    #[cold]
    fn describe(&self, misfit: Misfit, id: InstructionId, field: Option<usize>) -> String {
        let field = field.and_then(|it| self.description.fields(id).nth(it));
        let field = field.expect("a checklist has the instruction's fields");
        let fault = match (misfit, field.kind) {
            (Misfit::Class(class, ty), _) => {
                let class = &self.description[class].name;
                format!("has type {ty}, which {class} does not hold")
            }
            (Misfit::Outside(class), _) => format!("is not in {}", self.description[class].name),
            (Misfit::Size(bits), _) => format!("is {bits:#x}, which does not fit {}", field.ty),
            (_, FieldKind::Register(_)) => "must be a register".into(),
            (_, FieldKind::Immediate) => "must be a constant".into(),
            (_, FieldKind::Block) => "must be a block".into(),
            _ => "must be a register or a constant".into(),
        };
        format!("`${}` {fault}", field.name)
    }
}

/// Why an operand cannot stand in its field.
enum Misfit {
    Kind,
    Class(ClassId, Type),
    Outside(ClassId),
    Size(u64),
}

/// Whether an instruction's guard holds. One with a Rust block cannot be judged here.
fn holds(guard: &Semantics, operands: &[Operand]) -> bool {
    let is_rust = |kind| matches!(kind, TermKind::Rust(_));
    let numbers = Vec::from_iter(operands.iter().map(Operand::as_number));
    matches!(guard.evaluate(&numbers), Some((1, _)))
        || guard.terms.iter().any(|(_, term)| is_rust(term.kind))
}
