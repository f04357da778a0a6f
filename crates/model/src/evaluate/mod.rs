//! Evaluates operations and terms on [`Value`]s.
//!
//! [`dagsel_runtime::eval`] does the scalar arithmetic. This module adds vectors, poison and the
//! `Semantics` of instructions, and leaves all state to an [`Environment`].

mod operation;
mod terms;

use std::fmt;

use dagsel_runtime::description::RegisterId;
use dagsel_runtime::ir::{Op, Type};
use dagsel_runtime::term::{Fact, Qualifiers, TermId};

pub use operation::{atomic_update, is_arithmetic, overflow_flag, pure_operation};
pub use terms::{Evaluation, Evaluator};

use crate::value::Value;

/// Why an evaluation gave no value, not even poison.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The behaviour is undefined, as for a division by zero or an access out of bounds.
    Undefined(String),
    /// The operation has no semantics.
    Unmodelled(String),
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Fault::Undefined(reason) | Fault::Unmodelled(reason)) = self;
        f.write_str(reason)
    }
}

impl std::error::Error for Fault {}

/// The state that terms are evaluated in: memory, registers and facts. The default methods model
/// none of it.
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

    /// The value to use for unspecified bits: a `freeze` of poison, the upper bits of an `anyext`,
    /// and the bits above a narrow value in a register. Each bit is used at its own position in the
    /// result.
    fn any_bits(&mut self) -> u128 {
        0
    }

    /// Whether `f32` arithmetic reads and writes zeros in place of denormals.
    fn flushes_denormals(&self) -> bool {
        false
    }

    /// The error to inject into an approximate operation, as a signed number of floats from the
    /// correctly rounded result. The result is clamped to `bounds`.
    fn error(&mut self, _bounds: &dyn Fn() -> [u128; 2]) -> i128 {
        0
    }
}

/// An environment for pure terms.
#[derive(Clone, Copy, Debug)]
pub struct NoEffects;

impl Environment for NoEffects {}
