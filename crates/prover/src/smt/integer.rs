//! Integer operations in the theory of bit-vectors.

use dagsel_runtime::ir::{Op, Type};

use super::Writer;
use super::writer::{Sort, literal};
use crate::formula::Node;

fn extract(high: u32, low: u32, of: &str) -> String {
    format!("((_ extract {high} {low}) {of})")
}

fn extend(is_signed: bool, by: u32, of: &str) -> String {
    format!(
        "((_ {}_extend {by}) {of})",
        if is_signed { "sign" } else { "zero" }
    )
}

fn concatenate(pieces: impl Iterator<Item = String>) -> String {
    pieces
        .reduce(|high, low| format!("(concat {high} {low})"))
        .unwrap_or_default()
}

fn direct_name(op: Op) -> Option<&'static str> {
    Some(match op {
        Op::ADD => "bvadd",
        Op::SUB => "bvsub",
        Op::MUL => "bvmul",
        Op::UDIV => "bvudiv",
        Op::UREM => "bvurem",
        Op::SDIV => "bvsdiv",
        Op::SREM => "bvsrem",
        Op::AND => "bvand",
        Op::OR => "bvor",
        Op::XOR => "bvxor",
        Op::SHL => "bvshl",
        Op::SRL => "bvlshr",
        Op::SRA => "bvashr",
        Op::SETEQ => "=",
        Op::SETLT => "bvslt",
        Op::SETLE => "bvsle",
        Op::SETGT => "bvsgt",
        Op::SETGE => "bvsge",
        Op::SETULT | Op::USUBO => "bvult",
        Op::SETULE => "bvule",
        Op::SETUGT => "bvugt",
        Op::SETUGE => "bvuge",
        Op::SETNE => "distinct",
        _ => return None,
    })
}

/// Whether `a op b` overflows.
fn overflows(op: &str, is_signed: bool, width: u32, a: &str, b: &str) -> String {
    let by = if op == "bvmul" { width } else { 1 };
    let [wide_a, wide_b, wrapped] =
        [a, b, &format!("({op} {a} {b})")].map(|it| extend(is_signed, by, it));
    format!("(distinct ({op} {wide_a} {wide_b}) {wrapped})")
}

impl Writer<'_> {
    pub(super) fn integer_operation(
        &mut self,
        op: Op,
        ty: Type,
        operands: &[Node],
        sort: Sort,
    ) -> String {
        if let (Op::AND | Op::OR | Op::XOR, Sort::Bool, &[a, b]) = (op, sort, operands) {
            return format!("({op:?} {} {})", self.boolean(a), self.boolean(b));
        }
        let width = self.ty(operands[0]).width();
        let names: Vec<_> = operands.iter().map(|&it| self.bits(it)).collect();
        let (a, b) = (&names[0], &names[names.len().min(2) - 1]);
        if let Some(name) = direct_name(op) {
            return format!("({name} {a} {b})");
        }
        let number = |bits: u128| literal(width, bits & self.ty(operands[0]).mask());
        let (zero, ones) = (number(0), number(u128::MAX));
        let sign_bit = 1 << (width - 1);
        let limit = format!(
            "(ite (bvslt {a} {zero}) {} {})",
            number(sign_bit),
            number(sign_bit - 1)
        );
        let saturating = |op, is_signed, limit: &str| {
            format!(
                "(ite {} {limit} ({op} {a} {b}))",
                overflows(op, is_signed, width, a, b)
            )
        };
        let shifting = |back, limit: &str| {
            format!("(ite (= ({back} (bvshl {a} {b}) {b}) {a}) (bvshl {a} {b}) {limit})")
        };
        let bit = |index| extract(index, index, a);
        let first_set = |order: &mut dyn DoubleEndedIterator<Item = (u128, u32)>| {
            order.rfold(number(width.into()), |rest, (count, index)| {
                format!("(ite (= {} #b1) {} {rest})", bit(index), number(count))
            })
        };
        match op {
            Op::MULHS | Op::MULHU => {
                let [a, b] = [a, b].map(|it| extend(op == Op::MULHS, width, it));
                extract(2 * width - 1, width, &format!("(bvmul {a} {b})"))
            }
            Op::FSHL | Op::FSHR => {
                let amount = extend(
                    false,
                    width,
                    &format!("(bvurem {} {})", names[2], number(width.into())),
                );
                match op {
                    Op::FSHL => extract(
                        2 * width - 1,
                        width,
                        &format!("(bvshl (concat {a} {b}) {amount})"),
                    ),
                    _ => extract(width - 1, 0, &format!("(bvlshr (concat {a} {b}) {amount})")),
                }
            }
            Op::SMIN => format!("(ite (bvslt {a} {b}) {a} {b})"),
            Op::SMAX => format!("(ite (bvslt {a} {b}) {b} {a})"),
            Op::UMIN => format!("(ite (bvult {a} {b}) {a} {b})"),
            Op::UMAX => format!("(ite (bvult {a} {b}) {b} {a})"),
            Op::ABS => format!("(ite (bvslt {a} {zero}) (bvneg {a}) {a})"),
            Op::CTPOP => {
                let (sum, own) = population(a, 0, width);
                extend(false, width - own, &sum)
            }
            Op::CTLZ => first_set(&mut (0..width).map(|count| (count.into(), width - 1 - count))),
            Op::CTTZ => first_set(&mut (0..width).map(|count| (count.into(), count))),
            Op::BITREVERSE => concatenate((0..width).map(bit)),
            Op::BSWAP if width.is_multiple_of(8) => {
                concatenate((0..width / 8).map(|it| extract(8 * it + 7, 8 * it, a)))
            }
            Op::SADDSAT => saturating("bvadd", true, &limit),
            Op::SSUBSAT => saturating("bvsub", true, &limit),
            Op::UADDSAT => saturating("bvadd", false, &ones),
            Op::USUBSAT => saturating("bvsub", false, &zero),
            Op::SSHLSAT => shifting("bvashr", &limit),
            Op::USHLSAT => shifting("bvlshr", &ones),
            Op::SADDO | Op::UADDO => overflows("bvadd", op == Op::SADDO, width, a, b),
            Op::SSUBO => overflows("bvsub", true, width, a, b),
            Op::SMULO | Op::UMULO => overflows("bvmul", op == Op::SMULO, width, a, b),
            Op::TRUNC => extract(ty.width() - 1, 0, a),
            Op::ZEXT | Op::SEXT => extend(op == Op::SEXT, ty.width() - width, a),
            // An unconstrained value is sound: it cannot make a false claim provable.
            _ => self.declare(ty),
        }
    }
}

/// The number of ones among `count` bits from `low` on, and the width of that sum.
fn population(of: &str, low: u32, count: u32) -> (String, u32) {
    if count == 1 {
        return (extract(low, low, of), 1);
    }
    let width = count.ilog2() + 1;
    let halves = [
        population(of, low, count / 2),
        population(of, low + count / 2, count - count / 2),
    ];
    let [a, b] = halves.map(|(sum, own)| extend(false, width - own, &sum));
    (format!("(bvadd {a} {b})"), width)
}
