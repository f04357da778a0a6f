//! Computes `i128` in pairs of `i64`, since a rule's constants and facts stop at 64 bits.
//!
//! It covers logic, sums, products, shifts, comparisons, bit counts and changes of width.
//! [`wide`](super::wide) has written the other arithmetic with those.

use dagsel_runtime::ir::{Builder, Function, NodeId, Op, Type};

use crate::bits::Bits;
use crate::rebuild::Rebuild;

/// The low half, then the high half.
type Pair = [NodeId; 2];

pub fn run(old: &Function) -> Function {
    let part = |ty| if ty == Type::I128 { Type::I64 } else { ty };
    Rebuild::new(old).splitting_phis(part).map(|walk, node| {
        let (op, ty) = (old[node].op, old[node].ty);
        let first_ty = old[old.operand(node, 0)?].ty;
        if ty == Type::I128 {
            let operands = walk.operands(node);
            let pair = wide_result(&mut walk.new, op, &operands)?;
            Some(walk.new.node(Op::BUILD_PAIR, ty, &pair))
        } else if first_ty == Type::I128 && ty != Type::VOID {
            let operands = walk.operands(node);
            narrow_result(&mut walk.new, op, ty, &operands)
        } else {
            None
        }
    })
}

fn halves(new: &mut Builder, value: NodeId) -> Pair {
    [0, 64].map(|start| new.slice(&[value], start, Type::I64))
}

fn narrow_result(new: &mut Builder, op: Op, ty: Type, operands: &[NodeId]) -> Option<NodeId> {
    match op {
        Op::TRUNC | Op::LOW_HALF if ty.width() <= 64 => Some(new.slice(operands, 0, ty)),
        Op::HIGH_HALF => Some(halves(new, operands[0])[1]),
        _ if (Op::SETEQ..=Op::SETUGE).contains(&op) => {
            let [a, b] = [0, 1].map(|index| halves(new, operands[index]));
            Some(compare(new, op, a, b))
        }
        _ => None,
    }
}

fn compare(new: &mut Builder, op: Op, a: Pair, b: Pair) -> NodeId {
    let unsigned = op.unsigned_comparison();
    let is_tie = new.binary(Op::SETEQ, a[1], b[1]);
    let (by_low, by_high) = (new.binary(unsigned, a[0], b[0]), new.binary(op, a[1], b[1]));
    new.select(is_tie, by_low, by_high)
}

fn select(new: &mut Builder, condition: NodeId, yes: Pair, no: Pair) -> Pair {
    [0, 1].map(|half| new.select(condition, yes[half], no[half]))
}

fn wide_result(new: &mut Builder, op: Op, operands: &[NodeId]) -> Option<Pair> {
    let zero = new.constant(Type::I64, 0);
    let is_narrow = new.type_of(operands[0]).width() <= 64;
    let (a, b) = match (op, operands) {
        (Op::ZEXT | Op::ANYEXT | Op::SEXT, &[narrow]) if is_narrow => {
            let low = new.resize(op, narrow, Type::I64);
            return Some([
                low,
                if op == Op::SEXT {
                    new.offset_by(Op::SRA, low, 63)
                } else {
                    zero
                },
            ]);
        }
        (Op::SELECT, &[condition, yes, no]) => {
            let (yes, no) = (halves(new, yes), halves(new, no));
            return Some(select(new, condition, yes, no));
        }
        (_, &[a, .., b] | &[a @ b]) if new.type_of(a) == Type::I128 => {
            (halves(new, a), halves(new, b))
        }
        _ => return None,
    };
    let each = |new: &mut Builder, op| a.map(|half| new.node(op, Type::I64, &[half]));
    Some(match op {
        Op::AND | Op::OR | Op::XOR => [0, 1].map(|half| new.binary(op, a[half], b[half])),
        Op::FREEZE => each(new, op),
        Op::BSWAP | Op::BITREVERSE => {
            let [low, high] = each(new, op);
            [high, low]
        }
        Op::ADD | Op::SUB => {
            let [low, high] = [0, 1].map(|half| new.binary(op, a[half], b[half]));
            let carry = new.binary(
                if op == Op::ADD {
                    Op::SETULT
                } else {
                    Op::SETUGT
                },
                low,
                a[0],
            );
            let carry = new.resize(Op::ZEXT, carry, Type::I64);
            [low, new.binary(op, high, carry)]
        }
        Op::MUL => {
            let crossed = [0, 1].map(|half| new.binary(Op::MUL, a[half], b[1 - half]));
            let (crossed, carried) = (
                new.node(Op::ADD, Type::I64, &crossed),
                new.binary(Op::MULHU, a[0], b[0]),
            );
            [
                new.binary(Op::MUL, a[0], b[0]),
                new.binary(Op::ADD, crossed, carried),
            ]
        }
        Op::SHL | Op::SRL | Op::SRA => shift(new, op, a, b[0]),
        Op::SMIN | Op::SMAX | Op::UMIN | Op::UMAX => {
            let is_signed = matches!(op, Op::SMIN | Op::SMAX);
            let is_less = compare(new, if is_signed { Op::SETLT } else { Op::SETULT }, a, b);
            match op {
                Op::SMIN | Op::UMIN => select(new, is_less, a, b),
                _ => select(new, is_less, b, a),
            }
        }
        Op::CTPOP => {
            let counts = each(new, op);
            [new.node(Op::ADD, Type::I64, &counts), zero]
        }
        Op::CTLZ | Op::CTLZ_ZERO_UNDEF | Op::CTTZ | Op::CTTZ_ZERO_UNDEF => {
            let is_leading = matches!(op, Op::CTLZ | Op::CTLZ_ZERO_UNDEF);
            let (counts, near) = (
                each(new, if is_leading { Op::CTLZ } else { Op::CTTZ }),
                usize::from(is_leading),
            );
            let (is_empty, beyond) = (
                new.binary(Op::SETEQ, a[near], zero),
                new.offset_by(Op::ADD, counts[1 - near], 64),
            );
            [new.select(is_empty, beyond, counts[near]), zero]
        }
        _ => return None,
    })
}

fn shift(new: &mut Builder, op: Op, [low, high]: Pair, amount: NodeId) -> Pair {
    let within = new.with_constant(Op::AND, amount, 63);
    let is_short = new.with_constant(Op::SETULT, amount, 64);
    let funnel = if op == Op::SHL { Op::FSHL } else { Op::FSHR };
    let mixed = new.node(funnel, Type::I64, &[high, low, within]);
    let moved = new.binary(op, if op == Op::SHL { low } else { high }, within);
    let fill = match op {
        Op::SRA => new.offset_by(op, high, 63),
        _ => new.constant(Type::I64, 0),
    };
    match op {
        Op::SHL => select(new, is_short, [moved, mixed], [fill, moved]),
        _ => select(new, is_short, [mixed, moved], [moved, fill]),
    }
}
