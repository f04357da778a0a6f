//! Checks selected code against the description of its instructions.
//!
//! It shares no code with the interpreter, whose work it judges.

mod checklist;
mod flowchart;

use dagsel_passes::{Cause, Error};
use dagsel_runtime::description::{
    Bus, ClassId, Description, Field, FieldKind, InstructionId, ProcessorId, RegisterId, Semantics,
};
use dagsel_runtime::ir::{Function, Op, Type};
use dagsel_runtime::machine::{
    MachineFunction, MachineInstruction, Opcode, Operand, VirtualRegister,
};
use dagsel_runtime::term::TermKind;

pub(crate) use self::checklist::Checklists;
use self::checklist::{Checklist, FieldCheck, Outline, Sort};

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
    let mut definitions = vec![0u32; code.register_count()];
    for instruction in code.instructions() {
        for result in code.results(instruction) {
            if let Operand::Virtual(register) = result
                && let Some(count) = definitions.get_mut(register.index())
            {
                *count += 1;
            }
        }
    }
    let sorts = Vec::from_iter(definitions.iter().enumerate().map(|(index, count)| {
        let register = VirtualRegister::new(index);
        let class = code.register_class(register).filter(|_| *count == 1);
        let sort = class.and_then(|class| Sort::new(class, code.register_type(register)));
        sort.unwrap_or(Sort::UNUSUAL)
    }));
    let mut verifier = Verifier {
        description,
        processor,
        code,
        definitions,
        sorts: &sorts,
        checklists,
        bus: description.machine.bus(processor),
        has_pinned: description.classes.iter().any(|it| it.pinned().is_some()),
        tracks_physical: false,
        defined: Vec::new(),
    };
    for block in code.blocks() {
        verifier.defined.clear();
        for instruction in code.block(block) {
            if let Err(fault) = verifier.instruction(instruction) {
                // An operand that does not exist explains any other fault.
                let fault = verifier.all_exist(instruction).err().unwrap_or(fault);
                let name = description.opcode_name(instruction.opcode);
                let message = format!("the selected `{name}` is ill-formed: {fault}");
                return Err(
                    Error::at(function, instruction.node, message).because(Cause::BadOutput)
                );
            }
        }
    }
    Ok(())
}

struct Verifier<'a> {
    description: &'a Description,
    processor: ProcessorId,
    code: &'a MachineFunction,
    /// For each virtual register, how many instructions define it.
    definitions: Vec<u32>,
    sorts: &'a [Sort],
    checklists: &'a Checklists,
    bus: Option<&'a Bus>,
    has_pinned: bool,
    /// Whether the instruction names a physical register, or may overwrite one of `defined`.
    tracks_physical: bool,
    /// The physical registers that hold a value which this block has put there.
    defined: Vec<RegisterId>,
}

impl Verifier<'_> {
    fn instruction(&mut self, instruction: &MachineInstruction) -> Result<(), String> {
        match instruction.opcode {
            Opcode::Target(id) => self.target_instruction(id, instruction)?,
            Opcode::Generic(op) => self.generic_instruction(op, instruction)?,
        }
        if self.tracks_physical {
            self.physical_registers(instruction)?;
            self.tracks_physical = !self.defined.is_empty();
        }
        Ok(())
    }

    #[inline(never)]
    fn generic_instruction(
        &mut self,
        op: Op,
        instruction: &MachineInstruction,
    ) -> Result<(), String> {
        self.all_exist(instruction)?;
        match op {
            Op::ARG | Op::PHI | Op::BR | Op::BRCOND | Op::RET | Op::UNREACHABLE | Op::BR_TABLE => {
                Ok(())
            }
            Op::COPY => self.copy(instruction),
            _ => Err("it is no instruction".into()),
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
    #[inline(never)]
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
        (self.code.operands(instruction).iter()).try_for_each(|it| self.exists(*it))
    }

    #[inline]
    fn exists(&mut self, operand: Operand) -> Result<(), String> {
        match operand {
            Operand::Virtual(register) => match self.definitions.get(register.index()) {
                Some(1) => Ok(()),
                Some(2..) if self.code.lanes.is_some() => Ok(()),
                count => Err(format!(
                    "%{} has {} definitions",
                    register.index(),
                    count.unwrap_or(&0)
                )),
            },
            Operand::Block(block) if block.index() >= self.code.blocks().len() => {
                Err(format!("there is no block {}", block.index()))
            }
            Operand::Physical(_) => {
                self.tracks_physical = self.has_pinned;
                Ok(())
            }
            _ => Ok(()),
        }
    }

    fn target_instruction(
        &mut self,
        id: InstructionId,
        instruction: &MachineInstruction,
    ) -> Result<(), String> {
        let checklist = self.checklists.get(self.description, id, self.processor);
        let operands = self.code.operands(instruction);
        let outline = Outline {
            processor: self.processor,
            results: self.code.results(instruction).len(),
            operands: operands.len(),
        };
        match instruction.overridden == 0 && checklist.plain == Some(outline) {
            true => self.fields(id, checklist, operands),
            false => self.with_defaults(id, checklist, instruction),
        }
    }

    /// Checks the processor and the number of operands, and then all fields.
    #[inline(never)]
    fn with_defaults(
        &mut self,
        id: InstructionId,
        checklist: &Checklist,
        instruction: &MachineInstruction,
    ) -> Result<(), String> {
        let (description, code) = (self.description, self.code);
        self.all_exist(instruction)?;
        if !description[id].processors.contains(&self.processor) {
            let processor = &description[self.processor].name;
            return Err(format!("{processor} does not have it"));
        }
        let (results, outputs) = (
            code.results(instruction).len(),
            description[id].outputs.len(),
        );
        if results != outputs {
            return Err(format!("it has {results} results, not {outputs}"));
        }
        let expected = checklist.required + instruction.overridden.count_ones() as usize;
        let stored = code.operands(instruction).len();
        if stored != expected {
            return Err(format!("it has {stored} operands, not {expected}"));
        }
        let defaults = checklist.fields.iter().map(|field| field.default);
        let mut operands = Vec::with_capacity(checklist.fields.len());
        operands.extend(code.with_defaults(instruction, defaults));
        operands.resize(checklist.fields.len(), Operand::Immediate(0));
        self.fields(id, checklist, &operands)
    }

    /// Checks each operand in its field, and then the guard.
    #[inline(always)]
    fn fields(
        &mut self,
        id: InstructionId,
        checklist: &Checklist,
        operands: &[Operand],
    ) -> Result<(), String> {
        let sorts = self.sorts;
        let is_usual = |(field, operand): (&FieldCheck, _)| field.usual.has(operand, sorts);
        if !checklist.fields.iter().zip(operands).all(is_usual) {
            self.unusual_fields(id, checklist, operands)?;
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

    #[inline(never)]
    fn unusual_fields(
        &mut self,
        id: InstructionId,
        checklist: &Checklist,
        operands: &[Operand],
    ) -> Result<(), String> {
        for (index, (field, operand)) in checklist.fields.iter().zip(operands).enumerate() {
            if !field.usual.has(operand, self.sorts) {
                self.exists(*operand)?;
                (self.operand(field, operand))
                    .map_err(|misfit| self.describe(misfit, id, index))?;
            }
        }
        self.bus_has_room(id, operands)
    }

    /// Whether an operand is a register that takes a place on the bus.
    fn is_on_bus(&self, bus: &Bus, operand: &Operand) -> bool {
        matches!(*operand, Operand::Virtual(it)
            if (self.code.register_class(it)).is_some_and(|it| self.description.is_on_bus(bus, it)))
    }

    fn comes_over_bus(&self, kind: FieldKind, operand: &Operand) -> bool {
        (self.bus)
            .is_some_and(|it| self.description.reads_bus(it, kind) && self.is_on_bus(it, operand))
    }

    fn bus_has_room(&self, id: InstructionId, operands: &[Operand]) -> Result<(), String> {
        let outputs = self.description[id].outputs.len();
        let inputs = || self.description.fields(id).zip(operands).skip(outputs);
        let Some(bus) =
            (self.bus).filter(|_| inputs().any(|it| self.comes_over_bus(it.0.kind, it.1)))
        else {
            return Ok(());
        };
        let riders = || {
            let rides = |(field, operand): &(&Field, &Operand)| {
                self.is_on_bus(bus, operand)
                    || bus.literal.as_ref() == Some(&field.name) && operand.as_number() != 0
            };
            inputs().filter(rides).map(|it| it.1)
        };
        let is_new = |(at, rider): &(usize, &Operand)| !riders().take(*at).any(|it| it == *rider);
        match riders().enumerate().filter(is_new).count() {
            count if count > bus.width => Err(format!(
                "it reads {count} values over a bus that has room for {}",
                bus.width
            )),
            _ => Ok(()),
        }
    }

    fn operand(&self, field: &FieldCheck, operand: &Operand) -> Result<(), Misfit> {
        use FieldKind::{Block, Immediate, Register, RegisterOrImmediate};
        match (field.kind, *operand) {
            (Register(class) | RegisterOrImmediate(class), Operand::Virtual(register)) => {
                match self.code.register_class(register) {
                    Some(own)
                        if own != class
                            && !self.comes_over_bus(field.kind, operand)
                            && !self.description.is_within(own, class) =>
                    {
                        Err(Misfit::Outside(class))
                    }
                    _ => self.class(class, self.code.register_type(register)),
                }
            }
            (Register(class) | RegisterOrImmediate(class), Operand::Physical(register)) => {
                match &self.description[class].storage.members[..] {
                    [] => self.class(class, self.description[register].ty),
                    members if members.contains(&register) => Ok(()),
                    _ => Err(Misfit::Outside(class)),
                }
            }
            (Immediate, Operand::Immediate(bits)) if bits > field.ty.mask() as u64 => {
                Err(Misfit::Size(bits))
            }
            (
                Immediate | RegisterOrImmediate(_),
                Operand::Immediate(_) | Operand::Global(_) | Operand::Slot(_),
            )
            | (Block, Operand::Block(_)) => Ok(()),
            (Immediate, Operand::Physical(_)) if field.default.is_some() => Ok(()),
            _ => Err(Misfit::Kind),
        }
    }

    fn class(&self, class: ClassId, ty: Type) -> Result<(), Misfit> {
        match self.description[class].types.contains(&ty) {
            true => Ok(()),
            false => Err(Misfit::Class(class, ty)),
        }
    }

    #[cold]
    fn describe(&self, misfit: Misfit, id: InstructionId, field: usize) -> String {
        let field = self.description.fields(id).nth(field);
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
