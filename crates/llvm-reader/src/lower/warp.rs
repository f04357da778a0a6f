//! NVPTX's operations on a warp, which is a sub-group of 32 lanes.

use dagsel_runtime::ir::{NodeId, Op, Type};

use super::context::Callee;
use super::control;
use super::function::Lowering;
use super::meaning::{Meaning, SubGroup, WARP, Warp};
use crate::Result;
use crate::ast::{Block, ItemId, Opcode, Operation, Unit};

/// For each item, whether it is a function whose sub-groups must be warps. `is_linked` says that
/// the file contains all of libclc for NVPTX, whose sub-group functions assume that size.
pub fn functions_in_warps(unit: &Unit, is_linked: bool, callees: &[Callee]) -> Vec<bool> {
    let mut is_in_warps = Vec::from_iter(callees.iter().zip(&unit.items).map(|(callee, item)| {
        matches!(
            callee,
            Callee::Known(Meaning::Warp(_) | Meaning::WarpBarrier)
        ) || (is_linked && item.name.contains("sub_group_"))
    }));
    let mut pending = Vec::from_iter((0..callees.len()).filter(|it| is_in_warps[*it]));
    if pending.is_empty() {
        return is_in_warps;
    }
    let mut callers = vec![Vec::new(); callees.len()];
    for (caller, function) in &unit.functions {
        let blocks = function.iter().flat_map(|it| it.blocks);
        for instruction in blocks.flat_map(|it| it.instructions) {
            if let Opcode::Call(callee, _) = instruction.operation.opcode {
                callers[callee.index()].push(caller.index());
            }
        }
    }
    while let Some(callee) = pending.pop() {
        let new = callers[callee]
            .iter()
            .filter(|it| !std::mem::replace(&mut is_in_warps[**it], true));
        pending.extend(new);
    }
    is_in_warps
}

/// Whether the lanes of a warp may be meant to synchronize from different arms of a branch, as they
/// can from `sm_70` on. Lanes that run in lock step cannot.
pub fn may_meet_across_arms(unit: &Unit, is_in_warps: &[bool]) -> bool {
    let uses_warp = |block: &Block| {
        let mut opcodes = block.instructions.iter().map(|it| &it.operation.opcode);
        opcodes.any(|it| matches!(it, Opcode::Call(callee, _) if is_in_warps[callee.index()]))
    };
    let functions = unit
        .functions
        .iter()
        .filter(|(item, _)| is_in_warps[item.index()]);
    let mut functions = functions.flat_map(|it| &it.1);
    functions.any(|it| control::are_in_different_arms(it, uses_warp).unwrap_or(false))
}

impl Lowering<'_> {
    /// Traps if a `.sync` intrinsic waits for a lane that may be in another arm of a branch.
    pub fn require_members(&mut self, callee: ItemId, call: &Operation) -> Result<()> {
        let is_sync = self.context.unit.items[callee.index()]
            .name
            .contains(".sync");
        let Some(members) = call
            .operands
            .first()
            .filter(|_| is_sync && self.context.may_meet_across_arms)
        else {
            return Ok(());
        };
        let members = self.node(members)?;
        let size = self.sub_group(SubGroup::Size, Type::I32, &[]);
        let (Some(size), Some(here), Type::I32) = (
            size,
            self.warp(Warp::ActiveMask, &[]),
            self.type_of(members),
        ) else {
            return Ok(());
        };
        let elsewhere = self.apply_constant(Op::XOR, here, u128::MAX);
        let missing = self.apply(Op::AND, &[members, elsewhere]);
        let first = self.apply(Op::CTTZ, &[missing]);
        let exists = self.compare(Op::SETULT, first, size);
        self.trap_if(exists, callee);
        Ok(())
    }

    /// `None` if the number of operands is wrong.
    pub fn warp(&mut self, call: Warp, operands: &[NodeId]) -> Option<NodeId> {
        let lane = self.work_item(Op::LANE_ID, None);
        let [zero, one] = [0, 1].map(|it| self.builder.constant(Type::I32, it));
        let own = self.apply(Op::SHL, &[one, lane]);
        let ballot = |this: &mut Self, members: &[NodeId], test| {
            let vote = this.choose(test, own, zero);
            let votes = this.apply(Op::REDUCE_ADD, &[vote]);
            members
                .first()
                .map_or(votes, |members| this.apply(Op::AND, &[votes, *members]))
        };
        let is_empty = |this: &mut Self, members: &[NodeId], test, sought: bool| {
            let test = this.apply_constant(Op::XOR, test, (!sought).into());
            let found = ballot(this, members, test);
            this.compare(Op::SETEQ, found, zero)
        };
        Some(match (call, operands) {
            (Warp::Lane, []) => lane,
            (Warp::LaneMask(order), []) => {
                let below = self.apply(Op::SUB, &[own, one]);
                let up_to = self.apply(Op::OR, &[below, own]);
                match order {
                    Op::SETULT => below,
                    Op::SETULE => up_to,
                    Op::SETUGT => self.apply_constant(Op::XOR, up_to, u128::MAX),
                    Op::SETUGE => self.apply_constant(Op::XOR, below, u128::MAX),
                    _ => own,
                }
            }
            (Warp::ActiveMask, []) => self.apply(Op::REDUCE_ADD, &[own]),
            (Warp::Ballot, [members @ .., test]) => ballot(self, members, *test),
            (Warp::All, [members @ .., test]) => is_empty(self, members, *test, false),
            (Warp::Any, [members @ .., test]) => {
                let none = is_empty(self, members, *test, true);
                self.apply_constant(Op::XOR, none, 1)
            }
            (Warp::Uniform, [members @ .., test]) => {
                let either = [false, true].map(|sought| is_empty(self, members, *test, sought));
                self.apply(Op::OR, &either)
            }
            (Warp::Shuffle(op), &[.., value, distance, bounds])
                if self.type_of(value).size_in_bits() == 32 =>
            {
                let source = self.source_lane(op, lane, distance, bounds);
                self.of_lane(value, source)
            }
            _ => return None,
        })
    }

    /// `bounds` has the last lane of a segment in its low bits, and from bit 8 on the mask that
    /// tells segments apart. A lane whose source lies beyond that reads itself.
    fn source_lane(
        &mut self,
        op: Option<Op>,
        lane: NodeId,
        distance: NodeId,
        bounds: NodeId,
    ) -> NodeId {
        let segments = self.apply_constant(Op::SRL, bounds, 8);
        let [distance, clamp, segments] = [distance, bounds, segments]
            .map(|it| self.apply_constant(Op::AND, it, (WARP - 1).into()));
        let (first, within) = (
            self.apply(Op::AND, &[lane, segments]),
            self.apply_constant(Op::XOR, segments, u128::MAX),
        );
        let [named, limit] = [distance, clamp].map(|it| {
            let offset = self.apply(Op::AND, &[it, within]);
            self.apply(Op::OR, &[first, offset])
        });
        let source = op.map_or(named, |op| self.apply(op, &[lane, distance]));
        let is_within = self.compare(
            if op == Some(Op::SUB) {
                Op::SETGE
            } else {
                Op::SETLE
            },
            source,
            limit,
        );
        self.choose(is_within, source, lane)
    }
}
