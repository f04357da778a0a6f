//! Lowers one operation to nodes, and chooses their flags.

use dagsel_runtime::ir::{Flags, NewNode, NodeId, Op, Type};

use super::function::{Lowering, Parts};
use crate::ast::{Opcode, Operand, Operation};
use crate::{Result, error};

/// The error in ulps that the `relaxed` flag stands for.
const DIVISION_ULPS: f64 = 2.5;
const ROOT_ULPS: f64 = 3.0;

impl Lowering<'_> {
    /// Gives the parts of the operation's type.
    pub fn operation(&mut self, operation: &Operation) -> Result<Parts> {
        let Operation {
            ty, flags, span, ..
        } = *operation;
        let operands = operation.operands;
        let value_type = || self.layouts.value_type(ty, span);
        let node = match &operation.opcode {
            Opcode::Plain(op) if self.is_on_limbs(operation) => {
                return self.limb_operation(*op, operation);
            }
            Opcode::BitCast if self.is_on_limbs(operation) => return self.limb_cast(operation),
            Opcode::Plain(op) => {
                let (ty, first) = (value_type()?, self.node(&operands[0])?);
                match operands.get(1) {
                    Some(second) => {
                        let second = self.node(second)?;
                        self.arithmetic(*op, ty, flags, &[first, second])
                    }
                    None => self.arithmetic(*op, ty, flags, &[first]),
                }
            }
            Opcode::Always(truth) => self.builder.constant(value_type()?, (*truth).into()),
            Opcode::PointerCast => self.pointer_cast(value_type()?, operation)?,
            Opcode::BitCast => {
                let (ty, node) = (value_type()?, self.node(&operands[0])?);
                self.bit_cast(node, ty, operation)?
            }
            Opcode::ExtractElement => self.extract_element(operands)?,
            Opcode::InsertElement => self.insert_element(operands)?,
            Opcode::ShuffleVector => self.shuffle(value_type()?, operands)?,
            Opcode::GetElementPtr(pointee) => self.element_pointer(*pointee, operation)?,
            Opcode::Alloca(allocated, align) => self.alloca(*allocated, *align, operation)?,
            Opcode::Select => return self.select(flags, operands),
            Opcode::Freeze => return self.freeze(&operands[0]),
            Opcode::Phi => {
                let parts = self.layouts.parts(ty, span)?;
                return Ok(parts.iter().map(|(_, ty)| self.builder.phi(*ty)).collect());
            }
            Opcode::ExtractValue(indices) | Opcode::InsertValue(indices) => {
                return self.member_access(indices, operation);
            }
            Opcode::Load(memory) => return self.load(*memory, operation),
            Opcode::Store(memory) => return self.store(*memory, &operands[0], &operands[1]),
            Opcode::Atomic(op, memory) => return self.atomic(*op, *memory, operands),
            Opcode::Call(callee, call) => return self.call(*callee, call, operation),
            Opcode::Assembly(assembly, call) => return self.assembly(assembly, call, operation),
            Opcode::IndirectCall(call) => return self.indirect_call(call, operation),
            Opcode::Fence(order) => {
                return Ok(self.fence(Op::FENCE, order.consistency | self.context.all_memories));
            }
            Opcode::Terminator(_) => return Err(error("a terminator is not a value", span)),
        };
        Ok(Parts::One(node))
    }

    /// A node that has no result.
    pub fn effect(&mut self, node: NewNode, operands: &[NodeId]) -> Parts {
        self.builder.add(node, operands);
        Parts::None
    }

    /// A node with `flags`, and with `relaxed` where they or the metadata allow it.
    pub fn arithmetic(&mut self, op: Op, ty: Type, flags: Flags, operands: &[NodeId]) -> NodeId {
        let accuracy =
            (self.accuracy).or(self.float_accuracy.filter(|_| ty.element() == Type::F32));
        let is_relaxed = match op {
            Op::FDIV if accuracy >= Some(DIVISION_ULPS) => true,
            Op::FSQRT if accuracy >= Some(ROOT_ULPS) => true,
            _ => {
                flags.contains(Flags::AFN)
                    && matches!(op, Op::FDIV | Op::FSQRT) | op.permitted_ulps().is_some()
            }
        };
        let flags = if is_relaxed {
            flags | Flags::RELAXED
        } else {
            flags
        };
        let node = NewNode::new(op, ty).flags(flags);
        match self.denormals.flushes() && op.is_float_arithmetic() {
            true => self.without_denormals(node, operands),
            false => self.builder.add(node, operands),
        }
    }

    fn bit_cast(&mut self, node: NodeId, ty: Type, operation: &Operation) -> Result<NodeId> {
        match self.type_of(node) {
            from if from == ty => Ok(node),
            from if from.size_in_bits() == ty.size_in_bits() => {
                Ok(self.builder.node(Op::BITCONVERT, ty, &[node]))
            }
            _ => Err(error(
                "a `bitcast` cannot change the number of bits",
                operation.span,
            )),
        }
    }

    fn select(&mut self, flags: Flags, operands: &[Operand]) -> Result<Parts> {
        let condition = self.node(&operands[0])?;
        let (if_true, if_false) = (self.parts(&operands[1])?, self.parts(&operands[2])?);
        let pairs = if_true.nodes().iter().zip(if_false.nodes());
        let choose = |(a, b): (&NodeId, &NodeId)| {
            self.arithmetic(Op::SELECT, self.type_of(*a), flags, &[condition, *a, *b])
        };
        Ok(pairs.map(choose).collect())
    }

    fn freeze(&mut self, operand: &Operand) -> Result<Parts> {
        let parts = self.parts(operand)?;
        let freeze = |part: &NodeId| self.builder.node(Op::FREEZE, self.type_of(*part), &[*part]);
        Ok(parts.nodes().iter().map(freeze).collect())
    }

    /// `extractvalue` and `insertvalue` only rearrange parts.
    fn member_access(&mut self, indices: &[u64], operation: &Operation) -> Result<Parts> {
        let aggregate = &operation.operands[0];
        let whole = self.parts(aggregate)?;
        let (mut ty, mut start) = (aggregate.ty, 0);
        for index in indices {
            let member = self.layouts.member(ty, *index);
            let member = member.ok_or_else(|| error("there is no such member", operation.span))?;
            (ty, start) = (member.ty, start + member.first_part as usize);
        }
        let (before, rest) = whole.nodes().split_at(start);
        let (member, after) =
            rest.split_at(self.layouts.of(ty, aggregate.span)?.part_count as usize);
        Ok(match operation.operands.get(1) {
            Some(inserted) => {
                let inserted = self.parts(inserted)?;
                [before, inserted.nodes(), after]
                    .into_iter()
                    .flatten()
                    .copied()
                    .collect()
            }
            None => member.iter().copied().collect(),
        })
    }
}
