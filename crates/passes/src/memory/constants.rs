//! Gives each load from `constant` memory the space that it really reads.
//!
//! The source language has one constant space, but a target may read the program's constants, the
//! buffers that a launch passes, and the arguments themselves in three different ways. So each
//! address is traced back to where it comes from.

use dagsel_runtime::ir::{
    Access, Function, Module, Node, NodeId, Op, OpClass, ParameterKind, Space, Spaces,
};

use crate::error::Error;
use crate::rebuild::Rebuild;

fn is_constant_load(node: &Node) -> bool {
    node.op.class() == OpClass::Load && node.access().space == Space::CONSTANT
}

pub fn run(module: &Module, old: &Function) -> Result<Function, Error> {
    let mut walk = Rebuild::new(old);
    let mut origins = Origins {
        spaces: vec![Spaces::NONE; old.node_count()],
        all: Spaces::NONE,
    };
    origins.trace(module, &walk);
    while let Some(node) = walk.next_node() {
        if !is_constant_load(&old[node]) {
            walk.copy(node);
            continue;
        }
        let space = origins
            .space(old.operands(node)[0])
            .map_err(|why| Error::at(old, node, why))?;
        let (access, operands) = (
            Access {
                space,
                ..old[node].access()
            },
            walk.operands(node),
        );
        let load = walk.new.add(old.template(node).access(access), &operands);
        walk.define(node, load);
    }
    Ok(walk.finish())
}

/// For each value, the spaces of the pointers that it may be derived from.
struct Origins {
    spaces: Vec<Spaces>,
    /// Those of all pointers in the function. One that was kept in memory may have any of them.
    all: Spaces,
}

impl Origins {
    fn trace(&mut self, module: &Module, walk: &Rebuild) {
        let (function, signature) = (walk.old, &walk.old.signature);
        let kinds = signature
            .parts()
            .map(|(it, _)| signature.parameters[it].kind);
        let kinds: Vec<_> = kinds.collect();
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
    fn space(&self, address: NodeId) -> Result<Space, &'static str> {
        let mut spaces = match self.spaces[address.index()] {
            Spaces::NONE => self.all.iter(),
            traced => traced.iter(),
        };
        match (spaces.next(), spaces.next()) {
            (only, None) => Ok(only.unwrap_or(Space::GLOBAL)),
            _ => Err(
                "this `constant` pointer may lead to a variable or to an argument, \
                 which this target keeps in different buffers",
            ),
        }
    }
}
