//! Infers the address space of each pointer.
//!
//! A pointer's type gives its space, unless that is the generic one. NVPTX uses generic pointers
//! for private memory too, and IR for a CPU has no others, so generic pointers are traced to their
//! origins. On a GPU with calls, so are global ones, since those of a kernel's unchanging parameters
//! lead to constant memory.

use dagsel_diagnostics::Span;
use dagsel_runtime::ir::Space;

use super::context::Context;
use crate::ast::{
    Definition, Function, LocalId, Opcode, Operand, Operation, Unit, Value, Variable,
};
use crate::flavour::Flavour;
use crate::types::TypeId;
use crate::{Result, error};

/// What a generic pointer of unknown origin points to. OpenCL 1 has no generic pointers: they are
/// private ones, unless a library has casts or variables that make others.
pub fn generic_space(unit: &Unit, flavour: Flavour) -> Space {
    let variables = unit.items.iter().filter_map(|item| match &item.definition {
        Definition::Variable(variable) if !item.name.starts_with("llvm.") => {
            Some(variable.address_space)
        }
        _ => None,
    });
    let mut sources = variables.chain(unit.cast_targets.iter().copied());
    let is_generic = |number| flavour.space(number) == Some(Space::GENERIC);
    let major = unit.opencl_version.and_then(|node| unit.counts.get(&node));
    if flavour == Flavour::Nvptx && major.is_some_and(|it| it[0] == 1) && !sources.any(is_generic) {
        Space::PRIVATE
    } else {
        Space::GENERIC
    }
}

/// The address space of a variable. A generic one goes where a GPU would put it.
pub fn variable_space(context: &Context, variable: &Variable) -> Result<Space> {
    Ok(
        match context.space(variable.address_space, variable.span)? {
            Space::GENERIC if variable.is_constant => Space::CONSTANT,
            Space::GENERIC => Space::GLOBAL,
            space => space,
        },
    )
}

enum Origin {
    /// Null or undefined, which is never accessed.
    Nowhere,
    In(Space),
    Like(LocalId),
}

pub struct PointerSpaces<'a> {
    context: &'a Context<'a>,
    /// For each generic pointer, the one space of all its origins, or else the generic space.
    inferred: Vec<Option<Space>>,
}

impl<'a> PointerSpaces<'a> {
    /// The generic pointers that an entry point is given point to global memory.
    pub fn infer(context: &'a Context<'a>, function: &Function, is_entry: bool) -> Self {
        let mut this = PointerSpaces {
            context,
            inferred: vec![None; function.local_count],
        };
        let mut pending = Vec::with_capacity(function.parameters.len());
        for parameter in function.parameters {
            let space = match parameter.attributes.by_value {
                Some(by_value) if by_value.is_copied => Space::PRIVATE,
                _ if is_entry && parameter.attributes.is_unchanging && context.is_linked_gpu => {
                    Space::CONSTANT
                }
                _ if is_entry => Space::GLOBAL,
                _ => this.traced(parameter.ty).unwrap_or(Space::GENERIC),
            };
            pending.push((parameter.local, space));
        }
        let mut derived = Vec::new();
        for instruction in function.blocks.iter().flat_map(|block| block.instructions) {
            let operation = &instruction.operation;
            let (Some(local), Some(stated)) = (instruction.result, this.traced(operation.ty))
            else {
                continue;
            };
            let mut add = |origin| match origin {
                Origin::Nowhere => {}
                Origin::In(space) => pending.push((local, space)),
                Origin::Like(source) => derived.push((source, local)),
            };
            match (&operation.opcode, sources(operation)) {
                (Opcode::Alloca(..), _) => add(Origin::In(Space::PRIVATE)),
                (_, []) => add(Origin::In(stated)),
                (Opcode::PointerCast, _) if stated == Space::GLOBAL => add(Origin::In(stated)),
                (_, sources) => {
                    let values = sources.iter().filter(|source| source.ty != TypeId::LABEL);
                    values.for_each(|source| add(this.origin(source)));
                }
            }
        }
        derived.sort_unstable();
        // Each pointer changes at most three times, and last to the generic space.
        while let Some((local, space)) = pending.pop() {
            let known = &mut this.inferred[local.index()];
            let merged = match (known.unwrap_or(space), space) {
                (known, _) if known == space => space,
                (Space::GLOBAL, Space::CONSTANT) | (Space::CONSTANT, Space::GLOBAL)
                    if context.is_linked_gpu =>
                {
                    Space::GLOBAL
                }
                _ => Space::GENERIC,
            };
            if known.replace(merged) != Some(merged) {
                let users = &derived[derived.partition_point(|(source, _)| *source < local)..];
                let users = users.iter().take_while(|(source, _)| *source == local);
                pending.extend(users.map(|(_, user)| (*user, merged)));
            }
        }
        this
    }

    fn stated(&self, ty: TypeId) -> Option<Space> {
        self.context.stated_spaces[ty.index()]
    }

    /// The space that a type states, if the origins of its pointers may say more.
    fn traced(&self, ty: TypeId) -> Option<Space> {
        let may_be_constant = |it| it == Space::GLOBAL && self.context.is_linked_gpu;
        (self.stated(ty)).filter(|it| *it == Space::GENERIC || may_be_constant(*it))
    }

    fn origin(&self, pointer: &Operand) -> Origin {
        let space = match (self.stated(pointer.ty), &pointer.value) {
            (_, Value::Local(local)) if self.traced(pointer.ty).is_some() => {
                return Origin::Like(*local);
            }
            (Some(Space::GENERIC), Value::Zero | Value::Undefined) => return Origin::Nowhere,
            (Some(Space::GENERIC), Value::Expression(operation)) => match sources(operation) {
                [source] => return self.origin(source),
                _ => None,
            },
            (Some(Space::GENERIC), Value::Global(item)) => {
                match &self.context.unit.items[item.index()].definition {
                    Definition::Variable(variable) => variable_space(self.context, variable).ok(),
                    _ => None,
                }
            }
            (stated, _) => stated,
        };
        Origin::In(space.unwrap_or(Space::GENERIC))
    }

    pub fn of(&self, pointer: &Operand) -> Result<Space> {
        if let (Some(stated), None) = (self.stated(pointer.ty), self.traced(pointer.ty)) {
            return Ok(stated);
        }
        let traced = match self.origin(pointer) {
            Origin::Nowhere => None,
            Origin::In(space) => Some(space),
            Origin::Like(local) => self.inferred[local.index()],
        };
        match (self.stated(pointer.ty), traced) {
            (Some(Space::GLOBAL), Some(Space::CONSTANT)) => Ok(Space::CONSTANT),
            _ => self.refine(pointer.ty, traced, pointer.span),
        }
    }

    pub fn of_local(&self, local: LocalId, ty: TypeId, span: Span) -> Result<Space> {
        self.refine(ty, self.inferred[local.index()], span)
    }

    fn refine(&self, ty: TypeId, traced: Option<Space>, span: Span) -> Result<Space> {
        let types = &self.context.unit.types;
        let number = types.address_space(ty).ok_or_else(|| {
            error(
                format!(
                    "expected a pointer, found a value of type `{}`",
                    types.show(ty)
                ),
                span,
            )
        })?;
        Ok(match (self.context.space(number, span)?, traced) {
            (stated, _) if self.context.is_for_cpu => stated,
            (Space::GENERIC, None | Some(Space::GENERIC)) => self.context.generic_space,
            (Space::GENERIC, Some(traced)) => traced,
            (stated, _) => stated,
        })
    }
}

/// The operands that an operation takes its pointer from.
fn sources<'a>(operation: &Operation<'a>) -> &'a [Operand<'a>] {
    match operation.opcode {
        Opcode::GetElementPtr(_) | Opcode::PointerCast | Opcode::BitCast | Opcode::Freeze => {
            &operation.operands[..1]
        }
        Opcode::Select => &operation.operands[1..],
        Opcode::Phi => operation.operands,
        _ => &[],
    }
}
