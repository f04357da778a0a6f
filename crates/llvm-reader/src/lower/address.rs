//! Lowers pointer casts and `getelementptr`. The constant offset is added last, where an addressing
//! mode looks for it.

use dagsel_runtime::ir::{Flags, NodeId, Op, ParameterKind, Space, Type};

use super::function::Lowering;
use super::offset::Offset;
use crate::ast::Operation;
use crate::types::TypeId;
use crate::{Result, error};

/// How many constant offsets and masks are searched for the object that an integer points into.
const MOST_OFFSETS: usize = 8;

impl Lowering<'_> {
    pub fn element_pointer(&mut self, pointee: TypeId, operation: &Operation) -> Result<NodeId> {
        let ty = self.layouts.value_type(operation.ty, operation.span)?;
        let offset = Offset::of(self.layouts, pointee, &operation.operands[1..])?;
        let base = self.node(&operation.operands[0])?;
        let base = self.splat(base, ty.lanes());
        let Some(index_type) = self.layouts.of(operation.ty, operation.span)?.narrow_index else {
            return self.add_offset(base, offset, operation.flags);
        };
        // The bits above the index width stay as they are.
        let low = self.resize(base, ty.with_element(index_type), Op::ZEXT);
        let low = self.add_offset(low, offset, Flags::NONE)?;
        let parts = [
            self.resize(low, ty, Op::ZEXT),
            self.apply_constant(Op::AND, base, !index_type.mask()),
        ];
        Ok(self.apply(Op::OR, &parts))
    }

    fn add_offset(&mut self, mut address: NodeId, offset: Offset, flags: Flags) -> Result<NodeId> {
        // Reordering the terms of a sum preserves `nuw`, but not `nsw`.
        let (ty, sum_flags) = (self.type_of(address), flags & Flags::NUW);
        for (index, stride) in offset.scaled {
            let index = self.node(index)?;
            let index = self.splat(index, ty.lanes());
            let index = self.resize(index, ty, Op::SEXT);
            let bytes = self.scale(index, stride, ty, flags);
            address = self.arithmetic(Op::ADD, ty, sum_flags, &[address, bytes]);
        }
        Ok(self.displace(address, offset.constant, sum_flags))
    }

    /// A cast from or to a pointer. It at most changes the width, but a null pointer stays null.
    pub fn pointer_cast(&mut self, ty: Type, cast: &Operation) -> Result<NodeId> {
        let pointer = self.node(&cast.operands[0])?;
        let resized = self.resize(pointer, ty, Op::ZEXT);
        let space_of = |ty| self.layouts.types.address_space(ty);
        if let (None, Some(number)) = (space_of(cast.operands[0].ty), space_of(cast.ty)) {
            return self.pointer_from_integer(resized, number, cast);
        }
        let (flavour, numbers) = (
            self.context.flavour,
            space_of(cast.operands[0].ty).zip(space_of(cast.ty)),
        );
        let Some((from, to)) = numbers else {
            return Ok(resized);
        };
        let flat = match (flavour.space(from), flavour.space(to)) {
            (Some(space), Some(Space::GENERIC)) if !ty.is_vector() => {
                self.through_aperture(space, pointer)
            }
            (Some(space), Some(Space::GENERIC)) if self.context.aperture(space).is_some() => {
                return Err(error(
                    "this cast of a vector of pointers is not supported",
                    cast.span,
                ));
            }
            _ => None,
        };
        let resized = flat.unwrap_or(resized);
        let Some([old_null, new_null]) = self.context.differing_nulls(cast) else {
            return Ok(resized);
        };
        // An object's address is never null, and a test would keep a slot from being promoted.
        if matches!(
            self.builder.function()[pointer].op,
            Op::FRAME_ADDRESS | Op::GLOBAL_ADDRESS
        ) {
            return Ok(resized);
        }
        let old_null = self.builder.constant(self.type_of(pointer), old_null);
        let (is_null, new_null) = (
            self.compare(Op::SETEQ, pointer, old_null),
            self.builder.constant(ty, new_null),
        );
        Ok(self.choose(is_null, new_null, resized))
    }

    fn pointer_from_integer(
        &mut self,
        value: NodeId,
        number: u32,
        cast: &Operation,
    ) -> Result<NodeId> {
        let (function, mut base) = (self.builder.function(), value);
        let constant = |node, index| function.constant(function.operand(node, index)?);
        let mut is_cut = false;
        for _ in 0..MOST_OFFSETS {
            let op = function[base].op;
            let (Op::ADD | Op::SUB | Op::AND | Op::OR, Some(constant)) = (op, constant(base, 1))
            else {
                break;
            };
            is_cut |= op == Op::AND && constant >> 32 == 0;
            base = function.operands(base)[0];
        }
        let base = &function[base];
        let is_object = match base.op {
            Op::ARG => function
                .signature
                .parts()
                .nth(base.payload as usize)
                .is_some_and(|it| function.signature.parameters[it.0].kind != ParameterKind::Value),
            op => matches!(op, Op::FRAME_ADDRESS | Op::GLOBAL_ADDRESS | Op::CONSTANT),
        };
        match self.context.flavour.space(number) {
            Some(Space::LOCAL | Space::PRIVATE)
                if self.context.is_linked_gpu
                    && self.context.apertures.is_empty()
                    && (is_cut || base.op == Op::ZEXT) =>
            {
                let message = "on this target, a pointer into shared or local memory is a generic \
                               address, so it cannot be rebuilt from 32 bits";
                Err(error(message, cast.span))
            }
            // `infer-spaces` takes the first term of a sum for its base, which holds only for
            // `getelementptr`. It looks no further than a constant there.
            Some(Space::GENERIC) if !is_object && !self.context.is_for_cpu => {
                let zero = self.builder.constant(self.type_of(value), 0);
                Ok(self
                    .builder
                    .node(Op::ADD, self.type_of(value), &[zero, value]))
            }
            _ => Ok(value),
        }
    }

    pub fn scale(&mut self, index: NodeId, stride: u64, ty: Type, flags: Flags) -> NodeId {
        let (op, factor) = match stride {
            1 => return index,
            _ if stride.is_power_of_two() && stride.ilog2() < ty.width() => {
                (Op::SHL, stride.ilog2().into())
            }
            _ => (Op::MUL, stride),
        };
        let factor = self.builder.constant(ty, factor.into());
        self.arithmetic(op, ty, flags, &[index, factor])
    }

    /// The address `bytes` further on.
    pub fn displace(&mut self, address: NodeId, bytes: u128, flags: Flags) -> NodeId {
        let ty = self.type_of(address);
        if bytes & ty.mask() == 0 {
            return address;
        }
        let bytes = self.builder.constant(ty, bytes);
        self.arithmetic(Op::ADD, ty, flags, &[address, bytes])
    }
}
