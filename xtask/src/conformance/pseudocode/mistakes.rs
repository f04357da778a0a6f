//! `Semantics` with one small mistake each.

use dagsel_runtime::description::{Description, Semantics};
use dagsel_runtime::ir::Op;
use dagsel_runtime::term::{Term, TermKind, Terms};

use super::arithmetic::inlined;

/// Operations that are easily confused. Each is replaced by the next of its row.
const CONFUSABLE: &[&[Op]] = &[
    &[Op::ADD, Op::SUB],
    &[Op::MUL, Op::MULHU, Op::MULHS],
    &[Op::AND, Op::OR, Op::XOR],
    &[Op::SHL, Op::SRL, Op::SRA],
    &[Op::FSHL, Op::FSHR],
    &[Op::SMIN, Op::UMIN],
    &[Op::SMAX, Op::UMAX],
    &[Op::SEXT, Op::ZEXT],
    &[Op::CTLZ, Op::CTTZ, Op::CTPOP, Op::BITREVERSE],
    &[Op::SETEQ, Op::SETNE],
    &[Op::SETGT, Op::SETGE],
    &[Op::SETUGT, Op::SETUGE],
    &[Op::SETULT, Op::SETULE],
    &[Op::SETOGT, Op::SETOGE],
    &[Op::SETOEQ, Op::SETUEQ],
    &[Op::SETONE, Op::SETUNE],
    &[Op::SETO, Op::SETUO],
    &[Op::FADD, Op::FSUB, Op::FMUL, Op::FDIV],
    &[Op::FFLOOR, Op::FTRUNC, Op::FCEIL],
    &[Op::FROUNDEVEN, Op::FROUND],
    &[Op::FMINNUM, Op::FMINIMUM],
    &[Op::FMAXNUM, Op::FMAXIMUM],
    &[Op::FSQRT, Op::FEXP2, Op::FLOG2],
    &[Op::SINT_TO_FP, Op::UINT_TO_FP],
    &[Op::FP_TO_SINT_SAT, Op::FP_TO_UINT_SAT],
];

/// Each mistake in words, and the `Semantics` that have it.
pub fn plant(description: &Description, semantics: &Semantics) -> Vec<(String, Semantics)> {
    let semantics = inlined(description, semantics);
    let mut mutants = Vec::new();
    for (id, term) in semantics.terms.iter() {
        for (change, wrong) in changes(description, &semantics.terms, term) {
            let terms = semantics.terms.iter();
            let terms = terms.map(|(it, old)| if it == id { &wrong } else { old }.clone());
            let mutant = Semantics {
                terms: terms.collect(),
                ..semantics.clone()
            };
            mutants.push((format!("{change} in term {}", id.index()), mutant));
        }
    }
    mutants
}

fn changes(description: &Description, terms: &Terms, term: &Term) -> Vec<(String, Term)> {
    let with_kind = |kind| Term {
        kind,
        ..term.clone()
    };
    let mut changes = Vec::new();
    match term.kind {
        TermKind::Constant(bits) => {
            let next = bits.wrapping_add(1) & term.ty.mask();
            changes.push((
                format!("{next:#x} for {bits:#x}"),
                with_kind(TermKind::Constant(next)),
            ));
        }
        TermKind::Operation(op, qualifiers) => {
            let name = description.op_name(op);
            if let Some(other) = confused(op) {
                let change = format!("{} for {name}", description.op_name(other));
                changes.push((change, with_kind(TermKind::Operation(other, qualifiers))));
            }
            if let [.., a, b] = term.operands[..]
                && (a != b && terms[a].ty == terms[b].ty)
                && (term.operands.len() > 2 || !op.is_commutative())
            {
                let mut swapped = term.clone();
                swapped
                    .operands
                    .swap(term.operands.len() - 2, term.operands.len() - 1);
                changes.push((format!("swapped operands of {name}"), swapped));
            }
            // An operation that nothing above changes is replaced by zero.
            if changes.is_empty() {
                changes.push((format!("0 for {name}"), with_kind(TermKind::Constant(0))));
            }
        }
        _ => {}
    }
    changes
}

fn confused(op: Op) -> Option<Op> {
    let row = CONFUSABLE.iter().find(|it| it.contains(&op))?;
    row.iter()
        .cycle()
        .skip_while(|it| **it != op)
        .nth(1)
        .copied()
}
