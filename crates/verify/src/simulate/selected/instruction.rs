//! Evaluates one instruction through its semantics and those of its forms and registers.

use dagsel_runtime::description::{FieldKind, InstructionId, RegisterId};
use dagsel_runtime::ir::{Flags, Op, OpClass, Type};
use dagsel_runtime::machine::{MachineInstruction, Opcode, Operand};
use dagsel_runtime::term::Qualifiers;

use super::frame::Frame;
use crate::evaluate::{Environment, Evaluator, Fault, pure_operation};
use crate::simulate::work_item::{Transfer, WorkItem, defined};
use crate::value::Value;

/// A part of a call, which happens once the instruction's semantics has been evaluated.
#[derive(Clone, Copy, Debug)]
pub(super) enum CallStep {
    /// With the size of the arguments on the stack.
    Start(u64),
    End(u64),
    /// With the callee's address, if the call is indirect.
    Call(Option<u64>),
}

/// The environment of an instruction: a work-item, and the frame that it runs in.
pub(super) struct Execution<'a, 'i> {
    pub frame: &'a Frame<'a>,
    pub item: &'a mut WorkItem<'i>,
    pub call_steps: Vec<CallStep>,
}

impl Execution<'_, '_> {
    pub fn results(&mut self, instruction: &MachineInstruction) -> Result<Vec<Value>, Fault> {
        match instruction.opcode {
            Opcode::Target(id) => self.target(id, instruction),
            Opcode::Generic(op) => Ok(vec![self.structural(op, instruction)?]),
        }
    }

    fn target(
        &mut self,
        id: InstructionId,
        instruction: &MachineInstruction,
    ) -> Result<Vec<Value>, Fault> {
        let (routine, description) = (self.frame.routine, self.frame.description());
        let declared = &description[id];
        if !declared.processors.contains(&routine.processor) {
            let processor = &description[routine.processor].name;
            return Err(Fault::Undefined(format!(
                "{processor} does not have this instruction"
            )));
        }
        let fields = description.fields(id);
        let defaults = fields.clone().map(|field| field.default);
        let mut operands =
            (routine.code.with_defaults(instruction, defaults)).skip(declared.outputs.len());
        let (mut immediates, mut variables) = (Vec::with_capacity(16), Vec::new());
        for field in fields.skip(declared.outputs.len()) {
            let missing = || Fault::Undefined(format!("`{}` has no operand", field.name));
            match (field.kind, operands.next().ok_or_else(missing)?) {
                (FieldKind::Immediate, Operand::Immediate(bits)) => immediates.push(Some(bits)),
                (_, operand) => {
                    immediates.push(None);
                    variables.push(self.frame.read(operand, field.ty, self.item)?);
                }
            }
        }
        let semantics = (self.item.image.specializations).get(description, id, immediates);
        Evaluator::new(description).semantics(
            &declared.name,
            semantics.as_deref(),
            &variables,
            self,
        )
    }

    /// Runs what every target has: arguments, control flow, and moves between registers and lanes.
    fn structural(&mut self, op: Op, instruction: &MachineInstruction) -> Result<Value, Fault> {
        let (frame, item) = (self.frame, &mut *self.item);
        let inputs = frame.routine.code.inputs(instruction);
        if let (Op::ARG, [Operand::Immediate(index)]) = (op, inputs) {
            let argument = item.image.arguments.get(*index as usize).cloned();
            return argument
                .ok_or_else(|| Fault::Undefined(format!("there is no argument {index}")));
        }
        let ty = frame.result_type(instruction);
        if let (Op::COPY, [source]) = (op, inputs) {
            return frame.fetch(*source, ty, item);
        }
        let mut operands = Vec::with_capacity(inputs.len());
        for (index, input) in inputs.iter().enumerate() {
            let returned = frame.routine.function.signature.results.get(index).copied();
            let read_as = match (op, index) {
                (Op::RET, _) => returned,
                (Op::BRCOND, 0) => Some(Type::I1),
                (Op::BUILD_VECTOR, _) | (Op::INSERTELT, 1) => Some(ty.element()),
                (Op::INSERTELT, 0) => Some(ty),
                _ => None,
            };
            let read_as = read_as.or(frame.type_of(*input)).unwrap_or(Type::I64);
            operands.push(frame.read(*input, read_as, item)?);
        }
        match op.class() {
            OpClass::Reshape => pure_operation(op, Flags::NONE, ty, &operands, item),
            OpClass::Terminator => item.execute(op, 0, ty, &operands),
            _ => Err(Fault::Undefined("this was not selected".into())),
        }
    }
}

impl Environment for Execution<'_, '_> {
    fn perform(
        &mut self,
        op: Op,
        qualifiers: Qualifiers,
        ty: Type,
        operands: &[Value],
    ) -> Result<Value, Fault> {
        let routine = self.frame.routine;
        let control = routine.description.machine.control;
        let Some(control) = control.filter(|it| it.all().contains(&op)) else {
            return self.item.perform(op, qualifiers, ty, operands);
        };
        let operand = operands.first().map(|it| defined(it, "operand"));
        match operand.transpose()? {
            Some(number) if op == control.jump_table => {
                return Ok(Value::new(ty, routine.table_address(number)?.into()));
            }
            Some(address) if op == control.brind => {
                let block = routine.block_at(self.frame.block, address)?;
                self.item.transfer.get_or_insert(Transfer::Jump(block));
            }
            Some(size) if op == control.callseq_start => {
                self.call_steps.push(CallStep::Start(size))
            }
            Some(size) if op == control.callseq_end => self.call_steps.push(CallStep::End(size)),
            address => self.call_steps.push(CallStep::Call(address)),
        }
        Ok(Value::VOID)
    }

    fn register(&mut self, register: RegisterId) -> Option<Value> {
        (self.frame.stack_pointer(register)).or_else(|| self.frame.physical.get(register))
    }

    fn any_bits(&mut self) -> u128 {
        self.item.any_bits()
    }

    fn flushes_denormals(&self) -> bool {
        self.item.flushes_denormals()
    }

    fn error(&mut self, bounds: &dyn Fn() -> [u128; 2]) -> i128 {
        self.item.error(bounds)
    }
}
