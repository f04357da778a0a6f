//! Case splitting: finds an unknown with few relevant values, such as a shift amount or a power of
//! two. A query that a solver cannot decide is often easy for each of those values.

use dagsel_runtime::ir::Op;

use crate::formula::{Entry, Kind, Node, Role, reached_from};

/// An unknown, and the values to try one by one. The solver is still asked about all others.
pub(super) struct Cases {
    pub unknown: Node,
    pub values: Vec<u128>,
}

/// The splits of `goal` that are worth trying, the most promising first.
pub(super) fn splits(entries: &[Entry], goal: Node) -> impl Iterator<Item = Cases> {
    let is_reached = reached_from(entries, &[goal]);
    let unknown_under = |ops: &[Op], position: usize| {
        let users = entries
            .iter()
            .zip(&is_reached)
            .filter(|(entry, is_reached)| {
                **is_reached && matches!(entry.kind, Kind::Operation(op) if ops.contains(&op))
            });
        let mut operands = users.map(|(entry, _)| entry.operands[position]);
        operands.find(|it| entries[it.index()].kind == Kind::Unknown(Role::Value))
    };
    let powers = unknown_under(&[Op::CTPOP, Op::CTTZ], 0).map(|unknown| {
        let ty = entries[unknown.index()].ty;
        let powers = (0..ty.width()).map(|it| 1u128 << it);
        let values = powers
            .flat_map(|it| [it, it.wrapping_neg() & ty.mask()])
            .collect();
        Cases { unknown, values }
    });
    let amounts = unknown_under(&[Op::SHL, Op::SRL, Op::SRA], 1).map(|unknown| {
        let values = (0..entries[unknown.index()].ty.width().into()).collect();
        Cases { unknown, values }
    });
    powers.into_iter().chain(amounts)
}
