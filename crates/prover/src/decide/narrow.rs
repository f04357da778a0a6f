//! Scales a formula over 32-bit words down to 8 bits or fewer, where solvers can decide
//! multiplication and division. A proof of the narrow formula is evidence for the real one, but
//! does not prove it.

use dagsel_runtime::ir::{Op, Type};

use crate::formula::{Entry, FALSE, Formula, Kind, Node, reached_from};

/// Whether `goal` multiplies or divides by a non-constant of 32 bits or more.
pub(super) fn has_wide_product(entries: &[Entry], goal: Node) -> bool {
    const OPS: [Op; 7] = [
        Op::MUL,
        Op::MULHS,
        Op::MULHU,
        Op::SDIV,
        Op::UDIV,
        Op::SREM,
        Op::UREM,
    ];
    let is_wide_product = |entry: &Entry| {
        matches!(entry.kind, Kind::Operation(op) if OPS.contains(&op))
            && entry.ty.width() >= 32
            && !matches!(entries[entry.operands[1].index()].kind, Kind::Constant(_))
    };
    let mut reached = entries.iter().zip(reached_from(entries, &[goal]));
    reached.any(|(entry, is_reached)| is_reached && is_wide_product(entry))
}

/// The formula and its `roots` with `word` bits in place of every 32. `None` unless the formula is
/// arithmetic on multiples of 32 bits.
pub(super) fn narrow(
    entries: &[Entry],
    roots: [Node; 2],
    word: u32,
) -> Option<(Vec<Entry>, [Node; 2])> {
    let factor = 32 / word;
    let f = Formula::new();
    let mut narrowed = Vec::with_capacity(entries.len());
    for (entry, is_needed) in entries.iter().zip(reached_from(entries, &roots)) {
        if !is_needed {
            narrowed.push(FALSE);
            continue;
        }
        let ty = match entry.ty {
            Type::I1 => Type::I1,
            Type::I32 | Type::I64 | Type::I128 => Type::int(entry.ty.width() / factor)?,
            _ => return None,
        };
        let operands: Vec<_> = entry
            .operands
            .iter()
            .map(|it| narrowed[it.index()])
            .collect();
        narrowed.push(match entry.kind {
            Kind::Constant(bits) if ty == Type::I1 => f.constant(ty, bits),
            Kind::Constant(bits) => f.constant(ty, narrow_constant(bits, entry.ty, factor)?),
            Kind::Unknown(role) => f.unknown(ty, role),
            Kind::Operation(Op::BSWAP) => return None,
            Kind::Operation(op) => f.op(op, ty, &operands),
            Kind::Apply(function) => f.apply(function, ty, &operands),
        });
    }
    Some((f.into_entries(), roots.map(|it| narrowed[it.index()])))
}

/// The constant with the same role in the narrow formula: a small number, a bit width, or a bound
/// of a range.
fn narrow_constant(bits: u128, ty: Type, factor: u32) -> Option<u128> {
    let counts = [16, 24, 32, 64, 128].map(|width| (width, width / u128::from(factor)));
    let bounds = (0..ty.width()).step_by(16).flat_map(|low| {
        let top = [
            (low + 15, (low + 16) / factor - 1),
            (low + 8, (low + 8) / factor),
            (low, low / factor),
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
