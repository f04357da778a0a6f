//! What the functions of one file share while they are lowered.

use std::collections::BTreeSet;

use dagsel_diagnostics::Span;
use dagsel_runtime::ir::{Consistency, Linkage, Op, Space};

use super::meaning::Meaning;
use crate::ast::{self, ItemId, Operation, Unit};
use crate::flavour::Flavour;
use crate::layout::Layouts;
use crate::reading::Target;
use crate::types::TypeId;
use crate::{Error, Result, error};

pub fn other_convention_error(span: Span) -> Error {
    error(
        "only an internal function can have this calling convention",
        span,
    )
}

/// What all the functions of a file share.
pub(super) struct Context<'a> {
    pub unit: &'a Unit<'a>,
    pub layouts: Layouts<'a>,
    pub flavour: Flavour,
    pub target: Target<'a>,
    /// The spaces whose pointers are offsets in an aperture, each with the symbol that adds it.
    pub apertures: Vec<(Space, &'static str)>,
    /// See [`Options::is_linked`](crate::Options::is_linked).
    pub is_linked: bool,
    /// Whether it is a linked program for no GPU. That has one memory, which threads share, and no
    /// built-in functions.
    pub is_for_cpu: bool,
    /// Whether it is linked, for a target that launches kernels.
    pub is_linked_gpu: bool,
    /// Whether the lanes of a sub-group may stay apart after a branch until they are told to meet.
    pub has_independent_lanes: bool,
    /// What a generic pointer points to, unless its origin says more.
    pub generic_space: Space,
    /// For each type that is a pointer or a vector of pointers, the space that it names.
    pub stated_spaces: Vec<Option<Space>>,
    /// For each item, what a call of it does.
    pub callees: Vec<Callee<'a>>,
    /// For each item, whether its sub-groups must have 32 lanes.
    pub runs_in_warps: Vec<bool>,
    pub may_meet_across_arms: bool,
    /// Whether the file declares a function that libclc for NVPTX would have defined. Then it was
    /// compiled by the manual's recipe, which removes those definitions.
    pub is_by_recipe: bool,
    /// What a fence for all memory orders. Only an image that is both read and written needs one.
    pub all_memories: Consistency,
    /// Whether a launch may end in a partial work-group. Code that computes its global id from an
    /// intrinsic's group id assumes full ones.
    pub has_short_groups: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Callee<'a> {
    Defined(&'a Result<ast::Function<'a>>),
    Known(Meaning),
    External,
    NoFunction,
}

impl Context<'_> {
    /// The operation that gives the size of a full work-group.
    pub fn enqueued_size(&self) -> Op {
        if self.has_short_groups {
            Op::ENQUEUED_LOCAL_SIZE
        } else {
            Op::LOCAL_SIZE
        }
    }

    pub fn aperture(&self, space: Space) -> Option<&'static str> {
        Some(self.apertures.iter().find(|it| it.0 == space)?.1)
    }

    /// Whether this is a function that the linker may leave undefined, with a null address.
    pub fn is_weak_declaration(&self, item: ItemId) -> bool {
        let item = &self.unit.items[item.index()];
        self.is_linked
            && item.linkage == Linkage::Weak
            && matches!(item.definition, ast::Definition::Declaration)
    }

    /// Refuses an item that would not work with other modules as the file says. Within one module,
    /// any calling convention can stand in for another.
    pub fn check_linkable(&self, item: ItemId, other_convention: Option<Span>) -> Result<()> {
        let item = &self.unit.items[item.index()];
        match (&item.for_linker, other_convention) {
            _ if !self.is_linked => Ok(()),
            (Some((word, span)), _) => Err(error(format!("`{word}` is not supported"), *span)),
            (None, Some(span)) if item.linkage != Linkage::Internal => {
                Err(other_convention_error(span))
            }
            _ => Ok(()),
        }
    }

    /// Refuses an argument that other modules for `amdgcn` expect in a scalar register or on the
    /// stack. An indirect call has no `callee`.
    pub fn check_passing(
        &self,
        callee: Option<ItemId>,
        argument: ast::Argument,
        span: Span,
    ) -> Result<()> {
        let is_internal = |it: ItemId| self.unit.items[it.index()].linkage == Linkage::Internal;
        let is_bound = |it: ItemId| self.target.binds(&self.unit.items[it.index()].name);
        let word = match argument {
            _ if self.flavour != Flavour::Amd || !self.is_linked => return Ok(()),
            _ if callee.is_some_and(|it| is_internal(it) || is_bound(it)) => return Ok(()),
            it if it.is_in_register => "inreg",
            it if it.by_value.is_some_and(|it| it.is_copied) => "byval",
            _ => return Ok(()),
        };
        let message = format!("only an internal function can have a parameter with `{word}`");
        Err(error(message, span))
    }

    /// The null pointers before and after an `addrspacecast`, if they differ.
    pub fn differing_nulls(&self, cast: &Operation) -> Option<[u128; 2]> {
        let null = |ty| Some(self.flavour.null(self.unit.types.address_space(ty)?) as u128);
        Some([null(cast.operands[0].ty)?, null(cast.ty)?]).filter(|[old, new]| old != new)
    }

    /// The null pointers of local and private memory that a target or a launch must know.
    pub fn nulls(&self) -> Vec<(Space, i64)> {
        let types = &self.unit.types;
        let numbers = (0..types.count()).filter_map(|it| types.address_space(TypeId::new(it)));
        let nulls = numbers.filter_map(|it| Some((self.flavour.space(it)?, self.flavour.null(it))));
        let nulls =
            BTreeSet::from_iter(nulls.filter(|(space, null)| *space == Space::LOCAL || *null != 0));
        nulls.into_iter().collect()
    }

    pub fn space(&self, number: u32, span: Span) -> Result<Space> {
        let space = self.flavour.space(number);
        space.ok_or_else(|| error(format!("address space {number} is not supported"), span))
    }
}
