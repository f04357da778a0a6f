//! Registers, their classes and banks, and the constraints that instructions put on them.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::availability::Availability;
use super::semantics::Semantics;
use super::versions::added;
use crate::id::{BankId, ClassId, InstructionId, RegisterId};
use crate::ir::Type;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct RegisterClass {
    pub name: String,
    /// The class is as wide as the widest of these.
    pub types: Vec<Type>,
    /// A table stores this with the [`Machine`](super::Machine).
    #[serde(skip)]
    pub storage: Storage,
}

/// Which registers a class has.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Storage {
    pub processors: Availability,
    /// The classes without one share a bank.
    pub bank: Option<BankId>,
    /// Empty if the pattern file does not list them.
    pub members: Vec<RegisterId>,
    /// An earlier class that has all registers of this one.
    pub super_class: Option<ClassId>,
    pub asm_name: Option<String>,
}

impl RegisterClass {
    pub fn size_in_bits(&self) -> u32 {
        let sizes = self.types.iter().map(|ty| ty.size_in_bits());
        sizes.max().unwrap_or(0)
    }

    /// The register that every operand of this class is in, if the class has only one.
    pub fn pinned(&self) -> Option<RegisterId> {
        match self.storage.members[..] {
            [only] => Some(only),
            _ => None,
        }
    }

    pub fn asm_name(&self) -> &str {
        self.storage.asm_name.as_ref().unwrap_or(&self.name)
    }
}

/// A register file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bank {
    pub name: String,
    /// Whether a register holds one value for all lanes.
    pub is_uniform: bool,
}

/// An `OperandBus` record: how instructions of one bank read the registers of others.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bus {
    pub processors: Availability,
    /// A field that takes a constant or a register of this bank can also take one of `sources`.
    pub bank: BankId,
    pub sources: Vec<BankId>,
    /// How many different registers of `sources` and literals an instruction can read.
    pub width: usize,
    /// The name of the fields that hold a literal unless they are zero.
    pub literal: Option<String>,
}

/// An instruction that moves its one input to its one output.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mover {
    pub from: ClassId,
    pub to: ClassId,
    pub instruction: InstructionId,
    pub processors: Availability,
}

/// A physical register.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Register {
    pub name: String,
    pub ty: Type,
    /// Its value throughout a function. There are no variables.
    #[doc(hidden)]
    pub semantics: Option<Semantics>,
    #[serde(deserialize_with = "added")]
    pub asm_name: Option<String>,
    /// The registers that are parts of this one, and their parts.
    #[serde(deserialize_with = "added")]
    pub parts: Vec<RegisterId>,
    /// Whether it has its value only on entry.
    #[serde(deserialize_with = "added")]
    pub is_live_in: bool,
}

impl Register {
    pub fn asm_name(&self) -> &str {
        self.asm_name.as_ref().unwrap_or(&self.name)
    }
}

/// What an instruction asks of registers, beyond the classes of its operands.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Constraints {
    /// Pairs of fields, an output and an input, that share a register.
    pub tied: Vec<(usize, usize)>,
    /// The registers that it reads without naming them.
    pub uses: Vec<RegisterId>,
    /// The registers that it writes without naming them.
    pub defs: Vec<RegisterId>,
    /// So many of its last outputs stand for registers of `defs`.
    pub implicit_outputs: usize,
    /// So many of its last inputs stand for registers of `uses`.
    pub implicit_inputs: usize,
}
