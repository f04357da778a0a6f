//! Turns into branches the selects whose instruction has `ExpandsToBranch`.

use dagsel_runtime::description::Description;
use dagsel_runtime::ir::{Function, NodeId, Op};
use dagsel_runtime::machine::{MachineFunction, Opcode};

use crate::error::Error;
use crate::rebuild::Rebuild;

/// So many later selects are looked at for one that can share a branch.
const LOOKAHEAD: usize = 8;

/// `code` was selected from `old`. Gives nothing if it has no such instruction.
pub fn run(
    old: &Function,
    code: &MachineFunction,
    description: &Description,
) -> Result<Option<Function>, Error> {
    let marked = code.instructions().iter().filter_map(|it| match it.opcode {
        Opcode::Target(id) if description[id].expands_to_branch => {
            Some((it.node, &description[id].name))
        }
        _ => None,
    });
    let is_scalar_select =
        |node: NodeId| old[node].op == Op::SELECT && !old[old.operands(node)[0]].ty.is_vector();
    let mut selects = Vec::new();
    for (node, name) in marked {
        if !is_scalar_select(node) {
            let message =
                format!("`{name}` has `ExpandsToBranch`, so only a rule for `select` can emit it");
            return Err(Error::at(old, node, message));
        }
        selects.push(node);
    }
    if selects.is_empty() {
        return Ok(None);
    }
    selects.sort_unstable();
    selects.dedup();
    let (mut walk, mut is_done) = (Rebuild::new(old), vec![false; old.node_count()]);
    while let Some(node) = walk.next_node() {
        match selects.binary_search(&node) {
            _ if is_done[node.index()] => {}
            Ok(index) => {
                let end = old.block_range(walk.block()).end;
                let is_ready = |it: &NodeId| *it < node || old[*it].op == Op::CONSTANT;
                let can_join = |it: &&NodeId| {
                    let operands = old.operands(**it);
                    it.0 < end
                        && !is_done[it.index()]
                        && operands[0] == old.operands(node)[0]
                        && operands.iter().all(is_ready)
                };
                let group = Vec::from_iter(
                    selects[index..]
                        .iter()
                        .take(LOOKAHEAD)
                        .filter(can_join)
                        .copied(),
                );
                branch(&mut walk, &group);
                group.iter().for_each(|it| is_done[it.index()] = true);
            }
            Err(_) => walk.copy(node),
        }
    }
    Ok(Some(walk.finish()))
}

/// Replaces selects that have one condition.
fn branch(walk: &mut Rebuild, selects: &[NodeId]) {
    let condition = walk.operand(selects[0], 0);
    let if_true = Vec::from_iter(selects.iter().map(|it| walk.operand(*it, 1)));
    let (before, other, join) = (
        walk.new.current_block(),
        walk.new.new_block(),
        walk.new.new_block(),
    );
    walk.new.branch(condition, join, other);
    walk.new.start_block(other);
    let if_false = Vec::from_iter(selects.iter().map(|it| walk.operand(*it, 2)));
    walk.new.jump(join);
    walk.new.start_block(join);
    for ((select, if_true), if_false) in selects.iter().zip(if_true).zip(if_false) {
        let phi = walk.new.phi(walk.old[*select].ty);
        walk.new
            .set_phi_inputs(phi, [(before, if_true), (other, if_false)]);
        walk.define(*select, phi);
    }
}
