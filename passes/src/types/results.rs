//! Returns each result that no register holds in integers that one does, lowest bits first.

use dagsel_runtime::ir::{Function, Op, Type};

use crate::Settings;
use crate::bits::{Bits, part_count};
use crate::rebuild::Rebuild;

pub fn run(old: &Function, settings: &Settings) -> Option<Function> {
    let split = |ty| settings.carrier(ty);
    let results = &old.signature.results;
    results.iter().find_map(|ty| split(*ty))?;
    let mut new = Rebuild::new(old).map(|walk, node| {
        if old[node].op != Op::RET {
            return None;
        }
        let mut parts = Vec::new();
        for (value, ty) in walk.operands(node).into_iter().zip(results) {
            let Some(part) = split(*ty) else {
                parts.push(value);
                continue;
            };
            let lanes = walk.new.lanes(value);
            let starts = (0..part_count(*ty, part)).map(|index| index * part.width());
            parts.extend(starts.map(|start| walk.new.slice(&lanes, start, part)));
        }
        Some(walk.new.node(Op::RET, Type::VOID, &parts))
    });
    let parts = |ty: &Type| {
        let part = split(*ty).unwrap_or(*ty);
        std::iter::repeat_n(part, part_count(*ty, part) as usize)
    };
    new.signature_mut().results = results.iter().flat_map(parts).collect();
    Some(new)
}
