//! The instructions that allocate or touch memory.

use dagsel_runtime::ir::{Consistency, Op};

use super::instruction::Parsed;
use super::parser::Parser;
use crate::ast::{Memory, Opcode, Order};
use crate::lexer::Kind;
use crate::types::{Shape, TypeId};
use crate::{Result, error};

fn atomic_operation(word: &str) -> Option<Op> {
    Some(match word {
        "xchg" => Op::ATOMIC_SWAP,
        "add" => Op::ATOMIC_LOAD_ADD,
        "sub" => Op::ATOMIC_LOAD_SUB,
        "and" => Op::ATOMIC_LOAD_AND,
        "nand" => Op::ATOMIC_LOAD_NAND,
        "or" => Op::ATOMIC_LOAD_OR,
        "xor" => Op::ATOMIC_LOAD_XOR,
        "min" => Op::ATOMIC_LOAD_MIN,
        "max" => Op::ATOMIC_LOAD_MAX,
        "umin" => Op::ATOMIC_LOAD_UMIN,
        "umax" => Op::ATOMIC_LOAD_UMAX,
        "uinc_wrap" => Op::ATOMIC_LOAD_UINC_WRAP,
        "udec_wrap" => Op::ATOMIC_LOAD_UDEC_WRAP,
        "fadd" => Op::ATOMIC_LOAD_FADD,
        "fsub" => Op::ATOMIC_LOAD_FSUB,
        "fmin" => Op::ATOMIC_LOAD_FMIN,
        "fmax" => Op::ATOMIC_LOAD_FMAX,
        _ => return None,
    })
}

impl<'a> Parser<'a> {
    pub(super) fn alloca(&mut self) -> Result<Parsed<'a>> {
        let allocated = self.ty()?;
        let (mut align, mut space, mut count) = (None, 0, &[][..]);
        while self.eat(b',') {
            if self.eat_word("align") {
                align = Some(self.alignment()?);
            } else if self.at_word("addrspace") {
                space = self.address_space()?;
            } else {
                count = self.typed_operands(1)?;
            }
        }
        let ty = self.unit.types.intern(Shape::Pointer(space));
        Ok((Opcode::Alloca(allocated, align), ty, count))
    }

    pub(super) fn load(&mut self) -> Result<Parsed<'a>> {
        let memory = self.qualifiers();
        let ty = self.ty()?;
        self.expect(b',')?;
        let operands = self.typed_operands(1)?;
        Ok((Opcode::Load(self.with_alignment(memory)?), ty, operands))
    }

    pub(super) fn store(&mut self) -> Result<Parsed<'a>> {
        let memory = self.qualifiers();
        let operands = self.typed_operands(2)?;
        Ok((
            Opcode::Store(self.with_alignment(memory)?),
            TypeId::VOID,
            operands,
        ))
    }

    pub(super) fn read_modify_write(&mut self) -> Result<Parsed<'a>> {
        let memory = self.qualifiers();
        let op = atomic_operation(self.word()).ok_or_else(|| {
            let message = format!("`atomicrmw {:.40}` is not supported", self.word());
            error(message, self.next_span())
        })?;
        self.advance();
        let operands = self.typed_operands(2)?;
        Ok((
            Opcode::Atomic(op, self.with_alignment(memory)?),
            operands[1].ty,
            operands,
        ))
    }

    pub(super) fn compare_exchange(&mut self) -> Result<Parsed<'a>> {
        self.eat_word("weak");
        let memory = self.qualifiers();
        let operands = self.typed_operands(3)?;
        let fields = vec![operands[1].ty, TypeId::I1];
        let ty = self.unit.types.intern(Shape::Struct {
            fields,
            packed: false,
        });
        Ok((
            Opcode::Atomic(Op::ATOMIC_CMP_SWAP, self.with_alignment(memory)?),
            ty,
            operands,
        ))
    }

    pub(super) fn fence(&mut self) -> Result<Parsed<'a>> {
        Ok((Opcode::Fence(self.order()?), TypeId::VOID, &[]))
    }

    fn qualifiers(&mut self) -> Memory {
        Memory {
            atomic: self.eat_word("atomic"),
            volatile: self.eat_word("volatile"),
            ..Memory::default()
        }
    }

    /// Reads what follows the operands.
    fn with_alignment(&mut self, mut memory: Memory) -> Result<Memory> {
        memory.order = match self.lexer.first() {
            Some(b',') => Order {
                consistency: Consistency::STRONGEST,
                is_one_space: false,
            },
            _ => self.order()?,
        };
        if self.eat(b',') {
            self.expect_word("align")?;
            memory.align = Some(self.alignment()?);
        }
        Ok(memory)
    }

    /// A scope and the orderings. A `cmpxchg` has one that serves both its success and its failure.
    fn order(&mut self) -> Result<Order> {
        let mut scope = "";
        if self.eat_word("syncscope") {
            self.expect(b'(')?;
            scope = self.expect_kind(Kind::String, "the name of a scope")?.text;
            self.expect(b')')?;
        }
        let mut ordering = None;
        while let Some(stated) = match self.word() {
            "unordered" => Some(Consistency::MONOTONIC),
            word => Consistency::ordering_named(word),
        } {
            self.advance();
            ordering = Some(ordering.map_or(stated, |first| first & stated));
        }
        let one_space = scope.strip_suffix("one-as");
        let scope = match one_space.map_or(scope, |it| it.trim_end_matches('-')) {
            "singlethread" => Consistency::WORK_ITEM,
            "wavefront" | "subgroup" => Consistency::SUB_GROUP,
            "workgroup" | "block" => Consistency::WORK_GROUP,
            "agent" | "device" | "cluster" => Consistency::DEVICE,
            // The whole system includes any other scope.
            _ => Consistency::STRONGEST,
        };
        Ok(Order {
            consistency: ordering.unwrap_or_default() | scope,
            is_one_space: one_space.is_some(),
        })
    }
}
