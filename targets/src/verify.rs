//! Checks selected code against the description of its instructions.
//!
//! It shares no code with the interpreter, whose work it judges.

use dagsel_passes::Error;
use dagsel_runtime::description::{
    ClassId, Description, Field, FieldKind, InstructionId, ProcessorId, Semantics,
};
use dagsel_runtime::ir::{Function, Op, Type};
use dagsel_runtime::machine::{MachineFunction, MachineInstruction, Opcode, Operand};
use dagsel_runtime::term::TermKind;

use crate::immediates::Evaluator;

/// Checks that `processor` has each instruction of `code`, that its operands are of the right kinds
/// and classes and can be encoded together, and that each register is defined: once, unless the
/// passes for lanes have made variables.
pub fn verify(
    description: &Description,
    processor: ProcessorId,
    function: &Function,
    code: &MachineFunction,
) -> Result<(), Error> {
    let mut definitions = vec![0u32; code.register_count()];
    let results = code.instructions().iter().flat_map(|it| code.results(it));
    for result in results {
        if let Operand::Virtual(register) = result
            && let Some(count) = definitions.get_mut(register.index())
        {
            *count += 1;
        }
    }
    let mut verifier = Verifier {
        description,
        processor,
        code,
        definitions,
        fields: Vec::new(),
        operands: Vec::new(),
        evaluator: Evaluator::default(),
    };
    code.instructions().iter().try_for_each(|instruction| {
        verifier.instruction(instruction).map_err(|fault| {
            let name = match instruction.opcode {
                Opcode::Target(id) => &description[id].name,
                Opcode::Generic(op) => description.op_name(op),
            };
            let message = format!("the selected `{name}` is ill-formed: {fault}");
            Error::at(function, instruction.node, message)
        })
    })
}

struct Verifier<'a> {
    description: &'a Description,
    processor: ProcessorId,
    code: &'a MachineFunction,
    /// For each virtual register, how many instructions define it.
    definitions: Vec<u32>,
    /// Those of the instruction at hand.
    fields: Vec<&'a Field>,
    /// One for each field.
    operands: Vec<Operand>,
    evaluator: Evaluator,
}

impl Verifier<'_> {
    fn instruction(&mut self, instruction: &MachineInstruction) -> Result<(), String> {
        for operand in self.code.operands(instruction) {
            self.exists(*operand)?;
        }
        match instruction.opcode {
            Opcode::Target(id) => self.target_instruction(id, instruction),
            Opcode::Generic(
                Op::ARG | Op::PHI | Op::BR | Op::BRCOND | Op::RET | Op::UNREACHABLE,
            ) => Ok(()),
            Opcode::Generic(_) => Err("it is no instruction".into()),
        }
    }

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
        if !described.processors.contains(&self.processor) {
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
        self.fields.clear();
        description
            .fields(id)
            .for_each(|field| self.fields.push(field));
        let defaults = self.fields.iter().map(|field| field.default);
        let required = defaults.clone().filter(Option::is_none).count();
        let expected = required + instruction.overridden.count_ones() as usize;
        let stored = self.code.operands(instruction).len();
        if stored != expected {
            return Err(format!("it has {stored} operands, not {expected}"));
        }
        self.operands.clear();
        (self.operands).extend(self.code.with_defaults(instruction, defaults));
        for (field, operand) in self.fields.iter().zip(&self.operands) {
            self.operand(field, *operand)
                .map_err(|fault| format!("`${}` {fault}", field.name))?;
        }
        match &described.guard {
            Some(guard) if !self.holds(guard) => {
                Err("its operands cannot be encoded together".into())
            }
            _ => Ok(()),
        }
    }

    /// Whether an instruction's guard holds. One with a Rust block cannot be judged here.
    fn holds(&mut self, guard: &Semantics) -> bool {
        let is_rust = |kind| matches!(kind, TermKind::Rust(_));
        matches!(self.evaluator.evaluate(guard, &self.operands), Some((1, _)))
            || guard.terms.iter().any(|(_, term)| is_rust(term.kind))
    }

    fn operand(&self, field: &Field, operand: Operand) -> Result<(), String> {
        use FieldKind::{Block, Immediate, Register, RegisterOrImmediate};
        match (field.kind, operand) {
            (Register(class) | RegisterOrImmediate(class), Operand::Virtual(register)) => {
                self.class(class, self.code.register_type(register))
            }
            (Register(class) | RegisterOrImmediate(class), Operand::Physical(register)) => {
                self.class(class, self.description[register].ty)
            }
            (Immediate, Operand::Immediate(bits)) if u128::from(bits) > field.ty.mask() => {
                Err(format!("is {bits:#x}, which does not fit {}", field.ty))
            }
            (
                Immediate | RegisterOrImmediate(_),
                Operand::Immediate(_) | Operand::Global(_) | Operand::Slot(_),
            )
            | (Block, Operand::Block(_)) => Ok(()),
            (Immediate, Operand::Physical(_)) if field.default.is_some() => Ok(()),
            (Register(_), _) => Err("must be a register".into()),
            (Immediate, _) => Err("must be a constant".into()),
            (Block, _) => Err("must be a block".into()),
            _ => Err("must be a register or a constant".into()),
        }
    }

    fn class(&self, class: ClassId, ty: Type) -> Result<(), String> {
        let class = &self.description[class];
        if class.types.contains(&ty) {
            return Ok(());
        }
        Err(format!("has type {ty}, which {} does not hold", class.name))
    }
}
