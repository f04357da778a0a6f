//! Runs a function over a grid of work-items, before or after selection.
//!
//! Work-groups run one after another, and so do the sub-groups of a group from one barrier to the
//! next, so a run always gives the same result. What a target instruction does comes from its
//! `Semantics` alone.

mod argument;
mod code;
mod error;
mod grid;
mod launch;
mod load;
mod memory;
mod open;
mod record;
mod schedule;
mod selected;
mod specialize;
mod sub_group;
mod unselected;
mod work_item;

use dagsel_runtime::description::{ANY_VALUE_SYMBOL, Description, TRAP_SYMBOL};
use dagsel_runtime::ir::{Function, GlobalKind, Module, Type};
use dagsel_runtime::layout::Layout;
use dagsel_runtime::machine::Selected;

pub use argument::{Argument, Buffer, Element};
pub use error::{Error, Place};
pub use grid::Grid;
#[doc(hidden)]
pub use launch::RecordedAccess;
pub use launch::{Launch, Outcome};

use crate::value::Value;

/// Runs `function` as it stands. `module` has its globals and its callees.
pub fn run(module: &Module, function: &Function, launch: &Launch) -> Result<Outcome, Error> {
    run_with_operations(module, function, &Description::default(), launch)
}

/// Like [`run`], for a function that has operations which `description` declares.
pub fn run_with_operations(
    module: &Module,
    function: &Function,
    description: &Description,
    launch: &Launch,
) -> Result<Outcome, Error> {
    let image = load::load(module, function, &Layout::default(), launch)?;
    let program = unselected::Program::new(module, function, description, launch.track_poison);
    schedule::run(&program, image, launch)
}

/// Runs selected code. `module` has its globals, and the function as it was before selection.
pub fn run_selected(
    module: &Module,
    selected: Selected<'_>,
    launch: &Launch,
) -> Result<Outcome, Error> {
    run_with_callees(module, selected, &[], launch)
}

/// Like [`run_selected`], for code that calls other functions of `module`. `callees` has their
/// code, selected for the same processor, and may have any other function's too.
pub fn run_with_callees(
    module: &Module,
    selected: Selected<'_>,
    callees: &[Selected<'_>],
    launch: &Launch,
) -> Result<Outcome, Error> {
    let mut image = load::load(module, selected.function, selected.layout, launch)?;
    image.memory.allow_whole_words();
    let description = selected.description;
    image.flushes_denormals =
        !launch.keeps_denormals && description[selected.processor].flushes_denormals;
    [image.trap, image.any_value] =
        [TRAP_SYMBOL, ANY_VALUE_SYMBOL].map(|it| description.operation_for(it).map(|(op, _)| op));
    let program = selected::Program::new(module, selected, callees, &mut image.memory)?;
    let mut outcome = schedule::run(&&program, image, launch)?;
    if let Some(original) = module.function(&selected.function.signature.name) {
        outcome.results = join_results(outcome.results, &original.signature.results);
    }
    Ok(outcome)
}

/// The functions of `module` that code with this layout may call. An indirect call may reach each
/// one whose address is taken. Subroutines are left out, since the layout has them.
pub fn callees<'m>(module: &'m Module, layout: &Layout) -> Vec<&'m Function> {
    let calls = layout.calls.iter().filter(|it| it.library.is_none());
    let is_indirect = calls.clone().any(|it| it.callee.is_none());
    let globals = module.globals.iter();
    let taken = globals.filter(|it| is_indirect && it.kind == GlobalKind::Function);
    let names = (calls.filter_map(|it| it.callee.as_ref())).chain(taken.map(|it| &it.name));
    let names = names.filter(|_| layout.subroutines.is_empty());
    names.filter_map(|name| module.function(name)).collect()
}

/// Results of these types, from the parts that legalization has cut them into.
fn join_results(parts: Vec<Value>, types: &[Type]) -> Vec<Value> {
    let mut parts = parts.into_iter().peekable();
    let join = |ty: &Type| {
        parts.next_if(|whole| whole.ty() == *ty).or_else(|| {
            let mut bytes = Vec::new();
            while bytes.len() < ty.size_in_bytes() as usize {
                bytes.extend(parts.next()?.bytes());
            }
            Some(Value::from_bytes(*ty, |at| bytes[at]))
        })
    };
    types.iter().map_while(join).collect()
}
