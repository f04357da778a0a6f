//! Calling conventions. `prelude/calls.td` explains each field.

use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::availability::Availability;
use super::semantics::Semantics;
use crate::id::RegisterId;
use crate::ir::{Op, Type};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CallingConv {
    pub processors: Availability,
    pub name: String,
    /// What [`Module::abi`](crate::ir::Module::abi) must be, if both are given.
    pub abi: Option<String>,
    /// Whether it is for each of [`CallingConv::KINDS`].
    pub kinds: [bool; 3],
    pub arguments: Arguments,
    /// Empty if results stay operands of `ret`.
    pub results: Vec<CcRule>,
    /// Absent if functions cannot call each other.
    pub stack: Option<Stack>,
}

impl CallingConv {
    pub const KINDS: [&str; 3] = ["function", "kernel", "shader"];

    /// `exist` says whether the target has some registers.
    pub(super) fn is_valid(&self, exist: &dyn Fn(&[RegisterId]) -> bool) -> bool {
        let rule = |it: &CcRule| match &it.action {
            CcAction::Register { registers, shadows } => exist(registers) && exist(shadows),
            CcAction::Stack { align, shadows, .. } => align.is_power_of_two() && exist(shadows),
            CcAction::Promote(ty) | CcAction::BitConvert(ty) | CcAction::Split(ty) => {
                Type::from_code(ty.code()).is_some_and(|ty| ty.width() > 0)
            }
        };
        let stack = |it: &Stack| {
            it.alignment.is_power_of_two() && exist(&[it.pointer]) && exist(&it.callee_saved)
        };
        self.results.iter().all(rule)
            && self.stack.iter().all(stack)
            && match &self.arguments {
                Arguments::ByRules(rules) => rules.iter().all(rule),
                Arguments::InParam { implicit_align, .. } => implicit_align.is_power_of_two(),
            }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Arguments {
    /// In registers and on the stack.
    ByRules(Vec<CcRule>),
    /// In the `param` space.
    InParam {
        /// Three words from each address answer a work-item operation.
        launch: Vec<(Op, u32)>,
        /// That of the implicit arguments, which follow the others.
        implicit_align: u32,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stack {
    pub pointer: RegisterId,
    pub alignment: u32,
    pub callee_saved: Vec<RegisterId>,
    pub max_stores_per_memcpy: Option<u32>,
}

/// An action, for the values that meet all conditions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CcRule {
    pub conditions: Vec<CcCondition>,
    pub action: CcAction,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CcCondition {
    Type(Vec<Type>),
    /// The value is the first part of one that was split.
    Split,
    /// Whether the value is one that `...` stands for.
    Variadic(bool),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CcAction {
    Promote(Type),
    BitConvert(Type),
    Split(Type),
    Register {
        registers: Vec<RegisterId>,
        shadows: Vec<RegisterId>,
    },
    Stack {
        size: u32,
        align: u32,
        shadows: Vec<RegisterId>,
    },
}

/// A `LiteralSamplers` record. The variables of `handle` are the bits and the index.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LiteralSamplers {
    pub processors: Availability,
    pub most: usize,
    pub handle: Semantics,
}

/// A `SwitchLowering` record.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SwitchLowering {
    pub processors: Availability,
    pub min_entries: usize,
    /// In percent.
    pub min_density: u8,
}

/// The declared operations that calls and jump tables become.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ControlOps {
    /// The payload of this and of the next three is one more than the index of its
    /// [call site](crate::layout::Layout::calls).
    pub callseq_start: Op,
    pub callseq_end: Op,
    pub call_direct: Op,
    pub call_indirect: Op,
    pub jump_table: Op,
    pub brind: Op,
}

impl ControlOps {
    pub fn all(&self) -> [Op; 6] {
        [
            self.callseq_start,
            self.callseq_end,
            self.call_direct,
            self.call_indirect,
            self.jump_table,
            self.brind,
        ]
    }

    pub fn is_call(&self, op: Op) -> bool {
        op == self.call_direct || op == self.call_indirect
    }
}
