//! Computes terms over the immediates of a selected instruction.

use dagsel_runtime::description::Semantics;
use dagsel_runtime::eval;
use dagsel_runtime::ir::{Op, Type};
use dagsel_runtime::machine::Operand;
use dagsel_runtime::term::TermKind;

/// The first result of `arithmetic`, whose variable `n` is operand `n`. `None` for poison.
pub fn evaluate(arithmetic: &Semantics, operands: &[Operand]) -> Option<(u128, Type)> {
    let (terms, result) = (&arithmetic.terms, *arithmetic.results.first()?);
    let mut values: Vec<Option<u128>> = Vec::with_capacity(terms.len());
    for (_, term) in terms.iter() {
        let mut inputs = [Some(0); 3];
        for (input, operand) in inputs.iter_mut().zip(&term.operands) {
            *input = values[operand.index()];
        }
        values.push(match (term.kind, inputs) {
            (TermKind::Constant(bits), _) => Some(bits),
            (TermKind::Variable(field), _) => operands.get(field as usize).map(number),
            (TermKind::Operation(Op::AND, _), [Some(0), ..]) => Some(0),
            (TermKind::Operation(Op::OR, _), [Some(1), ..]) if term.ty == Type::I1 => Some(1),
            (TermKind::Operation(Op::SELECT, _), [Some(1), chosen, _] | [Some(0), _, chosen]) => {
                chosen
            }
            (TermKind::Operation(op, _), [Some(a), Some(b), Some(c)]) => {
                let operand_type = terms[*term.operands.first()?].ty;
                eval::scalar(op, term.ty, operand_type, [a, b, c]).ok()
            }
            _ => None,
        });
    }
    Some((values[result.index()]?, terms[result].ty))
}

/// What a term reads in a field.
fn number(operand: &Operand) -> u128 {
    match *operand {
        Operand::Immediate(bits) => bits.into(),
        Operand::Global(global) => 1 << 32 | global.index() as u128,
        Operand::Slot(slot) => 2 << 32 | slot.index() as u128,
        _ => 0,
    }
}
