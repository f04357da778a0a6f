//! If-conversion: replaces branches that only choose between values with selects.
//!
//! A *side block* has one predecessor and only a few operations, all safe to speculate. Where every
//! path from a branch leads through side blocks to one block, the *join*, the side blocks are
//! hoisted above the branch and the join's phis become selects. One run flattens a tree of
//! branches. A tree that contains another tree's join takes a second run.

use dagsel_runtime::ir::{BlockId, Function, NodeId, Op, OpClass};
use rustc_hash::FxHashMap;

use super::switch;
use crate::bits::Bits;
use crate::rebuild::{Few, Rebuild, is_dead_end, phis};

pub fn run(old: &Function, speculation_limit: usize) -> Option<Function> {
    let mut walk = Rebuild::new(old);
    let mut trees = Trees {
        joins: vec![None; old.block_count()],
        is_side: vec![false; old.block_count()],
    };
    for &block in walk.cfg().reverse_postorder().iter().rev() {
        let successors = old.successors(block).filter(|to| !is_dead_end(old, *to));
        let mut ends = successors.map(|to| trees.end(to));
        let join = ends
            .next()
            .filter(|first| ends.all(|other| other == *first));
        trees.joins[block.index()] = join;
        trees.is_side[block.index()] = join.is_some()
            && walk.cfg().predecessors(block).len() == 1
            && cost(&walk, block).is_some_and(|cost| cost <= speculation_limit);
    }
    let join_of =
        |block: BlockId| trees.joins[block.index()].filter(|_| old.successors(block).count() > 1);
    old.blocks().find_map(join_of)?;
    while let Some(node) = walk.next_node() {
        let is_terminator = old[node].op.class() == OpClass::Terminator;
        match is_terminator.then(|| join_of(walk.block())).flatten() {
            Some(join) if walk.only_successor(node).is_none() => trees.flatten(&mut walk, join),
            _ => walk.copy(node),
        }
    }
    Some(walk.finish())
}

/// How many operations a block has, or `None` if one of them is not safe to speculate.
fn cost(walk: &Rebuild, block: BlockId) -> Option<usize> {
    let old = walk.old;
    phis(old, block).next().is_none().then_some(())?;
    let nodes = old
        .block_nodes(block)
        .filter(|node| walk.needs_replacement(*node));
    let cost = |node: NodeId| match (old[node].op, old[node].op.class()) {
        (Op::SDIV | Op::UDIV | Op::SREM | Op::UREM, _) => None,
        (_, OpClass::Lanewise | OpClass::Overflow | OpClass::Compare | OpClass::Convert) => {
            Some(old[node].ty.lanes() as usize)
        }
        (
            _,
            OpClass::Leaf
            | OpClass::Structure
            | OpClass::Reshape
            | OpClass::WorkItem
            | OpClass::Terminator,
        ) => Some(0),
        _ => None,
    };
    nodes.map(cost).sum()
}

struct Trees {
    /// For each block, where all paths through side blocks lead, if that is one block.
    joins: Vec<Option<BlockId>>,
    is_side: Vec<bool>,
}

impl Trees {
    /// The first block from `block` on that is not a side block.
    fn end(&self, block: BlockId) -> BlockId {
        self.joins[block.index()]
            .filter(|_| self.is_side[block.index()])
            .unwrap_or(block)
    }

    /// Replaces the current block's terminator and the side blocks below it.
    fn flatten(&self, walk: &mut Rebuild, join: BlockId) {
        let old = walk.old;
        let mut tree = vec![walk.block()];
        let mut visited = 0;
        while let Some(&block) = tree.get(visited) {
            let mut sides: Vec<_> = old
                .successors(block)
                .filter(|to| self.is_side[to.index()])
                .collect();
            sides.sort_unstable();
            sides.dedup();
            for node in sides
                .iter()
                .flat_map(|side| old.block_nodes(*side).rev().skip(1).rev())
            {
                if walk.needs_replacement(node) {
                    walk.new.set_line(old[node].line);
                    walk.copy(node);
                }
            }
            tree.extend(sides);
            visited += 1;
        }

        // For each successor, what the join's phis get if control goes there.
        let mut inputs: FxHashMap<BlockId, Few<NodeId>> = FxHashMap::default();
        let (mut edges, mut chosen) = (0, Few::new());
        for &block in tree.iter().rev() {
            if old.successors(block).any(|to| to == join) {
                let direct = walk.phi_inputs(block, join).into_iter();
                inputs.insert(join, direct.map(|input| walk.value(input)).collect());
                edges += 1;
            }
            walk.new.set_line(old[old.terminator(block)].line);
            chosen = (0..inputs[&join].len())
                .filter_map(|phi| choose(walk, block, |to| Some(inputs.get(&to)?[phi])))
                .collect();
            if block != tree[0] {
                inputs.insert(block, chosen.clone());
            }
        }
        walk.jump_with(join, chosen, edges);
    }
}

/// Builds selects that give the value for whichever successor `block` would branch to. Dead ends
/// have no value.
fn choose(
    walk: &mut Rebuild,
    block: BlockId,
    value: impl Fn(BlockId) -> Option<NodeId>,
) -> Option<NodeId> {
    let (old, terminator) = (walk.old, walk.old.terminator(block));
    if old[terminator].op != Op::SWITCH {
        return old.successors(block).filter_map(value).reduce(|yes, no| {
            let condition = walk.operand(terminator, 0);
            walk.new.select(condition, yes, no)
        });
    }
    let tested = walk.operand(terminator, 0);
    let (default, cases) = switch::cases(old, terminator);
    let default = value(default);
    let cases: Vec<_> = cases
        .into_iter()
        .filter_map(|(key, to)| Some((key, value(to)?)))
        .collect();
    let new = &mut walk.new;
    let (Some(&(first, _)), Some(&(last, _))) = (cases.first(), cases.last()) else {
        return default;
    };

    // Dense cases differ only in their low bits, and a test of one bit serves many selects.
    let low_bits = u64::MAX.unbounded_shr((first ^ last).leading_zeros());
    if cases.len() > 2 && low_bits / 2 < cases.len() as u64 {
        let mut table = vec![default; low_bits as usize + 1];
        for (key, value) in cases {
            table[(key & low_bits) as usize] = Some(value);
        }
        let picked = new.select_by_bits(tested, table)?;
        let high = new.with_constant(Op::AND, tested, !u128::from(low_bits));
        let is_in_table = new.with_constant(Op::SETEQ, high, (first & !low_bits).into());
        return Some(default.map_or(picked, |default| new.select(is_in_table, picked, default)));
    }
    cases.into_iter().fold(default, |otherwise, (key, value)| {
        let is_taken = new.with_constant(Op::SETEQ, tested, key.into());
        Some(otherwise.map_or(value, |otherwise| new.select(is_taken, value, otherwise)))
    })
}
