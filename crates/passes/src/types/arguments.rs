//! Receives each argument that no register holds in integers that one does, lowest bits first.

use dagsel_runtime::ir::{Function, NewNode, Op, ParameterKind, Part, Signature};

use crate::Settings;
use crate::bits::{Bits, part_count};
use crate::rebuild::Rebuild;

pub fn run(old: &Function, settings: &Settings) -> Option<Function> {
    let mut signature = Signature::clone(&old.signature);
    // For each old part, the new ones with their numbers.
    let mut replacements = Vec::new();
    let mut numbers = 0..;
    for parameter in &mut signature.parameters {
        for whole in std::mem::take(&mut parameter.parts) {
            let splits = parameter.kind == ParameterKind::Value;
            let ty = (settings.carrier(whole.ty).filter(|_| splits)).unwrap_or(whole.ty);
            let count = part_count(whole.ty, ty);
            for index in 0..count {
                let offset = whole.offset + index * ty.size_in_bytes();
                parameter.parts.push(Part { offset, ty });
                if ty != whole.ty {
                    parameter.size = parameter
                        .size
                        .max(offset.saturating_add(ty.size_in_bytes()));
                }
            }
            if count > 1 {
                parameter.extension = None;
            }
            replacements.push((ty, Vec::from_iter(numbers.by_ref().take(count as usize))));
        }
    }
    if signature == *old.signature {
        return None;
    }
    let mut new = Rebuild::new(old).map(|walk, node| {
        if old[node].op != Op::ARG {
            return None;
        }
        let (ty, numbers) = &replacements[old[node].payload as usize];
        let argument = |number: &u64| {
            walk.new
                .add(NewNode::new(Op::ARG, *ty).payload(*number), &[])
        };
        let parts = Vec::from_iter(numbers.iter().map(argument));
        Some(match *ty == old[node].ty {
            true => parts[0],
            false => walk.new.slice(&parts, 0, old[node].ty),
        })
    });
    new.signature = signature.into();
    Some(new)
}
