//! Convenience methods of the builder, which encode the payloads and operands of common nodes.

use super::{Access, BlockId, Builder, Consistency, GlobalId, NewNode, NodeId, Op, SlotId, Type};

impl Builder {
    /// The value of a parameter. `part` counts [`Signature::parts`](super::Signature::parts).
    ///
    /// # Panics
    ///
    /// If the signature has no such part.
    pub fn argument(&mut self, part: usize) -> NodeId {
        let found = self.function.signature.parts().nth(part);
        let ty = found.expect("the signature has this part").1.ty;
        self.add(NewNode::new(Op::ARG, ty).payload(part as u64), &[])
    }

    /// The address of a global, as an integer of type `ty`.
    pub fn global_address(&mut self, ty: Type, global: GlobalId) -> NodeId {
        let node = NewNode::new(Op::GLOBAL_ADDRESS, ty).payload(global.0.into());
        self.add(node, &[])
    }

    /// The address of a stack slot, as an integer of type `ty`.
    pub fn frame_address(&mut self, ty: Type, slot: SlotId) -> NodeId {
        let node = NewNode::new(Op::FRAME_ADDRESS, ty).payload(slot.0.into());
        self.add(node, &[])
    }

    /// The value of type `ty` at `address`.
    pub fn load(&mut self, ty: Type, address: NodeId, access: Access) -> NodeId {
        self.add(NewNode::new(Op::LOAD, ty).access(access), &[address])
    }

    /// Writes `value` at `address`.
    pub fn store(&mut self, value: NodeId, address: NodeId, access: Access) {
        let node = NewNode::new(Op::STORE, Type::VOID).access(access);
        self.add(node, &[value, address]);
    }

    /// A `fence` or a `barrier`.
    pub fn fence(&mut self, op: Op, consistency: Consistency) {
        self.add(
            NewNode::new(op, Type::VOID).payload(consistency.to_payload()),
            &[],
        );
    }

    /// Ends a block with a jump to `label`.
    pub fn jump(&mut self, label: BlockId) {
        let target = self.target(label);
        self.node(Op::BR, Type::VOID, &[target]);
    }

    /// Ends a block with a conditional branch on an `i1`.
    pub fn branch(&mut self, condition: NodeId, if_true: BlockId, if_false: BlockId) {
        let operands = [condition, self.target(if_true), self.target(if_false)];
        self.node(Op::BRCOND, Type::VOID, &operands);
    }
}
