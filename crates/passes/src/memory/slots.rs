//! Promotes stack slots to SSA values, like SROA, if every use is a plain load or store at a
//! constant offset.
//!
//! A slot is split into *cells* wherever an element of an access starts or ends, so each access
//! covers whole cells. Each cell then becomes a variable, and [`ssa`](super::ssa) inserts its phis.

use std::collections::BTreeMap;
use std::ops::Range;

use dagsel_runtime::ir::{Effects, Function, NodeId, Op, Type};

use super::plain_access;
use super::ssa::{self, Variables};
use crate::bits::{Bits, int};
use crate::rebuild::tidy;

/// A slot's number, and an offset in bytes.
type Position = (usize, u64);

pub fn run(old: &Function) -> Option<Function> {
    let (positions, cuts) = analyse(old);
    let cells = cells(&cuts);
    // Where a load or a store starts in its slot, and the cells that it covers.
    let covered = |node: NodeId| -> Option<(u64, Range<usize>)> {
        let (address, ty) = plain_access(old, node)?;
        let (slot, start) = positions[address.index()]?;
        let index = |offset| cells.partition_point(|(position, _)| *position < (slot, offset));
        let covered = index(start)..index(start.checked_add(ty.size_in_bytes().into())?);
        (!covered.is_empty()).then_some((start, covered))
    };
    let accesses = old
        .nodes()
        .filter_map(|node| Some((node, covered(node)?.1)));
    let mut variables = Variables::new(cells.iter().map(|(_, ty)| *ty).collect())?;
    for (node, cells) in accesses {
        let is_store = old[node].op == Op::STORE;
        cells.for_each(|cell| variables.note(cell, old.block_of(node), is_store));
    }
    let new = ssa::rewrite(old, variables, |new, values, node, operands| {
        let (start, covered) = covered(node)?;
        if old[node].op == Op::LOAD {
            let parts = Vec::from_iter(covered.map(|cell| values.get(cell)));
            return Some(new.slice(&parts, 0, old[node].ty));
        }
        let lanes = new.lanes(operands[0]);
        for cell in covered {
            let ((_, offset), ty) = cells[cell];
            values.set(cell, new.slice(&lanes, 8 * (offset - start) as u32, ty));
        }
        Some(operands[0])
    });
    Some(tidy(&new?))
}

/// The cells of all slots that can be promoted, in order.
fn cells(cuts: &[Option<Cuts>]) -> Vec<(Position, Type)> {
    let mut cells = Vec::new();
    for (slot, cuts) in cuts.iter().enumerate() {
        let Some(cuts) = cuts else { continue };
        let mut covered = 0;
        for ((&start, &lane), &end) in cuts.iter().zip(cuts.keys().skip(1)) {
            covered = covered.max(start + u64::from(lane.size_in_bytes()));
            if start < covered {
                let width = 8 * (end - start) as u32;
                let ty = if lane.width() == width {
                    lane
                } else {
                    int(width)
                };
                cells.push(((slot, start), ty));
            }
        }
    }
    cells
}

/// The offsets at which a slot is cut, each with the widest lane that starts there, or void.
type Cuts = BTreeMap<u64, Type>;

/// Finds the slot and offset that each node points to, and the cuts of each slot that can be
/// promoted.
fn analyse(old: &Function) -> (Vec<Option<Position>>, Vec<Option<Cuts>>) {
    let uses = old.live_uses();
    let is_live = |node: NodeId| uses[node.index()] > 0 || old[node].effects == Effects::Ordered;
    let mut positions: Vec<Option<Position>> = vec![None; old.node_count()];
    for node in old.nodes() {
        positions[node.index()] = match (old[node].op, old.operands(node)) {
            (Op::FRAME_ADDRESS, _) => Some((old[node].payload as usize, 0)),
            (Op::ADD, &[base, offset]) => {
                (positions[base.index()].zip(old.constant(offset))).map(|((slot, known), more)| {
                    (slot, known.wrapping_add(more) & old[node].ty.mask() as u64)
                })
            }
            _ => None,
        };
    }
    let mut cuts = vec![Some(Cuts::new()); old.slots.len()];
    for node in old
        .nodes()
        .filter(|node| is_live(*node) && positions[node.index()].is_none())
    {
        let operands = old.operands(node);
        for (index, operand) in operands.iter().enumerate() {
            let Some((slot, start)) = positions[operand.index()] else {
                continue;
            };
            let access = plain_access(old, node).filter(|(_, ty)| {
                index + 1 == operands.len()
                    && start.saturating_add(ty.size_in_bytes().into())
                        < old.slots[slot].size.saturating_add(1)
            });
            let (Some((_, ty)), Some(cuts)) = (access, &mut cuts[slot]) else {
                cuts[slot] = None;
                continue;
            };
            let (lane, size) = (ty.element(), u64::from(ty.element().size_in_bytes()));
            for offset in (0..ty.lanes().into()).map(|number: u64| start + number * size) {
                let widest = cuts.entry(offset).or_insert(lane);
                *widest = std::cmp::max_by_key(*widest, lane, |ty| ty.width());
                cuts.entry(offset + size).or_insert(Type::VOID);
            }
        }
    }
    (positions, cuts)
}
