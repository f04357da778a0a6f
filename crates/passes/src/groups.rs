//! Launches whose work-groups all have one size.

use dagsel_runtime::ir::{Function, Op};

use crate::rebuild::{Rebuild, any_node};

/// For a target that launches no short work-groups: each has the size that was enqueued.
pub fn make_uniform(old: &Function) -> Option<Function> {
    let asks = any_node(old, |op, _| op == Op::ENQUEUED_LOCAL_SIZE);
    (asks || old.signature.is_non_uniform).then_some(())?;
    let mut new = Rebuild::new(old).map(|walk, node| {
        (old[node].op == Op::ENQUEUED_LOCAL_SIZE).then_some(())?;
        let dimension = walk.operand(node, 0);
        Some(walk.new.node(Op::LOCAL_SIZE, old[node].ty, &[dimension]))
    });
    new.signature_mut().is_non_uniform = false;
    Some(new)
}
