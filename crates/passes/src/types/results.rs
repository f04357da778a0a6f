//! Returns each result that no register holds in integers that one does, lowest bits first, and
//! extends a `signext` or a `zeroext` result.

use dagsel_runtime::ir::{Function, Op, Type};

use crate::Settings;
use crate::bits::{Bits, part_count};
use crate::rebuild::Rebuild;

/// Fills the register of a result that the signature wants extended.
pub fn extend(old: &Function, settings: &Settings) -> Option<Function> {
    let extension = old.signature.result_extension?;
    let whole = settings.whole_register(old.signature.results[0])?;
    let mut new = Rebuild::new(old).map(|walk, node| {
        (old[node].op == Op::RET).then_some(())?;
        let narrow = walk.operand(node, 0);
        let wide = walk.new.resize(extension.op, narrow, whole);
        Some(walk.new.node(Op::RET, Type::VOID, &[wide]))
    });
    new.signature_mut().results = vec![whole];
    Some(new)
}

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
    let signature = new.signature_mut();
    signature.results = results.iter().flat_map(parts).collect();
    signature.result_extension = None;
    Some(new)
}
