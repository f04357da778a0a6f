//! What a function has, live or not, so that a pass with nothing to do need not look.

use dagsel_runtime::ir::{Function, Op, OpClass, Space, Spaces, Type};

use crate::types::promote::promoted;

pub struct Census {
    /// All declared operations share the last entry.
    ops: [bool; 256],
    /// Those that loads, stores and atomics access.
    spaces: Spaces,
    pub has_atomics: bool,
    pub has_vectors: bool,
    pub has_odd_widths: bool,
    pub has_i128: bool,
}

impl Census {
    pub fn of(function: &Function) -> Census {
        let mut census = Census {
            ops: [false; _],
            spaces: Spaces::NONE,
            has_atomics: false,
            has_vectors: false,
            has_odd_widths: false,
            has_i128: false,
        };
        for node in function.node_list() {
            census.ops[usize::from(node.op.0.min(255))] = true;
            if node.op.address_index().is_some() {
                census.spaces = census.spaces.with(node.access().space);
                census.has_atomics |= node.access().atomic || node.op.class() == OpClass::Atomic;
            }
            if !matches!(
                node.ty,
                Type::I32 | Type::F32 | Type::VOID | Type::I1 | Type::I64
            ) {
                census.has_vectors |= node.ty.is_vector();
                census.has_odd_widths |= promoted(node.ty) != node.ty;
                census.has_i128 |= node.ty == Type::I128;
            }
        }
        census
    }

    /// Whether the function has one of these generic operations.
    pub fn has(&self, ops: &[Op]) -> bool {
        ops.iter().any(|op| self.ops[usize::from(op.0)])
    }

    pub fn accesses(&self, space: Space) -> bool {
        self.spaces.contains(space)
    }
}
