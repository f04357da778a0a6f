//! Gives each load from `constant` memory the space that it really reads.
//!
//! The source language has one constant space, but a target may read the program's constants, the
//! buffers that a launch passes, and the arguments themselves in three different ways. So each
//! address is traced back to where it comes from.

use dagsel_runtime::ir::{Function, Module, NodeId, Op, OpClass, ParameterKind, Space, Spaces};

use super::origins::trace;
use crate::error::Error;
use crate::rebuild::Rebuild;

const AMBIGUOUS: &str = "this `constant` pointer may lead to a variable or to an argument, \
                         which this target keeps in different buffers";

pub fn run(module: &Module, old: &Function) -> Result<Function, Error> {
    let walk = Rebuild::new(old);
    let origins = origins(module, &walk);
    // A pointer that was kept in memory may have any origin.
    let any = (origins.iter()).fold(Spaces::NONE, |all, (_, space)| all.with(*space));
    let traced = trace(old, origins, |node| match old[node].op {
        Op::PHI | Op::ADD | Op::OR | Op::AND | Op::SELECT | Op::FREEZE => old.operands(node),
        Op::SUB => &old.operands(node)[..1],
        _ => &[],
    });
    walk.try_map(|walk, node| {
        let mut access = old[node].access();
        if old[node].op.class() != OpClass::Load || access.space != Space::CONSTANT {
            return Ok(None);
        }
        let mut spaces = match traced[old.operands(node)[0].index()] {
            Spaces::NONE => any.iter(),
            own => own.iter(),
        };
        access.space = match (spaces.next(), spaces.next()) {
            (only, None) => only.unwrap_or(Space::GLOBAL),
            _ => return Err(Error::at(old, node, AMBIGUOUS)),
        };
        let (load, operands) = (old.template(node).access(access), walk.operands(node));
        Ok(Some(walk.new.add(load, &operands)))
    })
}

/// The live variables and arguments that give `constant` pointers, with the space of each.
fn origins(module: &Module, walk: &Rebuild) -> Vec<(NodeId, Space)> {
    let (function, signature) = (walk.old, &walk.old.signature);
    let kinds = Vec::from_iter(signature.parts().map(|it| signature.parameters[it.0].kind));
    let space = |node: NodeId| match (function[node].op, function[node].payload as usize) {
        (Op::GLOBAL_ADDRESS, index) => {
            Some(module.globals[index].space).filter(|it| *it == Space::CONSTANT)
        }
        (Op::ARG, index) => match kinds[index] {
            ParameterKind::Pointer(Space::CONSTANT) => Some(Space::GLOBAL),
            ParameterKind::Indirect(Space::CONSTANT) => Some(Space::PARAM),
            _ => None,
        },
        _ => None,
    };
    Vec::from_iter(walk.live_nodes().filter_map(|it| Some((it, space(it)?))))
}
