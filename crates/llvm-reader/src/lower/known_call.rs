//! Lowers a call of an intrinsic or a built-in function, by its [`Meaning`].

use dagsel_runtime::eval::float_from_f64;
use dagsel_runtime::ir::{Access, Consistency, Flags, NewNode, NodeId, Op, Type};

use super::function::{Lowering, Parts};
use super::meaning::{INFINITE, Meaning, Query, SubGroup};
use super::ordering::atomic_memory;
use crate::Result;
use crate::ast::{Argument, ItemId, Memory, Operand, Operation};

pub(super) const DIMENSIONS: u8 = 3;

impl Lowering<'_> {
    /// The result of a call, or none if the function is called with the wrong number of arguments.
    pub fn known_call(
        &mut self,
        (item, meaning): (ItemId, Meaning),
        arguments: &[Argument],
        call: &Operation,
    ) -> Result<Option<Parts>> {
        if let Meaning::Warp(_) | Meaning::WarpBarrier = meaning {
            self.require_members(item, call)?;
        }
        if self.context.has_independent_lanes && self.needs_all_lanes(item, meaning) {
            self.effect(NewNode::new(Op::LANE_BARRIER, Type::VOID), &[]);
        }
        let parts = match (meaning, call.operands) {
            (Meaning::Nothing, _) => {
                let results = self.layouts.parts(call.ty, call.span)?;
                results
                    .iter()
                    .map(|(_, ty)| self.builder.constant(*ty, 0))
                    .collect()
            }
            (Meaning::Identity, [value, ..]) => self.parts(value)?,
            (Meaning::FullFence(op, scope), _) => self.fence(op, scope | self.context.all_memories),
            (Meaning::Fence(fence), operands) => self.fence_call(fence, operands),
            (Meaning::WarpBarrier, _) => {
                self.effect(NewNode::new(Op::LANE_BARRIER, Type::VOID), &[])
            }
            (Meaning::Trap, _) => {
                let always = self.builder.constant(Type::I1, 1);
                self.trap_if(always, item)
            }
            (Meaning::Overflow(op), [_, _]) => {
                let operands = self.nodes(call.operands)?;
                let ty = self.type_of(operands[0]);
                let value = self.builder.node(op, ty, &operands);
                let overflow = NewNode::new(Op::RESULT, ty.with_element(Type::I1)).payload(1);
                [value, self.builder.add(overflow, &[value])]
                    .into_iter()
                    .collect()
            }
            (Meaning::Bulk(op), [_, _, _, _]) => self.bulk(op, call.operands, arguments)?,
            (Meaning::Atomic(op, scope), [pointer, values @ ..]) => {
                let mut values = self.nodes(values)?;
                if values.is_empty() {
                    let ty = self.layouts.value_type(call.ty, call.span)?;
                    values.push(self.builder.constant(ty, 1));
                }
                let memory = atomic_memory(Consistency::MONOTONIC | scope);
                Parts::One(self.atomic_node(op, memory, pointer, &values)?)
            }
            (Meaning::OrderedAtomic(atomic), _) => return self.atomic_call(atomic, call),
            (Meaning::Load, [_, ..]) => {
                let memory = Memory {
                    is_invariant: true,
                    ..Memory::default()
                };
                self.load(memory, call)?
            }
            (Meaning::VectorAccess(Op::LOAD), [index, pointer]) => {
                let ty = self.layouts.value_type(call.ty, call.span)?;
                let (address, access) = self.vector_place(ty, index, pointer)?;
                Parts::One(self.builder.load(ty, address, access))
            }
            (Meaning::VectorAccess(Op::STORE), [value, index, pointer]) => {
                let value = self.node(value)?;
                let (address, access) = self.vector_place(self.type_of(value), index, pointer)?;
                self.builder.store(value, address, access);
                Parts::None
            }
            (Meaning::WorkGroup(group), _) => {
                let (operands, ty) = (
                    self.nodes(call.operands)?,
                    self.layouts.value_type(call.ty, call.span)?,
                );
                return Ok(self
                    .work_group((group, item), ty, &operands)
                    .map(Parts::One));
            }
            (Meaning::ToSpace(space), [pointer]) => {
                let (pointer, ty) = (
                    self.node(pointer)?,
                    self.layouts.value_type(call.ty, call.span)?,
                );
                let number = self.layouts.types.address_space(call.ty).unwrap_or(0);
                let null = self
                    .builder
                    .constant(ty, self.context.flavour.null(number) as u128);
                let (is_there, resized) = (
                    self.is_in_space(space, pointer),
                    self.resize(pointer, ty, Op::ZEXT),
                );
                Parts::One(self.choose(is_there, resized, null))
            }
            (Meaning::Block(block), []) => {
                let ty = self.layouts.value_type(call.ty, call.span)?;
                Parts::One(self.block_pointer((item, block), ty, call.span)?)
            }
            (Meaning::Image(image), _) => {
                let (operands, symbol) = (self.nodes(call.operands)?, self.tables.symbol(item));
                let results = self.layouts.parts(call.ty, call.span)?;
                let ty = results.first().map_or(Type::VOID, |(_, ty)| *ty);
                return Ok(self.image((image, symbol), ty, &operands));
            }
            _ => {
                let operands = self.nodes(call.operands)?;
                let ty = self.layouts.value_type(call.ty, call.span)?;
                return Ok(self
                    .pure_call(meaning, ty, call.flags, operands)
                    .map(Parts::One));
            }
        };
        Ok(Some(parts))
    }

    /// Whether OpenCL requires all work-items of the sub-group to make this call.
    fn needs_all_lanes(&self, item: ItemId, meaning: Meaning) -> bool {
        match meaning {
            Meaning::SubGroup(SubGroup::Shuffle(_)) => {
                (self.context.unit.items[item.index()].name).contains("broadcast")
            }
            Meaning::SubGroup(SubGroup::Vote { .. } | SubGroup::Fold(..)) => true,
            _ => matches!(meaning, Meaning::WorkGroup(_)),
        }
    }

    fn is_in_class(&mut self, x: NodeId, classes: u32, ty: Type, as_mask: bool) -> NodeId {
        let classes = self.builder.constant(Type::I32, classes.into());
        let holds = self
            .builder
            .node(Op::IS_FPCLASS, ty.with_element(Type::I1), &[x, classes]);
        self.resize(holds, ty, if as_mask { Op::SEXT } else { Op::ZEXT })
    }

    fn pure_call(
        &mut self,
        meaning: Meaning,
        ty: Type,
        flags: Flags,
        operands: Vec<NodeId>,
    ) -> Option<NodeId> {
        let relaxed = flags | Flags::RELAXED;
        Some(match (meaning, &operands[..]) {
            (Meaning::Node(op), _) => self.lanewise(op, ty, flags, operands)?,
            (Meaning::Rounded(Op::FDIV), &[x]) => self.reciprocal(x, ty, Flags::NONE),
            (Meaning::Rounded(op), _) => self.lanewise(op, ty, Flags::NONE, operands)?,
            (Meaning::Native(op), _) => self.lanewise(op, ty, relaxed, operands)?,
            (Meaning::RoughQuotient, _) => {
                self.lanewise(Op::FDIV, ty, flags | Flags::AFN, operands)?
            }
            (Meaning::Reciprocal, &[x]) => self.reciprocal(x, ty, relaxed),
            (Meaning::ReciprocalRoot, &[x]) => {
                let root = self.arithmetic(Op::FSQRT, ty, relaxed, &[x]);
                self.reciprocal(root, ty, relaxed | Flags::AFN)
            }
            (Meaning::PoisonIfAsked(total, partial, promise), &[x, is_asked]) => {
                match self.builder.function().constant(is_asked)? {
                    0 => self.builder.node(total, ty, &[x]),
                    _ => self.arithmetic(partial, ty, promise, &[x]),
                }
            }
            (Meaning::Funnel(_, rotate), &[high, low, amount]) if high == low => {
                self.builder.node(rotate, ty, &[high, amount])
            }
            (Meaning::Funnel(shift, _), [_, _, _]) => self.builder.node(shift, ty, &operands),
            (Meaning::RoundToInteger(rounding), &[x]) => {
                let whole = self.arithmetic(rounding, self.type_of(x), flags, &[x]);
                // Out of range, the result is any number but no poison.
                self.builder.node(Op::FP_TO_SINT_SAT, ty, &[whole])
            }
            (Meaning::IntegerPower, &[x, n]) => self.integer_power(flags, x, n)?,
            (Meaning::Chain(first, second), &[a, b, c]) => {
                let inner = self.lanewise(first, ty, flags, vec![a, b])?;
                self.lanewise(second, ty, flags, vec![inner, c])?
            }
            (Meaning::NumberOrder(op, merge), &[a, b]) if ty.is_float() => {
                let operands = [a, b].map(|it| self.as_operand(it));
                let number = self.arithmetic(op, ty, flags, &operands);
                let is_nonzero = |it| {
                    self.builder
                        .function()
                        .constant(it)
                        .is_some_and(|bits| u128::from(bits) & ty.mask() >> 1 != 0)
                };
                if flags.contains(Flags::NSZ) || operands.into_iter().any(is_nonzero) {
                    return Some(number);
                }
                // Equal numbers differ at most in the sign of a zero.
                let are_equal = self.compare(Op::SETOEQ, operands[0], operands[1]);
                let bits = operands.map(|it| self.reinterpret(it, ty.to_int()));
                let merged = self.apply(merge, &bits);
                let merged = self.reinterpret(merged, ty);
                self.choose(are_equal, merged, number)
            }
            (Meaning::ThreeWay(less, greater), [_, _]) => {
                let signs = [greater, less].map(|op| {
                    let holds = self.builder.node(op, ty.with_element(Type::I1), &operands);
                    self.builder.node(Op::ZEXT, ty, &[holds])
                });
                self.builder.node(Op::SUB, ty, &signs)
            }
            (Meaning::Reduce(op), [start @ .., vector]) if start.len() <= 1 => {
                let values = start.iter().copied().chain(self.lanes(*vector));
                values.reduce(|sum, lane| self.arithmetic(op, ty, flags, &[sum, lane]))?
            }
            (Meaning::WorkItem(Op::IMPLICIT_ARGS, _), []) => {
                self.builder.node(Op::IMPLICIT_ARGS, ty, &[])
            }
            (Meaning::WorkItem(op, dimension), []) => {
                let value = self.work_item(op, dimension);
                self.resize(value, ty, Op::ZEXT)
            }
            (Meaning::Integer(formula, is_signed), _) => {
                self.integer_formula(formula, is_signed, ty, &operands)?
            }
            (Meaning::Float(formula), _) => self.float_formula(formula, ty, flags, &operands)?,
            (Meaning::Selection { by_bit }, _) => self.selection(by_bit, &operands)?,
            (Meaning::Convert(conversion), &[value]) => self.convert(conversion, ty, value)?,
            (Meaning::SubGroup(call), _) => self.sub_group(call, ty, &operands)?,
            (Meaning::Warp(call), _) => self.warp(call, &operands)?,
            (Meaning::Ptx(formula), _) => self.ptx_formula(formula, &operands)?,
            (Meaning::Constant(number), []) => self.builder.constant(ty, number.into()),
            (Meaning::IsInSpace(space), &[pointer]) => self.is_in_space(space, pointer),
            (Meaning::FenceFlags, &[pointer]) => self.fence_flags(ty, pointer),
            (Meaning::IsInClass(classes), &[x]) => self.is_in_class(x, classes, ty, ty.is_vector()),
            (Meaning::IsInfinite, &[x]) => {
                self.is_in_class(x, INFINITE, ty, self.context.is_by_recipe)
            }
            (Meaning::LocalLinearId, []) => {
                let id = self.local_linear_id();
                self.resize(id, ty, Op::ZEXT)
            }
            (Meaning::GlobalLinearId, []) => self.global_linear_id(ty),
            (Meaning::Query(query), &[dimension]) => self.query(query, dimension, ty),
            _ => return None,
        })
    }

    fn lanewise(
        &mut self,
        op: Op,
        ty: Type,
        flags: Flags,
        mut operands: Vec<NodeId>,
    ) -> Option<NodeId> {
        if op != Op::IS_FPCLASS {
            operands
                .iter_mut()
                .for_each(|operand| *operand = self.splat(*operand, ty.lanes()));
        }
        if let (Op::FLDEXP, [_, exponent]) = (op, &mut operands[..])
            && self.type_of(*exponent).width() < 32
        {
            *exponent = self.resize(*exponent, ty.with_element(Type::I32), Op::SEXT);
        }
        (op.arity() == Some(operands.len())).then(|| self.arithmetic(op, ty, flags, &operands))
    }

    fn reciprocal(&mut self, x: NodeId, ty: Type, flags: Flags) -> NodeId {
        let one = self.builder.constant(ty, float_from_f64(ty.element(), 1.0));
        self.arithmetic(Op::FDIV, ty, flags, &[one, x])
    }

    /// The operands are a destination, a source or a byte, a length, and whether it is volatile.
    fn bulk(&mut self, op: Op, operands: &[Operand], arguments: &[Argument]) -> Result<Parts> {
        let volatile = operands[3].literal() != Some(0);
        let memory = |index: usize| Memory {
            align: arguments[index].align,
            volatile,
            ..Memory::default()
        };
        let (destination, to) = self.access(&operands[0], memory(0), 1)?;
        let (source, payload) = if op == Op::MEMSET {
            (self.node(&operands[1])?, to.to_payload())
        } else {
            let (source, from) = self.access(&operands[1], memory(1), 1)?;
            (source, Access::copy_payload(to, from))
        };
        let length = self.node(&operands[2])?;
        Ok(self.effect(
            NewNode::new(op, Type::VOID).payload(payload),
            &[destination, source, length],
        ))
    }

    pub fn work_item(&mut self, op: Op, dimension: Option<u8>) -> NodeId {
        let dimension = dimension.map(|number| self.builder.constant(Type::I32, number.into()));
        self.builder.node(op, Type::I32, dimension.as_slice())
    }

    fn query(&mut self, query: Query, dimension: NodeId, ty: Type) -> NodeId {
        let known = self.builder.function().constant(dimension);
        if let Some(number) = known.filter(|number| *number < DIMENSIONS.into()) {
            return self.query_in(query, number as u8, ty);
        }
        let mut value = self.builder.constant(
            ty,
            matches!(query, Query::Size(_) | Query::EnqueuedSize).into(),
        );
        for number in (0..DIMENSIONS).rev().filter(|_| known.is_none()) {
            let candidate = self
                .builder
                .constant(self.type_of(dimension), number.into());
            let is_meant = self
                .builder
                .node(Op::SETEQ, Type::I1, &[dimension, candidate]);
            let answer = self.query_in(query, number, ty);
            value = self
                .builder
                .node(Op::SELECT, ty, &[is_meant, answer, value]);
        }
        value
    }

    fn query_in(&mut self, query: Query, dimension: u8, ty: Type) -> NodeId {
        let query = match query {
            Query::EnqueuedSize => Query::Size(self.context.enqueued_size()),
            _ => query,
        };
        if let Query::Id(op) | Query::Size(op) = query {
            let value = self.work_item(op, Some(dimension));
            return self.resize(value, ty, Op::ZEXT);
        }
        let id = self.id_in_grid(dimension);
        let offset = self.work_item(Op::GLOBAL_OFFSET, Some(dimension));
        // No launch has a global id beyond 32 bits.
        let id = self.arithmetic(Op::ADD, Type::I32, Flags::NUW, &[id, offset]);
        self.resize(id, ty, Op::ZEXT)
    }

    /// Without its offset, an id is less than the global size, which is an `i32`.
    fn id_in_grid(&mut self, dimension: u8) -> NodeId {
        let [group, size, local] = [Op::GROUP_ID, self.context.enqueued_size(), Op::LOCAL_ID]
            .map(|op| self.work_item(op, Some(dimension)));
        let first = self.arithmetic(Op::MUL, Type::I32, Flags::NUW, &[group, size]);
        self.arithmetic(Op::ADD, Type::I32, Flags::NUW, &[first, local])
    }

    fn global_linear_id(&mut self, ty: Type) -> NodeId {
        let mut id = self.builder.constant(ty, 0);
        for dimension in (0..DIMENSIONS).rev() {
            let size = self.work_item(Op::GLOBAL_SIZE, Some(dimension));
            let [size, own] =
                [size, self.id_in_grid(dimension)].map(|it| self.resize(it, ty, Op::ZEXT));
            let before = self.apply(Op::MUL, &[id, size]);
            id = self.apply(Op::ADD, &[before, own]);
        }
        id
    }
}
