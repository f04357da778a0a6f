//! Selected code in a form that is easy to edit.

use dagsel_runtime::constrain::Routes;
use dagsel_runtime::description::{ClassId, Description};
use dagsel_runtime::ir::{BlockId, Op, Type};
use dagsel_runtime::machine::{
    Lanes, MachineFunction, MachineInstruction, Opcode, Operand, VirtualRegister,
};

#[derive(Clone, Debug)]
pub struct Item {
    pub head: MachineInstruction,
    pub results: Vec<Operand>,
    pub inputs: Vec<Operand>,
}

impl Item {
    pub fn new(code: &MachineFunction, instruction: &MachineInstruction) -> Item {
        Item {
            head: *instruction,
            results: code.results(instruction).to_vec(),
            inputs: code.inputs(instruction).to_vec(),
        }
    }

    pub fn is(&self, op: Op) -> bool {
        self.head.opcode == Opcode::Generic(op)
    }

    pub fn is_branch(&self) -> bool {
        !self.is(Op::PHI) && self.inputs.iter().any(|it| matches!(it, Operand::Block(_)))
    }

    /// Whether this is a subregister: an instruction of cost 0, whose result may alias its input.
    pub fn is_view(&self, description: &Description) -> bool {
        matches!(self.head.opcode, Opcode::Target(id) if description[id].cost == 0)
    }

    pub fn operands_mut(&mut self) -> impl Iterator<Item = &mut Operand> {
        self.results.iter_mut().chain(&mut self.inputs)
    }
}

/// The virtual registers among some operands.
pub fn registers(operands: &[Operand]) -> impl Iterator<Item = VirtualRegister> {
    operands.iter().filter_map(|operand| match operand {
        Operand::Virtual(register) => Some(*register),
        _ => None,
    })
}

/// Each input of a phi, with the block that it comes from.
pub fn phi_inputs(phi: &Item) -> impl Iterator<Item = (Operand, usize)> {
    phi.inputs.chunks_exact(2).filter_map(|edge| match edge[1] {
        Operand::Block(from) => Some((edge[0], from.index())),
        _ => None,
    })
}

#[derive(Debug)]
pub struct Code {
    pub blocks: Vec<Vec<Item>>,
    /// The type of each register. `uniform` is indexed in the same way.
    pub types: Vec<Type>,
    pub uniform: Vec<bool>,
    classes: Vec<Option<ClassId>>,
}

impl Code {
    pub fn new(code: &MachineFunction, uniform: Vec<bool>) -> Code {
        let items = |block| code.block(block).iter().map(|it| Item::new(code, it));
        let registers = (0..code.register_count()).map(VirtualRegister::new);
        Code {
            blocks: code.blocks().map(|block| items(block).collect()).collect(),
            classes: registers
                .clone()
                .map(|it| code.register_class(it))
                .collect(),
            types: registers.map(|it| code.register_type(it)).collect(),
            uniform,
        }
    }

    pub fn new_register(&mut self, ty: Type, is_uniform: bool) -> VirtualRegister {
        self.classes.push(None);
        self.types.push(ty);
        self.uniform.push(is_uniform);
        VirtualRegister::new(self.types.len() - 1)
    }

    pub fn drop_jumps_to_next_block(&mut self) {
        for (next, items) in (1..).zip(&mut self.blocks) {
            items.pop_if(|last| {
                last.results.is_empty() && last.inputs == [Operand::Block(BlockId(next))]
            });
        }
    }

    /// Builds the machine function, renumbering the registers in order of first appearance.
    pub fn finish(self, width: u32, routes: Routes) -> MachineFunction {
        let mut code = MachineFunction::default();
        let (mut numbers, mut uniform) = (vec![None; self.types.len()], Vec::new());
        for items in self.blocks {
            code.start_block();
            for mut item in items {
                for operand in item.operands_mut() {
                    if let Operand::Virtual(register) = operand {
                        let old = register.index();
                        *register = *numbers[old].get_or_insert_with(|| {
                            uniform.push(self.uniform[old]);
                            let ty = self.types[old];
                            code.new_register_in(
                                ty,
                                self.classes[old]
                                    .or_else(|| routes.default_class(ty, self.uniform[old])),
                            )
                        });
                    }
                }
                code.push(item.head, &item.results, &item.inputs);
            }
        }
        code.lanes = Some(Lanes { width, uniform });
        code
    }
}
