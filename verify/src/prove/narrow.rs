//! A formula over words, redone over bytes, where multiplication and division are within a
//! solver's reach. That is evidence about the real formula, and no proof of it.

use dagsel_runtime::ir::{Op, Type};

use super::formula::{Entry, FALSE, Formula, Kind, Node, reached_from};

/// The width that a word of 32 bits gets.
pub(super) const WORD: u32 = 8;
const FACTOR: u32 = 32 / WORD;

/// The narrow formula and its goal, if `goal` is arithmetic on words and their multiples.
pub(super) fn narrow(entries: &[Entry], goal: Node) -> Option<(Vec<Entry>, Node)> {
    let f = Formula::new();
    let mut narrowed = Vec::with_capacity(entries.len());
    for (entry, is_needed) in entries.iter().zip(reached_from(entries, &[goal])) {
        if !is_needed {
            narrowed.push(FALSE);
            continue;
        }
        let ty = match entry.ty {
            Type::I1 => Type::I1,
            Type::I32 | Type::I64 | Type::I128 => Type::int(entry.ty.width() / FACTOR)?,
            _ => return None,
        };
        let operands: Vec<_> = entry
            .operands
            .iter()
            .map(|it| narrowed[it.index()])
            .collect();
        narrowed.push(match entry.kind {
            Kind::Constant(bits) if ty == Type::I1 => f.constant(ty, bits),
            Kind::Constant(bits) => f.constant(ty, narrow_constant(bits, entry.ty)?),
            Kind::Unknown(role) => f.unknown(ty, role),
            Kind::Operation(Op::BSWAP) => return None,
            Kind::Operation(op) => f.op(op, ty, &operands),
            Kind::Apply(function) => f.apply(function, ty, &operands),
        });
    }
    Some((f.into_entries(), narrowed[goal.index()]))
}

/// The constant that plays the same part: a small number, a width, or a bound.
fn narrow_constant(bits: u128, ty: Type) -> Option<u128> {
    let factor = u128::from(FACTOR);
    let counts = [16, 24, 32, 64, 128].map(|width| (width, width / factor));
    let bounds = (0..ty.width()).step_by(16).flat_map(|low| {
        let top = [
            (low + 15, (low + 16) / FACTOR - 1),
            (low + 8, (low + 8) / FACTOR),
            (low, low / FACTOR),
        ];
        top.map(|(wide, narrow)| (1 << wide, 1 << narrow))
    });
    let anchors = [(0, 0), (1, 1)].into_iter().chain(counts).chain(bounds);
    let mut near = anchors.flat_map(|(wide, narrow): (u128, u128)| {
        let exact = [(wide, narrow), (wide.wrapping_neg(), narrow.wrapping_neg())];
        exact.into_iter().flat_map(|(wide, narrow)| {
            [0, u128::MAX, 1].map(|step| (wide.wrapping_add(step), narrow.wrapping_add(step)))
        })
    });
    near.find(|(wide, _)| wide & ty.mask() == bits)
        .map(|(_, narrow)| narrow)
}
