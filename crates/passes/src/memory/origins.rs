//! Follows pointers through the nodes that derive other pointers from them.

use dagsel_runtime::ir::{Function, NodeId, Space, Spaces};

/// For each node, the spaces of the `origins` that it is derived from. `sources` gives the operands
/// that a node derives its pointer from.
pub fn trace<'a>(
    function: &'a Function,
    mut origins: Vec<(NodeId, Space)>,
    sources: impl Fn(NodeId) -> &'a [NodeId],
) -> Vec<Spaces> {
    let mut users = vec![Vec::new(); function.node_count()];
    for node in function.nodes() {
        (sources(node).iter()).for_each(|it| users[it.index()].push(node));
    }
    let mut traced = vec![Spaces::NONE; function.node_count()];
    while let Some((node, space)) = origins.pop() {
        if !traced[node.index()].contains(space) {
            traced[node.index()] = traced[node.index()].with(space);
            origins.extend(users[node.index()].iter().map(|user| (*user, space)));
        }
    }
    traced
}
