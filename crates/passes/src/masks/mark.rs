//! Writes the operations on the execution mask into the blocks that were made for them.

use dagsel_runtime::ir::{BlockId, Effects, Function, NewNode, NodeId, Op, OpClass, Type};

use super::regions::Mark;
use super::uniform::agrees;
use crate::Settings;
use crate::bits::Bits;
use crate::mask_ops::MaskOps;
use crate::rebuild::{Rebuild, named_block};

pub fn run(old: &Function, marks: &[Option<Mark>], ops: MaskOps, settings: &Settings) -> Function {
    let latches = innermost_latches(marks);
    let is_read_after_loop = read_after_loop(old, &latches);
    // An effect within the loop, such as a store, passes its operands on to nothing.
    let mut may_outlast = is_read_after_loop.clone();
    for user in old.nodes().filter(|it| old[*it].ty != Type::VOID) {
        (old.operands(user).iter()).for_each(|it| may_outlast[it.index()] = true);
    }
    // For each block, the mask that it has narrowed or that its loop has saved.
    let mut masks = vec![NodeId(0); marks.len()];
    let mut walk = Rebuild::new(old);
    while let Some(node) = walk.next_node() {
        let block = walk.block();
        if old[node].op.class() != OpClass::Terminator {
            walk.copy(node);
            if latches[block.index()].is_some()
                && may_outlast[node.index()]
                && let Some(kept) = keep(
                    &mut walk,
                    node,
                    is_read_after_loop[node.index()],
                    ops,
                    settings,
                )
            {
                walk.define(node, kept);
            }
            continue;
        }
        let ordered = |op, ty| NewNode::new(op, ty).effects(Effects::Ordered);
        match marks[block.index()] {
            Some(Mark::If { inside }) => {
                let taken = takes(&mut walk, node, inside);
                let mask = walk.new.add(pure(ops.enter_if, Type::I1), &[taken]);
                masks[block.index()] = mask;
                branch(&mut walk, node, (ops.under_mask, mask), inside);
            }
            Some(Mark::Else { after }) => {
                let mask = (walk.new).add(pure(ops.enter_else, Type::I1), &[masks[after.index()]]);
                masks[block.index()] = mask;
                branch(&mut walk, node, (ops.under_mask, mask), 0);
            }
            Some(Mark::Latch { exit, .. }) => {
                let leaves = takes(&mut walk, node, exit);
                branch(&mut walk, node, (ops.leave_loop, leaves), exit);
            }
            Some(Mark::Preheader { latch }) => {
                masks[latch.index()] = walk.new.add(ordered(ops.enter_loop, Type::I1), &[]);
                walk.copy(node);
            }
            Some(Mark::Join { of }) => {
                walk.new
                    .add(ordered(ops.reconverge, Type::VOID), &[masks[of.index()]]);
                walk.copy(node);
            }
            None => walk.copy(node),
        }
    }
    walk.finish()
}

fn pure(op: Op, ty: Type) -> NewNode {
    NewNode::new(op, ty).effects(Effects::Pure)
}

/// What stands for a node of a divergent loop, so that each lane has its own value after the loop.
fn keep(
    walk: &mut Rebuild,
    node: NodeId,
    is_read_after: bool,
    ops: MaskOps,
    settings: &Settings,
) -> Option<NodeId> {
    let (old, value) = (walk.old[node], walk.value(node));
    match old.ty {
        Type::I1 => is_read_after.then(|| walk.new.add(pure(ops.keep_mask, old.ty), &[value])),
        ty if let Some((op, carrier)) = ops.keeping(ty)
            && agrees(walk.old, node, settings) =>
        {
            let bits = walk.new.reinterpret(value, carrier);
            let kept = walk.new.add(pure(op, carrier), &[bits]);
            Some(walk.new.reinterpret(kept, ty))
        }
        // A tile after the loop must not fold its way back to a mask.
        ty => (is_read_after && old.effects == Effects::Pure)
            .then(|| walk.new.node(Op::FREEZE, ty, &[value])),
    }
}

/// Whether a lane takes this successor of a `brcond`.
fn takes(walk: &mut Rebuild, branch: NodeId, successor: usize) -> NodeId {
    let condition = walk.operand(branch, 0);
    let function = walk.new.function();
    match (function[condition].op, function.operands(condition)) {
        _ if successor == 0 => condition,
        (Op::XOR, &[inverse, one]) if function.constant(one) == Some(1) => inverse,
        _ => walk.new.with_constant(Op::XOR, condition, 1),
    }
}

/// Ends the block with a branch on `op` of `operand`, which leads to the successor `first` if it
/// is true.
fn branch(walk: &mut Rebuild, old: NodeId, (op, operand): (Op, NodeId), first: usize) {
    let condition = walk.new.add(pure(op, Type::I1), &[operand]);
    let targets =
        [first, 1 - first].map(|it| named_block(walk.old, walk.old.operands(old)[1 + it]));
    let [yes, no] = targets.map(|it| walk.edge(it));
    walk.new.node(Op::BRCOND, Type::VOID, &[condition, yes, no]);
}

/// For each block, the latch of the innermost divergent loop around it. A loop is a run of blocks.
fn innermost_latches(marks: &[Option<Mark>]) -> Vec<Option<BlockId>> {
    let (mut latches, mut open) = (vec![None; marks.len()], Vec::new());
    for (index, mark) in marks.iter().enumerate().rev() {
        let block = BlockId::new(index);
        if let Some(Mark::Latch { header, .. }) = mark {
            open.push((*header, block));
        }
        latches[index] = open.last().map(|it| it.1);
        open.pop_if(|it| it.0 == block);
    }
    latches
}

/// For each node, whether a block after its divergent loop reads it.
fn read_after_loop(function: &Function, latches: &[Option<BlockId>]) -> Vec<bool> {
    let mut is_read = vec![false; function.node_count()];
    // For each node, the last block of its loop.
    let mut ends = vec![None; function.node_count()];
    for block in function.blocks() {
        for node in function.block_nodes(block) {
            ends[node.index()] = latches[block.index()];
            for operand in function.operands(node) {
                is_read[operand.index()] |= ends[operand.index()].is_some_and(|end| end < block);
            }
        }
    }
    is_read
}
