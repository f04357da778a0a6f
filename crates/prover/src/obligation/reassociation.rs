//! The groups of left-side operations that a rule may reassociate: connected operations that all
//! have `reassoc`.

use dagsel_model::rules::Rule;
use dagsel_runtime::eval::{float_from_f64, float_to_f64};
use dagsel_runtime::ir::{Flags, Op};
use dagsel_runtime::term::{TermId, TermKind};

use crate::formula::{Formula, class};
use crate::symbolic::{Lanes, Reassociated};

fn operation(rule: &Rule, id: TermId) -> Option<Op> {
    match rule.terms[id].kind {
        TermKind::Operation(op @ (Op::FADD | Op::FSUB | Op::FMUL | Op::FDIV), it) => {
            it.flags.contains(Flags::REASSOC).then_some(op)
        }
        _ => None,
    }
}

/// Whether `id` is the root of a group. A single operation has nothing to reassociate.
pub(super) fn is_group(rule: &Rule, id: TermId) -> bool {
    let mut operands = rule.terms[id].operands.iter();
    operation(rule, id).is_some() && operands.any(|&it| operation(rule, it).is_some())
}

/// One lane of the group under `id`, whose operands have these `values`.
pub(super) fn group(
    f: &Formula,
    rule: &Rule,
    id: TermId,
    values: &[Vec<Lanes>],
    lane: u32,
) -> Reassociated {
    let Some(op) = operation(rule, id) else {
        let bits = values[id.index()][0].lane(lane).bits;
        let (ty, magnitude) = (f.ty(bits), f.unary(Op::FABS, bits));
        // No product of four numbers up to this overflows.
        let most = float_to_f64(ty, float_from_f64(ty, f64::INFINITY) - 1).powf(0.24);
        let [least, most] = [1.0 / most, most].map(|it| f.constant(ty, float_from_f64(ty, it)));
        let is_moderate = f.and(
            f.binary(Op::SETOLE, least, magnitude),
            f.binary(Op::SETOLE, magnitude, most),
        );
        return Reassociated {
            magnitude,
            is_extreme: f.not(f.or(is_moderate, f.is_class(bits, class::ZERO))),
        };
    };
    let [a, b] = [0, 1].map(|at| group(f, rule, rule.terms[id].operands[at], values, lane));
    let is_extreme = f.or(a.is_extreme, b.is_extreme);
    let op = if op == Op::FSUB { Op::FADD } else { op };
    let magnitude = f.binary(op, a.magnitude, b.magnitude);
    Reassociated {
        magnitude,
        is_extreme: f.or(
            is_extreme,
            f.is_class(magnitude, class::NAN | class::INFINITE),
        ),
    }
}
