//! The instructions, registers and blocks of one function.

use alloc::vec::Vec;
use core::ops::Range;

use crate::description::{ClassId, Description, InstructionId};
use crate::ir::{BlockId, NodeId, Op, Type};
use crate::operand::{Operand, VirtualRegister};
use crate::table::Site;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Opcode {
    Target(InstructionId),
    /// A structural node that no rule matched. After the result, if any, its operands are:
    /// for `arg` the index of the part, for `phi` a register and a block for each predecessor,
    /// and for `br`, `brcond`, `ret` and `unreachable` those of the node. A `copy` has its source,
    /// and either side may be a physical register. A `br_table` lists the entries of a jump table.
    Generic(Op),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MachineInstruction {
    pub opcode: Opcode,
    /// The root of the tile that it was selected for.
    pub node: NodeId,
    /// Where its rule matched, if one did; see [`Selector::rule_of`](crate::select::Selector::rule_of).
    pub site: Option<Site>,
    /// Bit `n` says that the instruction's `n`th default operand is stored.
    pub overridden: u64,
    pub(crate) result_count: u8,
    pub(crate) first_operand: u32,
    pub(crate) operand_count: u32,
}

impl MachineInstruction {
    /// An instruction that no rule made, to give to [`MachineFunction::push`].
    pub fn new(opcode: Opcode, node: NodeId) -> MachineInstruction {
        MachineInstruction {
            opcode,
            node,
            site: None,
            overridden: 0,
            result_count: 0,
            first_operand: 0,
            operand_count: 0,
        }
    }
}

/// The selected code of one function.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MachineFunction {
    pub(crate) instructions: Vec<MachineInstruction>,
    pub(crate) operands: Vec<Operand>,
    pub(crate) block_starts: Vec<u32>,
    pub(crate) register_types: Vec<Type>,
    /// Empty until the code is [constrained](crate::constrain).
    pub(crate) register_classes: Vec<Option<ClassId>>,
    /// Absent if each work-item runs on its own.
    pub lanes: Option<Lanes>,
}

/// How the work-items of a sub-group run as the lanes of one thread.
///
/// The thread always runs the earliest instruction that a lane waits at, for the lanes that do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Lanes {
    pub width: u32,
    /// For each register, whether the thread keeps one value for all lanes, waiting ones included.
    pub uniform: Vec<bool>,
}

impl MachineFunction {
    pub fn blocks(&self) -> impl DoubleEndedIterator<Item = BlockId> + ExactSizeIterator + use<> {
        (0..self.block_starts.len() as u32).map(BlockId)
    }

    /// All instructions, block after block.
    pub fn instructions(&self) -> &[MachineInstruction] {
        &self.instructions
    }

    pub fn block(&self, block: BlockId) -> &[MachineInstruction] {
        &self.instructions[self.block_range(block)]
    }

    /// The positions of a block's instructions.
    #[inline]
    pub fn block_range(&self, block: BlockId) -> Range<usize> {
        let next = self.block_starts.get(block.index() + 1);
        let end = next.map_or(self.instructions.len(), |end| *end as usize);
        self.block_starts[block.index()] as usize..end
    }

    /// The stored operands, results first.
    #[inline]
    pub fn operands(&self, instruction: &MachineInstruction) -> &[Operand] {
        &self.operands[instruction.first_operand as usize..][..instruction.operand_count as usize]
    }

    /// The registers that an instruction defines.
    #[inline]
    pub fn results(&self, instruction: &MachineInstruction) -> &[Operand] {
        &self.operands(instruction)[..instruction.result_count.into()]
    }

    /// The stored operands after the results.
    #[inline]
    pub fn inputs(&self, instruction: &MachineInstruction) -> &[Operand] {
        &self.operands(instruction)[instruction.result_count.into()..]
    }

    #[inline]
    pub(crate) fn results_and_inputs(&self, it: &MachineInstruction) -> (&[Operand], &[Operand]) {
        self.operands(it).split_at(it.result_count.into())
    }

    /// All operands, given for each field of the instruction its default, if it has one.
    pub fn with_defaults(
        &self,
        instruction: &MachineInstruction,
        defaults: impl Iterator<Item = Option<Operand>>,
    ) -> impl Iterator<Item = Operand> {
        let mut stored = self.operands(instruction).iter().copied();
        let mut overridden = instruction.overridden;
        defaults.map_while(move |default| {
            let Some(default) = default else {
                return stored.next();
            };
            let is_stored = overridden & 1 != 0;
            overridden >>= 1;
            if is_stored {
                stored.next()
            } else {
                Some(default)
            }
        })
    }

    pub fn register_count(&self) -> usize {
        self.register_types.len()
    }

    /// The type of the value that a register was made for.
    #[inline]
    pub fn register_type(&self, register: VirtualRegister) -> Type {
        self.register_types[register.index()]
    }

    /// Absent before the code is [constrained](crate::constrain), and if no class holds its type.
    #[inline]
    pub fn register_class(&self, register: VirtualRegister) -> Option<ClassId> {
        *self.register_classes.get(register.index())?
    }

    /// Whether an operand is a register that holds one value for all lanes.
    pub fn is_uniform(&self, operand: Operand) -> bool {
        match (operand, &self.lanes) {
            (Operand::Virtual(register), Some(lanes)) => lanes.uniform[register.index()],
            _ => false,
        }
    }

    #[inline]
    pub fn new_register(&mut self, ty: Type) -> VirtualRegister {
        self.register_types.push(ty);
        VirtualRegister::new(self.register_types.len() - 1)
    }

    pub fn new_register_in(&mut self, ty: Type, class: Option<ClassId>) -> VirtualRegister {
        self.register_classes
            .resize(self.register_types.len(), None);
        self.register_classes.push(class);
        self.new_register(ty)
    }

    /// The same registers, with room for as many instructions.
    pub(crate) fn without_instructions(&self) -> MachineFunction {
        let with_copies = |count: usize| count + count / 4;
        MachineFunction {
            instructions: Vec::with_capacity(with_copies(self.instructions.len())),
            operands: Vec::with_capacity(with_copies(self.operands.len())),
            block_starts: Vec::with_capacity(self.block_starts.len()),
            register_types: self.register_types.clone(),
            register_classes: self.register_classes.clone(),
            lanes: self.lanes.clone(),
        }
    }

    /// Starts the next block.
    pub fn start_block(&mut self) {
        self.block_starts.push(self.instructions.len() as u32);
    }

    /// Appends an instruction to the last block.
    pub fn push(
        &mut self,
        instruction: MachineInstruction,
        results: &[Operand],
        inputs: &[Operand],
    ) {
        self.instructions.push(MachineInstruction {
            result_count: results.len() as u8,
            first_operand: self.operands.len() as u32,
            operand_count: (results.len() + inputs.len()) as u32,
            ..instruction
        });
        self.operands.extend_from_slice(results);
        self.operands.extend_from_slice(inputs);
    }
}

impl Description {
    pub fn opcode_name(&self, opcode: Opcode) -> &str {
        match opcode {
            Opcode::Target(id) => &self[id].name,
            Opcode::Generic(op) => self.op_name(op),
        }
    }

    /// All operands of a selected instruction, one for each of its [fields](Description::fields).
    pub fn operands(
        &self,
        code: &MachineFunction,
        instruction: &MachineInstruction,
    ) -> Vec<Operand> {
        match instruction.opcode {
            Opcode::Target(id) => code
                .with_defaults(instruction, self.fields(id).map(|field| field.default))
                .collect(),
            Opcode::Generic(_) => code.operands(instruction).to_vec(),
        }
    }
}
