//! Stack slots, loads, stores and atomics. An aggregate is moved part by part.

use dagsel_diagnostics::Span;
use dagsel_runtime::ir::{Access, Consistency, Flags, NewNode, NodeId, Op, Space, StackSlot, Type};

use super::function::{Lowering, Parts};
use crate::ast::{Memory, Operand, Operation};
use crate::layout::Layout;
use crate::limits::MAX_SIZE;
use crate::types::TypeId;
use crate::{Result, error};

impl Lowering<'_> {
    pub fn alloca(
        &mut self,
        allocated: TypeId,
        align: Option<u64>,
        operation: &Operation,
    ) -> Result<NodeId> {
        let span = operation.span;
        if !self.is_in_entry {
            return Err(error(
                "an `alloca` outside the entry block is not supported",
                span,
            ));
        }
        let count = operation.operands.first().map_or(Some(1), Operand::literal);
        let count =
            count.ok_or_else(|| error("an `alloca` of variable size is not supported", span))?;
        let layout = self.layouts.of(allocated, span)?;
        let size = count.saturating_mul(layout.size.into());
        if size > MAX_SIZE.into() {
            return Err(error(
                format!("an `alloca` may take at most {MAX_SIZE} bytes"),
                span,
            ));
        }
        let slot = StackSlot {
            size: size as u64,
            align: align.unwrap_or(layout.align),
        };
        Ok(self.slot_address(slot, self.layouts.value_type(operation.ty, span)?))
    }

    pub fn slot_address(&mut self, slot: StackSlot, ty: Type) -> NodeId {
        let slot = self.builder.new_slot(slot);
        self.builder.frame_address(ty, slot)
    }

    /// The address in `pointer`, and how an instruction touches it.
    pub fn access(
        &mut self,
        pointer: &Operand,
        memory: Memory,
        align: u64,
    ) -> Result<(NodeId, Access)> {
        let is_linked_gpu = self.context.is_linked_gpu;
        let space = match self.spaces.of(pointer)? {
            // An atomic load waits for another thread's store, whatever its pointer promises.
            Space::GLOBAL | Space::CONSTANT if memory.atomic && is_linked_gpu => Space::GLOBAL,
            Space::GLOBAL if memory.is_invariant && is_linked_gpu => Space::CONSTANT,
            space => space,
        };
        let access = Access {
            volatile: memory.volatile,
            atomic: memory.atomic,
            consistency: self.consistency(memory),
            ..Access::new(space, memory.align.unwrap_or(align))
        };
        let address = self.node(pointer)?;
        Ok(match self.context.aperture(space) {
            Some(_) => (self.resize(address, Type::I32, Op::ZEXT), access),
            None => (address, access),
        })
    }

    fn consistency(&self, Memory { atomic, order, .. }: Memory) -> Consistency {
        match (atomic, order.is_one_space) {
            (false, _) => Consistency::STRONGEST,
            (true, true) => order.consistency | Consistency::NO_MEMORY,
            (true, false) => order.consistency | self.context.all_memories,
        }
    }

    /// A `fence` or a `barrier`.
    pub fn fence(&mut self, op: Op, consistency: Consistency) -> Parts {
        self.builder.fence(op, consistency);
        Parts::None
    }

    /// For each part of a `ty` at `pointer`: its type, its address and its access.
    fn places(
        &mut self,
        ty: TypeId,
        span: Span,
        pointer: &Operand,
        memory: Memory,
    ) -> Result<Vec<(Type, NodeId, Access)>> {
        if memory.atomic {
            let ty = self.layouts.types.show(ty);
            return Err(error(format!("no access of `{ty}` is atomic"), span));
        }
        let (start, access) = self.access(pointer, memory, self.layouts.of(ty, span)?.align)?;
        let parts = self.layouts.parts(ty, span)?;
        let place = |(offset, ty): (u64, Type)| {
            (
                ty,
                self.displace(start, offset.into(), Flags::NUW),
                access.at_offset(offset),
            )
        };
        Ok(parts.into_iter().map(place).collect())
    }

    /// The address and the access of the `index`th `ty` after `pointer`, for vectors without
    /// padding.
    pub fn vector_place(
        &mut self,
        ty: Type,
        index: &Operand,
        pointer: &Operand,
    ) -> Result<(NodeId, Access)> {
        let lane = u64::from(ty.element().size_in_bytes()).next_power_of_two();
        let (start, access) = self.access(pointer, Memory::default(), lane)?;
        let (index, address) = (self.node(index)?, self.type_of(start));
        let index = self.resize(index, address, Op::ZEXT);
        let bytes = self.scale(index, ty.size_in_bytes().into(), address, Flags::NONE);
        Ok((self.apply(Op::ADD, &[start, bytes]), access))
    }

    pub fn load(&mut self, memory: Memory, operation: &Operation) -> Result<Parts> {
        if let Layout {
            value: Some(ty),
            align,
            ..
        } = *self.layouts.of(operation.ty, operation.span)?
        {
            let (address, access) = self.access(&operation.operands[0], memory, align)?;
            let field = self.launch_field(ty, address, access);
            return Ok(Parts::One(
                field.unwrap_or_else(|| self.builder.load(ty, address, access)),
            ));
        }
        let places = self.places(operation.ty, operation.span, &operation.operands[0], memory)?;
        let load = |(ty, address, access)| self.builder.load(ty, address, access);
        Ok(places.into_iter().map(load).collect())
    }

    pub fn store(&mut self, memory: Memory, value: &Operand, pointer: &Operand) -> Result<Parts> {
        if let Layout {
            value: Some(_),
            align,
            ..
        } = *self.layouts.of(value.ty, value.span)?
        {
            let value = self.node(value)?;
            let (address, access) = self.access(pointer, memory, align)?;
            self.builder.store(value, address, access);
            return Ok(Parts::None);
        }
        let parts = self.parts(value)?;
        let places = self.places(value.ty, value.span, pointer, memory)?;
        for (part, (_, address, access)) in parts.nodes().iter().zip(places) {
            self.builder.store(*part, address, access);
        }
        Ok(Parts::None)
    }

    /// The old value, and after a `cmpxchg` also whether that was the expected one.
    pub fn atomic(&mut self, op: Op, memory: Memory, operands: &[Operand]) -> Result<Parts> {
        let values = self.nodes(&operands[1..])?;
        let old = self.atomic_node(op, memory, &operands[0], &values)?;
        if op != Op::ATOMIC_CMP_SWAP {
            return Ok(Parts::One(old));
        }
        let is_exchanged = self.builder.node(Op::SETEQ, Type::I1, &[old, values[0]]);
        Ok([old, is_exchanged].into_iter().collect())
    }

    /// `values` is not empty.
    pub fn atomic_node(
        &mut self,
        op: Op,
        memory: Memory,
        pointer: &Operand,
        values: &[NodeId],
    ) -> Result<NodeId> {
        let ty = self.type_of(values[0]);
        let flags = if memory.is_near {
            Flags::NOREMOTE
        } else {
            Flags::NONE
        };
        let memory = Memory {
            atomic: true,
            ..memory
        };
        let (address, access) = self.access(pointer, memory, ty.size_in_bytes().into())?;
        let access = Access {
            atomic: false,
            ..access
        };
        Ok(self.builder.add(
            NewNode::new(op, ty).access(access).flags(flags),
            &[&[address], values].concat(),
        ))
    }
}
