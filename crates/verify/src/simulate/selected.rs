//! Runs selected code through the semantics of its instructions, forms and registers.
//!
//! Registers hold bits and never poison: where semantics give poison, the bits are unspecified.

use std::cmp::Ordering;
use std::ops::Deref;

use dagsel_runtime::description::{FieldKind, InstructionId};
use dagsel_runtime::ir::{BlockId, Flags, Op, OpClass, Signature, SlotId, Type};
use dagsel_runtime::machine::{MachineInstruction, Opcode, Operand, Selected, VirtualRegister};

use super::Place;
use super::schedule::{Code, Step};
use super::unselected::no_phi_input;
use super::work_item::{Transfer, WorkItem, without_poison};
use crate::evaluate::{Evaluator, Fault, pure_operation};
use crate::value::Value;

#[derive(Debug)]
pub(super) struct Thread {
    block: BlockId,
    /// Within the block. Past its end, control falls into the next one.
    index: usize,
    registers: Vec<Option<Value>>,
    slots: Vec<u64>,
    /// The uniform registers that the last step wrote.
    shared: Vec<VirtualRegister>,
}

pub(super) struct Program<'a>(pub Selected<'a>);

impl<'a> Deref for Program<'a> {
    type Target = Selected<'a>;

    fn deref(&self) -> &Selected<'a> {
        &self.0
    }
}

impl Code for Program<'_> {
    type Thread = Thread;

    fn simd(&self) -> u32 {
        let width = self.code.lanes.as_ref().map(|lanes| lanes.width);
        (width.or(self.function.signature.simd)).unwrap_or(Signature::DEFAULT_SIMD)
    }

    fn is_in_lock_step(&self) -> bool {
        self.code.lanes.is_some()
    }

    fn share(&self, from: &Thread, to: &mut Thread) {
        for register in &from.shared {
            to.registers[register.index()].clone_from(&from.registers[register.index()]);
        }
    }

    fn start(&self, item: &mut WorkItem<'_>) -> Result<Thread, Fault> {
        let mut slots = Vec::new();
        for (index, slot) in self.function.slots.iter().enumerate() {
            slots.push(match self.layout.frame.address(SlotId::new(index)) {
                Some(address) => address.into(),
                None => item.allocate_slot(*slot)?,
            });
        }
        if self.code.blocks().len() == 0 {
            return Err(Fault::Undefined("the function has no code".into()));
        }
        Ok(Thread {
            block: BlockId(0),
            index: 0,
            registers: vec![None; self.code.register_count()],
            slots,
            shared: Vec::new(),
        })
    }

    fn step(&self, thread: &mut Thread, item: &mut WorkItem<'_>) -> Result<Step, Fault> {
        thread.shared.clear();
        let Some(instruction) = self.current(thread) else {
            self.jump(thread, BlockId(thread.block.0 + 1), item)?;
            return Ok(Step::Continued);
        };
        let results = match instruction.opcode {
            Opcode::Target(id) => self.target_instruction(id, instruction, thread, item)?,
            Opcode::Generic(op) => vec![self.structural(op, instruction, thread, item)?],
        };
        let transfer = item.transfer.take();
        if !matches!(transfer, Some(Transfer::Exchange(_))) {
            for (register, value) in self.code.results(instruction).iter().zip(results) {
                write(*register, value, thread, item);
                if let Operand::Virtual(shared) = register
                    && self.code.is_uniform(*register)
                {
                    thread.shared.push(*shared);
                }
            }
        }
        match transfer {
            None => thread.index += 1,
            Some(Transfer::Exchange(offer)) => return Ok(Step::AtExchange(offer)),
            Some(Transfer::Jump(block)) => self.jump(thread, block, item)?,
            Some(Transfer::Barrier) => return Ok(Step::AtBarrier),
            Some(Transfer::Return(results)) => return Ok(Step::Returned(results)),
        }
        Ok(Step::Continued)
    }

    fn pass_barrier(&self, thread: &mut Thread) {
        thread.index += 1;
    }

    fn order(&self, a: &Thread, b: &Thread) -> Ordering {
        (a.block, a.index).cmp(&(b.block, b.index))
    }

    fn place(&self, thread: &Thread, work_item: [u32; 3]) -> Place {
        let instruction = self.current(thread);
        let name = match instruction.map(|instruction| instruction.opcode) {
            Some(Opcode::Target(id)) => &self.description[id].name,
            Some(Opcode::Generic(op)) => self.description.op_name(op),
            None => &format!("end of bb{}", thread.block.0),
        };
        let node = instruction.map(|instruction| instruction.node);
        let node = node.filter(|node| node.index() < self.function.node_count());
        Place {
            function: self.function.signature.name.clone(),
            instruction: name.to_owned(),
            line: node.map_or(0, |node| self.function[node].line),
            work_item,
        }
    }
}

impl<'a> Program<'a> {
    fn current(&self, thread: &Thread) -> Option<&'a MachineInstruction> {
        self.code.block(thread.block).get(thread.index)
    }

    fn target_instruction(
        &self,
        id: InstructionId,
        instruction: &MachineInstruction,
        thread: &Thread,
        item: &mut WorkItem<'_>,
    ) -> Result<Vec<Value>, Fault> {
        let (description, declared) = (self.description, &self.description[id]);
        if !declared.processors.contains(&self.processor) {
            let processor = &description[self.processor].name;
            return Err(Fault::Undefined(format!(
                "{processor} does not have this instruction"
            )));
        }
        let fields = description.fields(id);
        let defaults = fields.clone().map(|field| field.default);
        let mut operands =
            (self.code.with_defaults(instruction, defaults)).skip(declared.outputs.len());
        let (mut immediates, mut variables) = (Vec::with_capacity(16), Vec::new());
        for field in fields.skip(declared.outputs.len()) {
            let missing = || Fault::Undefined(format!("`{}` has no operand", field.name));
            match (field.kind, operands.next().ok_or_else(missing)?) {
                (FieldKind::Immediate, Operand::Immediate(bits)) => immediates.push(Some(bits)),
                (_, operand) => {
                    immediates.push(None);
                    variables.push(self.read(operand, field.ty, thread, item)?);
                }
            }
        }
        let semantics = item.image.specializations.get(description, id, immediates);
        Evaluator::new(description).semantics(
            &declared.name,
            semantics.as_deref(),
            &variables,
            item,
        )
    }

    /// Runs what every target has: arguments, control flow, and moves between registers and lanes.
    fn structural(
        &self,
        op: Op,
        instruction: &MachineInstruction,
        thread: &Thread,
        item: &mut WorkItem<'_>,
    ) -> Result<Value, Fault> {
        let inputs = self.code.inputs(instruction);
        if let (Op::ARG, [Operand::Immediate(index)]) = (op, inputs) {
            let argument = item.image.arguments.get(*index as usize).cloned();
            return argument
                .ok_or_else(|| Fault::Undefined(format!("there is no argument {index}")));
        }
        let ty = self.result_type(instruction);
        if let (Op::FREEZE, [source]) = (op, inputs) {
            return self.fetch(*source, ty, thread, item);
        }
        let mut operands = Vec::with_capacity(inputs.len());
        for (index, input) in inputs.iter().enumerate() {
            let returned = self.function.signature.results.get(index).copied();
            let read_as = match (op, index) {
                (Op::RET, _) => returned,
                (Op::BRCOND, 0) => Some(Type::I1),
                (Op::BUILD_VECTOR, _) | (Op::INSERTELT, 1) => Some(ty.element()),
                (Op::INSERTELT, 0) => Some(ty),
                _ => None,
            };
            let read_as = read_as.or(self.type_of(*input)).unwrap_or(Type::I64);
            operands.push(self.read(*input, read_as, thread, item)?);
        }
        match op.class() {
            OpClass::Reshape => pure_operation(op, Flags::NONE, ty, &operands, item),
            OpClass::Terminator => item.execute(op, 0, ty, &operands),
            _ => Err(Fault::Undefined("this was not selected".into())),
        }
    }

    /// Enters a block. Its phis all read their inputs before any of them changes.
    fn jump(&self, thread: &mut Thread, to: BlockId, item: &mut WorkItem<'_>) -> Result<(), Fault> {
        if to.index() >= self.code.blocks().len() {
            return Err(Fault::Undefined("control leaves the function".into()));
        }
        let is_phi = |it: &&MachineInstruction| it.opcode == Opcode::Generic(Op::PHI);
        let mut values = Vec::new();
        for phi in self.code.block(to).iter().take_while(is_phi) {
            let mut edges = self.code.inputs(phi).chunks_exact(2);
            let edge = edges.find(|edge| edge[1] == Operand::Block(thread.block));
            let input = edge.ok_or_else(no_phi_input)?[0];
            values.push((phi, self.fetch(input, self.result_type(phi), thread, item)?));
        }
        (thread.block, thread.index) = (to, values.len());
        for (phi, value) in values {
            if let [register] = self.code.results(phi) {
                write(*register, value, thread, item);
            }
        }
        Ok(())
    }

    fn result_type(&self, instruction: &MachineInstruction) -> Type {
        let result = self.code.results(instruction).first();
        (result.and_then(|result| self.type_of(*result))).unwrap_or(Type::VOID)
    }

    fn type_of(&self, operand: Operand) -> Option<Type> {
        match operand {
            Operand::Virtual(register) => Some(self.code.register_type(register)),
            Operand::Physical(register) => Some(self.description[register].ty),
            _ => None,
        }
    }

    fn read(
        &self,
        operand: Operand,
        ty: Type,
        thread: &Thread,
        item: &mut WorkItem<'_>,
    ) -> Result<Value, Fault> {
        let value = self.fetch(operand, ty, thread, item)?;
        Ok(Evaluator::new(self.description).read_as(value, ty, item))
    }

    /// What a register holds, as it was written, or a constant of type `ty`.
    fn fetch(
        &self,
        operand: Operand,
        ty: Type,
        thread: &Thread,
        item: &mut WorkItem<'_>,
    ) -> Result<Value, Fault> {
        let bits = match operand {
            Operand::Virtual(register) => {
                return thread.registers[register.index()].clone().ok_or_else(|| {
                    Fault::Undefined(format!("read of the undefined register %{}", register.0))
                });
            }
            Operand::Physical(register) => {
                return Evaluator::new(self.description).register(register, item);
            }
            Operand::Immediate(bits) => bits,
            Operand::Block(block) => block.0.into(),
            Operand::Global(global) => item.image.globals[global.index()],
            Operand::Slot(slot) => thread.slots[slot.index()],
        };
        Ok(Value::new(ty, bits.into()))
    }
}

fn write(register: Operand, value: Value, thread: &mut Thread, item: &mut WorkItem<'_>) {
    let value = without_poison(value);
    match register {
        Operand::Virtual(register) => thread.registers[register.index()] = Some(value),
        Operand::Physical(register) => {
            let length = item.registers.len().max(register.index() + 1);
            item.registers.resize(length, None);
            item.registers[register.index()] = Some(value);
        }
        _ => {}
    }
}
