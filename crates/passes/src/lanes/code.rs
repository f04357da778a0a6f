//! Selected code in a form that is easy to edit.

use dagsel_runtime::constrain::Routes;
use dagsel_runtime::description::Description;
use dagsel_runtime::ir::{BlockId, Op, Type};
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

/// Whether this is a subregister: an instruction of cost 0, whose result may alias its input.
pub fn is_view(description: &Description, instruction: &MachineInstruction) -> bool {
    matches!(instruction.opcode, Opcode::Target(id) if description[id].cost == 0)
}

/// The virtual registers among some operands.
pub fn registers(operands: &[Operand]) -> impl Iterator<Item = VirtualRegister> {
    operands.iter().filter_map(|operand| match operand {
        Operand::Virtual(register) => Some(*register),
        _ => None,
    })
}

/// Each value among the inputs of a phi, with the block that it comes from.
pub fn phi_edges(inputs: &[Operand]) -> impl Iterator<Item = (Operand, usize)> {
    inputs.chunks_exact(2).filter_map(|edge| match edge[1] {
        Operand::Block(from) => Some((edge[0], from.index())),
        _ => None,
    })
}

#[derive(Debug)]
pub struct Code {
    /// Holds the registers and the operands. Only `blocks` says which instructions run, and when.
    pub pool: MachineFunction,
    pub blocks: Vec<Vec<MachineInstruction>>,
    /// For each register, whether it is uniform.
    pub uniform: Vec<bool>,
    /// For each register, the one that [`Code::finish`] puts in its place.
    pub renamed: Vec<VirtualRegister>,
}

impl Code {
    pub fn new(pool: MachineFunction, uniform: Vec<bool>) -> Code {
        Code {
            blocks: pool.blocks().map(|it| pool.block(it).to_vec()).collect(),
            renamed: (0..uniform.len()).map(VirtualRegister::new).collect(),
            pool,
            uniform,
        }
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
    pub fn finish(self, width: u32, routes: Routes) -> MachineFunction {
        let (mut code, mut operands) = (MachineFunction::default(), Vec::new());
        let (mut numbers, mut uniform) = (vec![None; self.uniform.len()], Vec::new());
        for block in &self.blocks {
            code.start_block();
            for instruction in block {
                self.pool.operands(instruction).clone_into(&mut operands);
                for operand in &mut operands {
                    if let Operand::Virtual(register) = operand {
                        let old = self.renamed[register.index()];
                        *register = *numbers[old.index()].get_or_insert_with(|| {
                            let (ty, is_uniform) =
                                (self.pool.register_type(old), self.uniform[old.index()]);
                            let class = self.pool.register_class(old);
                            uniform.push(is_uniform);
                            code.new_register_in(
                                ty,
                                class.or_else(|| routes.default_class(ty, is_uniform)),
                            )
                        });
                    }
                }
                let (results, inputs) = operands.split_at(self.pool.results(instruction).len());
                code.push(*instruction, results, inputs);
            }
        }
        code.lanes = Some(Lanes { width, uniform });
        code
    }
}
