//! Constant folding of guards and computed constants, when the table is compiled.

use dagsel_runtime::eval;
use dagsel_runtime::ir::{Flags, Op, OpClass, Type};
use dagsel_runtime::term::{Term, TermId, TermKind, Terms};

/// Where an expression finds a value that it does not compute.
#[derive(Clone, Copy, Debug)]
pub enum Input {
    Number(u128),
    Slot(u8),
    /// The index of a stored operand of the instruction, and a mask of the bits that it can have.
    Field(usize, u128),
}

/// For each term, its value if that is the same at every match.
pub fn fold(terms: &Terms, input: impl Fn(TermId) -> Option<Input>) -> Vec<Option<u128>> {
    let mut values: Vec<Option<u128>> = Vec::with_capacity(terms.len());
    let mut may_be_poison: Vec<bool> = Vec::with_capacity(terms.len());
    for (id, term) in terms.iter() {
        let operand = |index: usize| values[term.operands.get(index)?.index()];
        let inherits_poison = term.operands.iter().any(|it| may_be_poison[it.index()]);
        let value = match (term.kind, input(id)) {
            (TermKind::Constant(bits), _) | (_, Some(Input::Number(bits))) => {
                Some(bits & term.ty.mask())
            }
            (TermKind::Operation(op, qualifiers), None)
                if op.is_scalar_function() && !term.ty.is_vector() =>
            {
                let decides = |value| match (op, term.ty) {
                    (Op::AND, Type::I1) => value == 0,
                    (Op::OR, Type::I1) => value == 1,
                    _ => false,
                };
                let operand_ty = terms[term.operands[0]].ty;
                eval::short_circuiting(op, qualifiers.flags, term.ty, operand_ty, operand)
                    .or(operand(1).filter(|&second| decides(second) && !inherits_poison))
            }
            _ => None,
        };
        let is_computed = value.is_none() && input(id).is_none();
        may_be_poison.push(is_computed && (inherits_poison || can_make_poison(term)));
        values.push(value);
    }
    values
}

fn can_make_poison(term: &Term) -> bool {
    const TOTAL: [Op; 6] = [Op::AND, Op::OR, Op::XOR, Op::SELECT, Op::ZEXT, Op::TRUNC];
    matches!(term.kind, TermKind::Operation(op, qualifiers)
        if qualifiers.flags != Flags::NONE || !(op.class() == OpClass::Compare || TOTAL.contains(&op)))
}
