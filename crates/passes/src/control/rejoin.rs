//! Restores an `if`/`else` that a structurizer has split into two mutually exclusive `if`s.
//!
//! ```text
//! head:  brcond %c, then, flow             head:  brcond %c, then, else
//! then:  ... br flow                       then:  ... br join
//! flow:  %f = phi [head: 1], [then: 0]
//!        brcond %f, else, join
//! else:  ... br join                       else:  ... br join
//! ```
//!
//! The flow block holds only phis. They may be used below `else`, where they have the values from
//! `head`, and on the edge to `join`, where they have those from `then`.

use dagsel_runtime::ir::{BlockId, Dominators, Function, NodeId, Op, Type};

use crate::rebuild::{Rebuild, named_block, only_input, phis};

#[derive(Clone, Copy)]
struct Flow {
    head: BlockId,
    /// The last block of the first arm.
    then: BlockId,
    otherwise: BlockId,
    join: BlockId,
}

pub fn run(old: &Function) -> Option<Function> {
    old.blocks().find_map(|block| shape(old, block))?;
    let mut walk = Rebuild::new(old);
    let flows = flows(&walk);
    flows.iter().flatten().next()?;
    while let Some(node) = walk.next_node() {
        let block = walk.block();
        let ends_in_flow = matches!(old[node].op, Op::BR | Op::BRCOND).then(|| {
            old.successors(block)
                .find_map(|to| Some((to, flows[to.index()]?)))
        });
        match ends_in_flow.flatten() {
            Some((skipped, flow)) if block == flow.then => {
                let inputs = walk.phi_inputs(skipped, flow.join).into_iter();
                let inputs = inputs.map(|input| match old[input].op {
                    Op::PHI if old.block_of(input) == skipped => {
                        walk.value(input_from(old, input, block))
                    }
                    _ => walk.value(input),
                });
                let inputs = inputs.collect();
                walk.jump_with(flow.join, inputs, 1);
            }
            Some((skipped, flow)) => {
                for phi in phis(old, skipped) {
                    if walk.is_live(phi) {
                        let value = walk.value(input_from(old, phi, block));
                        walk.define(phi, value);
                    }
                }
                let mut operands = vec![walk.operand(node, 0)];
                for to in old.successors(block) {
                    operands.push(walk.edge(if to == skipped { flow.otherwise } else { to }));
                }
                walk.new.node(Op::BRCOND, Type::VOID, &operands);
            }
            None => walk.copy(node),
        }
    }
    Some(walk.finish())
}

fn input_from(function: &Function, phi: NodeId, source: BlockId) -> NodeId {
    function.operands(phi)[usize::from(function.phi_blocks(phi)[0] != source)]
}

/// The blocks around `block`, if it is a flow block: one with two predecessors, each of which
/// determines which way it branches.
fn shape(function: &Function, block: BlockId) -> Option<Flow> {
    let ends_with = |block, op| function[function.terminator(block)].op == op;
    ends_with(block, Op::BRCOND).then_some(())?;
    let operands = function.operands(function.terminator(block));
    let flag = phis(function, block).find(|phi| *phi == operands[0])?;
    let &[a, b] = function.phi_blocks(flag) else {
        return None;
    };
    let (head, then) = if ends_with(a, Op::BR) { (b, a) } else { (a, b) };
    let taken = |source| {
        let bit = function.constant(input_from(function, flag, source))?;
        Some(named_block(function, operands[2 - bit as usize]))
    };
    let (otherwise, join) = (taken(head)?, taken(then)?);
    let is_empty = |node| {
        matches!(
            function[node].op,
            Op::PHI | Op::CONSTANT | Op::BB | Op::BRCOND
        )
    };
    (ends_with(head, Op::BRCOND)
        && ends_with(then, Op::BR)
        && otherwise != join
        && function.block_nodes(block).all(is_empty))
    .then_some(Flow {
        head,
        then,
        otherwise,
        join,
    })
}

/// For each block, the blocks around it if it is a flow block that can be removed.
fn flows(walk: &Rebuild) -> Vec<Option<Flow>> {
    let (old, cfg) = (walk.old, walk.cfg());
    let dominators = Dominators::new(cfg);
    let flow = |block| {
        shape(old, block).filter(|flow| {
            dominators.dominates(flow.head, block)
                && !dominators.dominates(block, flow.then)
                && !dominators.dominates(flow.join, block)
                && cfg.predecessors(flow.otherwise).len() == 1
                && phis(old, flow.otherwise).next().is_none()
                && cfg.predecessors(flow.join).len() > 1
                && shape(old, flow.head).is_none()
                && old
                    .successors(flow.head)
                    .all(|to| to == block || shape(old, to).is_none())
        })
    };
    let mut flows: Vec<_> = old.blocks().map(flow).collect();
    for block in old.blocks() {
        for user in old.block_nodes(block).filter(|node| walk.is_live(*node)) {
            for (index, &operand) in old.operands(user).iter().enumerate() {
                let home = (old[operand].op == Op::PHI).then(|| old.block_of(operand));
                let Some((home, flow)) = home.and_then(|home| Some((home, flows[home.index()]?)))
                else {
                    continue;
                };
                let is_phi = old[user].op == Op::PHI;
                let place = if is_phi {
                    old.phi_blocks(user)[index]
                } else {
                    block
                };
                let is_at_end = place == home && !(is_phi && only_input(old, user).is_some());
                if !is_at_end && !dominators.dominates(flow.otherwise, place) {
                    flows[home.index()] = None;
                }
            }
        }
    }
    flows
}
