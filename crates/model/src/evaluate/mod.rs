//! Evaluates operations and terms on [`Value`]s.
//!
//! The arithmetic of a lane is [`dagsel_runtime::eval`]'s. This module adds vectors, poison and the
//! `Semantics` of a description, and leaves all state to an [`Environment`].

mod operation;
mod terms;

use std::fmt;

use dagsel_runtime::description::RegisterId;
use dagsel_runtime::ir::{Op, Type};
use dagsel_runtime::term::{Fact, Qualifiers, TermId};

pub use operation::{atomic_update, is_arithmetic, overflow_flag, pure_operation};
pub use terms::{Evaluation, Evaluator};

use crate::value::Value;

/// Why something has no value, not even poison.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The behaviour is undefined, as for a division by zero or an access out of bounds.
    Undefined(String),
    /// Nothing says what happens.
    Unmodelled(String),
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Fault::Undefined(reason) | Fault::Unmodelled(reason)) = self;
        f.write_str(reason)
    }
}

impl std::error::Error for Fault {}

/// The world that terms are evaluated in. By default it knows nothing.
pub trait Environment {
    /// Performs a generic operation that is not [arithmetic](is_arithmetic), such as a load, or a
    /// declared one without semantics. `ty` is the type of the result.
    fn perform(
        &mut self,
        op: Op,
        _qualifiers: Qualifiers,
        _ty: Type,
        _operands: &[Value],
    ) -> Result<Value, Fault> {
        Err(Fault::Unmodelled(format!("`{op:?}` has no meaning here")))
    }

    /// What an analysis says about the term `of`, which has `value`.
    fn fact(&mut self, fact: Fact, _of: TermId, _value: &Value) -> Result<Value, Fault> {
        Err(Fault::Unmodelled(format!("{fact:?} is not known here")))
    }

    /// The value of a physical register without semantics.
    fn register(&mut self, _register: RegisterId) -> Option<Value> {
        None
    }

    /// Bits that nothing specifies: those of a frozen poison lane, those that `anyext` adds, and
    /// those above a narrow value in a register. They lie where they will in the result.
    fn any_bits(&mut self) -> u128 {
        0
    }

    /// Whether `f32` arithmetic reads and writes zeros in place of denormals.
    fn flushes_denormals(&self) -> bool {
        false
    }

    /// How many floats above the nearest one an approximate operation should land, if it is to be
    /// off. It stops at the end of its `bounds`.
    fn error(&mut self, _bounds: &dyn Fn() -> [u128; 2]) -> i128 {
        0
    }
}

/// The environment of terms that only compute.
#[derive(Clone, Copy, Debug)]
pub struct NoEffects;

impl Environment for NoEffects {}
