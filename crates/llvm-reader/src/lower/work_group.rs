//! OpenCL's work-group functions.
//!
//! Each sub-group reduces its own lanes and stores the result in a cell of local memory. After a
//! barrier, every work-item reduces the cells. A second barrier frees them for the next call.

use dagsel_runtime::analysis::MAX_GROUP_SIZE;
use dagsel_runtime::ir::{Access, Consistency, NodeId, Op, Space, Type};

use super::function::Lowering;
use super::meaning::{Extent, SubGroup, WorkGroup};
use super::sub_group::neutral;
use crate::ast::ItemId;

const CELL: u64 = 8;
/// One for each sub-group of eight lanes.
const CELLS: u64 = MAX_GROUP_SIZE as u64 / 8;
/// Every flavour gives local memory this number.
const LOCAL_NUMBER: u32 = 3;

impl Lowering<'_> {
    /// `None` if the types are wrong.
    pub fn work_group(
        &mut self,
        (call, item): (WorkGroup, ItemId),
        ty: Type,
        operands: &[NodeId],
    ) -> Option<NodeId> {
        let (pointer, _) = self.layouts.data.pointer(LOCAL_NUMBER);
        (pointer.is_int() && ty.width() > 0 && u64::from(ty.size_in_bytes()) <= CELL)
            .then_some(())?;
        let cells = self.tables.globals.scratch(item, CELLS * CELL, CELL);
        let cells = self.builder.global_address(pointer, cells);
        let mut last_barrier = local_barrier();
        let result = match (call, operands) {
            (WorkGroup::Broadcast, [value, ids @ ..]) if (1..=3).contains(&ids.len()) => {
                self.broadcast(cells, *value, ids)
            }
            (WorkGroup::Fold(extent, reduction), &[value]) => {
                self.fold_group(cells, (extent, reduction), value)?
            }
            (WorkGroup::Vote(reduction) | WorkGroup::BarrierVote(reduction), &[.., test]) => {
                if let WorkGroup::BarrierVote(_) = call {
                    last_barrier = Consistency::WORK_GROUP | self.context.all_memories;
                }
                let zero = self.builder.constant(self.type_of(test), 0);
                let holds = self.compare(Op::SETNE, test, zero);
                let vote = self.resize(holds, Type::I32, Op::ZEXT);
                let count = self.fold_group(cells, (Extent::All, reduction), vote)?;
                self.resize(count, ty, Op::ZEXT)
            }
            _ => return None,
        };
        self.fence(Op::BARRIER, last_barrier);
        Some(result)
    }

    fn broadcast(&mut self, cell: NodeId, value: NodeId, ids: &[NodeId]) -> NodeId {
        let mut is_source = self.builder.constant(Type::I1, 1);
        for (dimension, id) in (0..).zip(ids) {
            let own = self.work_item(Op::LOCAL_ID, Some(dimension));
            let id = self.resize(*id, Type::I32, Op::ZEXT);
            let is_same = self.compare(Op::SETEQ, own, id);
            is_source = self.apply(Op::AND, &[is_source, is_same]);
        }
        self.only_if(is_source, |this| {
            this.builder.store(value, cell, cell_access())
        });
        self.fence(Op::BARRIER, local_barrier());
        self.builder.load(self.type_of(value), cell, cell_access())
    }

    fn fold_group(
        &mut self,
        cells: NodeId,
        (extent, reduction): (Extent, Op),
        value: NodeId,
    ) -> Option<NodeId> {
        let (ty, op) = (self.type_of(value), reduction.reduced()?);
        let total = self.sub_group(SubGroup::Fold(Extent::All, reduction), ty, &[value])?;
        let [own, count] =
            [SubGroup::Id, SubGroup::Count].map(|it| self.sub_group(it, Type::I32, &[]));
        let (own, count) = (own?, count?);
        let address = self.cell(cells, own);
        self.builder.store(total, address, cell_access());
        self.fence(Op::BARRIER, local_barrier());

        let builder = &mut self.builder;
        let (before, body, after) = (
            builder.current_block(),
            builder.new_block(),
            builder.new_block(),
        );
        let (zero, nothing) = (
            builder.constant(Type::I32, 0),
            builder.constant(ty, neutral(op, ty)),
        );
        builder.jump(body);
        builder.start_block(body);
        let (index, so_far) = (builder.phi(Type::I32), builder.phi(ty));
        let address = self.cell(cells, index);
        let other = self.builder.load(ty, address, cell_access());
        let mut folded = self.apply(op, &[so_far, other]);
        if extent != Extent::All {
            let is_earlier = self.compare(Op::SETULT, index, own);
            folded = self.choose(is_earlier, folded, so_far);
        }
        let next = self.apply_constant(Op::ADD, index, 1);
        let goes_on = self.compare(Op::SETULT, next, count);
        self.builder.branch(goes_on, body, after);
        self.builder
            .set_phi_inputs(index, [(before, zero), (body, next)]);
        self.builder
            .set_phi_inputs(so_far, [(before, nothing), (body, folded)]);
        self.builder.start_block(after);

        if extent == Extent::All {
            return Some(folded);
        }
        let within = self.sub_group(SubGroup::Fold(extent, reduction), ty, &[value])?;
        Some(self.apply(op, &[folded, within]))
    }

    fn cell(&mut self, cells: NodeId, index: NodeId) -> NodeId {
        let offset = self.apply_constant(Op::MUL, index, CELL.into());
        let offset = self.resize(offset, self.type_of(cells), Op::ZEXT);
        self.apply(Op::ADD, &[cells, offset])
    }
}

fn cell_access() -> Access {
    Access::new(Space::LOCAL, CELL)
}

fn local_barrier() -> Consistency {
    Consistency::ACQ_REL | Consistency::WORK_GROUP | Consistency::NO_GLOBAL | Consistency::NO_IMAGE
}
