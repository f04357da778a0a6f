//! Address spaces, and what a target refuses.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::availability::Availability;
use crate::id::{ProcessorId, RegisterId};
use crate::ir::{Consistency, Op, Space, Spaces, Type};

/// A `Memory` record. `prelude/memory.td` explains each field.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Memory {
    pub processors: Availability,
    pub space: Space,
    pub number: Option<u32>,
    pub pointer: Option<Type>,
    pub null: i64,
    pub has_variables: bool,
    pub widest: u32,
    pub is_unaligned: bool,
    pub aligns_vectors: bool,
    pub reads_whole_words: bool,
    /// Whether an aligned load or store is atomic.
    pub is_atomic: bool,
    /// The further atomics that it has, each with a type.
    pub atomics: Vec<(Op, Type)>,
    /// The atomics that may fail in remote memory, if their scope is wider than `near_scope`.
    pub near_atomics: Vec<Op>,
    pub near_scope: Consistency,
    pub widest_private_atomic: Option<u32>,
    pub start: u32,
    pub size: Option<u32>,
    pub spare_from: u32,
    pub spare: u32,
    pub registers: Vec<RegisterId>,
    pub tag: u64,
    pub includes: Spaces,
    pub windows: Vec<Window>,
    pub conversions: Option<Conversions>,
}

impl Memory {
    pub fn is_for(&self, processor: ProcessorId, space: Space) -> bool {
        (self.space == space || self.includes.contains(space)) && self.processors.has(processor)
    }

    pub fn is_valid(&self) -> bool {
        let is_space = |space: Space| Space::from_code(space.code()).is_some();
        is_space(self.space)
            && self.windows.iter().all(|it| is_space(it.space))
            && self
                .pointer
                .is_none_or(|it| it == Type::I32 || it == Type::I64)
            && (4..=256).contains(&self.widest)
            && self.size.is_none_or(|size| self.start <= size)
    }
}

/// The addresses of a flat space that lead into `space`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Window {
    pub space: Space,
    pub base: u64,
    pub size: u64,
}

/// The operations that relate the addresses of a space to flat ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conversions {
    pub to_generic: Op,
    pub from_generic: Op,
    /// Gives the address that a kernel's argument stands for.
    pub from_argument: Option<Op>,
}

/// An `Unsupported` record. An empty list or set is no condition.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unsupported {
    pub processors: Availability,
    pub reason: String,
    pub operations: Vec<Op>,
    pub arithmetic_on: Vec<Type>,
    pub results: Vec<Type>,
    pub spaces: Spaces,
    pub if_used: bool,
    /// With these, it is about calls whose callee's name starts with one, and about nothing else.
    pub callees: Vec<String>,
}
