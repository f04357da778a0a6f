//! Which buffer a `constant` pointer points into.
//!
//! The source language has one constant space, but the hardware reads the program's constants,
//! the buffers that a launch passes, and the arguments themselves through three buffers. A load
//! must name its buffer, so each address is traced back to where it comes from.

use dagsel_passes::Rebuild;
use dagsel_runtime::ir::{Module, NodeId, Op, OpClass, ParameterKind, Space, Spaces};

/// For each value, the spaces of the pointers that it may be derived from.
pub struct Origins {
    spaces: Vec<Spaces>,
    /// Those of all pointers in the function. One that was kept in memory may have any of them.
    all: Spaces,
}

impl Origins {
    pub fn new(module: &Module, walk: &Rebuild) -> Origins {
        let function = walk.old;
        let mut origins = Origins {
            spaces: Vec::new(),
            all: Spaces::NONE,
        };
        let reads_constants = function
            .node_list()
            .iter()
            .any(|node| node.op.class() == OpClass::Load && node.access().space == Space::CONSTANT);
        if reads_constants {
            origins.trace(module, walk);
        }
        origins
    }

    fn trace(&mut self, module: &Module, walk: &Rebuild) {
        let (function, signature) = (walk.old, &walk.old.signature);
        let kinds = signature
            .parts()
            .map(|(it, _)| signature.parameters[it].kind);
        let kinds: Vec<_> = kinds.collect();
        self.spaces = vec![Spaces::NONE; function.node_count()];
        let mut derived = vec![Vec::new(); function.node_count()];
        let mut pending = Vec::new();
        for node in walk.live_nodes() {
            let (operands, index) = (function.operands(node), function[node].payload as usize);
            match function[node].op {
                Op::GLOBAL_ADDRESS if module.globals[index].space == Space::CONSTANT => {
                    pending.push((node, Space::CONSTANT));
                }
                Op::ARG => match kinds[index] {
                    ParameterKind::Pointer(Space::CONSTANT) => pending.push((node, Space::GLOBAL)),
                    ParameterKind::Indirect(Space::CONSTANT) => pending.push((node, Space::PARAM)),
                    _ => {}
                },
                Op::PHI | Op::ADD | Op::OR | Op::AND | Op::SELECT | Op::FREEZE => {
                    (operands.iter()).for_each(|operand| derived[operand.index()].push(node));
                }
                Op::SUB => derived[operands[0].index()].push(node),
                _ => {}
            }
        }
        while let Some((node, space)) = pending.pop() {
            self.all = self.all.with(space);
            let spaces = &mut self.spaces[node.index()];
            if !spaces.contains(space) {
                *spaces = spaces.with(space);
                pending.extend(derived[node.index()].iter().map(|user| (*user, space)));
            }
        }
    }

    /// The space that a `constant` load from `address` really reads.
    pub fn space(&self, address: NodeId) -> Result<Space, &'static str> {
        let mut spaces = match self.spaces[address.index()] {
            Spaces::NONE => self.all.iter(),
            traced => traced.iter(),
        };
        match (spaces.next(), spaces.next()) {
            (only, None) => Ok(only.unwrap_or(Space::GLOBAL)),
            _ => Err(
                "this `constant` pointer may lead to a variable or to an argument, \
                 which the R600 target keeps in different buffers",
            ),
        }
    }
}
