//! Lowers each `switch` to a chain of conditional branches, one for each block that it can reach.
//!
//! A chain, unlike a search tree, enters each block by one edge, so structured code stays
//! structured. Consecutive cases of one block share a range test.

use std::collections::BTreeMap;

use dagsel_runtime::ir::{BlockId, Builder, Function, NodeId, Op, Type};

use crate::bits::Bits;
use crate::rebuild::{Rebuild, is_dead_end, named_block};

/// The default block of a `switch`, and its cases.
pub fn cases(function: &Function, switch: NodeId) -> (BlockId, Vec<(u64, BlockId)>) {
    let operands = function.operands(switch);
    let case = |pair: &[NodeId]| (function[pair[0]].payload, named_block(function, pair[1]));
    let mut cases: Vec<_> = operands[2..].chunks(2).map(case).collect();
    cases.sort_unstable();
    (named_block(function, operands[1]), cases)
}

pub fn run(old: &Function) -> Function {
    let mut walk = Rebuild::new(old);
    while let Some(node) = walk.next_node() {
        match old[node].op {
            Op::SWITCH if walk.only_successor(node).is_none() => lower(&mut walk, node),
            _ => walk.copy(node),
        }
    }
    walk.finish()
}

fn lower(walk: &mut Rebuild, switch: NodeId) {
    let (mut default, cases) = cases(walk.old, switch);
    let mut groups: BTreeMap<BlockId, Vec<u64>> = BTreeMap::new();
    for (value, target) in cases {
        if target != default && !is_dead_end(walk.old, target) {
            groups.entry(target).or_default().push(value);
        }
    }
    if is_dead_end(walk.old, default) {
        default = groups.pop_last().map_or(default, |(target, _)| target);
    }
    while let Some((target, values)) = groups.pop_first() {
        let tested = walk.operand(switch, 0);
        let is_taken = is_among(&mut walk.new, tested, &values);
        let next = (!groups.is_empty()).then(|| walk.new.new_block());
        let taken = walk.edge(target);
        let otherwise = match next {
            Some(next) => walk.new.target(next),
            None => walk.edge(default),
        };
        walk.new
            .node(Op::BRCOND, Type::VOID, &[is_taken, taken, otherwise]);
        if let Some(next) = next {
            walk.new.start_block(next);
        }
    }
}

/// Whether `tested` is one of the `values`, which ascend.
fn is_among(builder: &mut Builder, tested: NodeId, values: &[u64]) -> NodeId {
    let mut any = None;
    for run in values.chunk_by(|a, b| a + 1 == *b) {
        let test = match *run {
            [first, .., last] => {
                let distance = builder.offset_by(Op::SUB, tested, first);
                builder.with_constant(Op::SETULE, distance, (last - first).into())
            }
            _ => builder.with_constant(Op::SETEQ, tested, run[0].into()),
        };
        any = Some(any.map_or(test, |any| builder.binary(Op::OR, any, test)));
    }
    any.expect("a block has a case")
}
