//! Works out which pieces of a `spell` term an operand form has.

use dagsel_runtime::description::{Listing, Shown};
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
    let numbers = Vec::from_iter(listing.numbers.iter().map(|it| it.evaluate(variables)));
    let number = |index: usize| *numbers.get(index)?;
    let holds = |&(index, value): &(usize, u32)| {
        number(index).is_some_and(|(bits, _)| bits == value.into())
    };
    let pieces = listing
        .pieces
        .iter()
        .filter(|piece| piece.conditions.iter().all(holds));
    let spelled = pieces.filter_map(|piece| match piece.shown {
        Shown::Text(ref text) => Some(Spelled::Text(text)),
        Shown::Output(index, ty) => {
            (2 * index < variables.len()).then_some(Spelled::Output(index, ty))
        }
        Shown::Number(index) => number(index).map(|(bits, ty)| Spelled::Constant(bits, ty)),
    });
    spelled.collect()
}
