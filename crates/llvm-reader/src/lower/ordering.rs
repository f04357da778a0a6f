//! OpenCL's fences and barriers, and the atomics of OpenCL 2.
//!
//! An ordering, a scope or a set of flags that is not a constant counts as the strongest.

use dagsel_runtime::ir::{Consistency, NewNode, NodeId, Op, Space, Type};

use super::function::{Lowering, Parts};
use super::meaning::{AtomicCall, FenceCall};
use crate::Result;
use crate::ast::{Memory, Operand, Operation, Order};

/// `CLK_LOCAL_MEM_FENCE`, `CLK_GLOBAL_MEM_FENCE` and `CLK_IMAGE_MEM_FENCE`.
const FENCE_FLAGS: [(u128, Consistency); 3] = [
    (LOCAL_FLAG, Consistency::NO_LOCAL),
    (GLOBAL_FLAG, Consistency::NO_GLOBAL),
    (4, Consistency::NO_IMAGE),
];
const LOCAL_FLAG: u128 = 1;
const GLOBAL_FLAG: u128 = 2;

fn ordering(operand: Option<&Operand>) -> Consistency {
    match operand.and_then(Operand::literal) {
        Some(0) => Consistency::MONOTONIC,
        Some(1 | 2) => Consistency::ACQUIRE,
        Some(3) => Consistency::RELEASE,
        Some(4) => Consistency::ACQ_REL,
        _ => Consistency::STRONGEST,
    }
}

fn scope(operand: Option<&Operand>, default: Consistency) -> Consistency {
    operand.map_or(default, |it| match it.literal() {
        Some(0) => Consistency::WORK_ITEM,
        Some(1) => Consistency::WORK_GROUP,
        Some(2) => Consistency::DEVICE,
        Some(4) => Consistency::SUB_GROUP,
        _ => Consistency::STRONGEST,
    })
}

/// The atomics of OpenCL order only their own address space.
pub fn atomic_memory(consistency: Consistency) -> Memory {
    let order = Order {
        consistency,
        is_one_space: true,
    };
    Memory {
        atomic: true,
        order,
        ..Memory::default()
    }
}

impl Lowering<'_> {
    pub fn fence_call(&mut self, call: FenceCall, operands: &[Operand]) -> Parts {
        let memories = match operands.first().and_then(Operand::literal) {
            Some(flags) => (FENCE_FLAGS.iter().filter(|it| flags & it.0 == 0))
                .fold(Consistency::STRONGEST, |all, it| all | it.1),
            None => self.context.all_memories,
        };
        let (ordering, scope) = match call {
            FenceCall::Barrier => (
                Consistency::ACQ_REL,
                scope(operands.get(1), Consistency::WORK_GROUP),
            ),
            FenceCall::SubGroupBarrier => (
                Consistency::ACQ_REL,
                scope(operands.get(1), Consistency::SUB_GROUP),
            ),
            FenceCall::InGroup(ordering) => (ordering, Consistency::WORK_GROUP),
            FenceCall::Explicit => (
                ordering(operands.get(1)),
                scope(operands.get(2), Consistency::DEVICE),
            ),
        };
        let consistency = ordering | scope | memories;
        match call {
            FenceCall::Barrier => self.fence(Op::BARRIER, consistency),
            FenceCall::SubGroupBarrier => {
                // A `lane_barrier` orders what the lanes of one sub-group do to buffers.
                if !consistency.is_met_by(Consistency::SUB_GROUP | Consistency::NO_IMAGE)
                    && memories != Consistency::NO_MEMORY
                {
                    self.fence(Op::FENCE, consistency);
                }
                self.effect(NewNode::new(Op::LANE_BARRIER, Type::VOID), &[])
            }
            _ if ordering == Consistency::MONOTONIC => Parts::None,
            _ => self.fence(Op::FENCE, consistency),
        }
    }

    /// `None` if the number of arguments is wrong.
    pub fn atomic_call(&mut self, kind: AtomicCall, call: &Operation) -> Result<Option<Parts>> {
        let (values, orderings) = match kind {
            AtomicCall::Load | AtomicCall::SetFlag | AtomicCall::ClearFlag => (0, 1),
            AtomicCall::CompareExchange => (2, 2),
            _ => (1, 1),
        };
        let Some(([pointer, values @ ..], rest)) = call.operands.split_at_checked(1 + values)
        else {
            return Ok(None);
        };
        let ordering = ordering(rest.first()) & ordering(rest.get(orderings - 1));
        let memory = atomic_memory(ordering | scope(rest.get(orderings), Consistency::DEVICE));
        Ok(Some(match kind {
            AtomicCall::Initialize => self.store(Memory::default(), &values[0], pointer)?,
            AtomicCall::Load => self.load(memory, call)?,
            AtomicCall::Store => self.store(memory, &values[0], pointer)?,
            AtomicCall::Update(op) => {
                let value = self.node(&values[0])?;
                Parts::One(self.atomic_node(op, memory, pointer, &[value])?)
            }
            AtomicCall::CompareExchange => {
                Parts::One(self.compare_exchange(memory, pointer, &values[0], &values[1])?)
            }
            AtomicCall::SetFlag => {
                let [zero, one] = [0, 1].map(|it| self.builder.constant(Type::I32, it));
                let old = self.atomic_node(Op::ATOMIC_SWAP, memory, pointer, &[one])?;
                Parts::One(self.compare(Op::SETNE, old, zero))
            }
            AtomicCall::ClearFlag => {
                let (address, access) = self.access(pointer, memory, 4)?;
                let zero = self.builder.constant(Type::I32, 0);
                self.builder.store(zero, address, access);
                Parts::None
            }
        }))
    }

    /// Compares bit patterns. Only a failure writes to `expected`, since other work-items may see
    /// that memory after a success.
    fn compare_exchange(
        &mut self,
        memory: Memory,
        pointer: &Operand,
        expected: &Operand,
        desired: &Operand,
    ) -> Result<NodeId> {
        let desired = self.node(desired)?;
        let ty = self.type_of(desired).to_int();
        let (address, access) = self.access(
            expected,
            Memory::default(),
            ty.size_in_bytes().next_power_of_two().into(),
        )?;
        let values = [
            self.builder.load(ty, address, access),
            self.reinterpret(desired, ty),
        ];
        let old = self.atomic_node(Op::ATOMIC_CMP_SWAP, memory, pointer, &values)?;
        let has_failed = self.compare(Op::SETNE, old, values[0]);
        self.only_if(has_failed, |this| this.builder.store(old, address, access));
        Ok(self.compare(Op::SETEQ, old, values[0]))
    }

    /// Whether a generic pointer leads into global, local or private memory.
    pub fn is_in_space(&mut self, space: Space, pointer: NodeId) -> NodeId {
        let mut test = |op| self.builder.node(op, Type::I1, &[pointer]);
        match space {
            Space::LOCAL => test(Op::IS_LOCAL_ADDRESS),
            Space::PRIVATE => test(Op::IS_PRIVATE_ADDRESS),
            _ => {
                let others = [Op::IS_LOCAL_ADDRESS, Op::IS_PRIVATE_ADDRESS].map(test);
                let is_elsewhere = self.apply(Op::OR, &others);
                self.apply_constant(Op::XOR, is_elsewhere, 1)
            }
        }
    }

    /// OpenCL's `get_fence`.
    pub fn fence_flags(&mut self, ty: Type, pointer: NodeId) -> NodeId {
        let is_local = self.is_in_space(Space::LOCAL, pointer);
        let [local, global] = [LOCAL_FLAG, GLOBAL_FLAG].map(|it| self.builder.constant(ty, it));
        self.choose(is_local, local, global)
    }
}
