//! One activation of a selected function: its registers, its slots and its position.
//!
//! Registers hold bits and never poison: where semantics give poison, the bits are unspecified.

use dagsel_runtime::description::{Description, RegisterId};
use dagsel_runtime::ir::{BlockId, Op, SlotId, Type};
use dagsel_runtime::machine::{MachineInstruction, Opcode, Operand};

use super::registers::Registers;
use super::routine::Routine;
use crate::evaluate::{Evaluator, Fault};
use crate::simulate::code::no_phi_input;
use crate::simulate::work_item::{WorkItem, without_poison};
use crate::value::Value;

#[derive(Debug)]
pub(super) struct Frame<'a> {
    pub routine: &'a Routine<'a>,
    pub block: BlockId,
    /// Within the block. Past its end, control falls into the next one.
    pub index: usize,
    pub virtuals: Vec<Option<Value>>,
    pub physical: Registers,
    /// The address and the size of the arguments of each open call sequence.
    pub outgoing: Vec<(u64, u64)>,
    /// How many of the slots it has allocated.
    pub allocations: usize,
    slots: Vec<u64>,
}

impl<'a> Frame<'a> {
    /// `incoming` is the address of the arguments on the stack.
    pub fn new(
        routine: &'a Routine<'a>,
        incoming: u64,
        item: &mut WorkItem<'_>,
    ) -> Result<Frame<'a>, Fault> {
        if routine.code.blocks().len() == 0 {
            return Err(Fault::Undefined("the function has no code".into()));
        }
        let (mut slots, mut allocations) = (Vec::new(), 0);
        for (id, slot) in (0..).map(SlotId).zip(&routine.function.slots) {
            slots.push(match routine.layout.frame.address(id) {
                _ if routine.layout.incoming == Some(id) => incoming,
                Some(address) => address.into(),
                None => {
                    allocations += 1;
                    item.allocate_slot(*slot)?
                }
            });
        }
        Ok(Frame {
            routine,
            block: BlockId(0),
            index: 0,
            virtuals: vec![None; routine.code.register_count()],
            physical: Registers::default(),
            outgoing: Vec::new(),
            allocations,
            slots,
        })
    }

    pub fn description(&self) -> &'a Description {
        self.routine.description
    }

    pub fn current(&self) -> Option<&'a MachineInstruction> {
        self.routine.code.block(self.block).get(self.index)
    }

    /// Enters a block. Its phis all read their inputs before any of them changes.
    pub fn jump(&mut self, to: BlockId, item: &mut WorkItem<'_>) -> Result<(), Fault> {
        let code = self.routine.code;
        if to.index() >= code.blocks().len() {
            return Err(Fault::Undefined("control leaves the function".into()));
        }
        let is_phi = |it: &&MachineInstruction| it.opcode == Opcode::Generic(Op::PHI);
        let mut values = Vec::new();
        for phi in code.block(to).iter().take_while(is_phi) {
            let mut edges = code.inputs(phi).chunks_exact(2);
            let edge = edges.find(|edge| edge[1] == Operand::Block(self.block));
            let input = edge.ok_or_else(no_phi_input)?[0];
            values.push((phi, self.fetch(input, self.result_type(phi), item)?));
        }
        (self.block, self.index) = (to, values.len());
        for (phi, value) in values {
            if let [register] = code.results(phi) {
                self.write(*register, value);
            }
        }
        Ok(())
    }

    pub fn result_type(&self, instruction: &MachineInstruction) -> Type {
        let result = self.routine.code.results(instruction).first();
        (result.and_then(|result| self.type_of(*result))).unwrap_or(Type::VOID)
    }

    pub fn type_of(&self, operand: Operand) -> Option<Type> {
        match operand {
            Operand::Virtual(register) => Some(self.routine.code.register_type(register)),
            Operand::Physical(register) => Some(self.description()[register].ty),
            _ => None,
        }
    }

    pub fn read(
        &self,
        operand: Operand,
        ty: Type,
        item: &mut WorkItem<'_>,
    ) -> Result<Value, Fault> {
        let value = self.fetch(operand, ty, item)?;
        Ok(Evaluator::new(self.description()).read_as(value, ty, item))
    }

    /// What a register holds, as it was written, or a constant of type `ty`.
    pub fn fetch(
        &self,
        operand: Operand,
        ty: Type,
        item: &mut WorkItem<'_>,
    ) -> Result<Value, Fault> {
        let description = self.description();
        let bits = match operand {
            Operand::Virtual(register) => {
                return self.virtuals[register.index()].clone().ok_or_else(|| {
                    Fault::Undefined(format!("read of the undefined register %{}", register.0))
                });
            }
            Operand::Physical(id) => {
                let register = &description[id];
                return match self.stack_pointer(id) {
                    Some(address) => Ok(address),
                    None if register.semantics.is_some() && !register.is_live_in => {
                        Evaluator::new(description).register(id, item)
                    }
                    None => self.physical.read(description, id),
                };
            }
            Operand::Immediate(bits) => bits,
            Operand::Block(block) => block.0.into(),
            Operand::Global(global) => item.image.globals[global.index()],
            Operand::Slot(slot) => self.slots[slot.index()],
        };
        Ok(Value::new(ty, bits.into()))
    }

    /// The value of `register`, if it is the stack pointer. Frames are not laid out yet, so that
    /// has one only within a call sequence.
    pub fn stack_pointer(&self, register: RegisterId) -> Option<Value> {
        let (address, _) = self.outgoing.last()?;
        let ty = self.description()[register].ty;
        (self.routine.stack()?.pointer == register).then(|| Value::new(ty, (*address).into()))
    }

    pub fn write(&mut self, register: Operand, value: Value) {
        let value = without_poison(value);
        match register {
            Operand::Virtual(register) => self.virtuals[register.index()] = Some(value),
            Operand::Physical(register) => {
                (self.physical).write(self.description(), register, value)
            }
            _ => {}
        }
    }
}
