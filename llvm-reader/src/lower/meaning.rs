//! What an intrinsic or an OpenCL built-in function stands for, and the nodes that say so.
//!
//! Which function has which meaning is in `intrinsic` and `builtin`.

use dagsel_runtime::eval::float_from_f64;
use dagsel_runtime::ir::{Access, Flags, NewNode, NodeId, Op, Type};

use super::conversion::Conversion;
use super::formula::{FloatFormula, IntegerFormula};
use super::function::{Lowering, Parts};
use super::image::Image;
use super::sub_group::SubGroup;
use crate::Result;
use crate::ast::{Argument, ItemId, Memory, Operand, Operation};

#[derive(Clone, Copy, Debug)]
pub enum Meaning {
    /// A hint or debug information.
    Nothing,
    /// The first argument.
    Identity,
    /// An operation without operands or result. The arguments are ignored.
    Effect(Op),
    /// One node. A scalar argument of a vector operation goes into every lane.
    Node(Op),
    /// The same, with `relaxed`.
    Native(Op),
    /// The same, with `relaxed` in OpenCL and in shaders, where only native functions give it.
    Transcendental(Op),
    /// `1 / x`, `relaxed`.
    Reciprocal,
    /// `1 / sqrt(x)`, `relaxed`.
    ReciprocalRoot,
    /// The first operation, or the second with its flags if the last argument is true.
    PoisonIfAsked(Op, Op, Flags),
    /// A funnel shift, and the rotate that it is when both halves are the same.
    Funnel(Op, Op),
    /// A result, and whether it overflowed.
    Overflow(Op),
    /// The first operation on the first two arguments, then the second on that and the third.
    Chain(Op, Op),
    /// Ignores a NaN like the first operation, and orders zeros like the second.
    NumberOrder(Op, Op),
    /// -1, 0 or 1, by the comparisons for less and for greater.
    ThreeWay(Op, Op),
    /// Folds a vector's lanes, after a start value if there is one.
    Reduce(Op),
    /// `memcpy`, `memmove` or `memset`.
    Bulk(Op),
    /// An atomic operation on a pointer and the other arguments, or the number 1 if there are none.
    Atomic(Op),
    /// One of OpenCL 2's atomics on a pointer and a value, whose ordering and scope are ignored.
    Fetch(Op),
    /// An atomic load or store, likewise.
    AtomicAccess(Op),
    /// `vloadN` or `vstoreN`: a vector at an index, in memory that is aligned only for its lanes.
    VectorAccess(Op),
    /// On signed numbers, or else on unsigned ones.
    Integer(IntegerFormula, bool),
    Float(FloatFormula),
    /// `bitselect` if it goes by bit, and else `select`.
    Selection {
        by_bit: bool,
    },
    Convert(Conversion),
    SubGroup(SubGroup),
    Image(Image),
    /// The first argument, an integer, at the result's width.
    Resize,
    LocalLinearId,
    GlobalLinearId,
    /// A work-item operation in a fixed dimension, or in none.
    WorkItem(Op, Option<u8>),
    /// A work-item function whose argument is the dimension.
    Query(Query),
}

#[derive(Clone, Copy, Debug)]
pub enum Query {
    /// An operation that gives 0 past the last dimension.
    Id(Op),
    /// An operation that gives 1 past the last dimension.
    Size(Op),
    GlobalId,
}

const DIMENSIONS: u8 = 3;

const ATOMIC: Memory = Memory {
    align: None,
    volatile: false,
    atomic: true,
};

impl Lowering<'_> {
    /// The result of a call, or none if the function is called with the wrong number of arguments.
    pub fn known_call(
        &mut self,
        (item, meaning): (ItemId, Meaning),
        arguments: &[Argument],
        call: &Operation,
    ) -> Result<Option<Parts>> {
        let parts = match (meaning, &call.operands[..]) {
            (Meaning::Nothing, _) => {
                let results = self.layouts.parts(call.ty, call.span)?;
                results
                    .iter()
                    .map(|(_, ty)| self.builder.constant(*ty, 0))
                    .collect()
            }
            (Meaning::Identity, [value, ..]) => self.parts(value)?,
            (Meaning::Effect(op), _) => self.effect(NewNode::new(op, Type::VOID), &[]),
            (Meaning::Overflow(op), [_, _]) => {
                let operands = self.nodes(&call.operands)?;
                let ty = self.type_of(operands[0]);
                let value = self.builder.node(op, ty, &operands);
                let overflow = NewNode::new(Op::RESULT, ty.with_element(Type::I1)).payload(1);
                [value, self.builder.add(overflow, &[value])]
                    .into_iter()
                    .collect()
            }
            (Meaning::Bulk(op), [_, _, _, _]) => self.bulk(op, &call.operands, arguments)?,
            (Meaning::Atomic(op), [pointer, values @ ..]) => {
                let mut values = self.nodes(values)?;
                if values.is_empty() {
                    let ty = self.layouts.value_type(call.ty, call.span)?;
                    values.push(self.builder.constant(ty, 1));
                }
                Parts::One(self.atomic_node(op, Memory::default(), pointer, &values)?)
            }
            (Meaning::Fetch(op), [pointer, value, ..]) => {
                let value = self.node(value)?;
                Parts::One(self.atomic_node(op, Memory::default(), pointer, &[value])?)
            }
            (Meaning::AtomicAccess(Op::LOAD), [_, ..]) => self.load(ATOMIC, call)?,
            (Meaning::AtomicAccess(Op::STORE), [pointer, value, ..]) => {
                self.store(ATOMIC, value, pointer)?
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
            (Meaning::Image(image), _) => {
                let (operands, symbol) = (self.nodes(&call.operands)?, self.tables.symbol(item));
                let results = self.layouts.parts(call.ty, call.span)?;
                let ty = results.first().map_or(Type::VOID, |(_, ty)| *ty);
                return Ok(self.image((image, symbol), ty, &operands));
            }
            _ => {
                let operands = self.nodes(&call.operands)?;
                let ty = self.layouts.value_type(call.ty, call.span)?;
                return Ok(self
                    .pure_call(meaning, ty, call.flags, operands)
                    .map(Parts::One));
            }
        };
        Ok(Some(parts))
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
            (Meaning::Native(op), _) => self.lanewise(op, ty, relaxed, operands)?,
            (Meaning::Transcendental(op), _) => self.lanewise(
                op,
                ty,
                if self.is_approximate { relaxed } else { flags },
                operands,
            )?,
            (Meaning::Reciprocal, &[x]) => self.reciprocal(x, ty, relaxed),
            (Meaning::ReciprocalRoot, &[x]) => {
                let root = self.arithmetic(Op::FSQRT, ty, relaxed, &[x]);
                self.reciprocal(root, ty, relaxed)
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
            (Meaning::Chain(first, second), &[a, b, c]) => {
                let inner = self.lanewise(first, ty, flags, vec![a, b])?;
                self.lanewise(second, ty, flags, vec![inner, c])?
            }
            (Meaning::NumberOrder(ignoring, ordering), [_, _]) => {
                let number = self.arithmetic(ignoring, ty, flags, &operands);
                // OpenCL's `fmin` and `fmax` leave open which of two zeros they give.
                if self.is_approximate || flags.contains(Flags::NSZ) {
                    return Some(number);
                }
                let are_numbers = self
                    .builder
                    .node(Op::SETO, ty.with_element(Type::I1), &operands);
                let ordered = self.builder.node(ordering, ty, &operands);
                self.builder
                    .node(Op::SELECT, ty, &[are_numbers, ordered, number])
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
            (Meaning::Resize, &[value]) => self.resize(value, ty, Op::ZEXT),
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
            atomic: false,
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
        let mut value = self
            .builder
            .constant(ty, matches!(query, Query::Size(_)).into());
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
        let [group, size, local] = [Op::GROUP_ID, Op::LOCAL_SIZE, Op::LOCAL_ID]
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
