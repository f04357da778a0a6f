//! Checks selected code against the description of its instructions.
//!
//! It shares no code with the interpreter, whose work it judges.

mod checklist;
mod circuit;

use dagsel_passes::{Cause, Error};
use dagsel_runtime::description::{
    ClassId, Description, FieldKind, InstructionId, ProcessorId, RegisterId, Semantics,
};
use dagsel_runtime::ir::{Function, Op, Type};
use dagsel_runtime::machine::{MachineFunction, MachineInstruction, Opcode, Operand};
use dagsel_runtime::term::TermKind;

pub(crate) use self::checklist::Checklists;
use self::checklist::FieldCheck;
use self::circuit::Bench;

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
    let mut verifier = Verifier {
        description,
        processor,
        code,
        definitions,
        checklists,
        operands: Vec::new(),
        bench: Bench::new(),
        defined: Vec::new(),
    };
    let has_pinned = description.classes.iter().any(|it| it.pinned().is_some());
    for block in code.blocks() {
        verifier.defined.clear();
        for instruction in code.block(block) {
            let mut checked = verifier.instruction(instruction);
            if has_pinned && checked.is_ok() {
                checked = verifier.physical_registers(instruction);
            }
            checked.map_err(|fault| {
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
    /// For each virtual register, how many instructions define it.
    definitions: Vec<u32>,
    checklists: &'a Checklists,
    /// One for each field of an instruction that has defaults.
    operands: Vec<Operand>,
    bench: Bench<'a>,
    /// The physical registers that hold a value which this block has put there.
    defined: Vec<RegisterId>,
}

impl Verifier<'_> {
    fn instruction(&mut self, instruction: &MachineInstruction) -> Result<(), String> {
        for operand in self.code.operands(instruction) {
            self.exists(*operand)?;
        }
        match instruction.opcode {
            Opcode::Target(id) => self.target_instruction(id, instruction),
            Opcode::Generic(
                Op::ARG | Op::PHI | Op::BR | Op::BRCOND | Op::RET | Op::UNREACHABLE | Op::BR_TABLE,
            ) => Ok(()),
            Opcode::Generic(Op::COPY) => self.copy(instruction),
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

    #[inline(always)]
    fn exists(&self, operand: Operand) -> Result<(), String> {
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
            _ => Ok(()),
        }
    }

    fn target_instruction(
        &mut self,
        id: InstructionId,
        instruction: &MachineInstruction,
    ) -> Result<(), String> {
        let (description, described) = (self.description, &self.description[id]);
        let checklist = self.checklists.get(description, id, self.processor);
        if checklist.processor != Some(self.processor)
            && !described.processors.contains(&self.processor)
        {
            let processor = &description[self.processor].name;
            return Err(format!("{processor} does not have it"));
        }
        let (results, outputs) = (
            self.code.results(instruction).len(),
            described.outputs.len(),
        );
        if results != outputs {
            return Err(format!("it has {results} results, not {outputs}"));
        }
        let expected = checklist.required + instruction.overridden.count_ones() as usize;
        let mut operands = self.code.operands(instruction);
        if operands.len() != expected {
            let stored = operands.len();
            return Err(format!("it has {stored} operands, not {expected}"));
        }
        if instruction.overridden != 0 || !checklist.has_harmless_defaults {
            let defaults = checklist.fields.iter().map(|field| field.default);
            self.operands.clear();
            (self.operands).extend(self.code.with_defaults(instruction, defaults));
            self.operands
                .resize(checklist.fields.len(), Operand::Immediate(0));
            operands = &self.operands;
        }
        for (index, (field, operand)) in checklist.fields.iter().zip(operands).enumerate() {
            if let Err(fault) = self.operand(field, operand) {
                return Err(self.describe(fault, id, index));
            }
        }
        let holds = match (&checklist.circuit, &described.guard) {
            (Some(circuit), _) => self.bench.holds(circuit, operands),
            (None, Some(guard)) => holds(guard, operands),
            (None, None) => true,
        };
        match holds {
            true => Ok(()),
            false => Err("its operands cannot be encoded together".into()),
        }
    }

    #[inline(always)]
    fn operand(&self, field: &FieldCheck, operand: &Operand) -> Result<(), Misfit> {
        use FieldKind::{Block, Immediate, Register, RegisterOrImmediate};
        match (field.kind, *operand) {
            (Register(class) | RegisterOrImmediate(class), Operand::Virtual(register)) => {
                match self.code.register_class(register) {
                    Some(own) if own != class && !self.description.is_within(own, class) => {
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
            (Immediate, Operand::Immediate(bits)) if bits > field.limit => Err(Misfit::Size(bits)),
            (
                Immediate | RegisterOrImmediate(_),
                Operand::Immediate(_) | Operand::Global(_) | Operand::Slot(_),
            )
            | (Block, Operand::Block(_)) => Ok(()),
            (Immediate, Operand::Physical(_)) if field.default.is_some() => Ok(()),
            _ => Err(Misfit::Kind),
        }
    }

    #[inline(always)]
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
