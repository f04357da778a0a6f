//! What a pattern file says about the machine as a whole.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::assembly::AsmConstraint;
use super::availability::Availability;
use super::convention::{CallingConv, ControlOps, LiteralSamplers, SwitchLowering};
use super::memory::{Memory, Unsupported};
use super::registers::{Bank, Bus, Mover};
use super::syntax::{Spelling, Syntax};
use super::versions::added;
use crate::id::ProcessorId;
use crate::ir::{FunctionKind, Op, Space, Type};

/// The records of `dagsel-machine.td`. Of those that apply to a processor, the last one counts.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Machine {
    pub banks: Vec<Bank>,
    pub movers: Vec<Mover>,
    pub memories: Vec<Memory>,
    pub unsupported: Vec<Unsupported>,
    pub conventions: Vec<CallingConv>,
    pub samplers: Vec<LiteralSamplers>,
    pub switches: Vec<SwitchLowering>,
    /// Absent if the file does not include `dagsel-machine.td`.
    pub control: Option<ControlOps>,
    /// The declared operations that are calls, each with the symbol that it calls.
    pub library: Vec<(Op, String)>,
    pub syntaxes: Vec<Syntax>,
    pub spellings: Vec<Spelling>,
    /// The operations on legal vector types that some `Pat` or `Expand` takes, whatever their
    /// operands.
    #[serde(deserialize_with = "added")]
    pub vector_operations: Vec<NodeKind>,
    #[serde(deserialize_with = "added")]
    pub buses: Vec<Bus>,
    /// The kinds of node that some `Pat` can leave in a uniform bank.
    #[serde(deserialize_with = "added")]
    pub uniform_operations: Vec<NodeKind>,
    #[serde(deserialize_with = "added")]
    pub asm_constraints: Vec<AsmConstraint>,
    /// The conventions that are `For` subroutines.
    #[serde(deserialize_with = "added")]
    pub subroutines: Vec<CallingConv>,
    /// The declared operations with `SDNPPerLane`.
    #[serde(deserialize_with = "added")]
    pub per_lane_operations: Vec<Op>,
    /// The processors of each `HalvePhis` record.
    #[serde(deserialize_with = "added")]
    pub halved_phis: Vec<Availability>,
}

/// An operation at some types, on some processors.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NodeKind {
    pub op: Op,
    pub ty: Type,
    /// The type of the first operand, which with `ty` fixes those of the others.
    pub operand: Type,
    pub processors: Availability,
}

impl Machine {
    pub fn bus(&self, processor: ProcessorId) -> Option<&Bus> {
        self.buses.iter().rfind(|it| it.processors.has(processor))
    }

    /// The record of a space, or of one that includes it.
    pub fn memory(&self, processor: ProcessorId, space: Space) -> Option<&Memory> {
        (self.memories.iter()).rfind(|it| it.is_for(processor, space))
    }

    pub fn convention(&self, processor: ProcessorId, kind: FunctionKind) -> Option<&CallingConv> {
        let is_here = |it: &&CallingConv| it.processors.has(processor);
        let index = match kind {
            FunctionKind::Plain => 0,
            FunctionKind::Kernel => 1,
            FunctionKind::Shader(_) => 2,
            FunctionKind::Subroutine => return self.subroutines.iter().rfind(is_here),
        };
        (self.conventions.iter().filter(is_here)).rfind(|it| it.kinds[index])
    }

    /// Whether functions can call each other.
    pub fn has_calls(&self, processor: ProcessorId) -> bool {
        (self.convention(processor, FunctionKind::Plain)).is_some_and(|it| it.stack.is_some())
    }

    /// Whether the processor launches kernels.
    pub fn has_kernels(&self, processor: ProcessorId) -> bool {
        self.convention(processor, FunctionKind::Kernel).is_some()
    }

    /// The bits of an address, where the processor fixes them.
    pub fn pointer_width(&self, processor: ProcessorId) -> Option<u32> {
        Some(self.memory(processor, Space::GLOBAL)?.pointer?.width())
    }

    pub fn syntax(&self, processor: ProcessorId, name: &str) -> Option<&Syntax> {
        (self.syntaxes.iter()).rfind(|it| it.name == name && it.processors.has(processor))
    }

    /// The symbol that computes `op`, if it is a library call.
    pub fn library_symbol(&self, op: Op) -> Option<&str> {
        let found = self.library.iter().find(|(known, _)| *known == op);
        found.map(|(_, symbol)| symbol.as_str())
    }
}
