//! Wrappers. A value of a type that no register of the processor holds is an operation, such as
//! `build_pair`, on values of other types.

use dagsel_runtime::ir::{Op, Type};

use crate::check::symbolic::{Id, Matcher};

pub fn is_wrapper(matcher: &Matcher, id: Id) -> bool {
    let (graph, node) = (&matcher.graph, &matcher.graph[id]);
    let wraps = |(op, part, _)| node.op() == Some(op) && graph[node.operands[0]].ty == part;
    matches!(
        node.op(),
        Some(Op::BUILD_VECTOR | Op::BITCONVERT | Op::TRUNC | Op::BUILD_PAIR)
    ) && wrapper(matcher, node.ty).is_some_and(wraps)
}

/// The wrapper's operation, and the type and number of its operands. `None` if a register holds the
/// type.
pub fn wrapper(matcher: &Matcher, ty: Type) -> Option<(Op, Type, u32)> {
    let legal = &matcher.machine().legal_types;
    if legal.contains(&ty) || ty.width() == 0 {
        return None;
    }
    let integers = (legal.iter().copied()).filter(|it| it.is_scalar_int());
    let wider = integers.clone().filter(|it| it.width() > ty.width());
    match wider.min_by_key(|&it| (it != Type::I32, it.width())) {
        _ if ty.is_vector() => Some((Op::BUILD_VECTOR, ty.element(), ty.lanes())),
        _ if ty.is_float() => Some((Op::BITCONVERT, ty.to_int(), 1)),
        Some(wider) => Some((Op::TRUNC, wider, 1)),
        None if integers.count() == 0 => None,
        None => Some((Op::BUILD_PAIR, Type::int(ty.width() / 2)?, 2)),
    }
}
