//! Computes terms over the immediates of a selected instruction.

use alloc::vec::Vec;

use super::semantics::Semantics;
use crate::ir::{Op, Type, eval};
use crate::term::{Term, TermId, TermKind, Terms};

/// The bits of a term. `None` for poison.
type Value = Option<u128>;

impl Semantics {
    /// The first result of arithmetic on immediates, and its type. `None` for poison.
    pub fn evaluate(&self, variables: &[u64]) -> Option<(u128, Type)> {
        Evaluator::default().evaluate(self, variables)
    }
}

/// Computes only the terms that a result needs.
#[derive(Default)]
struct Evaluator {
    is_known: Vec<bool>,
    values: Vec<Value>,
    /// Terms that wait for an operand.
    waiting: Vec<TermId>,
}

impl Evaluator {
    /// The first result of `arithmetic`, whose variable `n` is operand `n`. `None` for poison.
    fn evaluate(&mut self, arithmetic: &Semantics, operands: &[u64]) -> Option<(u128, Type)> {
        let (terms, result) = (&arithmetic.terms, *arithmetic.results.first()?);
        self.is_known.clear();
        self.is_known.resize(terms.len(), false);
        self.values.resize(self.values.len().max(terms.len()), None);
        let mut id = result;
        loop {
            match self.compute(terms, &terms[id], operands) {
                Ok(value) => {
                    let Some(user) = self.waiting.pop() else {
                        return Some((value?, terms[result].ty));
                    };
                    (self.is_known[id.index()], self.values[id.index()]) = (true, value);
                    id = user;
                }
                Err(operand) => self.waiting.push(core::mem::replace(&mut id, operand)),
            }
        }
    }

    /// The value of a term, or the operand that must be computed first.
    fn compute(&self, terms: &Terms, term: &Term, fields: &[u64]) -> Result<Value, TermId> {
        let (TermKind::Operation(op, _), [first, later @ ..]) = (term.kind, &term.operands[..])
        else {
            return Ok(leaf(term, fields));
        };
        let input = |id: TermId| match &terms[id] {
            _ if self.is_known[id.index()] => Ok(self.values[id.index()]),
            term if term.operands.is_empty() => Ok(leaf(term, fields)),
            _ => Err(id),
        };
        let mut inputs = match (op, input(*first)?, later) {
            (_, None, _) => return Ok(None),
            (Op::AND, Some(0), _) => return Ok(Some(0)),
            (Op::OR, Some(1), _) if term.ty == Type::I1 => return Ok(Some(1)),
            (Op::SELECT, Some(1), &[chosen, _]) | (Op::SELECT, Some(0), &[_, chosen]) => {
                return input(chosen);
            }
            (_, Some(bits), _) => [bits, 0, 0],
        };
        for (bits, id) in inputs[1..].iter_mut().zip(later) {
            let Some(value) = input(*id)? else {
                return Ok(None);
            };
            *bits = value;
        }
        Ok(eval::scalar(op, term.ty, terms[*first].ty, inputs).ok())
    }
}

fn leaf(term: &Term, fields: &[u64]) -> Value {
    match term.kind {
        TermKind::Constant(bits) => Some(bits),
        TermKind::Variable(field) => fields.get(field as usize).map(|it| (*it).into()),
        _ => None,
    }
}
