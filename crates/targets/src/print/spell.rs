//! Works out which pieces of a `spell` term an operand form has.

use dagsel_runtime::description::{Listing, Semantics, Shown};
use dagsel_runtime::ir::Type;
use dagsel_runtime::machine::Operand;

#[derive(Clone, Copy, Debug)]
pub enum Spelled<'a> {
    Text(&'a str),
    /// An output of the form. A constant there is read as this type.
    Output(usize, Type),
    Constant(u128, Type),
}

/// What the terms of a spelling read: each output as a number, and then whether each is a register.
pub fn variables(outputs: &[Operand]) -> impl Iterator<Item = u64> {
    let is_register =
        |it: &Operand| matches!(it, Operand::Virtual(_) | Operand::Physical(_)).into();
    (outputs.iter().map(Operand::as_number)).chain(outputs.iter().map(is_register))
}

pub fn spell<'a>(listing: &'a Listing, variables: &[u64]) -> Vec<Spelled<'a>> {
    // Most numbers matter only to pieces that an earlier condition rules out.
    let (mut known, mut values) = (vec![None; listing.numbers.len()], Vec::with_capacity(32));
    let mut number = |index: usize| {
        *known.get_mut(index)?.get_or_insert_with(|| {
            let Semantics { terms, results, .. } = &listing.numbers[index];
            let result = *results.first()?;
            let variable = |it: u32| variables.get(it as usize).map(|it| (*it).into());
            terms.evaluate(variable, &mut values);
            Some((values[result.index()]?, terms[result].ty))
        })
    };
    let spelled = listing.pieces.iter().filter_map(|piece| {
        for &(index, value) in &piece.conditions {
            number(index).filter(|(bits, _)| *bits == value.into())?;
        }
        match piece.shown {
            Shown::Text(ref text) => Some(Spelled::Text(text)),
            Shown::Output(index, ty) => {
                (2 * index < variables.len()).then_some(Spelled::Output(index, ty))
            }
            Shown::Number(index) => number(index).map(|(bits, ty)| Spelled::Constant(bits, ty)),
        }
    });
    spelled.collect()
}
