//! Launches whose work-groups all have one size.

use dagsel_runtime::ir::{Function, Op};

use crate::rebuild::Rebuild;

/// For a target that launches no short work-groups: each has the size that was enqueued.
pub fn make_uniform(old: &Function) -> Function {
    let mut new = Rebuild::new(old).map(|walk, node| {
        (old[node].op == Op::ENQUEUED_LOCAL_SIZE).then_some(())?;
        let dimension = walk.operand(node, 0);
        Some(walk.new.node(Op::LOCAL_SIZE, old[node].ty, &[dimension]))
    });
    new.signature_mut().is_non_uniform = false;
    new
}
