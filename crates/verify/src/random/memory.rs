//! Random accesses. Each stays within a region whose bytes are all defined.

use dagsel_runtime::ir::{
    Access, FunctionKind, GlobalId, GlobalKind, NewNode, NodeId, Op, OpClass, Space, StackSlot,
    Type,
};

use super::generator::{Generator, REGION_SIZE};

impl Generator<'_> {
    /// Finds the regions outside global memory, and fills those that start undefined.
    pub fn add_regions(&mut self) {
        let (pointer, globals) = (self.options.pointer, (0..).zip(&self.module.globals));
        for (index, global) in globals.filter(|(_, it)| it.kind != GlobalKind::Function) {
            let address = self.builder.global_address(pointer, GlobalId(index));
            self.regions.push((global.space, address));
        }
        if self.options.spaces.contains(&Space::PRIVATE) && self.random.bool() {
            let slot = self.builder.new_slot(StackSlot {
                size: REGION_SIZE,
                align: 16,
            });
            let address = self.builder.frame_address(pointer, slot);
            self.regions.push((Space::PRIVATE, address));
        }
        let is_kernel = self.builder.function().signature.kind == FunctionKind::Kernel;
        let half = self.builder.constant(pointer, (REGION_SIZE / 2).into());
        for (space, start) in self.regions.clone() {
            if space == Space::PRIVATE || (space == Space::LOCAL && is_kernel) {
                let sides = [space, Space::GLOBAL].map(|space| Access::new(space, 16));
                let copy = NewNode::new(Op::MEMCPY, Type::VOID)
                    .payload(Access::copy_payload(sides[0], sides[1]));
                // Two short copies are unrolled. One long copy would need a loop, which would stop
                // the slot from being promoted.
                for to in [start, self.binary(Op::ADD, start, half)] {
                    self.builder.add(copy, &[to, self.regions[0].1, half]);
                }
            }
        }
    }

    /// Stores `value` at a fresh offset in the result buffer, so that the test observes it.
    pub fn show(&mut self, value: NodeId) {
        let (value, offset) = (self.without_nan(value), self.results.1.next_multiple_of(4));
        *self.results.1 = offset + u64::from(self.type_of(value).size_in_bytes());
        let address = self.with_constant(Op::ADD, self.results.0, offset.into());
        let access = Access::new(Space::GLOBAL, 16).at_offset(offset);
        self.builder.store(value, address, access);
    }

    /// The address of `size` bytes, aligned to at least `align`.
    fn place(&mut self, size: u64, align: u64, is_written: bool) -> Option<(NodeId, Access)> {
        let is_usable = |(space, _): &&(Space, NodeId)| {
            self.options.spaces.contains(space) && !(is_written && space.is_read_only())
        };
        let usable: Vec<_> = self.regions.iter().filter(is_usable).copied().collect();
        let ((space, base), align) = (
            self.random.choice(usable)?,
            align.max(1 << self.random.u8(..5)),
        );
        // Use only a few addresses, so that accesses often alias.
        let most = (REGION_SIZE.checked_sub(size)? / align).min(7);
        let index = match space == Space::PRIVATE && !self.one_in(8) {
            true => self
                .builder
                .constant(Type::I32, self.random.u64(..=most).into()),
            false => self.index(most as u32),
        };
        let mut offset = self.with_constant(Op::MUL, index, align.into());
        if self.options.pointer != Type::I32 {
            offset = self.builder.node(Op::ZEXT, self.options.pointer, &[offset]);
        }
        Some((
            self.binary(Op::ADD, base, offset),
            Access::new(space, align),
        ))
    }

    pub fn access_memory(&mut self) -> Option<()> {
        let ty = self.any_type();
        let size = ty.size_in_bytes().into();
        match self.random.u8(..8) {
            0 => return self.bulk(),
            1 => return self.atomic(),
            // Other types have padding, which only a store of that type defines.
            2..5 if ty.size_in_bits().is_multiple_of(8) => {
                let (address, access) = self.place(size, 1, false)?;
                self.values.push(self.builder.load(ty, address, access));
            }
            _ => {
                let ((address, access), value) = (self.place(size, 1, true)?, self.operand(ty));
                let (access, value) = (
                    Access {
                        volatile: self.one_in(8),
                        ..access
                    },
                    self.without_nan(value),
                );
                self.builder.store(value, address, access);
            }
        }
        Some(())
    }

    fn atomic(&mut self) -> Option<()> {
        let op = self.pick(|op| {
            (Op::ATOMIC_SWAP..=Op::ATOMIC_LOAD_UDEC_WRAP).contains(&op) || op == Op::ATOMIC_CMP_SWAP
        })?;
        let (address, access) = self
            .place(4, 4, true)
            .filter(|(_, access)| access.space != Space::PRIVATE)?;
        let operands = [address, self.operand(Type::I32), self.operand(Type::I32)];
        self.values.push(self.builder.add(
            NewNode::new(op, Type::I32).access(access),
            &operands[..op.arity()?],
        ));
        Some(())
    }

    fn bulk(&mut self) -> Option<()> {
        let op = self.pick(|op| op.class() == OpClass::Bulk)?;
        let most = self.random.u32(..REGION_SIZE as u32);
        let (to, written) = self.place(most.into(), 1, true)?;
        let (from, payload) = match self.place(most.into(), 1, false)? {
            _ if op == Op::MEMSET => (self.operand(Type::I8), written.to_payload()),
            (_, read) if op == Op::MEMCPY && read.space == written.space => return None,
            (from, read) => (from, Access::copy_payload(written, read)),
        };
        let length = self.index(most);
        self.builder.add(
            NewNode::new(op, Type::VOID).payload(payload),
            &[to, from, length],
        );
        Some(())
    }
}
