//! The ids of the parts of a function.

crate::dense_id! {
    /// A node, and the value that is its first result.
    NodeId
}

crate::dense_id! {
    /// A block of a function.
    BlockId
}

crate::dense_id! {
    /// An index into [`Function::slots`](super::Function::slots).
    SlotId
}

impl NodeId {
    /// No node has this id.
    pub(crate) const NONE: NodeId = NodeId(u32::MAX);
}
