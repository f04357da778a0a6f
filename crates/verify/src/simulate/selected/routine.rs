//! A selected function, with its jump tables in memory.

use std::ops::Deref;

use dagsel_runtime::description::Stack;
use dagsel_runtime::ir::{BlockId, FunctionKind, Op, Space, Type};
use dagsel_runtime::machine::{MachineInstruction, Opcode, Operand, Selected};

use crate::evaluate::Fault;
use crate::simulate::memory::{Memory, Protection};
use crate::value::Value;

#[derive(Debug)]
pub(super) struct Routine<'a> {
    selected: Selected<'a>,
    /// Tells it from the other functions of a launch.
    pub number: usize,
    /// Block `n` lies `n` bytes after this address, if there are jump tables.
    first_block: u64,
    /// The number and the address of each jump table.
    tables: Vec<(u64, u64)>,
}

impl<'a> Deref for Routine<'a> {
    type Target = Selected<'a>;

    fn deref(&self) -> &Selected<'a> {
        &self.selected
    }
}

impl<'a> Routine<'a> {
    pub fn new(
        selected: Selected<'a>,
        number: usize,
        memory: &mut Memory,
    ) -> Result<Routine<'a>, String> {
        let mut routine = Routine {
            selected,
            number,
            first_block: 0,
            tables: Vec::new(),
        };
        let (code, name) = (selected.code, &selected.function.signature.name);
        let tables = Vec::from_iter(code.blocks().filter_map(|it| routine.table_of(it)));
        if tables.is_empty() {
            return Ok(routine);
        }
        let size = code.blocks().len() as u64;
        let start = memory.allocate(Space::CONSTANT, format!("`@{name}`").into(), size, 1)?;
        memory.protect(Space::CONSTANT, start, Protection::Opaque("is a function"));
        routine.first_block = start;
        let constant = (selected.description.machine).memory(selected.processor, Space::CONSTANT);
        let pointer = constant.and_then(|it| it.pointer).unwrap_or(Type::I64);
        for table in tables {
            let mut bytes = Vec::new();
            for block in routine.entries(table) {
                bytes.extend(Value::new(pointer, routine.address_of(block).into()).bytes());
            }
            let number = selected.function[table.node].payload;
            let name = format!("jump table {number} of `@{name}`").into();
            let address = memory.allocate(Space::CONSTANT, name, bytes.len() as u64, 8)?;
            memory.initialize(Space::CONSTANT, address, &bytes)?;
            routine.tables.push((number, address));
        }
        Ok(routine)
    }

    /// Absent if functions cannot call each other.
    pub fn stack(&self) -> Option<&'a Stack> {
        let machine = &self.selected.description.machine;
        (machine
            .convention(self.processor, FunctionKind::Plain)?
            .stack)
            .as_ref()
    }

    pub fn table_address(&self, number: u64) -> Result<u64, Fault> {
        let found = self.tables.iter().find(|(known, _)| *known == number);
        (found.map(|(_, address)| *address))
            .ok_or_else(|| Fault::Undefined(format!("there is no jump table {number}")))
    }

    /// Where an indirect branch at the end of `from` leads.
    pub fn block_at(&self, from: BlockId, address: u64) -> Result<BlockId, Fault> {
        let mut entries = (self.table_of(from).into_iter()).flat_map(|it| self.entries(it));
        let found = entries.find(|it| self.address_of(*it) == address);
        found.ok_or_else(|| {
            Fault::Undefined(format!(
                "branch to {address:#x}, which is not in the block's jump table"
            ))
        })
    }

    fn address_of(&self, block: BlockId) -> u64 {
        self.first_block + u64::from(block.0)
    }

    fn table_of(&self, block: BlockId) -> Option<&'a MachineInstruction> {
        let last = self.selected.code.block(block).last();
        last.filter(|it| it.opcode == Opcode::Generic(Op::BR_TABLE))
    }

    fn entries(&self, table: &MachineInstruction) -> impl Iterator<Item = BlockId> {
        self.code.inputs(table).iter().filter_map(|it| match it {
            Operand::Block(block) => Some(*block),
            _ => None,
        })
    }
}
