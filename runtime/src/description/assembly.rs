//! What the constraints of inline assembly mean. `prelude/assembly.td` explains each field.

use alloc::string::String;

use serde::{Deserialize, Serialize};

use super::availability::Availability;
use crate::ir::Op;

/// An `AsmConstraint` or an `AsmRegister` record.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AsmConstraint {
    pub processors: Availability,
    /// A letter, or a register's name without its numbers.
    pub code: String,
    /// What templates call it.
    pub name: String,
    /// The bits of one register. Absent for a letter.
    pub register_bits: Option<u32>,
    /// How many numbered registers there are, or 0 for a single one without a number.
    pub register_count: u32,
    /// The operations that hand over an input and fetch an output. Absent if it can only be
    /// clobbered.
    pub transfers: Option<[Op; 2]>,
}
