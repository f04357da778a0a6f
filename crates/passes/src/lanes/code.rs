//! Selected code in a form that is easy to edit.

use dagsel_runtime::constrain::Routes;
use dagsel_runtime::description::{Description, ProcessorId};
use dagsel_runtime::ir::{BlockId, Function, Op, Type};
use dagsel_runtime::layout::Layout;
use dagsel_runtime::machine::{
    Lanes, MachineFunction, MachineInstruction, Opcode, Operand, VirtualRegister,
};

pub fn is(instruction: &MachineInstruction, op: Op) -> bool {
    instruction.opcode == Opcode::Generic(op)
}

pub fn is_branch(code: &MachineFunction, instruction: &MachineInstruction) -> bool {
    let is_block = |it: &Operand| matches!(it, Operand::Block(_));
    !is(instruction, Op::PHI) && code.inputs(instruction).iter().any(is_block)
}

#[derive(Debug)]
pub struct Code<'a> {
    pub description: &'a Description,
    pub processor: ProcessorId,
    /// The function that the code was selected from.
    pub function: &'a Function,
    pub layout: &'a Layout,
    /// Holds the registers and the operands. Only `blocks` says which instructions run, and when.
    pub pool: MachineFunction,
    pub blocks: Vec<Vec<MachineInstruction>>,
    /// For each register, whether it is uniform.
    pub uniform: Vec<bool>,
    /// For each register, the one that [`Code::finish`] puts in its place.
    pub renamed: Vec<VirtualRegister>,
}

impl<'a> Code<'a> {
    /// The function that `instruction` calls directly.
    pub fn callee(&self, instruction: &MachineInstruction) -> Option<&'a str> {
        let site = self
            .layout
            .call_at(self.description, &self.function[instruction.node])?;
        site.callee
            .as_deref()
            .filter(|_| matches!(instruction.opcode, Opcode::Target(_)))
    }

    /// Whether this is a subregister: an instruction of cost 0, whose result may alias its input.
    pub fn is_view(&self, instruction: &MachineInstruction) -> bool {
        matches!(instruction.opcode, Opcode::Target(id) if self.description[id].cost == 0)
    }

    pub fn new_register(&mut self, ty: Type, is_uniform: bool) -> VirtualRegister {
        let register = self.pool.new_register(ty);
        self.uniform.push(is_uniform);
        self.renamed.push(register);
        register
    }

    /// An instruction like `head` with these operands, which is in no block yet.
    pub fn new_instruction(
        &mut self,
        head: MachineInstruction,
        results: &[Operand],
        inputs: &[Operand],
    ) -> MachineInstruction {
        self.pool.push(head, results, inputs);
        *self.pool.instructions().last().expect("one was pushed")
    }

    pub fn drop_jumps_to_next_block(&mut self) {
        for (next, block) in (1..).zip(&mut self.blocks) {
            block.pop_if(|last| self.pool.operands(last) == [Operand::Block(BlockId(next))]);
        }
    }

    /// Builds the machine function, renumbering the registers in order of first appearance.
    pub fn finish(self, width: u32) -> MachineFunction {
        let (description, processor, pool) = (self.description, self.processor, &self.pool);
        let routes = Routes {
            description,
            processor,
        };
        let (mut code, mut operands) = (MachineFunction::default(), Vec::new());
        let (mut numbers, mut uniform) = (vec![None; self.uniform.len()], Vec::new());
        for block in &self.blocks {
            code.start_block();
            for instruction in block {
                pool.operands(instruction).clone_into(&mut operands);
                for operand in &mut operands {
                    if let Operand::Virtual(register) = operand {
                        let old = self.renamed[register.index()];
                        *register = *numbers[old.index()].get_or_insert_with(|| {
                            let ty = pool.register_type(old);
                            let is_uniform = self.uniform[old.index()];
                            let default = || routes.default_class(ty, is_uniform);
                            uniform.push(is_uniform);
                            code.new_register_in(ty, pool.register_class(old).or_else(default))
                        });
                    }
                }
                let (results, inputs) = operands.split_at(pool.results(instruction).len());
                code.push(*instruction, results, inputs);
            }
        }
        code.lanes = Some(Lanes { width, uniform });
        code
    }
}
