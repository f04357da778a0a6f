//! Terms that describe a part of the machine.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use crate::ir::{Op, Type};
use crate::term::{TermId, TermKind, Terms};

/// What something computes.
///
/// First the `effects` happen, in order; then the `results` are computed. A term is evaluated at
/// its first use and at most once. `select` evaluates only the side that it picks.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Semantics {
    pub terms: Terms,
    pub effects: Vec<TermId>,
    /// One for each output.
    pub results: Vec<TermId>,
}

impl Semantics {
    /// The first result of arithmetic on immediates, and its type. `None` for poison.
    pub fn evaluate(&self, variables: &[u64]) -> Option<(u128, Type)> {
        let (result, mut values) = (*self.results.first()?, Vec::new());
        let variable = |number: u32| variables.get(number as usize).map(|it| (*it).into());
        self.terms.evaluate(variable, &mut values);
        Some((values[result.index()]?, self.terms[result].ty))
    }

    pub fn operations(&self) -> impl Iterator<Item = Op> {
        self.terms.iter().filter_map(|(_, term)| match term.kind {
            TermKind::Operation(op, _) => Some(op),
            _ => None,
        })
    }
}

/// A `spell` term, which writes an operand form.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Listing {
    /// Each has one result, which it computes from immediates. Variable `n` is output `n` of the
    /// form, and as many more variables say whether each output is a register.
    pub numbers: Vec<Semantics>,
    pub pieces: Vec<ListingPiece>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ListingPiece {
    /// It is written if each of these [`Listing::numbers`] has the value beside it.
    pub conditions: Vec<(usize, u32)>,
    pub shown: Shown,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shown {
    Text(String),
    /// An output of the form. A constant there is read as this type.
    Output(usize, Type),
    /// One of [`Listing::numbers`].
    Number(usize),
}
