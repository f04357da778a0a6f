//! An instruction's semantics for one choice of its immediates.
//!
//! Most terms of an instruction and its forms only test modifiers. With those tests folded away,
//! two or three terms are left to evaluate at each step.

use std::rc::Rc;

use dagsel_runtime::description::{Description, FieldKind, InstructionId, Semantics};
use dagsel_runtime::eval;
use dagsel_runtime::ir::{Flags, Op};
use dagsel_runtime::term::{Term, TermId, TermKind, Terms};
use rustc_hash::FxHashMap;

/// For each field of an instruction's inputs, its bits if it is an immediate.
type Immediates = Vec<Option<u64>>;

#[derive(Debug, Default)]
pub(super) struct Specializations(FxHashMap<(InstructionId, Immediates), Rc<Semantics>>);

impl Specializations {
    /// Semantics whose variables are the instruction's other fields, with its forms spread out.
    pub fn get(
        &mut self,
        description: &Description,
        id: InstructionId,
        immediates: Immediates,
    ) -> Option<Rc<Semantics>> {
        let key = (id, immediates);
        if let Some(semantics) = self.0.get(&key) {
            return Some(semantics.clone());
        }
        let semantics = Rc::new(specialize(description, id, &key.1)?);
        self.0.insert(key, semantics.clone());
        Some(semantics)
    }
}

fn specialize(
    description: &Description,
    id: InstructionId,
    immediates: &[Option<u64>],
) -> Option<Semantics> {
    let mut new = Semantics::default();
    let (mut immediates, mut variables) = (immediates.iter(), 0..);
    let mut inputs = Vec::new();
    for input in &description[id].inputs {
        let mut fields = Vec::new();
        for field in description.spread(input) {
            let kind = match immediates.next()? {
                Some(bits) => TermKind::Constant(u128::from(*bits) & field.ty.mask()),
                None => TermKind::Variable(variables.next()?),
            };
            let (ty, operands) = (field.ty, Vec::new());
            fields.push(new.terms.push(Term { kind, ty, operands }));
        }
        let FieldKind::Form(form) = input.kind else {
            inputs.extend(fields);
            continue;
        };
        let gives_input =
            |it: &&Semantics| it.results.iter().map(|id| it.terms[*id].ty).eq([input.ty]);
        let value = match description[form].semantics.as_ref().filter(gives_input) {
            Some(semantics) => inline(&mut new, semantics, &fields)?[0],
            None => new.terms.push(Term {
                kind: TermKind::Form(form),
                ty: input.ty,
                operands: fields,
            }),
        };
        // A form may read memory, which it does before the instruction writes any.
        new.effects.push(value);
        inputs.push(value);
    }
    new.results = inline(&mut new, description[id].semantics.as_ref()?, &inputs)?;
    Some(without_dead_terms(&new))
}

/// Appends the terms and the effects of `old`, and gives its results.
fn inline(new: &mut Semantics, old: &Semantics, variables: &[TermId]) -> Option<Vec<TermId>> {
    let mut copies = Vec::with_capacity(old.terms.len());
    for (_, term) in old.terms.iter() {
        copies.push(match term.kind {
            TermKind::Variable(number) => *variables.get(number as usize)?,
            _ => push_folded(&mut new.terms, renumbered_term(term, &copies)),
        });
    }
    new.effects.extend(renumbered(&old.effects, &copies));
    Some(renumbered(&old.results, &copies))
}

fn push_folded(terms: &mut Terms, term: Term) -> TermId {
    let constant = |id: &TermId| match terms[*id].kind {
        TermKind::Constant(bits) if !terms[*id].ty.is_vector() => Some(bits),
        _ => None,
    };
    let op = match term.kind {
        TermKind::Operation(op, qualifiers) if qualifiers.flags == Flags::NONE => op,
        _ => return terms.push(term),
    };
    if let (Op::SELECT, [condition, on_true, on_false]) = (op, &term.operands[..])
        && let Some(holds) = constant(condition)
    {
        return if holds != 0 { *on_true } else { *on_false };
    }
    let fold = || {
        // The launch decides open bits, errors and denormals.
        let is_open = op == Op::ANYEXT || op.is_float_arithmetic();
        let is_foldable = op.is_scalar_function() && !is_open && !term.ty.is_vector();
        let first = term.operands.first().filter(|_| is_foldable)?;
        let mut values = [0; 3];
        for (value, operand) in values.iter_mut().zip(&term.operands) {
            *value = constant(operand)?;
        }
        let bits = eval::scalar(op, term.ty, terms[*first].ty, values).ok()?;
        Some(Term {
            kind: TermKind::Constant(bits),
            ty: term.ty,
            operands: Vec::new(),
        })
    };
    terms.push(fold().unwrap_or(term))
}

fn without_dead_terms(old: &Semantics) -> Semantics {
    let mut is_live = vec![false; old.terms.len()];
    for root in old.effects.iter().chain(&old.results) {
        is_live[root.index()] = true;
    }
    for (id, term) in old.terms.iter().rev() {
        for operand in &term.operands {
            is_live[operand.index()] |= is_live[id.index()];
        }
    }
    let (mut terms, mut copies) = (Terms::default(), vec![TermId::new(0); old.terms.len()]);
    for (id, term) in old.terms.iter().filter(|(id, _)| is_live[id.index()]) {
        copies[id.index()] = terms.push(renumbered_term(term, &copies));
    }
    Semantics {
        terms,
        effects: renumbered(&old.effects, &copies),
        results: renumbered(&old.results, &copies),
    }
}

fn renumbered(ids: &[TermId], copies: &[TermId]) -> Vec<TermId> {
    ids.iter().map(|id| copies[id.index()]).collect()
}

fn renumbered_term(term: &Term, copies: &[TermId]) -> Term {
    Term {
        operands: renumbered(&term.operands, copies),
        ..*term
    }
}
