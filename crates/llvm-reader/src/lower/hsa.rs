//! What IR for `amdgcn` assumes about its launch: the dispatch packet, the hidden arguments, and the
//! apertures through which a generic pointer reaches local and private memory.
//!
//! A load of a known field becomes the work-item operation that it stands for, so such IR also runs
//! on other targets. Any other use of the two blocks needs a target that binds their intrinsics.

use dagsel_diagnostics::Span;
use dagsel_runtime::ir::{Access, Flags, NewNode, NodeId, Op, Prototype, Space, Type};

use super::block_pointer::BlockPointer;
use super::function::{Called, Lowering};
use super::meaning::LaunchBlock;
use crate::ast::ItemId;
use crate::{Result, error};

/// The `Symbol`s of the operations that make a generic pointer from a 32-bit one.
pub const APERTURES: [(Space, &str); 2] = [
    (Space::LOCAL, "dagsel.flat.local"),
    (Space::PRIVATE, "dagsel.flat.private"),
];

impl Lowering<'_> {
    pub fn block_pointer(
        &mut self,
        (item, block): (ItemId, LaunchBlock),
        ty: Type,
        call: Span,
    ) -> Result<NodeId> {
        if block == LaunchBlock::HiddenArguments && self.context.unit.has_old_code_object {
            let message = "the hidden arguments are read as code object version 5 has them, and this file is for an older one";
            return Err(error(message, call));
        }
        let is_bound = self
            .context
            .target
            .has_operation(&self.context.unit.items[item.index()].name);
        let node = match is_bound {
            true => {
                let symbol = self.tables.symbol(item);
                (self.builder).add(NewNode::new(Op::CALL, ty).payload(symbol.0.into()), &[])
            }
            false => {
                // Any value serves that is no constant, and differs between the blocks.
                let start = self.builder.node(Op::IMPLICIT_ARGS, Type::I32, &[]);
                let start = self.resize(start, ty, Op::ZEXT);
                self.apply_constant(Op::XOR, start, 1 + block as u128)
            }
        };
        let unbound = (!is_bound).then_some(call);
        // An older node is in the list already.
        if self.block_pointers.last().is_none_or(|it| it.node < node) {
            self.block_pointers.push(BlockPointer {
                node,
                block,
                unbound,
            });
        }
        Ok(node)
    }

    /// The value of a load, if it reads only known fields of a block.
    pub fn launch_field(&mut self, ty: Type, address: NodeId, access: Access) -> Option<NodeId> {
        if self.block_pointers.is_empty()
            || !access.is_plain()
            || !ty.size_in_bits().is_multiple_of(16)
        {
            return None;
        }
        let (function, mut base, mut offset) = (self.builder.function(), address, 0u64);
        while function[base].op == Op::ADD {
            offset = offset.wrapping_add(function.constant(function.operands(base)[1])?);
            base = function.operands(base)[0];
        }
        let found = self
            .block_pointers
            .binary_search_by_key(&base, |it| it.node);
        let block = self.block_pointers[found.ok()?].block;
        let end = offset.checked_add(ty.size_in_bytes().into())?;
        if block == LaunchBlock::HiddenArguments && self.context.unit.is_opencl {
            // libclc does not follow the documented layout: it has the implicit arguments there.
            (end <= 16).then_some(())?;
            let start = self.builder.node(Op::IMPLICIT_ARGS, Type::I32, &[]);
            let address = self.displace(start, offset.into(), Flags::NUW);
            let access = Access {
                space: Space::PARAM,
                ..access
            };
            return Some(self.builder.load(ty, address, access));
        }
        let whole = Type::int(ty.size_in_bits()).filter(|it| it.width() <= 64)?;
        let (mut at, mut value) = (offset, None);
        while at < end {
            let (size, field) = self.field(block, at).filter(|it| at + it.0 <= end)?;
            let field = self.resize(field, whole, Op::ZEXT);
            value = Some(value.map_or(field, |lower| {
                let placed = self.apply_constant(Op::SHL, field, (8 * (at - offset)).into());
                self.apply(Op::OR, &[lower, placed])
            }));
            at += size;
        }
        Some(self.reinterpret(value?, ty))
    }

    /// The size and the value of the field at an offset.
    fn field(&mut self, block: LaunchBlock, offset: u64) -> Option<(u64, NodeId)> {
        use LaunchBlock::{DispatchPacket, HiddenArguments};
        let (op, first, size) = match (block, offset) {
            (DispatchPacket, 4 | 6 | 8) => (self.context.enqueued_size(), 4, 2),
            (DispatchPacket, 10) => return Some((2, self.builder.constant(Type::I32, 0))),
            (DispatchPacket, 12 | 16 | 20) => (Op::GLOBAL_SIZE, 12, 4),
            (HiddenArguments, 0 | 4 | 8) => (Op::NUM_GROUPS, 0, 4),
            (HiddenArguments, 12 | 14 | 16) => (self.context.enqueued_size(), 12, 2),
            _ => return None,
        };
        Some((
            size,
            self.work_item(op, Some(((offset - first) / size) as u8)),
        ))
    }

    /// The generic pointer for a pointer into `space`, if the target has an aperture for that.
    pub fn through_aperture(&mut self, space: Space, pointer: NodeId) -> Option<NodeId> {
        let name = self.context.aperture(space)?;
        let (symbol, offset) = (
            self.tables.symbol_with(Called::Own(name), Prototype::PLAIN),
            self.resize(pointer, Type::I32, Op::ZEXT),
        );
        let call = NewNode::new(Op::CALL, Type::I64).payload(symbol.0.into());
        Some(self.builder.add(call, &[offset]))
    }
}
